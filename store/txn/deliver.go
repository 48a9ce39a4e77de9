package txn

import (
	"errors"
	"fmt"
	"runtime/debug"
	"slices"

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

type observer struct {
	release      func() // ends its hold on a type, if it has one
	tell         func(store.View, *notice)
	needsSummary bool
	entity       store.Entity // the one observed, if any
	stopped      bool
}

// A notice is a commit that observers have yet to hear of. It is complete in
// itself, because the world may have moved on by then.
type notice struct {
	commit   Commit
	waiting  []*observer
	calls    []call
	entities []core.EntityEffect
	changed  map[store.Entity]bool
	effects  map[*core.Type][]core.Effect
}

func (m *Manager) subscribe(o *observer) (stop func()) {
	m.world.CheckWritable("adding an observer")
	m.observers = append(m.observers, o)
	stop = func() {
		m.world.CheckWritable("removing an observer")
		m.dropObservers(func(other *observer) bool { return other == o })
	}
	m.world.Registered("observer", stop, "")
	return stop
}

func (m *Manager) dropObservers(drop func(*observer) bool) {
	m.observers = slices.DeleteFunc(slices.Clone(m.observers), func(o *observer) bool {
		if o.stopped = drop(o); o.stopped && o.release != nil {
			o.release()
		}
		return o.stopped
	})
}

// post queues the notice of the commit that has just happened.
func (m *Manager) post(commit Commit, changes []core.Change) {
	calls := m.calls
	if m.calls = nil; len(m.observers) == 0 {
		return
	}
	n := &notice{commit: commit, waiting: m.observers, calls: calls}
	m.queue = append(m.queue, n)
	if !slices.ContainsFunc(m.observers, func(o *observer) bool { return o.needsSummary }) {
		return
	}
	var effects []core.Effect
	n.entities, effects = m.world.Summarize(changes)
	n.changed, n.effects = make(map[store.Entity]bool), make(map[*core.Type][]core.Effect)
	for _, net := range n.entities {
		n.changed[net.Entity] = true
	}
	for _, effect := range effects {
		n.effects[effect.Type] = append(n.effects[effect.Type], effect)
	}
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
