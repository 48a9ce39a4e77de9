package store

import (
	"iter"

	"github.com/swath-ecs/swath/internal/core"
)

// A Table is all the rows of the entities that have one set of components,
// enabled or not. It serves a tool that keeps a copy of each column, to learn
// exactly what has changed. Its address stays the same until [World.Shrink] or
// a load drops it, after which it has no rows. A block is [BlockRows] rows.
type Table core.Table

func (t *Table) core() *core.Table { return (*core.Table)(t) }

// AllTables yields every table, empty ones too, in no particular order.
func (w *World) AllTables() iter.Seq[*Table] {
	return func(yield func(*Table) bool) {
		for _, table := range w.core().TablesByID()[core.NoTable+1:] {
			if !yield((*Table)(table)) {
				return
			}
		}
	}
}

// AllTypes yields the registered components and resources, in no particular order, and allocates nothing.
func (w *World) AllTypes() iter.Seq[*Type] {
	return func(yield func(*Type) bool) {
		for _, t := range w.core().TypesByID() {
			if w.core().Lookup(t.Name()) == t && !yield((*Type)(t)) {
				return
			}
		}
	}
}

// Entities is [Rows.Entities] for all rows.
func (t *Table) Entities() []Entity { return t.core().Entities() }

// Read is [Type.Read] for all rows. The column is empty if the table has no room for
// the component. A row that lacks a [Switchable] or [Transient] one holds a leftover.
func (t *Table) Read(c *Type) Column {
	return Column(t.own(c).ValuesAt(t.core(), 0, t.core().Len()))
}

// Holders returns a bit for each row of a block that has the component.
func (t *Table) Holders(c *Type, block int) uint64 {
	return t.own(c).Block(t.core(), block) & core.Within(block, 0, t.core().Len())
}

// Disabled returns a bit for each disabled row of a block.
func (t *Table) Disabled(block int) uint64 { return t.core().DisabledIn(block) }

// Moved yields the rows [lo, hi) of the blocks in which, since the tick, an entity
// has arrived or been enabled or disabled. One that has left the last row leaves no trace.
func (t *Table) Moved(since Tick) iter.Seq2[int, int] {
	return func(yield func(lo, hi int) bool) { t.core().MovedSince(core.Tick(since), yield) }
}

// Changed is [Rows.Changed] in the form of [Table.Moved]. It includes the rows that may have lost the component.
func (t *Table) Changed(c *Type, since Tick) iter.Seq2[int, int] {
	return func(yield func(lo, hi int) bool) { t.own(c).StampedSince(t.core(), core.Tick(since), yield) }
}

func (t *Table) own(c *Type) *core.Type {
	t.core().World().Own(c.core())
	return c.core()
}

// LinkRevision returns a number that changes whenever [Type.Links] or [Type.LinkValues] may have.
func (t *Type) LinkRevision() uint64 { return t.core().LinkRevision() }
