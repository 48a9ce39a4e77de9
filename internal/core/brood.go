package core

import (
	"fmt"
	"math"
	"reflect"
	"slices"
)

// Litters are the newborns of a brood, in lists that were filled side by side.
type Litters interface {
	// Litters returns the number of lists.
	Litters() int
	// Len returns the number of newborns in one.
	Len(litter int) int
	// Deliver gives the cradle all of them, in order. Several lists may be delivered at once.
	Deliver(litter int, to *Cradle)
}

// A Brood is newborns of one Go type, which holds the values of their components.
type Brood struct {
	world   *World
	litters Litters
	types   []*Type
	fields  []broodField

	home    *Table
	version uint64 // the world's, when home was right
}

type broodField struct {
	typ    *Type
	offset uintptr
}

// NewBrood returns a brood whose newborns have the types. Those that are not tags must
// match the fields of child in order, unless there is just one, of the type child itself.
func (w *World) NewBrood(child reflect.Type, types []*Type, litters Litters) (*Brood, error) {
	b := &Brood{world: w, litters: litters, types: types}
	valued := slices.DeleteFunc(slices.Clone(types), func(t *Type) bool { return t.layout.size == 0 })
	var fields []reflect.StructField
	if child.Kind() != reflect.Struct || len(valued) == 1 && valued[0].layout.GoType() == child {
		fields = append(fields, reflect.StructField{Name: "its value", Type: child})
	} else {
		fields = slices.Collect(child.Fields())
	}
	fields = slices.DeleteFunc(fields, func(f reflect.StructField) bool { return f.Type.Size() == 0 || f.Name == "_" })
	for i, t := range types {
		if w.OwnComponent(t); t.Is(Linked) {
			return nil, fmt.Errorf("%q is a many-to-many relation; spawn and link by command", t.name)
		}
		if slices.Contains(types[:i], t) {
			return nil, fmt.Errorf("%q is given twice", t.name)
		}
	}
	if len(fields) != len(valued) {
		return nil, fmt.Errorf("%v has %d values, but %d of the components need one", child, len(fields), len(valued))
	}
	for i, t := range valued {
		if fields[i].Type != t.layout.GoType() {
			return nil, fmt.Errorf("%q holds %v, but in %v, %s is %v; list the components in the order of the fields",
				t.name, t.layout.GoType(), child, fields[i].Name, fields[i].Type)
		}
		b.fields = append(b.fields, broodField{t, fields[i].Offset})
	}
	return b, nil
}

func (b *Brood) table() *Table {
	if b.version != b.world.tables.version {
		b.home = b.world.TableFor(b.types)
		b.version = b.world.tables.version
	}
	return b.home
}

func (b *Brood) makeSwitches(table *Table) {
	for _, t := range b.types {
		if t.switched {
			t.switchIn(table)
		}
	}
}

// A Cradle takes the newborns of one litter to their rows.
type Cradle struct {
	turnover *Turnover
	to       *tableTurnover
	brood    *Brood
	litter   int
	first, n int // its newborns, among those of the table

	taken int
	dying dyingCursor
	_     [64]byte // keeps cradles off each other's cache lines
}

// birthCost is about what a worker takes for each newborn, in nanoseconds.
const birthCost = 8

func (v *Turnover) deliverAll() {
	births := 0
	for _, t := range v.active {
		births += t.births
	}
	if v.world.Parts(birthCost*births) > 1 {
		v.world.Spread(len(v.cradles), v.deliver)
	} else {
		// The rows and newborns that were visited last are still in the cache.
		for i := range v.cradles {
			if !v.sweptBackward {
				i = len(v.cradles) - 1 - i
			}
			v.deliverLitter(i)
		}
	}
	exhausted := v.exhausted.Swap(false)
	for i := range v.cradles {
		c := &v.cradles[i]
		if c.switchOn(); exhausted {
			c.retireSlots()
		}
	}
}

func (v *Turnover) deliverLitter(i int) {
	c := &v.cradles[i]
	c.dying = c.to.seek(c.first)
	c.brood.litters.Deliver(c.litter, c)
}

// Take places the next newborns.
func (c *Cradle) Take(children Array) {
	const batch = 128
	var room [batch + BlockRows + RowsSlack]int32
	for lo := 0; lo < children.n; lo += batch {
		rows := room[:min(batch, children.n-lo)]
		c.findRows(rows)
		for _, f := range c.brood.fields {
			f.typ.place(c.to.table.id).column.scatter(rows, children.Slice(lo, lo+len(rows)), f.offset)
		}
	}
}

// findRows fills in the rows of the next newborns, and gives new handles to those who replace somebody.
func (c *Cradle) findRows(rows []int32) {
	t, next := c.to, c.first+c.taken
	c.taken += len(rows)
	replacing := min(max(t.replaced()-next, 0), len(rows))
	c.dying.take(rows[:cap(rows)], replacing)
	entities, slots := t.table.entities, c.turnover.world.slots.List
	for _, row := range rows[:replacing] {
		e := entities[row] + 1<<32
		entities[row], slots[e.Index()].Generation = e, e.Generation()
		if e.Generation() == 0 {
			c.turnover.exhausted.Store(true)
		}
	}
	for i := replacing; i < len(rows); i++ {
		rows[i] = int32(t.length + next + i - t.deaths)
	}
}

// rows yields the rows of the litter's newborns.
func (c *Cradle) rows(yield func(row int) bool) {
	dying := c.to.seek(c.first)
	for i := c.first; i < c.first+c.n; i++ {
		row := c.to.length + i - c.to.deaths
		if i < c.to.deaths {
			dying.next()
			row = dying.row
		}
		if !yield(row) {
			return
		}
	}
}

// switchOn sets the bits of the newborns' switched types, which neighbouring litters share.
func (c *Cradle) switchOn() {
	for _, t := range c.brood.types {
		if s := t.place(c.to.table.id).sw; s != nil {
			for row := range c.rows {
				s.give(row, t.world.Now())
			}
		}
	}
}

// retireSlots gives another slot to each newborn whose own had no generation left.
func (c *Cradle) retireSlots() {
	table, slots := c.to.table, &c.turnover.world.slots
	for row := range c.rows {
		if e := table.entities[row]; e.Generation() == 0 {
			slots.List[e.Index()].Generation = math.MaxUint32
			slots.release(e.Index())
			slots.Living--
			slots.reserve(1)
			table.entities[row] = slots.issue(table.id, row)
			slots.Living++
		}
	}
}
