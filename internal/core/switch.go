package core

import (
	"math/bits"
	"slices"
	"unsafe"
)

// A switched type is no part of any table's identity, so it never decides where
// a row is. A table gets a Switch for it when one of its rows first needs one.

// A Switch is a column in which only some rows have a value. The others hold
// leftovers, but no pointers.
type Switch struct {
	column
	on      rowSet
	flipped []Tick // per block, when a row last gained or lost the type
}

// Type returns whose values the switch holds.
func (s *Switch) Type() *Type { return s.typ }

// Len returns the number of rows that have the type.
func (s *Switch) Len() int { return s.on.count }

// Switches returns the table's switches in name order.
func (t *Table) Switches() []*Switch { return t.switches }

// Switched reports whether t is kept in switches.
func (t *Type) Switched() bool { return t.switched }

func (traits Traits) switched() bool {
	return traits&(Switchable|Transient) != 0 && traits&Resource == 0
}

// switchIn returns t's switch in a table, making it if need be.
func (t *Type) switchIn(table *Table) *Switch {
	if s := t.place(table.id).sw; s != nil {
		return s
	}
	s := &Switch{column: column{size: t.layout.size, shape: t.layout.shape, typ: t}}
	s.setCapacity(table.Cap(), 0)
	i, _ := slices.BinarySearchFunc(table.switches, t, func(s *Switch, t *Type) int { return compareTypes(s.typ, t) })
	table.switches, table.special = slices.Insert(table.switches, i, s), true
	t.tables = append(t.tables, table)
	s.publish(table)
	return s
}

func (s *Switch) publish(table *Table) {
	p := s.typ.placeIn(table)
	p.base, p.sw = s.base, s
	if s.size > 0 {
		p.column = &s.column
	}
	s.typ.world.tables.version++
}

// setCapacity copies only blocks that are in use, so that the system need not
// back the others with memory.
func (s *Switch) setCapacity(capacity, rows int) {
	l, base := &s.typ.layout, s.typ.newColumn(capacity)
	for b, word := range s.on.upTo(rows) {
		if first := b * BlockRows; word != 0 && s.size > 0 {
			l.typed.copyMany(l.at(base, first), s.at(first), min(BlockRows, rows-first))
		}
	}
	blocks := BlocksIn(capacity)
	s.base, s.stamps = base, perBlock(s.stamps, blocks)
	s.on.words, s.flipped = perBlock(s.on.words, blocks), perBlock(s.flipped, blocks)
}

// give switches a row on that is off, and returns where the caller must write its value.
func (s *Switch) give(row int, now Tick) unsafe.Pointer {
	s.flip(row, +1, now)
	return s.at(row)
}

// flip is [rowSet.flip] with a stamp.
func (s *Switch) flip(row, change int, now Tick) {
	s.on.flip(row, change)
	s.flipped[uint(row)/BlockRows] = now
}

func (s *Switch) giveAll(lo, hi int, now Tick) {
	for b := lo / BlockRows; lo < hi && b*BlockRows < hi; b++ {
		s.on.putBlock(b, s.on.words[b]|Within(b, lo, hi))
		s.flipped[b] = now
	}
}

// take switches a row off that is on.
func (s *Switch) take(row int, now Tick) {
	s.drop(row)
	s.flipped[uint(row)/BlockRows] = now
}

func (s *Switch) drop(row int) {
	s.on.flip(row, -1)
	if s.shape == shapePointers {
		s.typ.layout.Zero(s.at(row))
	}
}

// dropAll switches off those rows of a block whose bits are set.
func (s *Switch) dropAll(block int, rows uint64) {
	for rows &= s.on.words[block]; rows != 0; rows &= rows - 1 {
		s.drop(block*BlockRows + bits.TrailingZeros64(rows))
	}
}

// fillHole moves the last row, or one that is about to be dropped, to another.
func (s *Switch) fillHole(row, last int) {
	if row != last && s.on.has(last) {
		s.on.put(row, true)
		s.typ.layout.Copy(s.at(row), s.at(last))
		row = last
	}
	if s.on.has(row) {
		s.drop(row)
	}
}

func (s *Switch) swap(a, b int) {
	hasA, hasB := s.on.has(a), s.on.has(b)
	s.on.put(a, hasB)
	s.on.put(b, hasA)
	s.typ.layout.typed.swap(s.at(a), s.at(b))
}

// carrySwitches gives the row that another table is about to append the switched types of this row.
func (t *Table) carrySwitches(row int, to *Table, now Tick) {
	for _, s := range t.switches {
		if s.on.has(row) {
			to.reserve(1)
			s.typ.layout.Copy(s.typ.switchIn(to).give(to.Len(), now), s.at(row))
		}
	}
}

// At reports whether a row has the type.
func (t *Type) At(table *Table, row int) bool { return t.place(table.id).has(row) }

func (p *place) has(row int) bool { return p.base != nil && (p.sw == nil || p.sw.on.has(row)) }

// Block returns a bit for each row of a block that has the type.
func (t *Type) Block(table *Table, b int) uint64 {
	switch p := t.place(table.id); {
	case p.sw != nil:
		return p.sw.on.block(b)
	case p.base != nil:
		return ^uint64(0)
	}
	return 0
}

// A typeRoom is enough for the types of most entities.
type typeRoom [16]*Type

// TypesAt returns a row's components in name order. If any is switched, they are in the memory of room.
func (t *Table) TypesAt(row int, room []*Type) []*Type {
	types, rest := room[:0], t.types
	for _, s := range t.switches {
		if s.on.has(row) {
			before, _ := slices.BinarySearchFunc(rest, s.typ, compareTypes)
			types, rest = append(append(types, rest[:before]...), s.typ), rest[before:]
		}
	}
	if len(types) == 0 {
		return t.types
	}
	return append(types, rest...)
}

// Owners yields the table and row of each entity that has the type, in no particular order.
func (t *Type) Owners(yield func(table *Table, row int) bool) {
	for _, table := range t.tables {
		for row := range t.rowsIn(table) {
			if !yield(table, row) {
				return
			}
		}
	}
}
