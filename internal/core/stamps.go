package core

func stamp(stamps []Tick, lo, hi int, now Tick) {
	for b := lo / BlockRows; b*BlockRows < hi; b++ {
		stamps[b] = now
	}
}

// NoteView records that t is open to writes which no watcher will hear of.
func (t *Type) NoteView() { t.lastView = t.world.Now() }

// SweptSince reports whether NoteView or NoteEdit was called after the tick.
func (t *Type) SweptSince(tick Tick) bool { return t.lastView > tick || t.edits.last > tick }

// StampRows stamps rows of a table that has the type. Callers may stamp
// different blocks at once.
func (t *Type) StampRows(table *Table, lo, hi int) {
	if c := t.place(table.id).column; c != nil {
		stamp(c.stamps, lo, hi, t.world.Now())
	}
}

// StampEntity stamps the row of an entity that has the type.
func (t *Type) StampEntity(e Entity) {
	slot := &t.slots.List[e.Index()]
	if c := t.place(slot.Table).column; c != nil {
		c.stamps[slot.Row/BlockRows] = t.world.Now()
	}
}

// StampTables stamps every row of the tables with these ids that the type is in.
func (t *Type) StampTables(ids []uint32) {
	now := t.world.Now()
	for _, id := range ids {
		if p := t.place(id); p.base != nil {
			p.swept = now
		}
	}
}

// StampAll stamps every row that has the type.
func (t *Type) StampAll() {
	for _, table := range t.tables {
		t.place(table.id).swept = t.world.Now()
	}
}

// absorbSweep moves the stamp of all rows to each block.
func (c *column) absorbSweep(table *Table) {
	swept := c.typ.place(table.id).swept
	for b := range c.stamps {
		c.stamps[b] = max(c.stamps[b], swept)
	}
}

// Stamps returns when each block of t's column in a table was last open to
// writing, and when they last all were at once. t must not be a tag.
func (t *Type) Stamps(table *Table) (blocks []Tick, all Tick) {
	return t.place(table.id).column.stamps, t.place(table.id).swept
}

// ChangedSince reports whether a block of the table may have been written
// after the tick. It is false if the table lacks the type.
func (t *Type) ChangedSince(table *Table, block int, tick Tick) bool {
	p := t.place(table.id)
	return p.base != nil && (p.swept > tick || table.moved[block] > tick ||
		p.column != nil && p.column.stamps[block] > tick || p.sw != nil && p.sw.flipped[block] > tick)
}

// Looping reports whether a loop is live, whose write views may still be in use.
func (w *World) Looping() bool { return w.has(loopsMask) && !w.has(frozen) }

// An openView says that the loop at some depth has been handing out
// write views of a type, which stay usable until it ends.
type openView struct {
	typ   *Type
	since Tick
	depth uint64
}

func (w *World) loopDepth() uint64 {
	loops := w.state.Load() & loopsMask
	return loops%entityLoop + loops/entityLoop
}

// keepOpen notes that the innermost loop has been given a write view of t.
// While the world stays in this state, [Write] need not check or note anything again.
func (t *Type) keepOpen() {
	w := t.world
	if !t.switched && !w.has(journaling) {
		t.openIn = w.state.Load()
	}
	depth := w.loopDepth()
	for _, v := range w.loops.views {
		if v.typ == t && v.depth == depth {
			return
		}
	}
	w.loops.views = append(w.loops.views, openView{t, w.Now(), depth})
}

// closeViews ends the views of the loop that has just ended. Whoever took a
// mark meanwhile may have missed writes through them, so they are stamped again.
func (w *World) closeViews() {
	for n := len(w.loops.views); n > 0 && w.loops.views[n-1].depth > w.loopDepth(); n-- {
		v := w.loops.views[n-1]
		v.typ.openIn = 0
		if v.since != w.Now() {
			v.typ.restamp(v.since)
		}
		w.loops.views = w.loops.views[:n-1]
	}
}

func (t *Type) restamp(since Tick) {
	t.NoteView()
	for _, table := range t.tables {
		p := t.place(table.id)
		if p.swept >= since {
			p.swept = t.lastView
		}
		if c := p.column; c != nil {
			for b, tick := range c.stamps {
				if tick >= since {
					c.stamps[b] = t.lastView
				}
			}
		}
	}
}
