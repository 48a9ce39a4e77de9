package core

import "unsafe"

// An inlinePart says where an inline value goes. It repeats what its column
// knows, for the same reason as a columnPair.
type inlinePart struct {
	typ  *Type
	base unsafe.Pointer
	size uintptr
}

// locateColumns looks the columns' addresses up again, and finds how many rows copyInline may fill.
func (r *recipe) locateColumns(version uint64) {
	r.version = version
	r.inlineRows = r.table.Cap()
	for i, part := range r.parts {
		t, c := part.typ, part.column
		switch {
		case t.switched || t.layout.HasPointers() || t.layout.size > unsafe.Sizeof(inlineValue{}):
			r.inlineRows = 0
		case c == nil:
			r.inline[i] = inlinePart{t, unsafe.Pointer(&r.discard), 0}
		default:
			r.inline[i] = inlinePart{t, c.base, c.size}
			overrun := int((unsafe.Sizeof(inlineValue{}) - 1) / c.size)
			r.inlineRows = min(r.inlineRows, r.table.Cap()-overrun)
		}
	}
}

// copyInline writes the values to the table's first unused row, and reports whether all were inline and fit the recipe.
// It copies whole inline values whatever their size, which spills only into rows that are not in use either.
func (r *recipe) copyInline(row int, values []Value) bool {
	parts := r.inline
	if len(parts) != len(values) {
		return false
	}
	for i := range parts {
		part, v := &parts[i], &values[i]
		if part.typ != v.typ || v.ptr != nil {
			return false
		}
		*(*inlineValue)(unsafe.Add(part.base, uintptr(row)*part.size)) = v.inline
	}
	return true
}
