package core

import (
	"math"
	"reflect"
	"unsafe"

	"github.com/swath-ecs/swath/internal/gotype"
	"github.com/swath-ecs/swath/internal/mix"
)

// Checksum returns a digest of the entities, in walking order, and resources.
func (w *World) Checksum() uint64 {
	const room = 256 // on the stack, as readers may run at once
	var h uint64
	for _, table := range w.tables.inOrder(make([]*Table, room)) {
		h = mix.Fold(h, uint64(table.Len()))
		for row, e := range table.entities {
			if h = mix.Fold(h, uint64(e)); table.Disabled(row) {
				h = mix.Fold(h, 0)
			}
		}
		for _, t := range table.types {
			h = t.hashValues(h, t.Base(table.id), table.Len())
		}
		for _, s := range table.switches {
			h = s.hash(h, table)
		}
	}
	// A sum, so that the order of registration does not count.
	var outside uint64
	for _, t := range w.types.inOrder(make([]*Type, room)) {
		if t.Is(Resource) {
			h = t.hashValues(h, t.value, 1)
		}
		outside += t.hashLinks()
	}
	return mix.Fold(h, outside)
}

// Checksum returns a digest of t's values and of who has them, whatever the order
// of rows. It is zero if the world's checksum has nothing of t.
func (t *Type) Checksum() uint64 {
	switch {
	case t.Is(Transient):
		return 0
	case t.Is(Resource):
		return t.hashValues(0, t.value, 1)
	case t.Is(Linked):
		return t.hashLinks()
	}
	var sum uint64
	var deep deepHasher // for all rows, so that what they share is walked once
	salt := mix.String(0, t.name)
	for _, table := range MergeTables(nil, t.tables) {
		for row := range t.rowsIn(table) {
			h, value := mix.Fold(salt, uint64(table.entities[row])), t.layout.at(t.Base(table.id), row)
			if t.layout.HasPointers() && !t.placeholder {
				sum += deep.hash(h, t.layout.described.At(value))
			} else {
				sum += t.foldValues(h, value, 1)
			}
		}
	}
	return sum
}

func (s *Switch) hash(h uint64, table *Table) uint64 {
	if s.on.count == 0 || s.typ.Is(Transient) {
		return h
	}
	h = mix.String(h, s.typ.name)
	for row := range s.typ.rowsIn(table) {
		h = s.typ.foldValues(mix.Fold(h, uint64(row)), s.at(row), 1)
	}
	return h
}

func (t *Type) hashValues(h uint64, base unsafe.Pointer, n int) uint64 {
	if t.Is(Transient) {
		return h
	}
	return t.foldValues(mix.String(h, t.name), base, n)
}

func (t *Type) foldValues(h uint64, base unsafe.Pointer, n int) uint64 {
	l := &t.layout
	if t.placeholder && l.size > 0 {
		for _, value := range unsafe.Slice((*Opaque)(base), n) {
			h = t.encoding.Hash(h, value)
		}
		return h
	}
	if l.HasPointers() {
		var deep deepHasher
		for row := range n {
			h = deep.hash(h, l.described.At(l.at(base, row)))
		}
		return h
	}
	for row := range n {
		for _, leaf := range l.leaves {
			first := unsafe.Add(l.at(base, row), leaf.offset)
			for i := range leaf.count {
				h = mix.Fold(h, numberBits(leaf.At(unsafe.Add(first, i*leaf.Size))))
			}
		}
	}
	return h
}

// numberBits returns a number in a form that is the same on every platform.
func numberBits(v gotype.Value) uint64 {
	switch {
	case v.Kind == gotype.Float:
		return FloatBits(v.Float())
	case v.Kind == gotype.Int && v.Size == 4 && v.Go.Kind() == reflect.Int:
		return uint64(v.Int())
	}
	return v.Bits()
}

// FloatBits maps every NaN to one value, since CPUs differ in their payloads.
func FloatBits(x float64) uint64 {
	if math.IsNaN(x) {
		return math.MaxUint64
	}
	return math.Float64bits(x)
}
