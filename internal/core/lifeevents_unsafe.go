package core

import (
	"math"
	"slices"
	"unsafe"
)

// A LifeEvent is one spawn or one destruction among many.
type LifeEvent struct {
	Entity Entity         // the one to destroy, or afterwards the one that was spawned
	Values unsafe.Pointer // of a spawn, as [Packing.Pack] left them; nil for a destruction
}

func isSpawn(event LifeEvent) bool { return event.Values != nil }

// MaxLifeEvents is the most that [World.PlayLifeEvents] takes at once.
const MaxLifeEvents = 96

// A rowFill is the values that a row is to get: a spawn's, or else those of the row that was last.
type rowFill struct {
	values    unsafe.Pointer
	row, last uint32
}

// PlayRoom is the memory that [World.PlayLifeEvents] works in.
type PlayRoom struct {
	fills  [MaxLifeEvents]rowFill
	values [maxPacked]Value
}

// PlayLifeEvents leaves what Spawn and Destroy would, called for each event in order.
// Where nobody watches, it first settles their slots and rows, and then moves
// the values of the table that they share a column at a time.
func (w *World) PlayLifeEvents(events []LifeEvent, p *Packing, room *PlayRoom) {
	w.slots.warmVictims(events)
	for len(events) > 0 {
		events = events[w.playTogether(events, p, room):]
		if len(events) > 0 {
			w.playAlone(&events[0], p, room)
			events = events[1:]
		}
	}
}

func (w *World) playAlone(event *LifeEvent, p *Packing, room *PlayRoom) {
	if event.Values == nil {
		w.Destroy(event.Entity)
	} else {
		event.Entity = w.Spawn(p.unpack(event.Values, &room.values))
	}
}

// minTogether is the number of events from which columns are worth a loop each.
const minTogether = 4

// playTogether does as many of the first events as can go together, and returns their number.
func (w *World) playTogether(events []LifeEvent, p *Packing, room *PlayRoom) int {
	if len(events) < minTogether || w.state.Load() != 0 || !w.slots.ordinary() {
		return 0
	}
	// An event that went alone has found the recipe, or else the next one will.
	r := w.tables.recipes.last
	if r != nil && !p.matches(r) {
		r = nil
	}
	var table *Table
	if r != nil && slices.ContainsFunc(events[:minTogether], isSpawn) {
		table = r.table
	} else if !isSpawn(events[0]) {
		table, _ = w.TableOf(events[0].Entity)
	}
	if table == nil || table.special {
		return 0
	}
	spawns := r != nil && r.table == table
	done, fills := w.playRows(table, events, spawns, &room.fills)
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

// playRows does the events but for their values in the table, which it lists. It stops at the
// first that somebody watches, or that needs more memory or retires a slot.
func (w *World) playRows(table *Table, events []LifeEvent, spawns bool, room *[MaxLifeEvents]rowFill) (int, []rowFill) {
	slots, free, now := w.slots.List, w.slots.Free, w.Now()
	entities, rows := table.entities[:table.Cap()], uint32(table.Len())
	done, filled := 0, 0
	for ; done < len(events); done++ {
		event := &events[done]
		if event.Values != nil {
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
			event.Entity = MakeEntity(i, generation)
			entities[rows] = event.Entity
			table.moved[rows/BlockRows] = now
			room[filled] = rowFill{event.Values, rows, 0}
			filled++
			rows++
			continue
		}
		i := event.Entity.Index()
		if uint(i) >= uint(len(slots)) || slots[i].Generation != event.Entity.Generation() || slots[i].Table == NoTable {
			continue
		}
		s := &slots[i]
		if s.Generation == math.MaxUint32 {
			break
		}
		if s.Table != table.id {
			other := w.tables.all[s.Table]
			if other.special {
				break
			}
			w.deleteRow(other, int(s.Row))
			w.slots.Living--
			s.Table, s.Row = NoTable, free
			free = i + 1
			continue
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

// warmVictims is Warm for the entities that are to be destroyed.
//
//go:noinline
func (all *Slots) warmVictims(events []LifeEvent) (sum uint32) {
	if slots := all.List; len(slots) > cachedSlots {
		for _, event := range events {
			if i := uint(event.Entity.Index()); i < uint(len(slots)) {
				sum += slots[i].Table
			}
		}
	}
	return sum
}
