package txn

import (
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
)

// An ObserverError reports that an observer panicked. The commit stands, and
// the other observers have been told of it.
type ObserverError struct {
	Commit Commit
	Value  any // given to panic
	Stack  []byte
}

func (e *ObserverError) Error() string {
	return fmt.Sprintf("txn: %s was committed and stands, but an observer panicked: %v", e.Commit.Name, e.Value)
}

// A notice is a commit that observers have yet to hear of. It is complete in
// itself, because the world may have moved on by then.
type notice struct {
	commit   Commit
	waiting  []*observer
	calls    []call
	entities []core.EntityEffect
	effects  map[*core.Type][]core.Effect
}

// post queues the notice of the commit that has just happened.
func (m *Manager) post(commit Commit, changes []core.Change) {
	calls := m.calls
	m.calls = nil
	if len(m.audiences) == 0 {
		return
	}
	n := &notice{commit: commit, calls: calls}
	if m.summaryReaders > 0 {
		var effects []core.Effect
		n.entities, effects = m.world.Summarize(changes)
		n.effects = make(map[*core.Type][]core.Effect)
		for _, effect := range effects {
			n.effects[effect.Type] = append(n.effects[effect.Type], effect)
		}
	}
	n.waiting = m.concerned(n)
	m.queue = append(m.queue, n)
}

// deliver empties the queue, unless a call further up the stack is doing so.
func (m *Manager) deliver() error {
	if m.delivering {
		return nil
	}
	m.delivering = true
	defer func() { m.delivering = false }()
	var errs []error
	for len(m.queue) > 0 {
		for n := m.queue[0]; len(n.waiting) > 0; {
			o := n.waiting[0]
			n.waiting = n.waiting[1:]
			if err := m.tell(o, n); err != nil {
				errs = append(errs, err)
			}
		}
		m.queue[0] = nil
		m.queue = m.queue[1:]
	}
	return errors.Join(errs...)
}

func (m *Manager) tell(o *observer, n *notice) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = &ObserverError{n.commit, p, debug.Stack()}
		}
	}()
	if !o.stopped {
		o.tell((*store.World)(m.world).View(), n)
	}
	return nil
}
