package txn

import (
	"errors"
	"fmt"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
)

// ErrNoHistory is returned by Undo and Redo when there is no step to take.
var ErrNoHistory = errors.New("txn: nothing to undo or redo")

// Undo takes back the latest step, restoring the same entity handles. It is a
// transaction itself: it is observed, and if it would break a unique index it
// fails and leaves the world and the history as they were.
//
// Undo overwrites direct writes to the values that the step changed. A direct
// structural change or link clears the history if it touches an entity that a
// step needs, or reuses the slot of one. So does [store.World.Restart].
//
// It panics inside a transaction, and wherever [Transaction.Run] does.
func (m *Manager) Undo() error { return m.travel("Undo", Undone, &m.history.undo, &m.history.redo) }

// Redo takes back the latest [Manager.Undo], on the same terms, without running
// the body again. A new step in the history ends the chance to.
func (m *Manager) Redo() error { return m.travel("Redo", Redone, &m.history.redo, &m.history.undo) }

// History returns the number of steps that can be undone and redone.
func (m *Manager) History() (undo, redo int) { return len(m.history.undo), len(m.history.redo) }

// Seal ends the latest step, so that the next run does not coalesce with it.
func (m *Manager) Seal() { m.history.open = nil }

// ClearHistory forgets every step.
func (m *Manager) ClearHistory() { m.history.clear() }

func (m *Manager) travel(op string, kind Kind, from, to *[]step) error {
	m.world.CheckUnjournaled(op)
	if len(*from) == 0 {
		return ErrNoHistory
	}
	h, top := &m.history, (*from)[len(*from)-1]
	h.begin(true)
	changes, err := m.attempt(func() error {
		m.world.Revert(top.changes)
		return nil
	})
	if err != nil {
		return fmt.Errorf("txn: %s of %s: %w", op, top.name, err)
	}
	m.post(Commit{top.name, kind}, changes)
	h.open = nil
	if n := len(*from); n > 0 { // unless a hook has cleared the history
		h.push(to, top.name, changes)
		h.drop(from, n-1, n)
	}
	return m.deliver()
}

// A step is what one Undo or Redo reverts.
type step struct {
	name      string
	changes   []core.Change
	compactAt int // the length at which a coalescing step sheds repeated writes
}

type history struct {
	world      *core.World
	limit      int
	undo, redo []step
	open       *definition // whose run made the latest step, if that may still grow

	// needed counts, by slot, the changes that depend on it. While there
	// are steps, a watcher looks out for other changes to those slots.
	needed    map[uint32]int
	unwatch   func()
	recording bool // the transaction in progress is to enter the history
	tripped   bool // it is not, and has touched a needed slot
}

func (h *history) begin(recording bool) { h.recording, h.tripped = recording, false }

func (h *history) touched(e store.Entity) {
	switch {
	case e == 0 || h.needed[e.Index()] == 0:
	case !h.world.Journaling():
		h.clear()
	case !h.recording:
		h.tripped = true
	}
}

func (h *history) commit(by *definition, changes []core.Change, coalesce bool) {
	if h.tripped {
		h.clear()
	}
	if h.limit == 0 || !h.recording {
		return
	}
	if changes = h.world.Compact(changes); len(changes) == 0 {
		if !coalesce && h.open == by {
			h.open = nil
		}
		return
	}
	if coalesce {
		h.extend(&h.undo[len(h.undo)-1], changes)
		return
	}
	// A copy, because compacting may have left most of the array unused.
	h.push(&h.undo, by.name, slices.Clone(changes))
	h.drop(&h.redo, 0, len(h.redo))
	h.drop(&h.undo, 0, max(0, len(h.undo)-h.limit))
	h.open = by
}

func (h *history) extend(s *step, changes []core.Change) {
	h.count(changes, +1)
	if s.changes = append(s.changes, changes...); len(s.changes) >= s.compactAt {
		h.count(s.changes, -1)
		s.changes = h.world.Compact(s.changes)
		h.count(s.changes, +1)
		s.compactAt = 2 * len(s.changes)
	}
}

func (h *history) push(steps *[]step, name string, changes []core.Change) {
	if h.unwatch == nil {
		h.needed = make(map[uint32]int)
		h.unwatch = h.world.Watch(&core.Watcher{Touched: h.touched})
	}
	h.count(changes, +1)
	*steps = append(*steps, step{name: name, changes: changes})
}

// drop forgets steps[lo:hi], which must be at one end.
func (h *history) drop(steps *[]step, lo, hi int) {
	for _, s := range (*steps)[lo:hi] {
		h.count(s.changes, -1)
	}
	clear((*steps)[lo:hi])
	if lo == 0 {
		*steps = (*steps)[hi:]
	} else {
		*steps = (*steps)[:lo]
	}
}

func (h *history) count(changes []core.Change, delta int) {
	for i := range changes {
		changes[i].Needs(func(e store.Entity) {
			if h.needed[e.Index()] += delta; h.needed[e.Index()] == 0 {
				delete(h.needed, e.Index())
			}
		})
	}
}

func (h *history) clear() {
	if h.unwatch != nil {
		h.unwatch()
	}
	h.undo, h.redo, h.open, h.needed, h.unwatch = nil, nil, nil, nil, nil
}
