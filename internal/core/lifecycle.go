package core

import (
	"slices"
	"unsafe"
)

// Clear destroys every entity.
func (w *World) Clear(op string) {
	w.NewQuery(Filter{includeDisabled: true}, false).DestroyAll(op)
}

// Restart begins a new timeline in an empty world.
func (w *World) Restart() {
	w.CheckBetweenFrames("Restart")
	w.clearUnwatched()
	// Hooks may defer spawns, which must not outlive their slots.
	for attempt := 0; w.slots.Living > 0; attempt++ {
		if attempt == 64 {
			panic("store: Restart cannot empty the world, because hooks keep spawning; stop them first")
		}
		w.runDeferred(task{do: func() { w.Isolate(func() { w.Clear("Restart") }) }})
	}
	r := Restoration{w}
	r.BeginAfresh(0)
	w.slots = Slots{List: w.slots.List[:0], Reorders: w.slots.Reorders}
	for _, t := range w.types.all {
		if t.Is(Resource) {
			t.ResetResource()
		}
	}
	r.Announce()
	w.settle()
}

// Shrink drops empty tables and the spare capacity of the others.
func (w *World) Shrink() {
	w.CheckUnjournaled("Shrink")
	tables := w.Tables()
	// Columns move even if they are full, since each may keep a slab alive.
	slabbed := w.tables.slab.rest != nil
	w.tables.slab = slab{}
	for _, table := range tables {
		if cap(table.entities) > table.Len() || slabbed {
			table.setCapacity(table.Len())
		}
	}
	w.keepTables(tables)
	if cap(w.slots.List) > len(w.slots.List) {
		w.slots.List = Resized(w.slots.List, len(w.slots.List))
	}
	w.journal.changes, w.loops.batch, w.later.tasks = nil, nil, slices.Clone(w.later.tasks)
	w.sorter = sorter{}
}

// keepTables drops all tables but the given ones, which must include every one
// that has rows, and numbers them afresh.
func (w *World) keepTables(tables []*Table) {
	for _, table := range tables {
		// Places are about to be rebuilt, so their stamps move to the blocks.
		for i := range table.columns {
			table.columns[i].absorbSweep(table)
		}
		table.switches = slices.DeleteFunc(table.switches, func(s *Switch) bool {
			if s.absorbSweep(table); s.on.count == 0 {
				s.typ.shrunk = w.Now()
			}
			return s.on.count == 0
		})
		w.tables.all[table.id] = nil
	}
	for _, table := range w.tables.all {
		if table != nil {
			// Queries and undo history may refer to it for a while yet.
			*table = Table{world: w, types: table.types}
		}
	}
	for _, t := range w.types.all {
		t.direct, t.near, t.far, t.tables = nil, nil, nil, nil
	}
	w.tables.all, w.tables.byKey = slices.Clone(w.tables.all[:NoTable+1]), make(map[uint64][]*Table)
	w.tables.recipes = recipes{}
	w.tables.nearGiven = 0
	w.tables.version++
	w.tables.droppedAt = w.tables.version
	for _, table := range tables {
		w.enter(table)
		for _, e := range table.entities {
			w.slots.List[e.Index()].Table = table.id
		}
	}
}

// Stats describes a world's size.
type Stats struct {
	Entities, Disabled, Slots int
	Tables, EmptyTables       int
	UsedBytes, ReservedBytes  int64
}

// Stats measures the world.
func (w *World) Stats() Stats {
	const slotSize = int64(unsafe.Sizeof(Slot{}))
	s := Stats{
		Entities:      w.slots.Living,
		Slots:         len(w.slots.List),
		UsedBytes:     int64(len(w.slots.List)) * slotSize,
		ReservedBytes: int64(cap(w.slots.List))*slotSize + int64(len(w.tables.slab.rest)) + w.sorter.reservedBytes(),
	}
	for _, table := range w.tables.all[NoTable+1:] {
		s.Tables++
		if table.Len() == 0 {
			s.EmptyTables++
		}
		own := table.Stats()
		s.Disabled, s.UsedBytes, s.ReservedBytes = s.Disabled+own.Disabled, s.UsedBytes+own.UsedBytes, s.ReservedBytes+own.ReservedBytes
	}
	s.addWatchers(w.watchers.entities)
	for _, t := range w.types.all {
		s.addWatchers(t.watchers)
	}
	return s
}

func (s *Stats) addWatchers(watchers []*Watcher) {
	for _, watcher := range watchers {
		if watcher.Bytes != nil {
			used, reserved := watcher.Bytes()
			s.UsedBytes, s.ReservedBytes = s.UsedBytes+used, s.ReservedBytes+reserved
		}
	}
}

// Stats measures a table's rows and bytes.
func (t *Table) Stats() Stats {
	rowSize := int64(unsafe.Sizeof(Entity(0)))
	for _, c := range t.columns {
		rowSize += int64(c.size)
	}
	for _, s := range t.switches {
		rowSize += int64(s.size)
	}
	return Stats{Entities: t.Len(), Disabled: t.disabled.count, UsedBytes: rowSize * int64(t.Len()), ReservedBytes: rowSize * int64(cap(t.entities))}
}
