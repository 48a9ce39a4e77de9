// Package image puts a world's contents together beside the world, so that a
// load which gives up halfway changes nothing.
package image

import (
	"fmt"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
)

// An Image is those contents. Its memory becomes the world's.
type Image struct {
	core.Draft
	Seed    uint64
	Entries []*Entry

	columns  [][]*Entry    // of each table, tags included
	lengths  []int         // of each table
	entities []core.Entity // of the latest
	slots    core.Slots
	seen     []bool   // by slot, within CheckOwners
	buckets  []bucket // see slots.go
	shift    uint8    // from an index to its bucket
	lastFree *uint32  // the link at the end of the free list
}

// An Entry is a type in an image.
type Entry struct {
	Name     string
	Layout   *core.Layout
	Traits   core.Traits
	Encoding core.Encoding // nil if the type is registered
	Value    core.Array    // of a resource, or the values of the links
	Links    []core.Link   // of a type with the Linked trait, in order
	Loose    []Loose       // of a component that is switchable, in the file or in the world

	typ *core.Type // once it is installed
}

// Loose values are those that entities get once their tables are in place.
type Loose struct {
	Owners []core.Entity
	Values core.Array
}

// New returns an image in which each of the slots is yet to be accounted
// for, once, by PlaceRows or AddDead. It will have at most that many tables.
func New(slots, tables int) *Image {
	m := &Image{slots: core.Slots{List: core.Resized([]core.Slot(nil), slots)[:slots]}}
	m.makeBuckets(tables)
	m.lastFree = &m.slots.Free
	return m
}

// AddTable adds a table of these components, which are in name order, and
// returns its entities and columns for the caller to fill.
func (m *Image) AddTable(entries []*Entry, rows int) (entities []core.Entity, columns []core.Array) {
	layouts := make([]*core.Layout, len(entries))
	for i, entry := range entries {
		layouts[i] = entry.Layout
	}
	m.columns, m.lengths = append(m.columns, entries), append(m.lengths, rows)
	m.entities, columns = m.Draft.AddTable(layouts, rows)
	return m.entities, columns
}

// AddSpent records a handle as core's SpentHandles gave it, after SortSlots.
func (m *Image) AddSpent(e core.Entity) error {
	i := e.Index()
	if uint(i) >= uint(len(m.slots.List)) || m.slots.List[i].Table == core.NoTable ||
		m.slots.List[i].Generation >= e.Generation() || m.slots.Spent[i] != 0 {
		return fmt.Errorf("handle %dv%d is not the one successor of a living entity", i, e.Generation())
	}
	if m.slots.Spent == nil {
		m.slots.Spent = make(map[uint32]uint32)
	}
	m.slots.Spent[i] = e.Generation()
	return nil
}

// Alive reports whether e has a row in the image.
func (m *Image) Alive(e core.Entity) bool { return m.slots.Find(e) != nil }

// CheckOwners returns an error unless the entities are alive and distinct.
func (m *Image) CheckOwners(owners []core.Entity) error {
	if m.seen == nil {
		m.seen = make([]bool, len(m.slots.List))
	}
	for _, e := range owners {
		if !m.Alive(e) || m.seen[e.Index()] {
			return fmt.Errorf("its owner %v is dead, or is listed twice", e)
		}
		m.seen[e.Index()] = true
	}
	for _, e := range owners {
		m.seen[e.Index()] = false
	}
	return nil
}

// RowsBeside returns the number of rows in the tables of these living entities.
func (m *Image) RowsBeside(entities []core.Entity) (rows int) {
	counted := make([]bool, len(m.lengths))
	for _, e := range entities {
		if i := m.slots.Find(e).Table - 1; !counted[i] {
			rows, counted[i] = rows+m.lengths[i], true
		}
	}
	return rows
}

// Install replaces the world's contents with the image, which it uses up. The
// entries without an Encoding must be registered. It calls installed before
// hooks hear of the new entities.
func (m *Image) Install(w *core.World, installed func()) {
	w.Restore("Load", func(r core.Restoration) {
		r.Discarding(func() {
			defer w.WatchRegistry(&core.RegistryWatcher{Registering: m.refuseKept})()
			r.TellTables(core.Losing, w.Tables())
		})
		r.DropTables()
		r.BeginAfresh(m.Seed)
		installed()
		entries := m.installTypes(w, r)
		types := make([][]*core.Type, len(m.columns))
		for i, entries := range m.columns {
			for _, entry := range entries {
				types[i] = append(types[i], entry.typ)
			}
		}
		r.Adopt(&m.Draft, types, m.slots)
		for _, entry := range m.Entries {
			for _, loose := range entry.Loose {
				r.Scatter(entry.typ, loose.Owners, loose.Values)
			}
		}
		tables := w.Tables()
		r.TellTables(core.Touched, tables)
		for _, t := range w.TypesByID() {
			if t.Is(core.Linked) {
				t.ReplaceLinks(entries[t].Links, entries[t].Value)
			}
		}
		r.Announce()
		r.Discarding(func() { r.TellTables(core.Gained, tables) })
	})
}

// refuseKept stops a hook from registering a type whose values the image holds undecoded.
func (m *Image) refuseKept(name string, _ *core.Type) {
	if slices.ContainsFunc(m.Entries, func(e *Entry) bool { return e.Name == name && e.Encoding != nil }) {
		panic(fmt.Sprintf("store: Register of %q in a hook, during the load of a snapshot that has it; register it before", name))
	}
}

// installTypes makes the placeholders and sets the resources.
func (m *Image) installTypes(w *core.World, r core.Restoration) map[*core.Type]Entry {
	entries := make(map[*core.Type]Entry, len(m.Entries))
	for _, entry := range m.Entries {
		entry.typ = r.Placeholder(entry.Name, *entry.Layout, entry.Traits, entry.Encoding, entry.Value)
		entries[entry.typ] = *entry
	}
	for _, t := range w.TypesByID() {
		t.NoteView()
		if !t.Is(core.Resource) || t.Encoding() != nil || !t.Persists() {
			continue
		}
		if entry, ok := entries[t]; ok {
			t.Layout().CopyArray(t.Value(), entry.Value)
		} else {
			t.ResetResource()
		}
	}
	return entries
}
