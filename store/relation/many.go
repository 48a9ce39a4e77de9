package relation

import (
	"iter"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/internal/ordered"
)

// A ManyToMany links each source to any number of targets. Under [Cascade], a
// source dies with the first of them.
//
// The links are kept beside the tables. Changing them moves no rows, and so is
// allowed in loops and hooks. A clone has none of its original's links.
type ManyToMany struct {
	inbound
	targets ordered.Map[store.Entity]
	salt    uint64
	hash    uint64             // the sum of the links' digests
	destroy func(store.Entity) // bound once
}

// NewManyToMany registers a relation under a name of the form
// "namespace.name". It panics if the name is taken.
func NewManyToMany(w *store.World, name string, policy Policy) *ManyToMany {
	// The type is a tag that no entity has. It holds the name.
	r := &ManyToMany{
		inbound: register(w, name, policy, core.LayoutOf[struct{}](), core.Managed|core.Linked),
		salt:    core.LinkSalt(name),
	}
	r.destroy = func(e store.Entity) { w.Destroy(e) }
	r.world.Watch(&core.Watcher{Leaving: r.detach, Bytes: r.bytes})
	r.typ.StoreLinksIn(core.LinkStore{
		All: r.all, Digest: func() uint64 { return r.hash },
		Set: func(l core.Link, linked bool) { r.set(l.Source, l.Target, linked) },
	})
	return r
}

func (r *ManyToMany) bytes() (used, reserved int64) {
	used, reserved = r.sources.Bytes()
	u, c := r.targets.Bytes()
	return used + u, reserved + c
}

func (r *ManyToMany) all(yield func(core.Link) bool) {
	for source := range r.targets.Keys {
		for target := range r.TargetsOf(source) {
			if !yield(core.Link{Source: source, Target: target}) {
				return
			}
		}
	}
}

// detach removes the links of an entity that is about to die.
func (r *ManyToMany) detach(e store.Entity) {
	r.targets.Walk(e, func(target store.Entity) bool { return r.set(e, target, false) })
	r.sources.Walk(e, func(source store.Entity) bool {
		if r.policy == Cascade {
			r.world.DeferFor(r.destroy, source)
		}
		return r.set(source, e, false)
	})
}

// set adds or removes a link between living entities, and reports whether
// that changed anything.
func (r *ManyToMany) set(source, target store.Entity, linked bool) bool {
	link := core.Link{Source: source, Target: target}
	digest := link.Digest(r.salt)
	switch {
	case linked && r.targets.Add(source, target):
		r.sources.Add(target, source)
		r.hash += digest
	case !linked && r.targets.Remove(source, target):
		r.sources.Remove(target, source)
		r.hash -= digest
	default:
		return false
	}
	if r.world.Journaling() {
		r.world.RecordLink(source, target, func() { r.set(source, target, !linked) })
	}
	r.typ.NoteLinked(link, linked)
	return true
}

// Link links source to target, unless it is already. It reports false, and
// does nothing, if either is dead.
func (r *ManyToMany) Link(source, target store.Entity) bool {
	r.world.CheckWritable("Link")
	r.world.Own(r.typ)
	if !r.world.Alive(source) || !r.world.Alive(target) {
		return false
	}
	r.set(source, target, true)
	return true
}

// LinkAll links each of the rows, such as a spawned batch, to target. It
// reports false, and does nothing, if the target is dead.
func (r *ManyToMany) LinkAll(rows store.Rows, target store.Entity) bool {
	// Has panics if the rows are stale or of another world.
	core.Rows(rows).Has(r.typ)
	for _, source := range rows.Entities() {
		r.Link(source, target)
	}
	return r.world.Alive(target)
}

// Unlink removes the link from source to target and reports whether there was one.
func (r *ManyToMany) Unlink(source, target store.Entity) bool {
	r.world.CheckWritable("Unlink")
	r.world.Own(r.typ)
	return r.set(source, target, false)
}

// Has reports whether source is linked to target.
func (r *ManyToMany) Has(source, target store.Entity) bool { return r.targets.Has(source, target) }

// TargetsOf yields the entities that source is linked to.
func (r *ManyToMany) TargetsOf(source store.Entity) iter.Seq[store.Entity] {
	return func(yield func(store.Entity) bool) { r.targets.Walk(source, yield) }
}

// CountTargets returns the number of entities that source is linked to.
func (r *ManyToMany) CountTargets(source store.Entity) int { return r.targets.Count(source) }

// SourcesOf yields the entities that are linked to target.
func (r *ManyToMany) SourcesOf(target store.Entity) iter.Seq[store.Entity] {
	return func(yield func(store.Entity) bool) { r.walk(target, yield) }
}

// CountSources returns the number of entities that are linked to target.
func (r *ManyToMany) CountSources(target store.Entity) int { return r.count(target) }

// Select yields those sources of target that q selects.
func (r *ManyToMany) Select(target store.Entity, q *store.Query) iter.Seq[store.Entity] {
	return r.selected(target, q)
}

// DerivesFrom is [OneToMany.DerivesFrom].
func (r *ManyToMany) DerivesFrom() []*store.Type { return []*store.Type{(*store.Type)(r.typ)} }

// Refresh is [OneToMany.Refresh].
func (r *ManyToMany) Refresh() {}
