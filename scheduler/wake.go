package scheduler

import (
	"math/bits"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
)

// Waking is [Into] for parts that can give their entity something to do. If merge
// returns true, the entity gets the value active, as by a command that follows the step's
// own. That is cheapest if its component is [store.Switchable].
//
// The parts are merged on one worker.
func Waking[T, P any](c store.Component[T], merge func(total *T, part *P) (wake bool), active store.Value) Target[P] {
	return Target[P]{func(s *Setup, to *recipients[P]) {
		sys, queue := s.system(), s.lastCommands()
		activeType, _ := core.Open(&active)
		s.scheduler.world.OwnComponent(activeType)
		to.open(s, c, []store.Term{store.With(c)})
		w := &waker[T, P]{merger: newMerger[T](to.typ, to.logs, nil), wakes: merge, active: active, queue: queue}
		sys.hooks.after = append(sys.hooks.after, w.mergeAndWake)
	}}
}

// A waker is a merger that queues commands.
type waker[T, P any] struct {
	*merger[T, P]
	wakes  func(*T, *P) bool
	active store.Value
	queue  *lastCommands
}

func (w *waker[T, P]) mergeAndWake() {
	total := w.countParts()
	if total == 0 {
		return
	}
	w.stamp(total)
	for page := range w.logs.Pages {
		for few := range slices.Chunk(page, 64) {
			w.wake(few, w.mergeFew(few))
		}
	}
	w.logs.Reset()
}

// mergeFew returns a bit for each part that wakes. It does not branch on that, so that cache misses overlap.
func (w *waker[T, P]) mergeFew(addends []addend[P]) (woken uint64) {
	table, values := uint32(core.NoTable), []T(nil)
	for i := range addends {
		a := &addends[i]
		if a.Table != table {
			table, values = a.Table, core.Whole[T](w.typ, a.Table)
		}
		var bit uint64
		if w.wakes(&values[a.Row], &a.part) {
			bit = 1
		}
		woken |= bit << (i % 64)
	}
	return woken
}

func (w *waker[T, P]) wake(addends []addend[P], woken uint64) {
	var room [64]store.Entity
	entities, tables := room[:0], w.typ.World().TablesByID()
	for ; woken != 0; woken &= woken - 1 {
		a := &addends[bits.TrailingZeros64(woken)]
		entities = append(entities, tables[a.Table].Entities()[a.Row])
	}
	for _, e := range entities {
		w.queue.buffer().Add(e, w.active)
	}
}
