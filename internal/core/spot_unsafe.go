package core

import (
	"bytes"
	"unsafe"
)

// A Spot is a row of a table, until the next structural change. The zero Spot is none.
type Spot struct{ Table, Row uint32 }

// Epoch returns a number that stays until the next structural change. It must not be called in a hook.
func (w *World) Epoch() uint64 {
	if !w.has(ranked) {
		w.state.Or(ranked)
	}
	return w.reshapes
}

// SpotOf returns e's row, if it has the type.
func (t *Type) SpotOf(e Entity) (Spot, bool) {
	if s := t.slots.Find(e); s != nil && t.place(s.Table).has(int(s.Row)) {
		return Spot{s.Table, s.Row}, true
	}
	return Spot{}, false
}

// locate sets each spot to the row of its entity, or its table to NoTable if that is dead.
// It returns the table that they all have, if there is one.
func (s *Slots) locate(spots []Spot, entities []Entity) (table uint32, shared bool) {
	list, some, all := s.List, uint32(0), ^uint32(0)
	spots = spots[:len(entities)]
	for i, e := range entities {
		var spot Spot
		if slot := uint(e.Index()); slot < uint(len(list)) && list[slot].Generation == e.Generation() {
			spot = Spot{list[slot].Table, list[slot].Row}
		}
		spots[i] = spot
		some |= spot.Table
		all &= spot.Table
	}
	return some, some == all
}

// Spots sets each spot to the row of its entity, or to none unless that has the type.
func (t *Type) Spots(spots []Spot, entities []Entity) {
	if table, shared := t.slots.locate(spots, entities); shared && !t.switched && t.Base(table) != nil {
		return
	}
	for i, spot := range spots {
		if !t.place(spot.Table).has(int(spot.Row)) {
			spots[i] = Spot{}
		}
	}
}

// Spots sets each spot to the row of its entity, or to none unless the query selects that.
func (q *Query) Spots(spots []Spot, entities []Entity) {
	_, shared := q.world.slots.locate(spots, entities)
	q.keepSelected(spots, shared)
}

// SpotsIn is Spots for some rows of one table.
func (q *Query) SpotsIn(spots []Spot, table *Table, rows []int32) {
	for i, row := range rows {
		spots[i] = Spot{table.id, uint32(row)}
	}
	q.keepSelected(spots, true)
}

// keepSelected clears the spots that the query does not select. If they are shared, all have one table.
func (q *Query) keepSelected(spots []Spot, shared bool) {
	var table *Table
	id, matches, sifts := uint32(NoTable), false, false
	for i, spot := range spots {
		if spot.Table != id {
			id, table = spot.Table, q.world.tables.all[spot.Table]
			matches, sifts = id != NoTable && q.filter.MatchesTable(table), q.Sifts(table)
			if shared && matches && !sifts {
				return
			}
		}
		if !matches || sifts && !q.filter.selects(table, int(spot.Row)) {
			spots[i] = Spot{}
		}
	}
}

// SelectsFrom reports whether the entities are consecutive rows from a spot on, in a table
// that the query selects whole. The spot may be stale.
func (q *Query) SelectsFrom(first Spot, entities []Entity) bool {
	if first.Table == NoTable || int(first.Table) >= len(q.world.tables.all) {
		return false
	}
	table := q.world.tables.all[first.Table]
	return int(first.Row) < table.Len() && HasPrefix(table.entities[first.Row:], entities) &&
		q.filter.MatchesTable(table) && !q.Sifts(table)
}

// HasPrefix reports whether a list of entities begins with another, faster than a loop does.
func HasPrefix(list, prefix []Entity) bool {
	return bytes.HasPrefix(ArrayOf(list).Bytes(), ArrayOf(prefix).Bytes())
}

// A Spread says how some spots lie.
type Spread uint8

// The spreads.
const (
	Gappy       Spread = iota // some spots are none
	Scattered                 // all are rows
	Consecutive               // and follow each other in one table
)

// SpreadOf surveys one or more spots.
func SpreadOf(spots []Spot) Spread {
	expected, n := spots[0], 0
	for n < len(spots) && spots[n] == expected {
		expected.Row++
		n++
	}
	if n == len(spots) && expected.Table != NoTable {
		return Consecutive
	}
	for _, spot := range spots {
		if spot.Table == NoTable {
			return Gappy
		}
	}
	return Scattered
}

// StampSpots stamps the blocks of the spots, whose tables have the type.
func (t *Type) StampSpots(spots []Spot) {
	for _, spot := range spots {
		if c := t.place(spot.Table).column; c != nil {
			c.stamps[spot.Row/BlockRows] = t.world.Now()
		}
	}
}

// GatherSpots copies the value at each spot to dst. Where a spot is none, it leaves dst alone.
func (t *Type) GatherSpots(dst Array, spots []Spot) {
	t.copySpots(dst.Slice(0, len(spots)), spots, true)
}

// ScatterSpots is the inverse of GatherSpots.
func (t *Type) ScatterSpots(spots []Spot, src Array) {
	t.copySpots(src.Slice(0, len(spots)), spots, false)
}

func (t *Type) copySpots(packed Array, spots []Spot, gather bool) {
	switch t.layout.shape {
	case shape4:
		copySpots(t, Elements[uint32](packed), spots, gather)
	case shape8:
		copySpots(t, Elements[uint64](packed), spots, gather)
	case shape12:
		copySpots(t, Elements[bytes12](packed), spots, gather)
	case shape16:
		copySpots(t, Elements[bytes16](packed), spots, gather)
	case shape24:
		copySpots(t, Elements[bytes24](packed), spots, gather)
	default:
		t.copyOddSpots(packed, spots, gather)
	}
}

// copySpots has a loop without calls for each run of spots in one table.
func copySpots[T any](t *Type, packed []T, spots []Spot, gather bool) {
	packed = packed[:len(spots)]
	for i := 0; i < len(spots); {
		table := spots[i].Table
		switch base := t.Base(table); {
		case base == nil:
			i++
		case gather:
			for ; i < len(spots) && spots[i].Table == table; i++ {
				packed[i] = *elementOf[T](base, int32(spots[i].Row))
			}
		default:
			for ; i < len(spots) && spots[i].Table == table; i++ {
				*elementOf[T](base, int32(spots[i].Row)) = packed[i]
			}
		}
	}
}

func (t *Type) copyOddSpots(packed Array, spots []Spot, gather bool) {
	l := &t.layout
	// Values such as matrices are copied faster in pieces than by a call.
	inPieces := !l.HasPointers() && l.size >= pieceBytes && l.size <= 8*pieceBytes
	for i, spot := range spots {
		base := t.Base(spot.Table)
		if base == nil {
			continue
		}
		dst, src := l.at(base, int(spot.Row)), packed.At(i)
		if gather {
			dst, src = src, dst
		}
		if inPieces {
			copyPieces(dst, src, l.size)
		} else {
			l.Copy(dst, src)
		}
	}
}

const pieceBytes = 16

// copyPieces copies at least one piece. The last may overlap the one before.
func copyPieces(dst, src unsafe.Pointer, size uintptr) {
	type piece = [pieceBytes]byte
	last := size - pieceBytes
	for at := uintptr(0); at < last; at += pieceBytes {
		value := *(*piece)(unsafe.Add(src, at))
		*(*piece)(unsafe.Add(dst, at)) = value
	}
	value := *(*piece)(unsafe.Add(src, last))
	*(*piece)(unsafe.Add(dst, last)) = value
}
