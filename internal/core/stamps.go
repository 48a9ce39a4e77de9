package core

func stamp(stamps []Tick, lo, hi int, now Tick) {
	for b := lo / BlockRows; b*BlockRows < hi; b++ {
		stamps[b] = now
	}
}

// NoteView records that t is open to writes which no watcher will hear of.
func (t *Type) NoteView() { t.lastView = t.world.now() }

// ViewedSince reports whether NoteView was called after the tick.
func (t *Type) ViewedSince(tick Tick) bool { return t.lastView > tick }

// StampRows stamps rows of a table that has the type. Callers may stamp
// different blocks at once.
func (t *Type) StampRows(table *Table, lo, hi int) {
	if c := t.places[table.id].column; c != nil {
		stamp(c.stamps, lo, hi, t.world.now())
	}
}

// StampTables stamps every row of the tables with these ids, which have the type.
func (t *Type) StampTables(ids []uint32) {
	now := t.world.now()
	for _, id := range ids {
		t.places[id].swept = now
	}
}

// ChangedSince reports whether a block of the table may have been written
// after the tick. It is false if the table lacks the type.
func (t *Type) ChangedSince(table *Table, block int, tick Tick) bool {
	if !t.In(table) {
		return false
	}
	p := &t.places[table.id]
	return p.swept > tick || table.moved[block] > tick || p.column != nil && p.column.stamps[block] > tick
}

// Looping reports whether a Tables loop is live, whose write views may still
// be in use.
func (w *World) Looping() bool { return w.has(entityLoop-1) && !w.has(frozen) }
