package core

// The functions here serve steps that the scheduler has cleared to write a
// type, so they work in a frozen world and tell no watcher.

// Now returns the tick that writes are being stamped with.
func (w *World) Now() Tick { return w.now() }

// WriteDeclared is Write for a declared writer.
func WriteDeclared[T any](r Rows, t *Type) []T {
	column := Read[T](r, t, 1)
	if column != nil {
		t.StampRows(r.table, r.lo, r.hi)
	}
	return column
}

// FindDeclared is Find for a declared writer.
func FindDeclared[T any](t *Type, e Entity) *T {
	p := Find[T](t, e)
	if p != nil {
		table, row := t.world.TableOf(e)
		t.StampRows(table, row, row+1)
	}
	return p
}
