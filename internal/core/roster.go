package core

import "slices"

// A Roster is a list of distinct entities that finds any of them at once.
type Roster struct {
	Entities []Entity
	places   []int32 // by slot; stale unless Entities agrees, so that nothing needs clearing
}

// Reset empties the list.
func (r *Roster) Reset() { r.Entities = r.Entities[:0] }

// Add appends living entities.
func (r *Roster) Add(entities ...Entity) {
	for i, e := range entities {
		slot := int(e.Index())
		if slot >= len(r.places) {
			r.places = slices.Grow(r.places, slot+1-len(r.places))
			r.places = r.places[:cap(r.places)]
		}
		r.places[slot] = int32(len(r.Entities) + i)
	}
	r.Entities = append(r.Entities, entities...)
}

// Find returns the index of e in the list, or -1.
func (r *Roster) Find(e Entity) int32 {
	if slot := uint(e.Index()); slot < uint(len(r.places)) {
		if i := r.places[slot]; int(i) < len(r.Entities) && r.Entities[i] == e {
			return i
		}
	}
	return -1
}

// Bytes returns the memory that the list keeps.
func (r *Roster) Bytes() int64 { return 8*int64(cap(r.Entities)) + 4*int64(cap(r.places)) }
