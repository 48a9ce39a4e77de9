package core

import (
	"math"
	"unsafe"
)

// A Turn is one spawn or one destruction among many.
type Turn struct {
	Entity Entity         // the one to destroy, or afterwards the one that was spawned
	Values unsafe.Pointer // of a spawn, as [Packing.Pack] left them; nil for a destruction
}

// MaxTurns is the most that [World.TurnOver] takes at once.
const MaxTurns = 96

// A rowFill is the values that a row is to get: a spawn's, or else those of the row that was last.
type rowFill struct {
	values    unsafe.Pointer
	row, last uint32
}

// TurnRoom is the memory that [World.TurnOver] works in.
type TurnRoom struct {
	fills  [MaxTurns]rowFill
	values [maxPacked]Value
}

// TurnOver leaves what Spawn and Destroy would, called for each turn in order.
// While the turns stay in one table that nobody watches, it first settles
// their slots and rows, and then moves their values a column at a time.
func (w *World) TurnOver(turns []Turn, p *Packing, room *TurnRoom) {
	w.slots.warmTurns(turns)
	for len(turns) > 0 {
		turns = turns[w.turnTogether(turns, p, room):]
		if len(turns) > 0 {
			w.turnAlone(&turns[0], p, room)
			turns = turns[1:]
		}
	}
}

func (w *World) turnAlone(turn *Turn, p *Packing, room *TurnRoom) {
	if turn.Values == nil {
		w.Destroy(turn.Entity)
	} else {
		turn.Entity = w.Spawn(p.unpack(turn.Values, &room.values))
	}
}

// minTogether is the number of turns from which columns are worth a loop each.
const minTogether = 4

// turnTogether does as many of the first turns as can go together, and returns their number.
func (w *World) turnTogether(turns []Turn, p *Packing, room *TurnRoom) int {
	if len(turns) < minTogether || w.state.Load() != 0 || len(w.slots.Spent) > 0 {
		return 0
	}
	// A turn that went alone has found the recipe, or else the next one will.
	r := w.tables.recipes.last
	if r != nil && !p.matches(r) {
		r = nil
	}
	var table *Table
	if turns[0].Values == nil {
		table, _ = w.TableOf(turns[0].Entity)
	} else if r != nil {
		table = r.table
	}
	if table == nil || table.special {
		return 0
	}
	spawns := r != nil && r.table == table
	done, fills := w.turnRows(table, turns, spawns, &room.fills)
	if spawns {
		for i, part := range r.parts {
			if part.column != nil {
				part.column.fillRows(fills, uintptr(p.parts[i].offset))
			}
		}
	} else {
		for i := range table.columns {
			table.columns[i].fillRows(fills, 0)
		}
	}
	return done
}

// turnRows does the turns but for their values, which it lists. It stops at the
// first that concerns another table, needs more memory or retires a slot.
func (w *World) turnRows(table *Table, turns []Turn, spawns bool, room *[MaxTurns]rowFill) (int, []rowFill) {
	slots, free, now := w.slots.List, w.slots.Free, w.Now()
	entities, rows := table.entities[:table.Cap()], uint32(table.Len())
	done, filled := 0, 0
	for ; done < len(turns); done++ {
		turn := &turns[done]
		if turn.Values != nil {
			if !spawns || int(rows) == len(entities) || free == 0 && len(slots) == cap(slots) {
				break
			}
			i, generation := free-1, uint32(1)
			if free == 0 {
				i = uint32(len(slots))
				slots = slots[:i+1]
			} else {
				generation, free = slots[i].Generation+1, slots[i].Row
			}
			slots[i] = Slot{generation, table.id, rows}
			turn.Entity = MakeEntity(i, generation)
			entities[rows] = turn.Entity
			table.moved[rows/BlockRows] = now
			room[filled] = rowFill{turn.Values, rows, 0}
			filled++
			rows++
			continue
		}
		i := turn.Entity.Index()
		if uint(i) >= uint(len(slots)) || slots[i].Generation != turn.Entity.Generation() || slots[i].Table == NoTable {
			continue
		}
		s := &slots[i]
		if s.Table != table.id || s.Generation == math.MaxUint32 {
			break
		}
		rows--
		row, tail := s.Row, entities[rows]
		entities[row] = tail
		slots[tail.Index()].Row = row
		if row != rows {
			table.moved[row/BlockRows] = now
		}
		s.Table, s.Row = NoTable, free
		free = i + 1
		if filled > 0 && room[filled-1].values != nil && room[filled-1].row == rows {
			// The last row has only just been spawned, so its values can go straight to the hole.
			room[filled-1].row = row
		} else {
			room[filled] = rowFill{nil, row, rows}
			filled++
		}
	}
	w.slots.List, w.slots.Free = w.slots.List[:len(slots)], free
	w.slots.Living += int(rows) - table.Len()
	table.entities = table.entities[:rows]
	return done, room[:filled]
}

// fillRows fills the rows in order. The column's value is at that offset among those of a spawn.
func (c *column) fillRows(fills []rowFill, offset uintptr) {
	switch c.shape {
	case shape4:
		fillRowsOf[uint32](c.base, fills, offset)
	case shape8:
		fillRowsOf[uint64](c.base, fills, offset)
	case shape12:
		fillRowsOf[bytes12](c.base, fills, offset)
	case shape16:
		fillRowsOf[bytes16](c.base, fills, offset)
	default:
		for _, f := range fills {
			if f.values != nil {
				c.typ.layout.Copy(c.at(int(f.row)), unsafe.Add(f.values, offset))
			} else {
				c.fillHole(int(f.row), int(f.last))
			}
		}
	}
}

func fillRowsOf[T any](base unsafe.Pointer, fills []rowFill, offset uintptr) {
	size := unsafe.Sizeof(*(*T)(nil))
	for _, f := range fills {
		src := unsafe.Add(base, uintptr(f.last)*size)
		if f.values != nil {
			src = unsafe.Add(f.values, offset)
		}
		*(*T)(unsafe.Add(base, uintptr(f.row)*size)) = *(*T)(src)
	}
}

// warmTurns is Warm for the entities that are to be destroyed.
//
//go:noinline
func (all *Slots) warmTurns(turns []Turn) (sum uint32) {
	if slots := all.List; len(slots) > cachedSlots {
		for _, turn := range turns {
			if i := uint(turn.Entity.Index()); i < uint(len(slots)) {
				sum += slots[i].Table
			}
		}
	}
	return sum
}
