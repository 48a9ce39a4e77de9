package main

import (
	"github.com/swath-ecs/swath/swathgen/internal/backend"
	"github.com/swath-ecs/swath/swathgen/internal/compile"
	"github.com/swath-ecs/swath/swathgen/internal/vec"
)

// A description is a kernel written as operations on vectors, once for every
// target and lane type. It is for what plain Go for one item cannot say, or not as fast.
type description struct {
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
func fixed(name string) param               { return param{name: name} }

// A stream is a param in a routine being built.
type stream struct {
	ptr    vec.Reg
	stride int // bytes per item
}

// A builder writes one routine: a description for one target and lane type.
type builder struct {
	*vec.Builder
	lane  vec.Type
	size  int // bytes per lane
	lanes int // lanes per vector
	group int // items per step of the loop: a power of two, lanes by default

	streams []stream
	count   vec.Reg
	item    int // how far the unrolled loop is ahead of the pointers
}

func (d description) Name() string { return d.name }

func (d description) build(r *routine, lane vec.Type, target *backend.Target) (*backend.Routine, error) {
	r.Params = vec.Each(len(d.params), func(i int) string { return d.params[i].name })
	b := &builder{Builder: vec.NewBuilder(target.Features, r.Name, append(r.Params, "n")), lane: lane, size: lane.Size(), lanes: target.Lanes(lane)}
	word := func(param int) vec.Reg { return b.Emit(vec.Word, vec.Instr{Op: vec.Parameter, Param: param}) }
	for i, p := range d.params {
		r.Strides = append(r.Strides, p.lanes*b.size+p.bytes)
		b.streams = append(b.streams, stream{word(i), r.Strides[i]})
	}
	b.group, b.count = b.lanes, word(len(d.params))
	d.body(b, b.streams)
	b.Do(vec.Instr{Op: vec.Return})
	r.Group = b.group
	return compile.Routine(b.Finish(), target, compile.Dump{}), nil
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
	items, top, done := groups*b.group, b.NewLabel(), b.NewLabel()
	b.Jump(vec.JumpIfBelow, b.count, items, done)
	b.PlaceLoop(top)
	for b.item = 0; b.item < items; b.item += b.group {
		body()
	}
	b.item = 0
	for _, s := range b.streams {
		if s.stride > 0 {
			b.Advance(s.ptr, items*s.stride)
		}
	}
	b.Advance(b.count, -items)
	b.Jump(vec.JumpIfAtLeast, b.count, items, top)
	b.Place(done)
}

// skipUntil passes over pairs of groups until test is true of some lane in one.
func (b *builder) skipUntil(test func() vec.Reg) {
	found := b.NewLabel()
	var hit vec.Reg
	b.steps(2, func() {
		if b.item == 0 {
			hit = test()
		} else {
			b.Jump(vec.JumpIfAny, b.op(vec.Or, hit, test()), 0, found)
		}
	})
	b.Place(found)
}

// ifAny runs body unless every lane of the mask is false.
func (b *builder) ifAny(mask vec.Reg, body func()) {
	skip := b.NewLabel()
	b.Jump(vec.JumpIfNone, mask, 0, skip)
	body()
	b.Place(skip)
}

// at returns the address of the current group, plus an offset in bytes.
func (b *builder) at(s stream, offset int) vec.Address {
	return vec.Address{Base: s.ptr, Offset: b.item*s.stride + offset}
}

// get and put move the i'th vector of the current group.
func (b *builder) get(s stream, i int) vec.Reg { return b.LoadAt(vec.Load, b.lane, b.at(s, i*b.Bytes)) }
func (b *builder) put(s stream, i int, x vec.Reg) {
	b.StoreAt(vec.Store, b.lane, b.at(s, i*b.Bytes), x)
}

// getAll returns the first n vectors of the current group.
func (b *builder) getAll(s stream, n int) []vec.Reg {
	return vec.Each(n, func(i int) vec.Reg { return b.get(s, i) })
}

// splat returns one lane of memory in every lane.
func (b *builder) splat(base vec.Reg, offset int) vec.Reg {
	return b.LoadAt(vec.Splat, b.lane, vec.Address{Base: base, Offset: offset})
}

// word returns the i'th word of a struct.
func (b *builder) word(base vec.Reg, i int) vec.Reg {
	return b.LoadAt(vec.LoadWord, vec.I64, vec.Address{Base: base, Offset: 8 * i})
}

// scalar returns the i'th value of a fixed param, in every lane.
func (b *builder) scalar(s stream, i int) vec.Reg { return b.splat(s.ptr, i*b.size) }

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
			b.StoreAt(vec.Prefetch, b.lane, vec.Address{Base: s.ptr, Offset: at + lookAhead}, 0)
		}
	}
}
