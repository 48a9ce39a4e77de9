package main

import (
	"fmt"

	"github.com/swath-ecs/swath/swathgen/internal/vec"
)

// nearTargets is the distance, in lanes, between the axes of Near's targets and
// between its sums.
const nearTargets = 16

// near adds to each target's sums the sources that are within its reach. Each
// lane is one target, so sources are added in the scalar order. The arguments
// point into a spatial.squad, and the scalar twin is its method addGeneric.
func near(dim int, values bool) description {
	name, terms := fmt.Sprint("Near", dim), 1+dim
	if values {
		name, terms = fmt.Sprint("NearValues", dim), 1+2*dim
	}
	return description{name, []param{floats("sums", 1), floats("targets", 1), fixed("rule"), fixed("runs")}, func(b *builder, p []stream) {
		apart := nearTargets / b.lanes
		b.loop(1, func() {
			n := nearLoop{
				builder: b, rule: p[2].ptr,
				sums:    b.variables(vec.Each(terms, func(i int) vec.Reg { return b.get(p[0], i*apart) })),
				target:  vec.Each(dim, func(i int) vec.Reg { return b.get(p[1], i*apart) }),
				falloff: b.word(p[2].ptr, 0),
			}
			n.addRuns(p[3].ptr)
			for i, sum := range b.readAll(n.sums) {
				b.put(p[0], i*apart, sum)
			}
		})
	}}
}

// A nearLoop holds the registers of Near.
type nearLoop struct {
	*builder
	sums, target        []vec.Reg
	rule, falloff       vec.Reg
	left, source, value vec.Reg // in the current run
}

// The floats of a rule, which follow its three words.
const (
	nearLimit   = 0
	nearInverse = 1
	nearPeriod  = 2
	nearHalf    = 5
)

func (n *nearLoop) setting(i int) vec.Reg { return n.splat(n.rule, 24+i*n.size) }

// addRuns has a loop of its own for each of the usual cases, and one for
// targets near a seam, which tests the falloff for every source.
func (n *nearLoop) addRuns(first vec.Reg) {
	run, runs := n.Read(first), n.word(n.rule, 2)
	top, across, fading, next := n.NewLabel(), n.NewLabel(), n.NewLabel(), n.NewLabel()
	n.PlaceLoop(top)
	n.left, n.source, n.value = n.word(run, 0), n.word(run, 1), n.word(run, 2)
	n.Jump(vec.JumpIfAtLeast, n.word(n.rule, 1), 1, across)
	n.Jump(vec.JumpIfAtLeast, n.falloff, 1, fading)
	n.addSources(false, false)
	n.Jump(vec.Jump, 0, 0, next)
	n.Place(fading)
	n.addSources(false, true)
	n.Jump(vec.Jump, 0, 0, next)
	n.Place(across)
	n.addSources(true, true)
	n.Place(next)
	n.Advance(run, 32)
	n.Advance(runs, -1)
	n.Jump(vec.JumpIfAtLeast, runs, 1, top)
}

func (n *nearLoop) addSources(seam, weighted bool) {
	dim, limit, top := len(n.target), n.setting(nearLimit), n.NewLabel()
	n.PlaceLoop(top)
	terms := vec.Each(dim, func(i int) vec.Reg {
		d := n.sub(n.splat(n.source, i*n.size), n.target[i])
		if seam {
			d = n.shortest(d, i)
		}
		return d
	})
	d2, weight := n.squares(terms), n.number(1)
	if weighted {
		weight = n.weight(d2, seam)
	}
	within := n.op(vec.LessEqual, d2, limit)
	n.addWhere(within, n.sums[0], weight)
	for i, sum := range n.sums[1:] {
		if i >= dim {
			terms = append(terms, n.splat(n.value, (i-dim)*n.size))
		}
		if weighted {
			terms[i] = n.mul(terms[i], weight)
		}
		n.addWhere(within, sum, terms[i])
	}
	n.Advance(n.source, 3*n.size)
	if len(terms) > dim {
		n.Advance(n.value, dim*n.size)
	}
	n.Advance(n.left, -1)
	n.Jump(vec.JumpIfAtLeast, n.left, 1, top)
}

// addWhere may add zero in the other lanes, which changes nothing since no sum is -0.
func (n *nearLoop) addWhere(mask, sum, term vec.Reg) {
	if old := n.Read(sum); n.Masked {
		n.Assign(sum, n.choose(mask, n.add(old, term), old))
	} else {
		n.Assign(sum, n.add(old, n.choose(mask, term, n.number(0))))
	}
}

// shortest returns the image of an offset on an axis that is nearest to zero.
func (n *nearLoop) shortest(d vec.Reg, axis int) vec.Reg {
	sign := n.op(vec.And, d, n.Bits(n.lane, 1<<(n.lane.Bits()-1)))
	far := n.less(n.setting(nearHalf+axis), n.op(vec.Xor, d, sign))
	return n.choose(far, n.sub(d, n.op(vec.Xor, sign, n.setting(nearPeriod+axis))), d)
}

// weight returns (1 - d2/limit) to the power of the falloff, which is at most 3.
func (n *nearLoop) weight(d2 vec.Reg, mayBeZero bool) vec.Reg {
	base, weight, done := n.sub(n.number(1), n.mul(d2, n.setting(nearInverse))), n.Variable(vec.Vector), n.NewLabel()
	if mayBeZero {
		n.Assign(weight, n.number(1))
		n.Jump(vec.JumpIfBelow, n.falloff, 1, done)
	}
	n.Assign(weight, base)
	for power := 2; power <= 3; power++ {
		n.Jump(vec.JumpIfBelow, n.falloff, power, done)
		n.update(weight, vec.Mul, base)
	}
	n.Place(done)
	return n.Read(weight)
}
