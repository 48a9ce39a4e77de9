package core

import (
	"slices"
)

// A Restoration replaces a world's state wholesale, as a load or a rewind does.
// Its methods check nothing and tell nobody unless they say so. The restorer
// must leave slots and tables in agreement, and tell hooks of the difference.
type Restoration struct{ w *World }

// Restore runs f as one operation, between frames.
func (w *World) Restore(op string, f func(Restoration)) {
	w.CheckBetweenFrames(op)
	w.Hold(func() { f(Restoration{w}) })
}

// Watched reports whether anybody listens to what Tell and TellOf say.
func (r Restoration) Watched() bool {
	return r.w.has(watching) || slices.ContainsFunc(r.w.types.all, func(t *Type) bool { return len(t.watchers) > 0 })
}

// Tell reports an event of a whole entity, which has these types.
func (r Restoration) Tell(ev Event, e Entity, types []*Type) { r.w.notifyEntity(ev, e, types) }

// TellOf reports an event of one component of e.
func (r Restoration) TellOf(ev Event, e Entity, t *Type) { r.w.notify(ev, e, t.watchers) }

// TellTables reports an event of each entity in the tables.
func (r Restoration) TellTables(ev Event, tables []*Table) {
	var room typeRoom
	for _, table := range tables {
		if table.special || r.w.has(watching) {
			for row, e := range table.entities {
				r.Tell(ev, e, table.TypesAt(row, room[:0]))
			}
		}
	}
}

// Discarding runs hooks as an undo does: the state being restored holds their
// work already, so what they write is cancelled and what they defer is dropped.
func (r Restoration) Discarding(callHooks func()) {
	r.w.OpenJournal()
	r.w.journal.reverting = true
	defer func() {
		r.w.journal.reverting = false
		r.w.CloseJournal()
	}()
	callHooks()
}

// Begin starts a new timeline, and cancels the work that waits for entities of the old one.
func (r Restoration) Begin(seed uint64) {
	for i, waiting := range r.w.later.tasks {
		if waiting.doFor != nil {
			r.w.later.tasks[i] = task{do: func() {}}
		}
	}
	r.w.seed = seed
	r.w.slots.Reorders++
}

// BeginAfresh is Begin for a timeline that no checkpoint leads back from. No entity may be left.
func (r Restoration) BeginAfresh(seed uint64) {
	r.Begin(seed)
	r.w.forgetLoaded()
	r.w.Outdate()
	r.w.tellTimelines(func(o *TimelineWatcher) func() { return o.Cleared })
}

// Announce tells the watchers of timelines that the new one is in place.
func (r Restoration) Announce() {
	r.w.tellTimelines(func(o *TimelineWatcher) func() { return o.Restarted })
}

// DropTables forgets every table and slot, and reports the entities as touched.
func (r Restoration) DropTables() {
	old := r.w.Tables()
	for i, table := range old {
		old[i] = &Table{entities: table.entities, types: table.types, special: table.special, switches: table.switches}
	}
	r.w.keepTables(nil)
	r.w.slots = Slots{Reorders: r.w.slots.Reorders}
	r.TellTables(Touched, old)
}

// SetLength adds or drops rows at a table's tail. The restorer fills the new ones.
func (Restoration) SetLength(t *Table, rows int) {
	for _, s := range t.switches {
		for row := rows; row < t.Len() && s.on.count > 0; row++ {
			if s.on.has(row) {
				s.drop(row)
			}
		}
	}
	t.truncate(min(rows, t.Len()))
	t.reserve(rows - t.Len())
	t.entities = t.entities[:rows]
}

// SetDisabled disables exactly the rows whose bits are set.
func (Restoration) SetDisabled(t *Table, words []uint64) {
	if len(words) == 0 && !t.HasDisabled() {
		return
	}
	t.disabled = rowSet{words: perBlock(t.disabled.words, len(t.moved))}
	clear(t.disabled.words)
	for b, word := range words {
		t.disabled.putBlock(b, word)
	}
	t.reclassify()
}

// SetSwitched gives a switched type to exactly the rows of a block whose bits are set.
// The restorer fills in their values. It reports whether any row has changed.
func (r Restoration) SetSwitched(t *Type, table *Table, block int, word uint64) bool {
	if t.Block(table, block) == word {
		return false
	}
	s := t.switchIn(table)
	s.dropAll(block, ^word)
	s.on.putBlock(block, word)
	s.flipped[block] = r.w.Now()
	return true
}

// A Draft is tables that belong to no world yet. Their ids will count from 1.
type Draft struct {
	tables []*Table
	slab   slab
}

// AddTable adds a table with a column for each layout, and returns its entities and values for filling.
func (d *Draft) AddTable(layouts []*Layout, rows int) (entities []Entity, columns []Array) {
	blocks := BlocksIn(rows)
	table := &Table{entities: Resized([]Entity(nil), rows)[:rows], moved: make([]Tick, blocks)}
	for _, l := range layouts {
		values := Array{d.slab.column(l, rows, len(d.tables)), l.size, rows}
		if columns = append(columns, values); l.size > 0 {
			table.columns = append(table.columns, column{base: values.base, size: l.size, shape: l.shape, stamps: make([]Tick, blocks)})
		}
	}
	d.tables = append(d.tables, table)
	return table.entities, columns
}

// Disable disables a row of the latest table.
func (d *Draft) Disable(row int) { d.tables[len(d.tables)-1].setDisabled(row, true) }

// Adopt gives a world without tables those of a draft, each with its types in
// name order, and the slots that go with them.
func (r Restoration) Adopt(d *Draft, types [][]*Type, slots Slots) {
	slots.Reorders = r.w.slots.Reorders
	r.w.slots, r.w.tables.slab = slots, d.slab
	for i, table := range d.tables {
		columns := table.columns
		for _, t := range types[i] {
			if t.layout.size > 0 {
				columns[0].typ, columns = t, columns[1:]
			}
		}
		table.types = types[i]
		stamp(table.moved, 0, table.Len(), r.w.Now())
		r.w.enter(table)
	}
}
