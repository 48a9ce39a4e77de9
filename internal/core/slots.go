package core

import (
	"fmt"
	"maps"
	"math"
	"slices"
)

// Slots hands out handles, and finds the rows of the living.
type Slots struct {
	List    []Slot // by index
	Free    uint32 // first free index + 1, or 0
	Living  int
	Retired int
	Spent   map[uint32]uint32 // the highest generation issued, where undo went back to an older one

	// Reorders changes whenever the free list does, other than as a stack.
	Reorders uint64

	relink uint32 // the free slot that preceded the last one reissued
	ceded  uint32 // the slots below it retire when they are released; see ceded.go
}

// A Slot locates one entity.
//
//	        generation        table     row
//	living  the handle's      its table its row
//	free    highest issued    NoTable   next free index + 1, or 0
//
// A free slot whose generation is exhausted is on no list.
type Slot struct {
	Generation, Table, Row uint32
}

// NoTable is the id of a table that never has rows or components, so looking
// a component up in a free slot fails without a test of its own.
const NoTable = 0

// Find returns e's slot, or nil if e is not alive.
func (all *Slots) Find(e Entity) *Slot {
	if i := uint(uint32(e)); i < uint(len(all.List)) {
		if s := &all.List[i]; s.Generation == uint32(e>>32) && s.Table != NoTable {
			return s
		}
	}
	return nil
}

// issue makes a handle for a new row. The caller has reserved the slot.
func (all *Slots) issue(table uint32, row int) Entity {
	i, generation := all.Free-1, uint32(1)
	if all.Free == 0 {
		i = uint32(len(all.List))
		all.List = all.List[:i+1]
	} else {
		generation, all.Free = all.List[i].Generation+1, all.List[i].Row
	}
	all.List[i] = Slot{generation, table, uint32(row)}
	return Entity(generation)<<32 | Entity(i)
}

// issueAll is issue for consecutive rows.
func (all *Slots) issueAll(table uint32, row int, entities []Entity) {
	for len(entities) > 0 && all.Free != 0 {
		entities[0] = all.issue(table, row)
		entities, row = entities[1:], row+1
	}
	first := len(all.List)
	all.List = all.List[:first+len(entities)]
	fresh := all.List[first:][:len(entities)]
	for i := range entities {
		fresh[i] = Slot{1, table, uint32(row + i)}
		entities[i] = 1<<32 | Entity(first+i)
	}
}

// reserve makes room for n more living entities.
func (all *Slots) reserve(n int) {
	if n > all.spare() {
		all.grow(n)
	}
}

func (all *Slots) spare() int { return cap(all.List) - all.Living - all.Retired }

func (all *Slots) grow(n int) {
	used := all.Living + all.Retired
	if n > MaxEntities-used {
		panic(fmt.Sprintf("store: %d more entities would pass the limit of %d", n, MaxEntities))
	}
	all.List = Resized(all.List, grownCapacity(cap(all.List), used+n))
}

// release frees slot i.
func (all *Slots) release(i uint32) {
	s := &all.List[i]
	if len(all.Spent) > 0 {
		s.Generation = max(s.Generation, all.Spent[i])
		delete(all.Spent, i)
	}
	if i < all.ceded {
		s.Generation = math.MaxUint32
	}
	s.Table = NoTable
	if s.Generation == math.MaxUint32 {
		all.Retired++
		return
	}
	s.Row, all.Free = all.Free, i+1
}

// reissue brings the dead handle e back.
func (all *Slots) reissue(e Entity, table uint32, row int) {
	i := e.Index()
	s := &all.List[i]
	all.Reorders++
	if s.Generation == math.MaxUint32 {
		all.Retired--
	} else {
		*all.linkTo(i) = s.Row
	}
	if s.Generation > e.Generation() {
		if all.Spent == nil {
			all.Spent = make(map[uint32]uint32)
		}
		all.Spent[i] = s.Generation
	}
	*s = Slot{e.Generation(), table, uint32(row)}
}

// linkTo returns the link of the free list that leads to slot i. Undo runs in
// reverse, so that is normally the head or, if other slots were freed since,
// the same link as last time.
func (all *Slots) linkTo(i uint32) *uint32 {
	if int(all.relink) < len(all.List) {
		if s := &all.List[all.relink]; s.Table == NoTable && s.Generation != math.MaxUint32 && s.Row == i+1 {
			return &s.Row
		}
	}
	link := &all.Free
	for *link != i+1 {
		all.relink = *link - 1
		link = &all.List[all.relink].Row
	}
	return link
}

// releaseAll is release for many entities, with the free list in a register.
func (all *Slots) releaseAll(entities []Entity) {
	slots, free, plain := all.List, all.Free, all.ordinary()
	for _, e := range entities {
		if i := uint32(e); plain && e.Generation() != math.MaxUint32 {
			slots[i].Table, slots[i].Row, free = NoTable, free, i+1
		} else {
			all.Free = free
			all.release(i)
			free = all.Free
		}
	}
	all.Free = free
}

// cachedSlots is about the number of slots that stay in a second-level cache.
const cachedSlots = 1 << 15

// Warm loads the slots of those words that are entities; other words do no
// harm. These loads miss the cache together, where the changes that follow would
// miss it one after another. The result only keeps the compiler from dropping them.
//
//go:noinline
func (all *Slots) Warm(words []uint64) (sum uint32) {
	if slots := all.List; len(slots) > cachedSlots {
		for _, word := range words {
			if i := uint(uint32(word)); i < uint(len(slots)) {
				sum += slots[i].Table
			}
		}
	}
	return sum
}

// Dead yields the last handle of each unused slot: the free ones in the
// order of their reuse, then the exhausted ones.
func (all *Slots) Dead(yield func(Entity) bool) {
	for next := all.Free; next != 0; next = all.List[next-1].Row {
		if !yield(MakeEntity(next-1, all.List[next-1].Generation)) {
			return
		}
	}
	all.Exhausted(yield)
}

// Exhausted yields the last handle of each retired slot.
func (all *Slots) Exhausted(yield func(Entity) bool) {
	for i, left := 0, all.Retired; left > 0; i++ {
		if s := all.List[i]; s.Table == NoTable && s.Generation == math.MaxUint32 {
			if left--; !yield(MakeEntity(uint32(i), s.Generation)) {
				return
			}
		}
	}
}

// SpentHandles returns, in order, the highest handle issued for each slot that
// undo has taken back to an older one.
func (all *Slots) SpentHandles() []Entity {
	var spent []Entity
	for _, i := range slices.Sorted(maps.Keys(all.Spent)) {
		spent = append(spent, MakeEntity(i, all.Spent[i]))
	}
	return spent
}
