package core

import (
	"cmp"
	"slices"

	"github.com/swath-ecs/swath/internal/gotype"
	"github.com/swath-ecs/swath/internal/mix"
)

// A deepHasher digests values by content, following pointers. Addresses never
// count, and neither does whether two values share memory, what is behind a live
// handle, or what a time holds about the process.
type deepHasher struct {
	// known holds the digests of references seen so far. One that is still
	// being walked has zero, which ends a cycle.
	known map[reference]uint64
	// When limited, references are followed depth deep instead.
	limited bool
	depth   int
	spares  gotype.Spares
}

type reference struct {
	address uintptr
	length  int
	typ     *gotype.Type
}

func (d *deepHasher) hash(h uint64, v gotype.Value) uint64 {
	switch v.Kind {
	case gotype.Int:
		return mix.Fold(h, uint64(v.Int()))
	case gotype.Bool, gotype.Uint, gotype.Float, gotype.Entity:
		return mix.Fold(h, numberBits(v))
	case gotype.String:
		return mix.String(h, v.Text())
	case gotype.Struct:
		return d.fields(h, v)
	case gotype.Array:
		return d.elements(h, v)
	case gotype.Slice, gotype.Map:
		if h = mix.Fold(h, uint64(v.Parts())); v.Parts() == 0 {
			return h
		}
		return mix.Fold(h, d.follow(v, v.Parts()))
	}
	switch {
	case v.Target() == nil:
		return mix.Fold(h, 0)
	case v.Kind == gotype.Interface:
		if d.spares == nil {
			d.spares = make(gotype.Spares)
		}
		held := d.spares.Borrow(v)
		h, d.spares[held.Go] = d.hash(mix.String(h, held.Go.String()), held), held
		return h
	case v.Kind == gotype.Pointer && !v.IsLive():
		return mix.Fold(mix.Fold(h, 1), d.follow(v, 0))
	}
	return mix.Fold(h, 1)
}

func (d *deepHasher) fields(h uint64, v gotype.Value) uint64 {
	if v.IsTime() {
		v = v.WallTime()
	}
	for i := range v.Fields {
		if !v.Fields[i].Uncounted {
			h = d.hash(h, v.Part(i))
		}
	}
	return h
}

func (d *deepHasher) elements(h uint64, v gotype.Value) uint64 {
	for i := range v.Parts() {
		h = d.hash(h, v.Part(i))
	}
	return h
}

func (d *deepHasher) follow(v gotype.Value, length int) uint64 {
	if d.limited {
		if d.depth == 0 {
			return 0
		}
		return (&deepHasher{limited: true, depth: d.depth - 1}).contents(v)
	}
	ref := reference{uintptr(v.Target()), length, v.Type}
	h, ok := d.known[ref]
	if !ok {
		if d.known == nil {
			d.known = make(map[reference]uint64)
		}
		d.known[ref] = 0
		h = d.contents(v)
		d.known[ref] = h
	}
	return h
}

func (d *deepHasher) contents(v gotype.Value) uint64 {
	switch v.Kind {
	case gotype.Pointer:
		if v.IsZone() {
			if name, alone := v.ZoneName(); alone {
				return mix.String(0, name)
			}
		}
		return d.hash(0, v.Inner())
	case gotype.Slice:
		return d.elements(0, v)
	}
	// Entries are summed, but where a cycle is entered still affects their
	// digests, so they are also visited in an order drawn from their keys.
	type entry struct {
		rank       uint64
		key, value gotype.Value
	}
	entries, ranker := make([]entry, 0, v.Parts()), deepHasher{limited: true, depth: 2}
	for key, value := range v.Entries {
		e := entry{key: key, value: value}
		if !d.limited {
			e.rank = ranker.hash(0, e.key)
		}
		entries = append(entries, e)
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.rank, b.rank) })
	var sum uint64
	for _, e := range entries {
		sum += d.hash(d.hash(0, e.key), e.value)
	}
	return sum
}
