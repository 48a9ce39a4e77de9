package core

import (
	"fmt"
	"math"
)

// A ceded slot is one whose handles another world issues. While it is empty it is
// retired, so it is on no free list, and snapshots and checkpoints know it as they know any such slot.

// ordinary reports whether a released slot keeps the generation of its handle.
func (all *Slots) ordinary() bool { return len(all.Spent) == 0 && all.ceded == 0 }

// Cede leaves the first n slots to SpawnAs.
func (w *World) Cede(n int) {
	w.CheckUnjournaled("Cede")
	all := &w.slots
	if n < 0 || n > MaxEntities {
		panic(fmt.Sprintf("store: Cede of %d slots; give from 0 to %d", n, MaxEntities))
	}
	if uint32(n) == all.ceded && n <= len(all.List) {
		return
	}
	if n > cap(all.List) {
		all.List = Resized(all.List, grownCapacity(cap(all.List), n))
	}
	for len(all.List) < n {
		all.List = append(all.List, Slot{Generation: math.MaxUint32})
		all.Retired++
	}
	for link := &all.Free; *link != 0; {
		s := &all.List[*link-1]
		if *link > uint32(n) {
			link = &s.Row
			continue
		}
		*link, *s = s.Row, Slot{Generation: math.MaxUint32}
		all.Retired++
	}
	all.ceded = uint32(n)
	all.Reorders++
}

// SpawnAs creates the entity e in a ceded slot, and reports whether that was empty.
func (w *World) SpawnAs(e Entity, given []Value) bool {
	values, all := unescapedValues(given), &w.slots
	w.checkAppend("SpawnAs")
	if e.Generation() == 0 || e.Index() >= all.ceded || int(e.Index()) >= len(all.List) {
		panic(fmt.Sprintf("store: SpawnAs of %v, which is no handle of a ceded slot; call Cede first", e))
	}
	r := w.recipeFor(values)
	s := &all.List[e.Index()]
	if s.Table != NoTable {
		return false
	}
	if s.Generation == math.MaxUint32 {
		all.Retired--
	} else {
		// A rewind has brought back a free list from before Cede.
		*all.linkTo(e.Index()) = s.Row
	}
	all.Reorders++
	*s = Slot{e.Generation(), r.table.id, uint32(r.table.Len())}
	w.appendRow(r, e, values)
	w.announce(e, r.table, r.table.Len()-1)
	w.settle()
	return true
}

// InSlot returns the living entity with that index, or zero.
func (w *World) InSlot(index uint32) Entity {
	if slots := w.slots.List; uint(index) < uint(len(slots)) && slots[index].Table != NoTable {
		return MakeEntity(index, slots[index].Generation)
	}
	return 0
}

// exhaustCeded takes each dying entity of a ceded slot to the last generation, so that no newborn gets the slot.
func (v *Turnover) exhaustCeded() {
	slots := &v.world.slots
	if slots.ceded == 0 {
		return
	}
	for _, t := range v.active {
		for row := range t.rows(0) {
			if i := t.table.entities[row].Index(); i < slots.ceded {
				slots.List[i].Generation = math.MaxUint32
				t.table.entities[row] = MakeEntity(i, math.MaxUint32)
			}
		}
	}
}
