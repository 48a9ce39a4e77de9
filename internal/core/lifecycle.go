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
	// Hooks may defer spawns, which must not outlive their slots.
	for attempt := 0; w.living > 0; attempt++ {
		if attempt == 64 {
			panic("store: Restart cannot empty the world, because hooks keep spawning; stop them first")
		}
		w.runDeferred(task{do: func() { w.Isolate(func() { w.Clear("Restart") }) }})
	}
	w.beginEra()
	w.slots, w.free, w.retired, w.highest, w.seed = w.slots[:0], 0, 0, nil, 0
	for _, t := range w.types {
		if t.Is(Resource) {
			t.resetResource()
		}
	}
	w.announceTimeline()
	w.settle()
}

// Shrink drops empty tables and the spare capacity of the others.
func (w *World) Shrink() {
	w.CheckUnjournaled("Shrink")
	tables := w.Tables()
	// Columns move even if they are full, since each may keep a slab alive.
	slabbed := w.slab.rest != nil
	w.slab = slab{}
	for _, table := range tables {
		if cap(table.entities) > table.Len() || slabbed {
			table.setCapacity(table.Len())
		}
	}
	w.keepTables(tables)
	if cap(w.slots) > len(w.slots) {
		w.slots = resized(w.slots, len(w.slots))
	}
	w.journal, w.scratch, w.deferred = nil, nil, slices.Clone(w.deferred)
}

// keepTables drops all tables but the given ones, which must include every one
// that has rows, and numbers them afresh.
func (w *World) keepTables(tables []*Table) {
	for _, table := range tables {
		// Places are about to be rebuilt, so their stamps move to the blocks.
		for _, c := range table.columns {
			for b := range c.stamps {
				c.stamps[b] = max(c.stamps[b], c.typ.places[table.id].swept)
			}
		}
		w.tables[table.id] = nil
	}
	for _, table := range w.tables {
		if table != nil {
			// Queries and undo history may refer to it for a while yet.
			*table = Table{types: table.types}
		}
	}
	for _, t := range w.types {
		t.places, t.tables = nil, nil
	}
	w.tables, w.byKey = slices.Clone(w.tables[:noTable+1]), make(map[uint64][]*Table)
	clear(w.recent[:])
	w.version++
	w.epoch++
	for _, table := range tables {
		table.key = 0
		for _, t := range table.types {
			table.key += t.key
		}
		w.enter(table)
		for _, e := range table.entities {
			w.slots[e.Index()].table = table.id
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
	const slotSize, entitySize = int64(unsafe.Sizeof(slot{})), int64(unsafe.Sizeof(Entity(0)))
	s := Stats{
		Entities:      w.living,
		Slots:         len(w.slots),
		UsedBytes:     int64(len(w.slots)) * slotSize,
		ReservedBytes: int64(cap(w.slots))*slotSize + int64(len(w.slab.rest)),
	}
	for _, table := range w.tables[noTable+1:] {
		s.Tables++
		if table.Len() == 0 {
			s.EmptyTables++
		}
		s.Disabled += table.disabledCount
		rowSize := entitySize
		for _, c := range table.columns {
			rowSize += int64(c.size)
		}
		s.UsedBytes += rowSize * int64(table.Len())
		s.ReservedBytes += rowSize * int64(cap(table.entities))
	}
	return s
}
