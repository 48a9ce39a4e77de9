package core

// MovedSince yields the stretches of whole blocks that have received a row, or
// had one enabled or disabled, after the tick.
func (t *Table) MovedSince(tick Tick, yield func(lo, hi int) bool) {
	t.stamped(tick, t.moved, t.moved, yield)
}

// StampedSince is [Type.ChangedSince] for a whole table, as stretches of rows.
// It includes those that may have lost a switched type with its switch.
func (t *Type) StampedSince(table *Table, tick Tick, yield func(lo, hi int) bool) {
	p := t.place(table.id)
	switch {
	case table.Len() == 0:
	case t.shrunk > tick || p.base != nil && p.swept > tick:
		yield(0, table.Len())
	case p.sw != nil:
		table.stamped(tick, p.sw.stamps, p.sw.flipped, yield)
	case p.column != nil:
		table.stamped(tick, p.column.stamps, table.moved, yield)
	case p.base != nil:
		table.MovedSince(tick, yield)
	}
}

// stamped yields the stretches that have moved after the tick, or have a later stamp in either list.
func (t *Table) stamped(tick Tick, first, second []Tick, yield func(lo, hi int) bool) {
	moved := t.moved[:BlocksIn(t.Len())]
	first, second = first[:len(moved)], second[:len(moved)]
	for b := 0; b < len(moved); b++ {
		start := b
		for b < len(moved) && max(moved[b], first[b], second[b]) > tick {
			b++
		}
		if b > start && !yield(start*BlockRows, min(b*BlockRows, t.Len())) {
			return
		}
	}
}

// DisabledIn returns a bit for each disabled row of a block.
func (t *Table) DisabledIn(block int) uint64 { return t.disabled.block(block) }

// World returns the world that the table is part of.
func (t *Table) World() *World { return t.world }

// LinkRevision returns a number that changes whenever t's links may have.
// A restart and a load replace links without a word, but count as a reordering of the slots.
func (t *Type) LinkRevision() uint64 { return t.LiveWorld().slots.Reorders + t.edits.count }
