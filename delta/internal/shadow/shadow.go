// Package shadow keeps an encoded copy of a world, and finds exactly what has changed in it.
//
// The copy of a column is in the order of its table's rows, so that it is compared as
// one stretch of memory. What is found is logged by slot, since rows move.
package shadow

import (
	"slices"

	"github.com/swath-ecs/swath/store"
)

// A Shadow is a world's entities as of the last Update, with some of their components.
type Shadow struct {
	Alive    Bits // by slot
	Born     Bits // the entities that the last Update found to be new
	Disabled *Component

	world      *store.World
	since      store.Tick
	places     []place  // by slot; never shortened, so it covers every slot in a log
	tables     []*table // by number; nil where one has been dropped
	numbers    map[*store.Table]int
	components []*Component // Disabled first
	scratch    scratch
}

// A place is where the copies of an entity's values are. The generation of an empty slot is zero.
type place struct{ generation, table, row uint32 }

type table struct {
	live     *store.Table
	number   int
	present  bool // in the world, at this Update
	entities []store.Entity
	columns  []*column

	// These are the rows whose entity differs from that in the copy, during an Update.
	arrived  Bits
	arrivals []uint32
}

// New returns the shadow of a world that has had no Update yet.
func New(w *store.World) *Shadow {
	s := &Shadow{world: w, numbers: make(map[*store.Table]int)}
	s.Disabled = &Component{shadow: s, switched: true, fixed: true}
	s.components = []*Component{s.Disabled}
	return s
}

// Slots returns a number above the index of every entity there has been.
func (s *Shadow) Slots() int { return len(s.places) }

// Generation returns that of the entity in a slot.
func (s *Shadow) Generation(slot uint32) uint32 { return s.places[slot].generation }

// Has reports whether e is alive.
func (s *Shadow) Has(e store.Entity) bool {
	return s.Alive.Has(e.Index()) && s.places[e.Index()].generation == e.Generation()
}

// Update brings the copy up to date, and adds to each component's logs the slots in which it
// has changed, come or gone. Those of entities that were born or have died are left out.
func (s *Shadow) Update() {
	clear(s.Born)
	for _, c := range s.components {
		c.Err = nil
	}
	s.findTables()
	// An entity that has moved is compared with its old row before anything is written over that.
	for _, t := range s.tables {
		if t != nil {
			s.findArrivals(t)
		}
	}
	for _, t := range s.tables {
		if t != nil {
			s.updateTable(t)
		}
	}
	s.since = s.world.Mark()
}

// findTables gives each table that has rows a copy, with a column for each component that it has room for.
func (s *Shadow) findTables() {
	for live := range s.world.AllTables() {
		number, known := s.numbers[live]
		hasRows := len(live.Entities()) > 0
		if !known && !hasRows {
			continue
		}
		if !known {
			number = s.addTable(live)
		}
		t := s.tables[number]
		t.present = true
		for _, c := range s.components {
			if hasRows && c.columnIn(number) == nil && (c.typ == nil || live.Read(c.typ).Len() > 0) {
				c.addColumn(t)
			}
		}
	}
}

func (s *Shadow) addTable(live *store.Table) (number int) {
	number = len(s.tables)
	if len(s.numbers) < len(s.tables) {
		number = slices.Index(s.tables, nil)
	} else {
		s.tables = append(s.tables, nil)
	}
	s.tables[number], s.numbers[live] = &table{live: live, number: number}, number
	return number
}

func (s *Shadow) findArrivals(t *table) {
	now := t.live.Entities()
	t.arrived = Resized(t.arrived, blocksIn(len(now)))
	for lo, hi := range t.live.Moved(s.since) {
		for row := lo; row < hi; row++ {
			if row < len(t.entities) {
				if t.entities[row] == now[row] {
					continue
				}
				s.buryIfDead(t.entities[row])
			}
			t.arrived.Set(uint32(row))
			t.arrivals = append(t.arrivals, uint32(row))
			if s.Has(now[row]) {
				s.compareMoved(now[row].Index(), t, uint32(row))
			}
		}
	}
	for _, e := range t.entities[min(len(now), len(t.entities)):] {
		s.buryIfDead(e)
	}
}

func (s *Shadow) buryIfDead(e store.Entity) {
	if !s.world.Alive(e) {
		s.places[e.Index()] = place{}
		s.Alive[e.Index()/64] &^= 1 << (e.Index() % 64)
	}
}

// compareMoved logs how the entity in a row differs from its copy, which is elsewhere.
func (s *Shadow) compareMoved(slot uint32, to *table, row uint32) {
	for _, col := range to.columns {
		if col.differsFromCopy(row, slot) {
			col.of.Touched.Keys = append(col.of.Touched.Keys, slot)
		}
	}
	from := s.places[slot]
	for _, col := range s.tables[from.table].columns {
		if col.of.columnIn(to.number) == nil && col.has(from.row) {
			col.of.Touched.Keys = append(col.of.Touched.Keys, slot)
		}
	}
}

func (s *Shadow) updateTable(t *table) {
	if !t.present {
		for _, col := range t.columns {
			col.of.columns[t.number] = nil
		}
		delete(s.numbers, t.live)
		s.tables[t.number] = nil
		return
	}
	now := t.live.Entities()
	t.entities = Resized(t.entities, len(now))
	for _, row := range t.arrivals {
		t.entities[row] = now[row]
		s.settle(now[row], t, row)
	}
	for _, col := range t.columns {
		col.update()
	}
	for _, row := range t.arrivals {
		t.arrived[row/64] = 0
	}
	t.present, t.arrivals = false, t.arrivals[:0]
}

// settle notes the row of an entity that has moved or been born.
func (s *Shadow) settle(e store.Entity, t *table, row uint32) {
	slot := e.Index()
	if int(slot) >= len(s.places) {
		s.places = Resized(s.places, int(slot)+1)
		s.Alive, s.Born = Resized(s.Alive, blocksIn(len(s.places))), Resized(s.Born, blocksIn(len(s.places)))
	}
	if !s.Alive.Has(slot) {
		s.Alive.Set(slot)
		s.Born.Set(slot)
	}
	s.places[slot] = place{e.Generation(), uint32(t.number), row}
}

func blocksIn(rows int) int { return (rows + store.BlockRows - 1) / store.BlockRows }
