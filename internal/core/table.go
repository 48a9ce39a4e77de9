package core

import (
	"fmt"
	"slices"
	"unsafe"
)

// BlockRows is the number of rows that share a write stamp.
const BlockRows = 64

// BlocksIn returns the number of blocks that the rows take.
func BlocksIn(rows int) int { return (rows + BlockRows - 1) / BlockRows }

// A tableSet is a world's tables.
type tableSet struct {
	all     []*Table // by id; all[NoTable] has no rows or components
	byKey   map[uint64][]*Table
	recipes recipes
	slab    slab

	// version changes whenever a table is made or dropped, or a column moves in
	// memory. What is derived from the tables holds for as long as it stays.
	version uint64
	// droppedAt is the version at which tables were last dropped and numbered
	// afresh. Since then, tables have only been appended to all.
	droppedAt uint64
	// nearGiven counts the places that types have beyond their need; see place.go.
	nearGiven int
}

// Table holds the entities that have one set of components.
type Table struct {
	entities []Entity // its capacity is the table's
	world    *World
	id       uint32
	// special sends changes down the careful path: the table has watched
	// types, disabled rows or switches.
	special bool

	columns  []column
	moved    []Tick // per block, when a row last arrived
	disabled rowSet
	switches []*Switch // in name order

	types []*Type // in name order, tags included
	key   uint64
}

type column struct {
	base   unsafe.Pointer
	size   uintptr
	shape  shape
	typ    *Type
	stamps []Tick // per block, when it was last open to writing
}

func (c *column) at(row int) unsafe.Pointer { return unsafe.Add(c.base, uintptr(row)*c.size) }

// ID returns the table's run-time id, which holds until tables are dropped.
func (t *Table) ID() uint32 { return t.id }

// Len returns the number of rows.
func (t *Table) Len() int { return len(t.entities) }

// Entities returns the entity of each row.
func (t *Table) Entities() []Entity { return t.entities }

// Cap returns the number of rows that fit before the columns move.
func (t *Table) Cap() int { return cap(t.entities) }

// Moved returns, for each block, when a row last arrived or was enabled or disabled.
func (t *Table) Moved() []Tick { return t.moved }

// Types returns the table's components in name order.
func (t *Table) Types() []*Type { return t.types }

func compareTables(a, b *Table) int { return slices.CompareFunc(a.types, b.types, compareTypes) }

// TableFor returns the table of an entity with the given types.
func (w *World) TableFor(given []*Type) *Table {
	var room typeRoom
	types := slices.Insert(room[:0], 0, given...)
	for _, t := range types {
		w.OwnComponent(t)
	}
	slices.SortFunc(types, compareTypes)
	for i := 1; i < len(types); i++ {
		if types[i] == types[i-1] {
			panicTwice(types[i])
		}
	}
	types = slices.DeleteFunc(types, (*Type).Switched)
	if table := w.FindTable(types); table != nil {
		return table
	}
	table := &Table{types: slices.Clone(types)}
	for _, t := range types {
		if t.layout.size > 0 {
			table.columns = append(table.columns,
				column{base: t.newColumn(0), size: t.layout.size, shape: t.layout.shape, typ: t})
		}
	}
	w.enter(table)
	return table
}

func panicTwice(t *Type) { panic(fmt.Sprintf("store: component %q is given twice", t.name)) }

// FindTable returns the table of the types, which are in name order, or nil.
func (w *World) FindTable(types []*Type) *Table {
	for _, table := range w.tables.byKey[keyOf(types)] {
		if slices.Equal(table.types, types) {
			return table
		}
	}
	return nil
}

func keyOf(types []*Type) (key uint64) {
	for _, t := range types {
		key += t.key
	}
	return key
}

// enter gives the table an id and tells its types about it.
func (w *World) enter(table *Table) {
	table.world = w
	table.id, table.key = uint32(len(w.tables.all)), keyOf(table.types)
	w.tables.all = append(w.tables.all, table)
	w.tables.byKey[table.key] = append(w.tables.byKey[table.key], table)
	w.tables.version++
	for _, t := range table.types {
		t.placeIn(table)
		t.setBase(table.id, unsafe.Pointer(&nothing))
		t.tables = append(t.tables, table)
	}
	for _, s := range table.switches {
		s.typ.tables = append(s.typ.tables, table)
	}
	table.publishColumns()
	table.reclassify()
}

func (t *Table) publishColumns() {
	for i := range t.columns {
		c := &t.columns[i]
		c.typ.placeIn(t).column = c
		c.typ.setBase(t.id, c.base)
		c.typ.world.tables.version++
	}
	for _, s := range t.switches {
		s.publish(t)
	}
}

func (t *Table) reclassify() {
	t.special = t.HasDisabled() || len(t.switches) > 0 ||
		slices.ContainsFunc(t.types, func(t *Type) bool { return len(t.watchers) > 0 })
}

func grownCapacity(capacity, needed int) int {
	return max(needed, 2*min(capacity, MaxEntities/2), 8)
}

// reserve makes room for n more rows.
func (t *Table) reserve(n int) {
	if n > cap(t.entities)-len(t.entities) {
		t.grow(n)
	}
}

//go:noinline
func (t *Table) grow(n int) { t.setCapacity(grownCapacity(cap(t.entities), len(t.entities)+n)) }

func (t *Table) setCapacity(capacity int) {
	blocks := BlocksIn(capacity)
	t.entities = Resized(t.entities, capacity)
	t.moved = perBlock(t.moved, blocks)
	if t.disabled.words != nil {
		t.disabled.words = perBlock(t.disabled.words, blocks)
	}
	for _, s := range t.switches {
		s.setCapacity(capacity, t.Len())
	}
	for i := range t.columns {
		c := &t.columns[i]
		base := c.typ.newStaggeredColumn(capacity, i)
		if t.Len() > 0 {
			c.typ.layout.typed.copyMany(base, c.base, t.Len())
		}
		c.base, c.stamps = base, perBlock(c.stamps, blocks)
	}
	t.publishColumns()
}

func perBlock[T Tick | uint64](s []T, blocks int) []T {
	if len(s) == blocks {
		return s
	}
	return Resized(s[:min(len(s), blocks)], blocks)[:blocks]
}
