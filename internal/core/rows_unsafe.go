package core

import "unsafe"

// RowsYield converts a function of a type that is Rows by another name. Wrapping it would cost a call for each table.
func RowsYield[R ~rowRun](yield func(R) bool) func(Rows) bool {
	return *(*func(Rows) bool)(unsafe.Pointer(&yield))
}

// Read and Write call nothing on their fast paths. They are compiled in the user's
// package, where Go cannot inline the small functions of this one.

// Read returns the rows' column of t, as lanes elements of type T per row.
func Read[T any](r Rows, t *Type, lanes int) []T {
	return Inline(func() []T {
		var base unsafe.Pointer
		if table := r.table; table != nil && t != nil && table.world == t.world {
			if r.lo < r.hi && r.hi <= len(table.entities) && uint(table.id) < uint(len(t.direct)) {
				base = t.direct[table.id]
			}
		}
		if base == nil {
			if base = r.readBase(t); base == nil {
				return nil
			}
		}
		return elements[T](base, r.lo*lanes, (r.hi-r.lo)*lanes)
	})
}

// Write is Read for writing. Once a loop has t open, a whole table takes one stamp.
func Write[T any](r Rows, t *Type, lanes int) []T {
	return Inline(func() []T {
		var base unsafe.Pointer
		if q := r.query; q != nil && t != nil && q.world == t.world && !q.readOnly {
			open := t.openIn != 0 && t.openIn == q.world.state.Load()
			if open && r.lo == 0 && r.hi == len(r.table.entities) && uint(r.table.id) < uint(len(t.near)) {
				if p := &t.near[r.table.id]; p.base != nil {
					now := Tick(q.world.tick.Load())
					base = p.base
					p.swept = now
					t.lastView = now
				}
			}
		}
		if base == nil {
			if base = r.writeBase(t); base == nil {
				return nil
			}
		}
		return elements[T](base, r.lo*lanes, (r.hi-r.lo)*lanes)
	})
}

func elements[T any](base unsafe.Pointer, first, n int) []T {
	return unsafe.Slice((*T)(unsafe.Add(base, uintptr(first)*unsafe.Sizeof(*(*T)(nil)))), n)
}

// readBase returns row 0 of t's column, or nil if there is nothing to read.
func (r Rows) readBase(t *Type) unsafe.Pointer {
	if !r.present(t) || r.Len() == 0 {
		return nil
	}
	return t.Base(r.table.id)
}

// writeBase is readBase for writing.
func (r Rows) writeBase(t *Type) unsafe.Pointer {
	r.checkWritable(t)
	base := r.readBase(t)
	if base != nil {
		t.openRows("Write", r.table, r.lo, r.hi)
		t.NoteView()
	}
	return base
}
