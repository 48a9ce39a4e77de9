package core

import (
	"unsafe"

	"github.com/swath-ecs/swath/internal/prefetch"
)

// AppendHints appends what a sweep of the table reads first: its header, and
// for each of the types its place and up to limit bytes of its column.
func (t *Table) AppendHints(hints []prefetch.Range, types []*Type, limit uintptr) []prefetch.Range {
	hint := func(p unsafe.Pointer, size uintptr) {
		hints = append(hints, prefetch.Range{Start: uintptr(p), End: uintptr(p) + size})
	}
	hint(unsafe.Pointer(t), unsafe.Offsetof(t.columns))
	for _, typ := range types {
		if typ.In(t) {
			hint(unsafe.Pointer(typ.place(t.id)), 0)
			hint(typ.place(t.id).base, min(limit, uintptr(t.Len())*typ.layout.size))
		}
	}
	return hints
}
