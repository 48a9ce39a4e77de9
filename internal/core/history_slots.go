package core

import (
	"maps"
	"slices"
)

// A slotHistory holds the checkpoints of the unused slots. Those of living
// entities follow from the tables.
//
// Slots have no stamps, but the free list is a stack, and a slot that leaves it
// comes back with another generation. So below the first handle from the top
// that is where it was, nothing has changed.
type slotHistory struct {
	stack      []Entity // the free list when last read, bottom first
	exhausted  []Entity // likewise
	reshuffles uint64   // the world's, at that time
	versions   versions // of stack
	states     []slotState
}

type slotState struct {
	slots, living, free int
	exhausted           []Entity
	highest             map[uint32]uint32
}

func newSlotHistory(depth int) slotHistory {
	return slotHistory{versions: newVersions(&entityLayout, depth), states: make([]slotState, depth)}
}

// read brings stack up to date, and returns how much of its bottom is unchanged.
func (s *slotHistory) read(w *World) (same int) {
	old, n := len(s.stack), len(w.slots)-w.living-w.retired
	if n > cap(s.stack) {
		s.stack = resized(s.stack, cap(w.slots))
	}
	s.stack, same = s.stack[:n], n
	orderly := s.reshuffles == w.reshuffles
	for i, next := n-1, w.free; i >= 0; i-- {
		slot := w.slots[next-1]
		if e := MakeEntity(next-1, slot.generation); i >= old || s.stack[i] != e {
			s.stack[i], same = e, i
		} else if orderly {
			break
		}
		next = slot.row
	}
	if !orderly || len(s.exhausted) != w.retired {
		s.exhausted = s.exhausted[:0]
		for e := range w.exhaustedHandles {
			s.exhausted = append(s.exhausted, e)
		}
	}
	s.reshuffles = w.reshuffles
	return same
}

func (s *slotHistory) store(w *World, at, previous int) {
	same, n := s.read(w), len(s.stack)
	s.versions.begin(at, previous, n, cap(s.stack))
	for b := same / BlockRows; same < n && b < blocksIn(n); b++ {
		s.versions.store(at, b, ArrayOf(s.stack))
	}
	state := &s.states[at]
	state.slots, state.living, state.free = len(w.slots), w.living, n
	state.exhausted = append(state.exhausted[:0], s.exhausted...)
	state.highest = assignMap(state.highest, w.highest)
}

// load returns the allocator to a checkpoint, but for the slots of the living.
func (s *slotHistory) load(w *World, at, latest int) {
	state := &s.states[at]
	same := min(s.read(w), state.free)
	for b := 0; b*BlockRows < same; b++ {
		if s.versions.differs(at, latest, b) {
			same = b * BlockRows
		}
	}
	w.slots = slices.Grow(w.slots, max(0, state.slots-len(w.slots)))[:state.slots]
	s.stack = s.stack[:state.free]
	for b := same / BlockRows; b < blocksIn(state.free); b++ {
		s.versions.load(at, b, ArrayOf(s.stack))
	}
	if w.free = 0; same > 0 {
		w.free = s.stack[same-1].Index() + 1
	}
	for _, e := range s.stack[same:] {
		w.slots[e.Index()], w.free = slot{e.Generation(), noTable, w.free}, e.Index()+1
	}
	s.exhausted = append(s.exhausted[:0], state.exhausted...)
	for _, e := range s.exhausted {
		w.slots[e.Index()] = slot{generation: e.Generation()}
	}
	w.living, w.retired, w.highest = state.living, len(s.exhausted), assignMap(w.highest, state.highest)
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
