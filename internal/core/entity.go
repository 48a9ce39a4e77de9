package core

import (
	"cmp"
	"fmt"
	"math"
)

// Entity is a slot index in the low half and a generation in the high half.
type Entity uint64

// MaxEntities bounds slot indexes, which leaves their top bit to mark
// provisional handles.
const MaxEntities = math.MaxInt32

// MakeEntity joins an index and a generation.
func MakeEntity(index, generation uint32) Entity {
	return Entity(generation)<<32 | Entity(index)
}

// Index returns the entity's slot, which no other living entity shares.
func (e Entity) Index() uint32 { return uint32(e) }

// Generation tells apart the entities that have used one slot.
func (e Entity) Generation() uint32 { return uint32(e >> 32) }

// String returns index and generation, as in "7v2".
func (e Entity) String() string {
	switch {
	case e == 0:
		return "none"
	case e.Index() > MaxEntities:
		return "provisional"
	}
	return fmt.Sprintf("%dv%d", e.Index(), e.Generation())
}

// CompareEntities orders handles by index, then generation.
func CompareEntities(a, b Entity) int { return cmp.Compare(a<<32|a>>32, b<<32|b>>32) }
