package core

import "unsafe"

// These copy many values of one column, in loops whose cache misses overlap.

// scatter gives each row the value at an offset in its element of src.
func (c *column) scatter(rows []int32, src Array, offset uintptr) {
	first := unsafe.Add(src.base, offset)
	switch c.shape {
	case shape4:
		scatter[uint32](c.base, rows, first, src.size)
	case shape8:
		scatter[uint64](c.base, rows, first, src.size)
	case shape12:
		scatter[bytes12](c.base, rows, first, src.size)
	case shape16:
		scatter[bytes16](c.base, rows, first, src.size)
	default:
		for i, row := range rows {
			c.typ.layout.Copy(c.at(int(row)), unsafe.Add(first, uintptr(i)*src.size))
		}
	}
}

func scatter[T any](base unsafe.Pointer, rows []int32, first unsafe.Pointer, stride uintptr) {
	for i, row := range rows {
		*elementOf[T](base, row) = *(*T)(unsafe.Add(first, uintptr(i)*stride))
	}
}

func elementOf[T any](base unsafe.Pointer, row int32) *T {
	return (*T)(unsafe.Add(base, uintptr(row)*unsafe.Sizeof(*(*T)(nil))))
}

// moveRows copies the value of each row of from to that of to.
func (c *column) moveRows(to, from []int32) {
	switch c.shape {
	case shape4:
		moveRows[uint32](c.base, to, from)
	case shape8:
		moveRows[uint64](c.base, to, from)
	case shape12:
		moveRows[bytes12](c.base, to, from)
	case shape16:
		moveRows[bytes16](c.base, to, from)
	default:
		for i, row := range to {
			c.typ.layout.Copy(c.at(int(row)), c.at(int(from[i])))
		}
	}
}

func moveRows[T any](base unsafe.Pointer, to, from []int32) {
	from = from[:len(to)]
	for i, row := range to {
		*elementOf[T](base, row) = *elementOf[T](base, from[i])
	}
}

// gather copies the pointer-free values of the rows to dst.
func (c *column) gather(dst Array, rows []int32) {
	switch c.shape {
	case shape4:
		gather(Elements[uint32](dst), c.base, rows)
	case shape8:
		gather(Elements[uint64](dst), c.base, rows)
	case shape12:
		gather(Elements[bytes12](dst), c.base, rows)
	case shape16:
		gather(Elements[bytes16](dst), c.base, rows)
	case shape24:
		gather(Elements[bytes24](dst), c.base, rows)
	default:
		for i, row := range rows {
			copy(bytesAt(dst.At(i), c.size), bytesAt(c.at(int(row)), c.size))
		}
	}
}

func gather[T any](dst []T, base unsafe.Pointer, rows []int32) {
	dst = dst[:len(rows)]
	for i, row := range rows {
		dst[i] = *elementOf[T](base, row)
	}
}

// assignEach is SetEach for at most scatterRows entities, where nothing needs each write.
// It finds all rows before it writes any, so that the cache misses overlap.
func (t *Type) assignEach(entities []Entity, values Array) (done int) {
	var room [scatterRows]Spot
	spots := t.slots.locateUntilStale(room[:], entities)
	switch t.layout.shape {
	case shape4:
		return assignSpots(t, spots, Elements[uint32](values))
	case shape8:
		return assignSpots(t, spots, Elements[uint64](values))
	case shape12:
		return assignSpots(t, spots, Elements[bytes12](values))
	case shape16:
		return assignSpots(t, spots, Elements[bytes16](values))
	}
	for i, spot := range spots {
		p := t.place(spot.Table)
		if !p.has(int(spot.Row)) {
			return i
		}
		t.layout.Copy(p.column.at(int(spot.Row)), values.At(i))
		p.column.stamps[spot.Row/BlockRows] = t.world.Now()
	}
	return len(spots)
}

// locateUntilStale returns the entities' spots in room, up to the first stale handle. A free slot's has NoTable.
func (s *Slots) locateUntilStale(room []Spot, entities []Entity) []Spot {
	list, spots := s.List, room[:len(entities)]
	for i, e := range entities {
		slot := uint(e.Index())
		if slot >= uint(len(list)) || list[slot].Generation != e.Generation() {
			return spots[:i]
		}
		spots[i] = Spot{list[slot].Table, list[slot].Row}
	}
	return spots
}

// assignSpots writes and stamps each spot, until one lacks the type, and returns how many it has done.
func assignSpots[T any](t *Type, spots []Spot, values []T) (done int) {
	now := t.world.Now()
	for done < len(spots) {
		p := t.place(spots[done].Table)
		if !p.has(int(spots[done].Row)) {
			break
		}
		end := len(spots)
		if p.sw != nil {
			end = done + 1
		}
		done += assignInTable(p.column, spots[done:end], values[done:end], now)
	}
	return done
}

// assignInTable writes and stamps the spots in a column, until one is in another table than the first.
// Inlined, its loop would run out of registers.
//
//go:noinline
func assignInTable[T any](c *column, spots []Spot, values []T, now Tick) (done int) {
	table, base, stamps := spots[0].Table, c.base, c.stamps
	values = values[:len(spots)]
	for i, spot := range spots {
		if spot.Table != table {
			return i
		}
		*elementOf[T](base, int32(spot.Row)) = values[i]
		stamps[spot.Row/BlockRows] = now
	}
	return len(spots)
}
