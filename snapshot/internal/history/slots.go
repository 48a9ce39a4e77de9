package history

import (
	"maps"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
)

// A slotHistory holds the checkpoints of the unused slots. Those of living
// entities follow from the tables.
//
// Slots have no stamps, but the free list is a stack, and a slot that leaves it
// comes back with another generation. So below the first handle from the top
// that is where it was, nothing has changed.
type slotHistory struct {
	stack     []core.Entity // the free list when last read, bottom first
	exhausted []core.Entity // likewise
	reorders  uint64        // the world's, at that time
	versions  versions      // of stack
	states    []slotState
}

type slotState struct {
	slots, living, free int
	exhausted           []core.Entity
	highest             map[uint32]uint32
}

func newSlotHistory(depth int) slotHistory {
	return slotHistory{versions: newVersions(&entityLayout, depth), states: make([]slotState, depth)}
}

// read brings stack up to date, and returns how much of its bottom is unchanged.
func (s *slotHistory) read(all *core.Slots) (same int) {
	old, n := len(s.stack), len(all.List)-all.Living-all.Retired
	if n > cap(s.stack) {
		s.stack = core.Resized(s.stack, cap(all.List))
	}
	s.stack, same = s.stack[:n], n
	orderly := s.reorders == all.Reorders
	for i, next := n-1, all.Free; i >= 0; i-- {
		slot := all.List[next-1]
		if e := core.MakeEntity(next-1, slot.Generation); i >= old || s.stack[i] != e {
			s.stack[i], same = e, i
		} else if orderly {
			break
		}
		next = slot.Row
	}
	if !orderly || len(s.exhausted) != all.Retired {
		s.exhausted = s.exhausted[:0]
		for e := range all.Exhausted {
			s.exhausted = append(s.exhausted, e)
		}
	}
	s.reorders = all.Reorders
	return same
}

func (s *slotHistory) store(all *core.Slots, at, previous int) {
	same, n := s.read(all), len(s.stack)
	s.versions.begin(at, previous, n, cap(s.stack))
	for b := same / core.BlockRows; same < n && b < core.BlocksIn(n); b++ {
		s.versions.store(at, b, core.ArrayOf(s.stack))
	}
	state := &s.states[at]
	state.slots, state.living, state.free = len(all.List), all.Living, n
	state.exhausted = append(state.exhausted[:0], s.exhausted...)
	state.highest = assignMap(state.highest, all.Spent)
}

// load returns the allocator to a checkpoint, but for the slots of the living.
func (s *slotHistory) load(all *core.Slots, at, latest int) {
	state := &s.states[at]
	same := min(s.read(all), state.free)
	for b := 0; b*core.BlockRows < same; b++ {
		if s.versions.differs(at, latest, b) {
			same = b * core.BlockRows
		}
	}
	all.List = slices.Grow(all.List, max(0, state.slots-len(all.List)))[:state.slots]
	s.stack = s.stack[:state.free]
	for b := same / core.BlockRows; b < core.BlocksIn(state.free); b++ {
		s.versions.load(at, b, core.ArrayOf(s.stack))
	}
	if all.Free = 0; same > 0 {
		all.Free = s.stack[same-1].Index() + 1
	}
	for _, e := range s.stack[same:] {
		all.List[e.Index()], all.Free = core.Slot{Generation: e.Generation(), Table: core.NoTable, Row: all.Free}, e.Index()+1
	}
	s.exhausted = append(s.exhausted[:0], state.exhausted...)
	for _, e := range s.exhausted {
		all.List[e.Index()] = core.Slot{Generation: e.Generation()}
	}
	all.Living, all.Retired, all.Spent = state.living, len(s.exhausted), assignMap(all.Spent, state.highest)
}

// assignMap returns a copy of src, made in dst if that exists.
func assignMap(dst, src map[uint32]uint32) map[uint32]uint32 {
	if dst == nil {
		return maps.Clone(src)
	}
	clear(dst)
	maps.Copy(dst, src)
	return dst
}
