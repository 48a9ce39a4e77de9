package main

import (
	"fmt"
	"math"
)

// A kernel describes an operation once, for every machine and lane type.
type kernel struct {
	name   string
	params []param
	body   func(b *builder, p []stream)
}

// A param is a pointer argument. Each item moves it on by so many lanes plus
// so many bytes.
type param struct {
	name         string
	lanes, bytes int
}

func floats(name string, perItem int) param { return param{name: name, lanes: perItem} }
func bools(name string, perItem int) param  { return param{name: name, bytes: perItem} }
func int32s(name string) param              { return param{name: name, bytes: 4} }
func fixed(name string) param               { return param{name: name} }

func (p param) stride(laneSize int) int { return p.lanes*laneSize + p.bytes }

// A stream is a param in a routine being built.
type stream struct {
	ptr    word
	stride int // bytes per item
}

// A builder writes one routine: a kernel for one machine and lane type.
type builder struct {
	machine
	size  int // bytes per lane
	lanes int // lanes per vector
	group int // items per step of the loop: a power of two, lanes by default

	streams []stream
	count   word
	item    int // how far the unrolled loop is ahead of the pointers
	labels  int
}

// build emits the routine and returns the number that its item count must be
// a positive multiple of.
func build(m machine, name string, k kernel, laneSize, vectorSize int) (group int) {
	b := &builder{machine: m, size: laneSize, lanes: vectorSize / laneSize}
	b.group = b.lanes
	var names []string
	for _, p := range k.params {
		names = append(names, p.name)
	}
	words := m.begin(name, laneSize, append(names, "n"))
	for i, p := range k.params {
		b.streams = append(b.streams, stream{words[i], p.stride(laneSize)})
	}
	b.count = words[len(k.params)]
	k.body(b, b.streams)
	m.end()
	return b.group
}

func (b *builder) newLabel(name string) string {
	b.labels++
	return fmt.Sprint(name, b.labels)
}

// loop runs body on each group of items, unroll groups at a time while that
// many remain.
func (b *builder) loop(unroll int, body func()) {
	b.steps(unroll, body)
	if unroll > 1 {
		b.steps(1, body)
	}
}

func (b *builder) steps(groups int, body func()) {
	items := groups * b.group
	top, done := b.newLabel("loop"), b.newLabel("done")
	b.jumpIfBelow(b.count, items, done)
	b.label(top)
	for b.item = 0; b.item < items; b.item += b.group {
		body()
	}
	b.item = 0
	for _, s := range b.streams {
		if s.stride > 0 {
			b.advance(s.ptr, items*s.stride)
		}
	}
	b.advance(b.count, -items)
	b.jumpIfAtLeast(b.count, items, top)
	b.label(done)
}

// skipUntil passes over pairs of groups until test is true of some lane in one.
func (b *builder) skipUntil(test func() mask) {
	found := b.newLabel("found")
	var hit mask
	b.steps(2, func() {
		if b.item == 0 {
			hit = test()
			return
		}
		b.ifAny(b.combine(opOr, hit, test()), func() { b.jumpIfAtLeast(b.count, 0, found) })
	})
	b.label(found)
}

// ifAny runs body unless every lane of m is false.
func (b *builder) ifAny(m mask, body func()) {
	skip := b.newLabel("skip")
	b.jumpIfNone(m, skip)
	body()
	b.label(skip)
}

// at returns the address of the current group, plus an offset in bytes.
func (b *builder) at(s stream, offset int) address {
	return address{s.ptr, b.item*s.stride + offset}
}

// get and put move the i'th vector of the current group.
func (b *builder) get(s stream, i int) vec    { return b.load(b.at(s, i*b.lanes*b.size)) }
func (b *builder) put(s stream, i int, v vec) { b.store(b.at(s, i*b.lanes*b.size), v) }

// getAll returns the first n vectors of the current group.
func (b *builder) getAll(s stream, n int) []vec {
	return each(n, func(i int) vec { return b.get(s, i) })
}

// scalar returns the i'th value of a fixed param, in every lane.
func (b *builder) scalar(s stream, i int) vec { return b.splat(address{s.ptr, i * b.size}) }

// When several kernels run on one tile after another, memory idles while they
// compute, unless some of them ask for the next tile. MulVec and Bounce do:
// between them they cover both columns of a moving body, at different times.
// Prefetching in more kernels measured slower.
const (
	lookAhead = 1536 // bytes: 128 rows of float32
	cacheLine = 64
)

// fetchAhead prefetches one line for each that the current group enters.
func (b *builder) fetchAhead(s stream) {
	start := b.item * s.stride
	for at := start; at < start+b.group*s.stride; at++ {
		if at%cacheLine == 0 {
			b.prefetch(address{s.ptr, at + lookAhead})
		}
	}
}

// number returns x, rounded to the lane type, in every lane.
func (b *builder) number(x float64) vec {
	if b.size == 4 {
		return b.constant(uint64(math.Float32bits(float32(x))))
	}
	return b.constant(math.Float64bits(x))
}

func (b *builder) signBit() vec { return b.constant(1 << (8*b.size - 1)) }
func (b *builder) abs(x vec) vec {
	return b.binary(opAnd, x, b.constant(1<<(8*b.size-1)-1))
}

func (b *builder) add(x, y vec) vec   { return b.binary(opAdd, x, y) }
func (b *builder) sub(x, y vec) vec   { return b.binary(opSub, x, y) }
func (b *builder) mul(x, y vec) vec   { return b.binary(opMul, x, y) }
func (b *builder) div(x, y vec) vec   { return b.binary(opDiv, x, y) }
func (b *builder) less(x, y vec) mask { return b.compare(opLess, x, y) }

// clamp limits x to [lo, hi] by comparisons alone, so NaN stays.
func (b *builder) clamp(x, lo, hi vec) vec {
	return b.binary(opAtLeast, b.binary(opAtMost, x, hi), lo)
}

// sum adds from left to right.
func (b *builder) sum(terms []vec) vec {
	total := terms[0]
	for _, t := range terms[1:] {
		total = b.add(total, t)
	}
	return total
}

// pattern repeats period values of a fixed param, starting at its first'th,
// over n vectors.
func (b *builder) pattern(s stream, first, period, n int) []vec {
	values := each(period, func(i int) vec { return b.scalar(s, first+i) })
	return each(n, func(v int) vec {
		return b.shuffle(each(b.lanes, func(i int) pick { return pick{values[(v*b.lanes+i)%period], i} }))
	})
}

// unpack turns packed rows into one vector per axis.
func (b *builder) unpack(packed []vec) []vec {
	dim := len(packed)
	return each(dim, func(axis int) vec {
		return b.shuffle(each(b.lanes, func(row int) pick {
			i := row*dim + axis
			return pick{packed[i/b.lanes], i % b.lanes}
		}))
	})
}

// pack is the inverse of unpack.
func (b *builder) pack(axes []vec) []vec {
	dim := len(axes)
	return each(dim, func(v int) vec {
		return b.shuffle(each(b.lanes, func(lane int) pick {
			i := v*b.lanes + lane
			return pick{axes[i%dim], i / dim}
		}))
	})
}

// each returns f(0), f(1), ..., f(n-1).
func each[T any](n int, f func(int) T) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = f(i)
	}
	return s
}
