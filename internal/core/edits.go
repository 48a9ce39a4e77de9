package core

// edits counts the writes to a type that a layer has made itself, during a step.
// Unlike a view they are complete when they are noted, so that layer need not look for them.
type edits struct {
	count uint64
	last  Tick
}

// NoteEdit records writes that no watcher will hear of, and returns the new [Type.Edits].
func (t *Type) NoteEdit() uint64 {
	t.edits = edits{t.edits.count + 1, t.world.Now()}
	return t.edits.count
}

// Edits returns how often NoteEdit has been called.
func (t *Type) Edits() uint64 { return t.edits.count }

// ViewedSince reports whether NoteView was called after the tick.
func (t *Type) ViewedSince(tick Tick) bool { return t.lastView > tick }

// Recorded reports whether a change to t must go into the journal.
func (t *Type) Recorded() bool { return t.world.records(t) }

// RecordCustom notes a change that concerns no entity. The journal must be open.
// When revert runs it should record its own inverse.
func (w *World) RecordCustom(revert func()) {
	w.journal.changes = append(w.journal.changes, Change{op: opCustom, revert: revert})
}
