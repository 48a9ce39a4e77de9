package core

import "unsafe"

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

// Spots sets each spot to the row of its entity, or to none unless the query selects that.
func (q *Query) Spots(spots []Spot, entities []Entity) {
	w := q.world
	for i, e := range entities {
		if s := w.slots.Find(e); s != nil {
			spots[i] = Spot{s.Table, s.Row}
		} else {
			spots[i] = Spot{}
		}
	}
	var table *Table
	id, matches, sifts := uint32(NoTable), false, false
	for i, spot := range spots {
		if spot.Table != id {
			id, table = spot.Table, w.tables.all[spot.Table]
			matches, sifts = id != NoTable && q.filter.MatchesTable(table), q.Sifts(table)
		}
		if !matches || sifts && !q.filter.selects(table, int(spot.Row)) {
			spots[i] = Spot{}
		}
	}
}

// Stretch returns the table in which the spots are consecutive rows, or nil, and whether all are rows at all.
func Stretch(w *World, spots []Spot) (table *Table, all bool) {
	first, apart, least := spots[0], uint32(0), ^uint32(0)
	for i, spot := range spots {
		apart |= (spot.Table ^ first.Table) | (spot.Row ^ (first.Row + uint32(i)))
		least = min(least, spot.Table)
	}
	if least != NoTable && apart == 0 {
		table = w.tables.all[first.Table]
	}
	return table, least != NoTable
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
		for i, spot := range spots {
			if base := t.Base(spot.Table); base != nil && gather {
				t.layout.Copy(packed.At(i), t.layout.at(base, int(spot.Row)))
			} else if base != nil {
				t.layout.Copy(t.layout.at(base, int(spot.Row)), packed.At(i))
			}
		}
	}
}

func copySpots[T any](t *Type, packed []T, spots []Spot, gather bool) {
	table, base := uint32(NoTable), unsafe.Pointer(nil)
	packed = packed[:len(spots)]
	for i, spot := range spots {
		if spot.Table != table {
			table, base = spot.Table, t.Base(spot.Table)
		}
		switch {
		case base == nil:
		case gather:
			packed[i] = *elementOf[T](base, int32(spot.Row))
		default:
			*elementOf[T](base, int32(spot.Row)) = packed[i]
		}
	}
}
