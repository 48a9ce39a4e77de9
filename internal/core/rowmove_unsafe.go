package core

import (
	"slices"
	"unsafe"
)

// An edge is the ready plan for adding or removing one type.
type edge struct {
	to      *Table
	kept    []columnPair
	dropped *column // of a removed type, unless it is a tag
}

type columnPair struct{ from, to *column }

// edgeFrom returns the edge that adds t to the table, or removes it.
func (t *Type) edgeFrom(table *Table) *edge {
	if uint(table.id) < uint(len(t.places)) && t.places[table.id].edge != nil {
		return t.places[table.id].edge
	}
	return t.newEdge(table)
}

func (t *Type) newEdge(from *Table) *edge {
	types := slices.DeleteFunc(slices.Clone(from.types), func(u *Type) bool { return u == t })
	if !t.In(from) {
		types = append(types, t)
	}
	e := &edge{to: t.world.tableFor(types)}
	for i := range from.columns {
		if c := &from.columns[i]; c.typ == t {
			e.dropped = c
		} else {
			e.kept = append(e.kept, columnPair{c, c.typ.places[e.to.id].column})
		}
	}
	t.placeIn(from).edge = e
	return e
}

func shift[T any](dst, hole, tail unsafe.Pointer) {
	*(*T)(dst) = *(*T)(hole)
	*(*T)(hole) = *(*T)(tail)
}

// migrate moves the entity of slot s along an edge. The value of an added
// type is left for the caller to write.
func (w *World) migrate(s *slot, from *Table, e *edge) {
	to := e.to
	to.reserve(1)
	row, last, next := int(s.row), len(from.entities)-1, len(to.entities)
	for _, pair := range e.kept {
		c := pair.from
		dst, hole, tail := pair.to.at(next), c.at(row), c.at(last)
		switch c.shape {
		case shape12:
			shift[bytes12](dst, hole, tail)
		case shape4:
			shift[uint32](dst, hole, tail)
		case shape8:
			shift[uint64](dst, hole, tail)
		case shape16:
			shift[bytes16](dst, hole, tail)
		default:
			c.typ.layout.Copy(dst, hole)
			c.fillHole(row, last)
		}
	}
	if e.dropped != nil {
		e.dropped.fillHole(row, last)
	}
	now := w.now()
	to.entities = to.entities[:next+1]
	to.entities[next] = from.entities[row]
	to.moved[uint(next)/BlockRows] = now
	w.dropRow(from, row, now)
	s.table, s.row = to.id, uint32(next)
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
		w.slots[uint32(tail)].row = uint32(row)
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
	w.dropRow(t, row, w.now())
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
	other := t.entities[row]
	t.entities[row], t.entities[at] = e, other
	w.slots[e.Index()].row, w.slots[other.Index()].row = uint32(row), uint32(at)
	t.moved[row/BlockRows], t.moved[at/BlockRows] = w.now(), w.now()
	rowOff, atOff := t.Disabled(row), t.Disabled(at)
	t.setDisabled(row, atOff)
	t.setDisabled(at, rowOff)
}

// truncate removes every row, leaving the slots to the caller.
func (t *Table) truncate() {
	for i := range t.columns {
		if c := &t.columns[i]; c.shape == shapePointers && t.Len() > 0 {
			c.typ.layout.typed.zero(c.base, t.Len())
		}
	}
	t.entities = t.entities[:0]
}
