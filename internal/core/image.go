package core

import (
	"fmt"
	"maps"
	"math"
	"slices"
)

// An Image is a world's contents, put together beside the world so that
// giving up halfway changes nothing. Its memory becomes the world's.
type Image struct {
	Seed    uint64
	Entries []*Entry
	Chunks  []Chunk

	tables   []*Table
	columns  [][]*Entry // of each table, tags included
	slab     slab
	slots    []slot
	buckets  []bucket // see image_slots.go
	shift    uint8    // from an index to its bucket
	free     uint32
	lastFree *uint32 // the link at the end of the free list
	living   int
	retired  int
	highest  map[uint32]uint32
}

// An Entry is a type in an image.
type Entry struct {
	Name     string
	Layout   *Layout
	Traits   Traits
	Encoding Encoding // nil if the type is registered
	Value    Array    // of a resource
	Links    []Link   // of a type with the Linked trait, in order
}

// NewImage returns an image in which each of the slots is yet to be accounted
// for, once, by PlaceRows or AddDead. It will have at most that many tables.
func NewImage(slots, tables int) *Image {
	m := &Image{slots: resized([]slot(nil), slots)[:slots]}
	m.makeBuckets(tables)
	m.lastFree = &m.free
	return m
}

// AddTable adds a table of these components, which are in name order, and
// returns its entities and columns for the caller to fill.
func (m *Image) AddTable(entries []*Entry, rows int) (entities []Entity, columns []Array) {
	blocks := blocksIn(rows)
	table := &Table{entities: resized([]Entity(nil), rows)[:rows], moved: make([]Tick, blocks)}
	for _, entry := range entries {
		l := entry.Layout
		values := Array{m.slab.column(l, rows, len(m.tables)), l.size, rows}
		if columns = append(columns, values); l.size > 0 {
			table.columns = append(table.columns,
				column{base: values.base, size: l.size, shape: l.shape, stamps: make([]Tick, blocks)})
		}
	}
	m.tables, m.columns = append(m.tables, table), append(m.columns, entries)
	return table.entities, columns
}

// Disable disables a row of the latest table.
func (m *Image) Disable(row int) { m.tables[len(m.tables)-1].setDisabled(row, true) }

// AddSpent records a handle as SpentHandles gave it, after SortSlots.
func (m *Image) AddSpent(e Entity) error {
	i := e.Index()
	if uint(i) >= uint(len(m.slots)) || m.slots[i].table == noTable ||
		m.slots[i].generation >= e.Generation() || m.highest[i] != 0 {
		return fmt.Errorf("handle %dv%d is not the one successor of a living entity", i, e.Generation())
	}
	if m.highest == nil {
		m.highest = make(map[uint32]uint32)
	}
	m.highest[i] = e.Generation()
	return nil
}

// Alive reports whether e has a row in the image.
func (m *Image) Alive(e Entity) bool {
	i := uint(e.Index())
	return i < uint(len(m.slots)) && m.slots[i].generation == e.Generation() && m.slots[i].table != noTable
}

// DeadHandles yields the last handle of each unused slot: the free ones in the
// order of their reuse, then the exhausted ones.
func (w *World) DeadHandles(yield func(Entity) bool) {
	for next := w.free; next != 0; next = w.slots[next-1].row {
		if !yield(MakeEntity(next-1, w.slots[next-1].generation)) {
			return
		}
	}
	w.exhaustedHandles(yield)
}

func (w *World) exhaustedHandles(yield func(Entity) bool) {
	for i, left := 0, w.retired; left > 0; i++ {
		if s := w.slots[i]; s.table == noTable && s.generation == math.MaxUint32 {
			if left--; !yield(MakeEntity(uint32(i), s.generation)) {
				return
			}
		}
	}
}

// SpentHandles returns, in order, the highest handle issued for each slot that
// undo has taken back to an older one.
func (w *World) SpentHandles() []Entity {
	var spent []Entity
	for _, i := range slices.Sorted(maps.Keys(w.highest)) {
		spent = append(spent, MakeEntity(i, w.highest[i]))
	}
	return spent
}

// Install replaces the world's contents with the image, which it uses up. The
// entries without an Encoding must be registered.
func (w *World) Install(m *Image) {
	w.CheckBetweenFrames("Load")
	w.Hold(func() {
		old := w.Tables()
		w.discarding(func() {
			w.incoming = m.Entries
			defer func() { w.incoming = nil }()
			w.notifyTables(losing, old)
		})
		for i, table := range old {
			old[i] = &Table{entities: table.entities, types: table.types, special: table.special}
		}
		w.keepTables(nil)
		w.slots, w.living = nil, 0
		w.notifyTables(touched, old)

		w.beginEra()
		w.slots, w.free, w.living, w.retired, w.highest = m.slots, m.free, m.living, m.retired, m.highest
		w.seed, w.slab, w.chunks = m.Seed, m.slab, m.Chunks
		entries := w.installTypes(m.Entries)
		for i, table := range m.tables {
			w.installTable(table, m.columns[i])
		}
		w.notifyTables(touched, m.tables)
		for _, t := range w.types {
			if t.Is(Linked) {
				t.replaceLinks(entries[t].Links)
			}
		}
		w.announceTimeline()
		w.discarding(func() { w.notifyTables(gained, m.tables) })
	})
}

// installTypes makes the placeholders and sets the resources.
func (w *World) installTypes(list []*Entry) map[*Type]Entry {
	entries := make(map[*Type]Entry, len(list))
	for _, entry := range list {
		t := w.byName[entry.Name]
		if t == nil {
			t = w.newType(entry.Name, *entry.Layout, entry.Traits)
			t.placeholder = true
		}
		if t.placeholder {
			t.layout, t.traits, t.encoding, t.value = *entry.Layout, entry.Traits, entry.Encoding, entry.Value.base
		}
		entries[t] = *entry
	}
	for _, t := range w.types {
		t.NoteView()
		if !t.Is(Resource) || t.placeholder || !t.Persists() {
			continue
		}
		if entry, ok := entries[t]; ok {
			t.layout.copyArray(t.Value(), entry.Value)
		} else {
			t.resetResource()
		}
	}
	return entries
}

func (w *World) installTable(table *Table, entries []*Entry) {
	columns := table.columns
	for _, entry := range entries {
		t := w.byName[entry.Name]
		table.types, table.key = append(table.types, t), table.key+t.key
		if t.layout.size > 0 {
			columns[0].typ, columns = t, columns[1:]
		}
	}
	stamp(table.moved, 0, table.Len(), w.now())
	w.enter(table)
}
