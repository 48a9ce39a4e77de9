package txn

import (
	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
)

// A Kind says how a commit came about.
type Kind uint8

// The kinds of commit.
const (
	Ran Kind = iota
	Undone
	Redone
)

// A Commit describes an outermost transaction that took effect.
type Commit struct {
	Name string
	Kind Kind
}

// OnCommit calls f after each commit, undo and redo, until stop is called.
//
// Observers of every kind share these rules. They are told once per commit, in
// order of subscription, of its net changes. Direct writes and failed
// transactions tell them nothing. An observer may subscribe, unsubscribe, and
// run or undo transactions. Those take effect at once, but are announced after
// the present commit has been, so the view may be ahead of what is announced.
// A commit spends no time on observers of other entities, types or transactions.
func (m *Manager) OnCommit(f func(store.View, Commit)) (stop func()) {
	return m.subscribe(&observer{tell: func(v store.View, n *notice) { f(v, n.commit) }})
}

// OnRun calls f with the arguments of each run that was committed, nested
// ones included, until stop is called. Undo and redo are not runs.
func (t *Transaction[A]) OnRun(f func(store.View, A)) (stop func()) {
	o := &observer{subject: &t.definition}
	o.tell = func(v store.View, n *notice) {
		for _, c := range n.calls {
			if c, ok := c.(*callOf[A]); ok && c.transaction == t && !o.stopped {
				f(v, c.args)
			}
		}
	}
	return t.manager.subscribe(o)
}

// A call is a successful run: a callOf some type.
type call interface{ of() *definition }

type callOf[A any] struct {
	transaction *Transaction[A]
	args        A
}

func (c *callOf[A]) of() *definition { return &c.transaction.definition }

// A Change is the net change to one entity's component.
type Change[T any] struct {
	Entity        store.Entity
	Had, Has      bool
	Before, After T // zero where there was none
}

// OnComponent calls f after each commit that added, removed or changed values
// of c, until stop is called. Values are compared as memory, so an equal string
// or slice at another address counts as a change.
func OnComponent[T any](m *Manager, c store.Readable[T], f func(store.View, []Change[T])) (stop func()) {
	t := m.own(c)
	return m.subscribe(&observer{subject: t, release: t.Depend(), needsSummary: true, tell: func(v store.View, n *notice) {
		var changes []Change[T]
		for _, effect := range n.effects[t] {
			before, after := core.EffectValues[T](effect)
			changes = append(changes, Change[T]{effect.Entity, effect.Had, effect.Has, before, after})
		}
		if len(changes) > 0 {
			f(v, changes)
		}
	}})
}

// OnResource calls f after each commit that changed r, until stop is called.
func OnResource[T any](m *Manager, r store.Resource[T], f func(v store.View, before, after T)) (stop func()) {
	t := m.own(r)
	return m.subscribe(&observer{subject: t, release: t.Depend(), needsSummary: true, tell: func(v store.View, n *notice) {
		for _, effect := range n.effects[t] {
			before, after := core.EffectValues[T](effect)
			f(v, before, after)
		}
	}})
}

func (m *Manager) own(c store.AnyComponent) *core.Type {
	t := (*core.Type)(c.Type())
	m.world.Own(t)
	return t
}

// OnEntity calls f after each commit that changed whether e is alive or
// enabled, its components, or links from it. It ends when stop is called or the
// world restarts, but not when e dies, since an undo may bring it back.
func (m *Manager) OnEntity(e store.Entity, f func(store.View)) (stop func()) {
	return m.subscribe(&observer{subject: e, needsSummary: true, tell: func(v store.View, _ *notice) { f(v) }})
}

// OnQuery calls f after each commit that changed which entities q selects,
// until stop is called.
func (m *Manager) OnQuery(q *store.Query, f func(v store.View, entered, left []store.Entity)) (stop func()) {
	query := (*core.Query)(q)
	if query.World() != m.world {
		panic("txn: the query belongs to another world")
	}
	var releases []func()
	for _, t := range query.Filter().Deciders() {
		releases = append(releases, t.Depend())
	}
	release := func() {
		for _, release := range releases {
			release()
		}
	}
	return m.subscribe(&observer{release: release, needsSummary: true, tell: func(v store.View, n *notice) {
		var entered, left []store.Entity
		for i := range n.entities {
			switch before, after := n.entities[i].Matches(query.Filter()); {
			case after && !before:
				entered = append(entered, n.entities[i].Entity)
			case before && !after:
				left = append(left, n.entities[i].Entity)
			}
		}
		if len(entered)+len(left) > 0 {
			f(v, entered, left)
		}
	}})
}
