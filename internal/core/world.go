package core

import (
	"reflect"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/swath-ecs/swath/internal/gotype"
)

// A Tick is a moment in a world's sequence of writes.
type Tick uint64

// World holds entities, their tables and the registered types.
type World struct {
	_ gotype.Machinery

	slots  Slots
	state  atomic.Uint64 // see guard.go
	tick   atomic.Uint64
	tables tableSet
	types  typeSet
	seed   uint64
	phase  Phase
	crew   Crew

	// reshapes changes at the first structural change after any query has ranked its entities.
	reshapes uint64

	loops    loops
	journal  journal
	later    deferral
	watchers watchers
	sorter   sorter
	attached sync.Map // a *T under the type T; see Attached
}

// NewWorld returns an empty world.
func NewWorld() *World {
	w := &World{
		tables: tableSet{all: []*Table{NoTable: {}}, byKey: make(map[uint64][]*Table), version: 1, droppedAt: 1},
		types:  typeSet{byName: make(map[string]*Type)},
	}
	w.tables.all[NoTable].world = w
	w.reshapes = 1
	w.tick.Store(1)
	return w
}

// Attached returns the world's one T, which starts as zero. It is where a layer
// keeps what it has to remember of each world, without the core knowing of it.
func Attached[T any](w *World) *T {
	p, ok := w.attached.Load(reflect.TypeFor[T]())
	if !ok {
		p, _ = w.attached.LoadOrStore(reflect.TypeFor[T](), new(T))
	}
	return p.(*T)
}

// Len returns the number of living entities.
func (w *World) Len() int { return w.slots.Living }

// Alive reports whether e is a living entity.
func (w *World) Alive(e Entity) bool { return w.slots.Find(e) != nil }

// Slots returns the world's slots, which only a [Restoration] may change.
func (w *World) Slots() *Slots { return &w.slots }

// Seed returns the seed of the world's randomness.
func (w *World) Seed() uint64 { return w.seed }

// SetSeed sets the seed of the world's randomness.
func (w *World) SetSeed(seed uint64) {
	w.CheckWritable("SetSeed")
	if old := w.seed; w.Journaling() {
		w.journal.changes = append(w.journal.changes, Change{op: opCustom, revert: func() { w.SetSeed(old) }})
	}
	w.seed = seed
}

// Now returns the tick that writes are being stamped with.
func (w *World) Now() Tick { return Tick(w.tick.Load()) }

// Mark returns a tick that no past write exceeds and every later write does.
func (w *World) Mark() Tick { return Tick(w.tick.Add(1) - 1) }

// TableOf returns the table and row of e, or nil if e is not alive.
func (w *World) TableOf(e Entity) (*Table, int) {
	s := w.slots.Find(e)
	if s == nil {
		return nil, 0
	}
	return w.tables.all[s.Table], int(s.Row)
}

// TablesByID returns all tables, empty ones too, at the indexes of their ids.
func (w *World) TablesByID() []*Table { return w.tables.all }

// Tables returns the tables that have rows, in walking order.
func (w *World) Tables() []*Table { return w.tables.inOrder(nil) }

// inOrder is Tables in the memory of room, if that is enough.
func (s *tableSet) inOrder(room []*Table) []*Table {
	tables := slices.DeleteFunc(append(room[:0], s.all...), func(t *Table) bool { return t.Len() == 0 })
	slices.SortFunc(tables, compareTables)
	return tables
}
