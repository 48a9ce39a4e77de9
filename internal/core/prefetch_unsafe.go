package core

import (
	"unsafe"

	"github.com/swath-ecs/swath/internal/prefetch"
)

// TinyRows at most are in a table whose rows a sweep rather copies than visits in place.
const TinyRows = 32

// AppendHints appends what a sweep of the table reads first: its header, and
// for each of the types its place and up to limit bytes of its column.
func (t *Table) AppendHints(hints []prefetch.Range, types []*Type, limit uintptr) []prefetch.Range {
	hint := func(p unsafe.Pointer, size uintptr) {
		hints = append(hints, prefetch.Range{Start: uintptr(p), End: uintptr(p) + size})
	}
	hint(unsafe.Pointer(t), unsafe.Offsetof(t.columns))
	for _, typ := range types {
		if typ.In(t) {
			if t.Len() > TinyRows {
				hint(unsafe.Pointer(typ.place(t.id)), 0)
			}
			hint(typ.place(t.id).base, min(limit, uintptr(t.Len())*typ.layout.size))
		}
	}
	return hints
}

// Prefetch asks for what the pointers point to.
func Prefetch[T any](pointers []*T) {
	prefetch.Lines(unsafe.Slice((*uintptr)(unsafe.Pointer(unsafe.SliceData(pointers))), len(pointers)), unsafe.Sizeof(*(*T)(nil)))
}

// prefetchSlots asks for the slots of a few entities.
func (w *World) prefetchSlots(entities []Entity) {
	var hints [lookAhead]uintptr
	first := uintptr(unsafe.Pointer(unsafe.SliceData(w.slots.List)))
	for i, e := range entities {
		hints[i] = first + uintptr(e.Index())*unsafe.Sizeof(Slot{})
	}
	prefetch.Lines(hints[:len(entities)], unsafe.Sizeof(Slot{}))
}

// prefetchValues asks for the values of a few entities.
func (t *Type) prefetchValues(entities []Entity) {
	if t.layout.size == 0 {
		return
	}
	var hints [lookAhead]uintptr
	n := 0
	for _, e := range entities {
		if s := t.slots.Find(e); s != nil {
			hints[n] = uintptr(t.Base(s.Table)) + uintptr(s.Row)*t.layout.size
			n++
		}
	}
	prefetch.Lines(hints[:n], t.layout.size)
}

// GetEach gives each entity's value of t, or zero, to its element of values, and likewise
// tells found whether it has one, unless that is nil. It returns how many have one.
func GetEach[T any](t *Type, entities []Entity, values []T, found []bool) (n int) {
	w := t.LiveWorld()
	// Three batches are under way: one's slots, another's values, and the copying of a third.
	var pointers [2][lookAhead]*T
	w.prefetchSlots(batchAt(entities, 0))
	for batch := 0; (batch-1)*lookAhead < len(entities); batch++ {
		w.prefetchSlots(batchAt(entities, batch+1))
		next, arriving := batchAt(entities, batch), &pointers[batch&1]
		for i, e := range next {
			arriving[i] = Find[T](t, e)
		}
		Prefetch(arriving[:len(next)])
		if batch == 0 {
			continue
		}
		arrived, dst := &pointers[1-batch&1], batchAt(values, batch-1)
		for i, p := range arrived[:len(dst)] {
			if p != nil {
				dst[i] = *p
				n++
			} else {
				dst[i] = *new(T)
			}
		}
		for i, flags := 0, batchAt(found, batch-1); i < len(flags); i++ {
			flags[i] = arrived[i] != nil
		}
	}
	return n
}
