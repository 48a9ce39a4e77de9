package main

import (
	"fmt"
	"math"

	"github.com/swath-ecs/swath/swathgen/internal/vec"
)

var addScaled = description{"AddScaled", []param{floats("dst", 1), floats("src", 1), fixed("scale")}, func(b *builder, p []stream) {
	dst, src, scale := p[0], p[1], b.scalar(p[2], 0)
	b.loop(8, func() {
		b.put(dst, 0, b.add(b.get(dst, 0), b.mul(b.get(src, 0), scale)))
	})
}}

// box holds lo, hi and the factor for velocities. lo must not exceed hi.
//
// Rows are merely tested until the first that is outside the box. From there on
// there is no branch, since one for each group would be mispredicted too often
// once a few rows in a hundred touch a wall.
func bounce(dim int) description {
	return description{fmt.Sprint("Bounce", dim), []param{floats("pos", dim), floats("vel", dim), fixed("box")}, func(b *builder, p []stream) {
		pos, vel := p[0], p[1]
		lo, hi := b.pattern(p[2], 0, dim, dim), b.pattern(p[2], 3, dim, dim)
		b.skipUntil(func() vec.Reg {
			b.fetchAhead(pos)
			return b.fold(vec.Or, vec.Each(dim, func(i int) vec.Reg {
				x := b.get(pos, i)
				return b.op(vec.Or, b.less(x, lo[i]), b.less(hi[i], x))
			}))
		})
		factor := b.scalar(p[2], 6)
		b.loop(2, func() {
			b.fetchAhead(pos)
			for i := range dim {
				x, v := b.get(pos, i), b.get(vel, i)
				clamped := b.op(vec.AtLeast, b.op(vec.AtMost, x, hi[i]), lo[i])
				// side is -Inf below the box, +Inf above it and NaN inside.
				side := b.mul(b.sub(x, clamped), b.number(math.Inf(1)))
				outward := b.less(b.number(0), b.mul(side, v))
				b.put(pos, i, clamped)
				b.put(vel, i, b.choose(outward, b.mul(v, factor), v))
			}
		})
	}}
}

func wrap(dim int) description {
	return description{fmt.Sprint("Wrap", dim), []param{floats("pos", dim), fixed("lo"), fixed("hi")}, func(b *builder, p []stream) {
		pos, los, his := p[0], b.pattern(p[1], 0, dim, dim), b.pattern(p[2], 0, dim, dim)
		b.loop(1, func() {
			for i := range dim {
				x, lo, hi := b.get(pos, i), los[i], his[i]
				outside := b.op(vec.Or, b.less(x, lo), b.op(vec.LessEqual, hi, x))
				b.ifAny(outside, func() {
					d, width := b.sub(x, lo), b.sub(hi, lo)
					y := b.add(lo, b.sub(d, b.mul(b.op(vec.Floor, b.op(vec.Div, d, width)), width)))
					inside := b.op(vec.And, b.op(vec.LessEqual, lo, y), b.less(y, hi))
					b.put(pos, i, b.choose(outside, b.choose(inside, y, lo), x))
				})
			}
		})
	}}
}

// Each lane is one target, so sources are added in the scalar order. from
// points to a kernels.attractors: a positive count, two pointers and the
// squared softening.
var attract = description{"Attract", []param{floats("acc", 3), floats("targets", 3), fixed("from")}, func(b *builder, p []stream) {
	from := p[2].ptr
	softening2, zero := b.splat(from, 24), b.number(0)
	b.loop(1, func() {
		acc, target := b.variables(b.unpack(b.getAll(p[0], 3))), b.unpack(b.getAll(p[1], 3))
		left, source, mass, next := b.word(from, 0), b.word(from, 1), b.word(from, 2), b.NewLabel()
		b.PlaceLoop(next)
		d := vec.Each(3, func(i int) vec.Reg { return b.sub(b.splat(source, i*b.size), target[i]) })
		d2 := b.add(b.squares(d), softening2)
		cube := b.mul(d2, b.op(vec.Sqrt, d2))
		pull := b.choose(b.op(vec.Equal, cube, zero), zero, b.op(vec.Div, b.splat(mass, 0), cube))
		for i := range acc {
			b.update(acc[i], vec.Add, b.mul(d[i], pull))
		}
		b.Advance(source, 3*b.size)
		b.Advance(mass, b.size)
		b.Advance(left, -1)
		b.Jump(vec.JumpIfAtLeast, left, 1, next)
		for i, x := range b.Pack(b.lane, b.readAll(acc), nil) {
			b.put(p[0], i, x)
		}
	})
}}
