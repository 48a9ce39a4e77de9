package core

import (
	"slices"
	"unsafe"
)

// An edge is the ready plan for adding or removing one type.
type edge struct {
	from, to *Table
	kept     []columnPair
	dropped  *column // of a removed type, unless it is a tag
	added    column  // of an added type; only base and size are set
	toggled  *Type   // nil in a route
	version  uint64  // the world's, when the pairs' addresses were right
}

// A columnPair repeats what a move needs of its columns. Where the CPU lets no
// load pass a store of unknown address, each pointer chased costs in full.
type columnPair struct {
	src, dst unsafe.Pointer
	size     uintptr
	shape    shape
	from, to *column
}

func pairOf(c *column, to *Table) columnPair {
	return columnPair{size: c.size, shape: c.shape, from: c, to: c.typ.place(to.id).column}
}

// edgeFrom returns the edge that adds t to the table, or removes it.
func (t *Type) edgeFrom(table *Table) *edge {
	if e := t.place(table.id).edge; e != nil {
		return e
	}
	return t.newEdge(table)
}

func (t *Type) newEdge(from *Table) *edge {
	types := slices.DeleteFunc(slices.Clone(from.types), func(u *Type) bool { return u == t })
	if !t.In(from) {
		types = append(types, t)
	}
	e := &edge{toggled: t, from: from, to: t.world.TableFor(types)}
	for i := range from.columns {
		if c := &from.columns[i]; c.typ == t {
			e.dropped = c
		} else {
			e.kept = append(e.kept, pairOf(c, e.to))
		}
	}
	t.placeIn(from).edge = e
	return e
}

// prepare makes room for one row, and looks the columns' addresses up again.
func (w *World) prepare(e *edge) {
	e.to.reserve(1)
	for i := range e.kept {
		pair := &e.kept[i]
		pair.src, pair.dst = pair.from.base, pair.to.base
	}
	e.added = column{base: unsafe.Pointer(&nothing)}
	if t := e.toggled; t != nil && t.In(e.to) {
		e.added = column{base: t.Base(e.to.id), size: t.layout.size}
	}
	e.version = w.tables.version
}

func shift[T any](dst, hole, tail unsafe.Pointer) {
	moved, last := *(*T)(hole), *(*T)(tail)
	*(*T)(dst), *(*T)(hole) = moved, last
}

// migrate moves the entity of slot s along an edge. It returns where the
// caller must write the value of an added type.
func (w *World) migrate(s *Slot, e *edge) unsafe.Pointer {
	from, to := e.from, e.to
	if e.version != w.tables.version || len(to.entities) == cap(to.entities) {
		w.prepare(e)
	}
	added := e.added.at(len(to.entities))
	// All loads come before the first store; see columnPair.
	row, last, next := uint(s.Row), uint(len(from.entities)-1), uint(len(to.entities))
	hole, tail, arrival := &from.entities[row], from.entities[last], &to.entities[:next+1][next]
	entity, tailSlot, id, now := *hole, &w.slots.List[uint32(tail)], to.id, w.Now()
	holeStamp, arrivalStamp := &from.moved[row/BlockRows], &to.moved[next/BlockRows]
	*arrival, *hole, *arrivalStamp = entity, tail, now
	if row != last {
		*holeStamp = now
	}
	tailSlot.Row = uint32(row)
	s.Table, s.Row = id, uint32(next)
	from.entities = from.entities[:last]
	to.entities = to.entities[:next+1]

	for i := range e.kept {
		pair := &e.kept[i]
		switch pair.shape {
		case shape12:
			shift[bytes12](unsafe.Add(pair.dst, next*12), unsafe.Add(pair.src, row*12), unsafe.Add(pair.src, last*12))
		case shape4:
			shift[uint32](unsafe.Add(pair.dst, next*4), unsafe.Add(pair.src, row*4), unsafe.Add(pair.src, last*4))
		case shape8:
			shift[uint64](unsafe.Add(pair.dst, next*8), unsafe.Add(pair.src, row*8), unsafe.Add(pair.src, last*8))
		case shape16:
			shift[bytes16](unsafe.Add(pair.dst, next*16), unsafe.Add(pair.src, row*16), unsafe.Add(pair.src, last*16))
		default:
			pair.from.typ.layout.Copy(pair.to.at(int(next)), pair.from.at(int(row)))
			pair.from.fillHole(int(row), int(last))
		}
	}
	if c := e.dropped; c != nil && c.shape == shape4 {
		*(*uint32)(unsafe.Add(c.base, row*4)) = *(*uint32)(unsafe.Add(c.base, last*4))
	} else if c != nil {
		c.fillHole(int(row), int(last))
	}
	return added
}

// AddValue is World.Add for a known Go type, with a short cut for a known edge
// or switch that nobody watches.
func AddValue[T any](t *Type, e Entity, value T) bool {
	return Inline(func() bool {
		if p := t.admit(e); p != nil {
			*(*T)(p) = value
			return true
		}
		return addCarefully(t, e, value)
	})
}

func addCarefully[T any](t *Type, e Entity, value T) bool { return t.world.Add(e, ValueOf(t, value)) }

// admit is the short cut. It returns where the caller must write the value, or nil if it has done nothing.
func (t *Type) admit(e Entity) unsafe.Pointer {
	w := t.LiveWorld()
	if s := w.slots.Find(e); s != nil && w.state.Load() == 0 && len(t.watchers) == 0 {
		switch p := t.place(s.Table); {
		case p.base == nil && p.edge != nil && !p.edge.from.special:
			return w.migrate(s, p.edge)
		case p.sw != nil && !p.sw.on.has(int(s.Row)):
			return p.sw.give(int(s.Row), w.Now())
		}
	}
	return nil
}

// RemoveFrom is World.Remove with the same short cut.
func (t *Type) RemoveFrom(e Entity) bool {
	w := t.LiveWorld()
	if s := w.slots.Find(e); s != nil && w.state.Load() == 0 {
		switch p := t.place(s.Table); {
		case p.base != nil && p.edge != nil && !p.edge.from.special:
			w.migrate(s, p.edge)
			return true
		case p.sw != nil && len(t.watchers) == 0 && p.sw.shape != shapePointers && p.sw.on.has(int(s.Row)):
			p.sw.flip(int(s.Row), -1, w.Now())
			return true
		}
	}
	return w.Remove(e, t)
}

func (c *column) fillHole(row, last int) {
	if row != last {
		c.typ.layout.Copy(c.at(row), c.at(last))
	}
	if c.shape == shapePointers {
		c.typ.layout.Zero(c.at(last))
	}
}

// dropRow moves the last entity into row, once the columns have done so.
func (w *World) dropRow(t *Table, row int, now Tick) {
	last := len(t.entities) - 1
	if row != last {
		tail := t.entities[last]
		t.entities[row] = tail
		w.slots.List[uint32(tail)].Row = uint32(row)
		t.moved[uint(row)/BlockRows] = now
	}
	t.entities = t.entities[:last]
}

// deleteRow removes a row with all its values.
func (w *World) deleteRow(t *Table, row int) {
	last := len(t.entities) - 1
	for i := range t.columns {
		if c := &t.columns[i]; c.shape == shape12 {
			*(*bytes12)(c.at(row)) = *(*bytes12)(c.at(last))
		} else {
			c.fillHole(row, last)
		}
	}
	w.dropRow(t, row, w.Now())
}

// returnToRow exchanges e's row with the given one, if the table still has it.
func (w *World) returnToRow(e Entity, row int) {
	t, at := w.TableOf(e)
	if row == at || row >= t.Len() {
		return
	}
	for i := range t.columns {
		c := &t.columns[i]
		c.typ.layout.typed.swap(c.at(row), c.at(at))
	}
	t.swapExtras(row, at)
	other := t.entities[row]
	t.entities[row], t.entities[at] = e, other
	w.slots.List[e.Index()].Row, w.slots.List[other.Index()].Row = uint32(row), uint32(at)
	t.moved[row/BlockRows], t.moved[at/BlockRows] = w.Now(), w.Now()
}

// truncate removes the rows from one on, leaving their slots and extras to the caller.
func (t *Table) truncate(rows int) {
	for i := range t.columns {
		if c := &t.columns[i]; c.shape == shapePointers && t.Len() > rows {
			c.typ.layout.typed.zero(c.at(rows), t.Len()-rows)
		}
	}
	t.entities = t.entities[:rows]
}
