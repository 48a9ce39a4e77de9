package relation

import (
	"iter"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
)

// A OneToMany links each source to at most one target.
//
// The target is a component of the source. So the relation can stand in
// [store.With] and [store.Without], gaining or losing a link is a structural
// change to the source, and a clone has the target of its original, though not
// its sources.
type OneToMany struct {
	inbound
	reader store.Reader[store.Entity]
	links  []link             // by the source's slot, as last seen in the column
	orphan func(store.Entity) // applyPolicy, bound once
	cloner core.Cloner
}

type link struct{ source, target store.Entity }

// NewOneToMany registers a relation under a name of the form "namespace.name".
// It panics if the name is taken.
func NewOneToMany(w *store.World, name string, policy Policy) *OneToMany {
	r := &OneToMany{inbound: register(w, name, policy, core.LayoutOf[store.Entity](), core.Managed)}
	r.reader, _ = store.Find[store.Entity](w.View(), name)
	r.orphan = r.applyPolicy
	r.typ.Watch(&core.Watcher{Touched: r.follow, Bytes: r.bytes})
	r.world.Watch(&core.Watcher{Leaving: func(e store.Entity) {
		if r.sources.Count(e) > 0 {
			r.world.DeferFor(r.orphan, e)
		}
	}})
	// A snapshot may have brought links before the relation was registered.
	r.world.Hold(func() {
		for _, table := range core.MergeTables(nil, r.typ.Tables()) {
			for _, e := range table.Entities() {
				r.follow(e)
			}
		}
	})
	return r
}

func (r *OneToMany) bytes() (used, reserved int64) {
	const linkSize = 16
	used, reserved = r.sources.Bytes()
	return used + int64(len(r.links))*linkSize, reserved + int64(cap(r.links))*linkSize + r.cloner.Bytes()
}

// follow brings the reverse direction into line with e's component.
func (r *OneToMany) follow(e store.Entity) {
	var now link
	if target, ok := r.reader.Get(e); ok {
		now = link{e, target}
	}
	i := int(e.Index())
	if i >= len(r.links) {
		r.links = slices.Grow(r.links, i+1-len(r.links))[:i+1]
	}
	old := r.links[i]
	if old == now {
		return
	}
	if r.links[i] = now; old.source != 0 {
		r.sources.Remove(old.target, e)
	}
	if now.source != 0 {
		r.sources.Add(now.target, e)
		r.world.NoteLink(e, now.target)
		if !r.world.Alive(now.target) {
			r.world.DeferFor(r.orphan, now.target)
		}
	}
}

func (r *OneToMany) applyPolicy(dead store.Entity) {
	if r.world.Alive(dead) {
		return // SpawnAs has brought it since its sources were linked
	}
	r.sources.Walk(dead, func(source store.Entity) bool {
		if r.policy == Cascade {
			r.world.Destroy(source)
		} else {
			r.world.Remove(source, r.typ)
		}
		return true
	})
}

// Type describes the component that holds the target.
func (r *OneToMany) Type() *store.Type { return (*store.Type)(r.typ) }

// Reader returns the handle that reads the column of targets.
func (r *OneToMany) Reader() store.Reader[store.Entity] { return r.reader }

// To returns a link to target, for [store.World.Spawn] and the like. If the
// target is dead by then, the policy applies to the new entity.
func (r *OneToMany) To(target store.Entity) store.Value { return core.ValueOf(r.typ, target) }

// Link makes target the one target of source. It reports false, and does
// nothing, if either is dead.
func (r *OneToMany) Link(source, target store.Entity) bool {
	return r.world.Alive(target) && r.world.Add(source, r.To(target))
}

// Unlink removes the link from source to target and reports whether there was one.
func (r *OneToMany) Unlink(source, target store.Entity) bool {
	return r.Has(source, target) && r.world.Remove(source, r.typ)
}

// Has reports whether source is linked to target.
func (r *OneToMany) Has(source, target store.Entity) bool {
	found, ok := r.Target(source)
	return ok && found == target
}

// Target returns the target of source, and whether it has one.
func (r *OneToMany) Target(source store.Entity) (store.Entity, bool) {
	if target, _ := r.reader.Get(source); r.world.Alive(target) {
		return target, true
	}
	return 0, false
}

// SourcesOf yields the entities that are linked to target.
func (r *OneToMany) SourcesOf(target store.Entity) iter.Seq[store.Entity] {
	return func(yield func(store.Entity) bool) { r.walk(target, yield) }
}

// CountSources returns the number of entities that are linked to target.
func (r *OneToMany) CountSources(target store.Entity) int { return r.count(target) }

// Select yields those sources of target that q selects.
func (r *OneToMany) Select(target store.Entity, q *store.Query) iter.Seq[store.Entity] {
	return r.selected(target, q)
}

// DerivesFrom returns the components that the relation derives from, for a
// scheduler. For linked entities, see [OneToMany.SourcesOf].
func (r *OneToMany) DerivesFrom() []*store.Type { return []*store.Type{r.Type()} }

// Refresh is for a scheduler, which treats relations and indexes alike. It
// does nothing, as a relation is always up to date.
func (r *OneToMany) Refresh() {}
