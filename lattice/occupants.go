package lattice

import (
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
)

// occupants is a linked list of entities for each cell. The lists are in the order
// of slots, so they do not depend on how the entities came to be there.
type occupants struct {
	heads []link     // by cell
	slots []occupant // by the entity's index
	count int        // of the entities in all lists
}

// A link is an entity's index plus one, or zero at the end of a list.
type link uint32

type occupant struct {
	entity store.Entity // zero if the slot is in no list
	cell   Cell
	next   link
}

func (o *occupants) bytes() int64 { return int64(len(o.heads))*4 + int64(cap(o.slots))*16 }

func (o *occupants) reset(cells, slots int) {
	if o.heads == nil {
		o.heads = core.NewPlain[link](cells)
	}
	o.slots = core.Resize(o.slots, slots)
	clear(o.heads)
	clear(o.slots)
	o.count = 0
}

// linkAll makes the lists from the slots.
func (o *occupants) linkAll() {
	for i, s := range slices.Backward(o.slots) {
		if s.entity != 0 {
			o.slots[i].next = o.heads[s.cell]
			o.heads[s.cell] = link(i + 1)
			o.count++
		}
	}
}

// at returns what is filed in the slot of e.
func (o *occupants) at(e store.Entity) occupant {
	if int(e.Index()) >= len(o.slots) {
		return occupant{}
	}
	return o.slots[e.Index()]
}

// find returns the link that leads to e in the list of c, or would.
func (o *occupants) find(e store.Entity, c Cell) *link {
	at := &o.heads[c]
	for *at != 0 && *at <= link(e.Index()) {
		at = &o.slots[*at-1].next
	}
	return at
}

func (o *occupants) add(e store.Entity, c Cell) {
	for int(e.Index()) >= len(o.slots) {
		o.slots = append(o.slots, occupant{})
	}
	at := o.find(e, c)
	o.slots[e.Index()] = occupant{e, c, *at}
	*at = link(e.Index() + 1)
	o.count++
}

func (o *occupants) remove(s occupant) (emptied bool) {
	*o.find(s.entity, s.cell) = s.next
	o.slots[s.entity.Index()] = occupant{}
	o.count--
	return o.heads[s.cell] == 0
}

func (o *occupants) each(c Cell, yield func(store.Entity) bool) {
	for at := o.heads[c]; at != 0; {
		s := o.slots[at-1]
		if !yield(s.entity) {
			return
		}
		at = s.next
	}
}
