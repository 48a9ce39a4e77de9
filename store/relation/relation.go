// Package relation links entities to each other.
//
// A link leads from a source to a target: from a pig to its farm, or a child
// to its parent. A [OneToMany] gives each source at most one target, and a
// [ManyToMany] any number. Both answer in either direction, in order of entity
// index, and make no tables for their targets. Cycles are allowed.
//
// Links are part of the world: they count in its checksum, and transactions
// roll them back and undo them. Disabling an entity leaves its links alone.
//
// A loop over sources or targets may change links and destroy entities. It
// goes on after the last result. The sequences are live: each loop over one
// sees the links as they are then.
//
// Any number of goroutines may read a relation while none writes to the world.
// A system declares that it reads one with Setup.Consults of package scheduler,
// and changes links through its commands.
package relation

import (
	"fmt"
	"iter"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/internal/ordered"
)

// A Policy says what becomes of a source when its target dies.
//
// It is applied as by [store.World.Defer]: before the call that destroyed the
// target returns, or at the end of the loop around that call, and always within
// the same transaction. Lookups never give a dead entity, even before then.
type Policy uint8

// The policies.
const (
	Unlink  Policy = iota // the source loses the link
	Cascade               // the source is destroyed, and so on down
)

// A registration is what both kinds share.
type registration struct {
	world  *core.World
	typ    *core.Type
	policy Policy
}

// inbound is the sources of each target of a one-to-many relation.
type inbound struct {
	registration
	sources ordered.Map[store.Entity]
}

func register(w *store.World, name string, policy Policy, layout core.Layout, traits core.Traits) inbound {
	world := (*core.World)(w)
	if policy > Cascade {
		panic(fmt.Sprintf("relation: %q has the unknown policy %d; use Unlink or Cascade", name, policy))
	}
	if world.Lookup(name) != nil {
		panic(fmt.Sprintf("relation: %q is already registered; keep the first handle, or pick another name", name))
	}
	return inbound{registration: registration{world, world.Register(name, layout, traits), policy}}
}

func (in *inbound) count(target store.Entity) int {
	if !in.world.Alive(target) {
		return 0
	}
	return in.sources.Count(target)
}

func (in *inbound) walk(target store.Entity, yield func(store.Entity) bool) {
	if in.world.Alive(target) {
		in.sources.Walk(target, func(source store.Entity) bool { return yield(source) && in.world.Alive(target) })
	}
}

func (in *inbound) selected(target store.Entity, q *store.Query) iter.Seq[store.Entity] {
	return func(yield func(store.Entity) bool) { in.walkSelected(target, q, yield) }
}

func (in *inbound) walkSelected(target store.Entity, q *store.Query, yield func(store.Entity) bool) {
	in.checkQuery(q)
	in.walk(target, func(source store.Entity) bool { return !q.Contains(source) || yield(source) })
}

func (r *registration) checkQuery(q *store.Query) {
	if (*core.Query)(q).World() != r.world {
		panic(fmt.Sprintf("relation: the query given to %q belongs to another world", r.typ.Name()))
	}
}
