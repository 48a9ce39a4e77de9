package txn

import (
	"cmp"
	"slices"

	"github.com/swath-ecs/swath/store"
)

type observer struct {
	subject      any    // an entity, a *core.Type, a *definition, or nil for every commit
	serial       uint64 // the order of subscription
	release      func() // ends its hold on a type, if it has one
	tell         func(store.View, *notice)
	needsSummary bool
	stopped      bool
}

// An audience is the observers of one subject, in order of subscription.
type audience struct {
	observers []*observer // notices share it, so it is only appended to or replaced
	stopped   int         // how many of them are
}

func (m *Manager) subscribe(o *observer) (stop func()) {
	m.world.CheckWritable("adding an observer")
	m.subscriptions++
	o.serial = m.subscriptions
	a := m.audiences[o.subject]
	a.observers = append(a.observers, o)
	m.audiences[o.subject] = a
	if o.needsSummary {
		m.summaryReaders++
	}
	stop = func() {
		m.world.CheckWritable("removing an observer")
		m.unsubscribe(o)
	}
	m.world.Registered("observer", stop, "")
	return stop
}

func (m *Manager) unsubscribe(o *observer) {
	if o.stopped {
		return
	}
	o.stopped, o.tell = true, nil
	if o.release != nil {
		o.release()
	}
	if o.needsSummary {
		m.summaryReaders--
	}
	a := m.audiences[o.subject]
	a.stopped++
	// Sweeping only when half have stopped keeps the cost of each stop constant.
	if 2*a.stopped >= len(a.observers) {
		a = audience{observers: slices.DeleteFunc(slices.Clone(a.observers), func(o *observer) bool { return o.stopped })}
	}
	if len(a.observers) == 0 {
		delete(m.audiences, o.subject)
		return
	}
	m.audiences[o.subject] = a
}

func (m *Manager) dropEntityObservers() {
	for subject, a := range m.audiences {
		if _, ok := subject.(store.Entity); ok {
			for _, o := range a.observers {
				m.unsubscribe(o)
			}
		}
	}
}

// concerned returns the observers of what n touches, in order of subscription.
func (m *Manager) concerned(n *notice) []*observer {
	var found []*observer
	merged := false
	include := func(subject any) {
		switch observers := m.audiences[subject].observers; {
		case len(found) == 0:
			found = slices.Clip(observers)
		case len(observers) > 0:
			found, merged = append(found, observers...), true
		}
	}
	include(nil)
	for i := range n.entities {
		include(n.entities[i].Entity)
	}
	for t := range n.effects {
		include(t)
	}
	seen := make(map[*definition]bool)
	for _, c := range n.calls {
		if d := c.of(); !seen[d] {
			seen[d] = true
			include(d)
		}
	}
	if merged {
		slices.SortFunc(found, func(a, b *observer) int { return cmp.Compare(a.serial, b.serial) })
	}
	return found
}
