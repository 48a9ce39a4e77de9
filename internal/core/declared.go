package core

// The functions here serve steps that the scheduler has cleared to write a
// type. In a frozen world they tell no watcher, and leave indexes to the stamps.

// WriteDeclared is Write for a declared writer.
func WriteDeclared[T any](r Rows, t *Type) []T {
	column := Read[T](r, t, 1)
	switch {
	case column == nil:
	case r.table.world.Frozen():
		t.NoteView()
		t.StampRows(r.table, r.lo, r.hi)
	default:
		t.openRows("Write", r.table, r.lo, r.hi)
		t.NoteView()
	}
	return column
}

// FindDeclared is Find for a declared writer.
func FindDeclared[T any](t *Type, e Entity) *T {
	p := Find[T](t, e)
	switch {
	case p == nil:
	case t.world.Frozen():
		t.NoteView()
		t.StampEntity(e)
	default:
		t.OpenRow(e)
		t.NoteView()
	}
	return p
}

// EndDeclared ends the views of a step that began at the tick. If the step read
// an index meanwhile, that may have missed later writes through them.
func (t *Type) EndDeclared(began Tick) {
	if began != t.world.Now() && t.lastView >= began {
		t.restamp(began)
	}
}
