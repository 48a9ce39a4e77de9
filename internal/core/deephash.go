package core

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/swath-ecs/swath/internal/mix"
)

// A deepHasher digests values by content, following pointers. Addresses never
// count, and neither does whether two values share memory.
type deepHasher struct {
	// known holds the digests of references seen so far. One that is still
	// being walked has zero, which ends a cycle.
	known map[reference]uint64
	// When limited, references are followed depth deep instead.
	limited bool
	depth   int
}

type reference struct {
	address uintptr
	length  int
	typ     reflect.Type
}

func (d *deepHasher) hash(h uint64, v reflect.Value) uint64 {
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		return foldBool(h, v.Bool())
	case v.CanInt():
		return mix.Fold(h, uint64(v.Int()))
	case v.CanUint():
		return mix.Fold(h, v.Uint())
	case v.CanFloat():
		return mix.Fold(h, FloatBits(v.Float()))
	case v.CanComplex():
		return mix.Fold(mix.Fold(h, FloatBits(real(v.Complex()))), FloatBits(imag(v.Complex())))
	case kind == reflect.String:
		return mix.String(h, v.String())
	case kind == reflect.Struct:
		for i := range v.NumField() {
			h = d.hash(h, v.Field(i))
		}
		return h
	case kind == reflect.Array:
		return d.elements(h, v)
	case kind == reflect.Slice, kind == reflect.Map:
		if h = mix.Fold(h, uint64(v.Len())); v.Len() == 0 {
			return h
		}
		return mix.Fold(h, d.follow(v, v.Len()))
	case kind == reflect.Interface && !v.IsNil():
		return d.hash(mix.String(h, v.Elem().Type().String()), v.Elem())
	case kind == reflect.Pointer && !v.IsNil() && !isHandle(v.Type()):
		return mix.Fold(foldBool(h, true), d.follow(v, 0))
	}
	return foldBool(h, !v.IsNil())
}

// isHandle reports whether t points into a world's own machinery.
func isHandle(t reflect.Type) bool {
	return t.ConvertibleTo(reflect.TypeFor[*World]()) ||
		t.ConvertibleTo(reflect.TypeFor[*Type]()) ||
		t.ConvertibleTo(reflect.TypeFor[*Query]())
}

func foldBool(h uint64, b bool) uint64 {
	if b {
		return mix.Fold(h, 1)
	}
	return mix.Fold(h, 0)
}

func (d *deepHasher) elements(h uint64, v reflect.Value) uint64 {
	for i := range v.Len() {
		h = d.hash(h, v.Index(i))
	}
	return h
}

func (d *deepHasher) follow(v reflect.Value, length int) uint64 {
	if d.limited {
		if d.depth == 0 {
			return 0
		}
		return (&deepHasher{limited: true, depth: d.depth - 1}).contents(v)
	}
	ref := reference{v.Pointer(), length, v.Type()}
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

func (d *deepHasher) contents(v reflect.Value) uint64 {
	switch v.Kind() {
	case reflect.Pointer:
		return d.hash(0, v.Elem())
	case reflect.Slice:
		return d.elements(0, v)
	}
	// Entries are summed, but where a cycle is entered still affects their
	// digests, so they are also visited in an order drawn from their keys.
	type entry struct {
		rank       uint64
		key, value reflect.Value
	}
	entries := make([]entry, 0, v.Len())
	for iter := v.MapRange(); iter.Next(); {
		e := entry{key: iter.Key(), value: iter.Value()}
		if !d.limited {
			e.rank = (&deepHasher{limited: true, depth: 2}).hash(0, e.key)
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
