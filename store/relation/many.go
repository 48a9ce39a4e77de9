package relation

import (
	"iter"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
)

// A ManyToMany links each source to any number of targets. Under [Cascade], a
// source dies with the first of them.
//
// The links are kept beside the tables. Changing them moves no rows, and so is
// allowed in loops and hooks. A clone has none of its original's links.
type ManyToMany struct {
	registration
	targets side // of each source
	sources side // of each target
	salt    uint64
	hash    uint64             // the sum of the links' digests
	destroy func(store.Entity) // bound once
}

// NewManyToMany registers a relation under a name of the form
// "namespace.name". It panics if the name is taken. For a large network, or for
// values on its links, use package graph.
func NewManyToMany(w *store.World, name string, policy Policy) *ManyToMany {
	// The type is a tag that no entity has. It holds the name.
	r := &ManyToMany{
		registration: register(w, name, policy, core.LayoutOf[struct{}](), core.Managed|core.Linked).registration,
		salt:         core.LinkSalt(name),
	}
	r.destroy = func(e store.Entity) { w.Destroy(e) }
	r.typ.StoreLinksIn(core.LinkStore{
		All: r.all, Fill: r.fill, Clear: r.clear, Detach: r.detach, Bytes: r.bytes,
		Set:    func(l core.Link, linked bool, _ []byte) { r.set(l.Source, l.Target, linked) },
		Digest: func() uint64 { return r.hash },
	})
	return r
}

func (r *ManyToMany) bytes() (used, reserved int64) {
	used, reserved = r.sources.bytes()
	u, c := r.targets.bytes()
	return used + u, reserved + c
}

func (r *ManyToMany) all() ([]core.Link, core.Array) {
	links := make([]core.Link, 0, r.targets.lists.Len()+r.targets.crowds.Len())
	for _, source := range r.targets.owners() {
		for target := range r.TargetsOf(source) {
			links = append(links, core.Link{Source: source, Target: target})
		}
	}
	return links, r.typ.Layout().NewArray(len(links))
}

func (r *ManyToMany) fill(links []core.Link, _ core.Array) {
	for _, l := range links {
		r.set(l.Source, l.Target, true)
	}
}

func (r *ManyToMany) clear() {
	r.targets.clear()
	r.sources.clear()
	r.hash = 0
}

// detach removes the links of an entity that is about to die.
func (r *ManyToMany) detach(e store.Entity) {
	r.targets.walk(e, func(target store.Entity) bool { return r.set(e, target, false) })
	r.sources.walk(e, func(source store.Entity) bool {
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
	case linked && r.targets.add(source, target):
		r.sources.add(target, source)
		r.hash += digest
	case !linked && r.targets.remove(source, target):
		r.sources.remove(target, source)
		r.hash -= digest
	default:
		return false
	}
	if r.world.Journaling() {
		r.world.RecordLink(source, target, func() { r.set(source, target, !linked) })
	}
	r.typ.NoteLinked(link, !linked, nil)
	return true
}

// Link links source to target, unless it is already. It reports false, and
// does nothing, if either is dead.
func (r *ManyToMany) Link(source, target store.Entity) bool {
	r.world.CheckWritable("Link")
	r.world.Own(r.typ)
	// The two ends lie far apart, and their cache misses can overlap.
	r.targets.lists.Prefetch(source)
	r.sources.lists.Prefetch(target)
	if !r.world.Alive(source) || !r.world.Alive(target) {
		return false
	}
	r.targets.lists.PrefetchMembers(source)
	r.sources.lists.PrefetchMembers(target)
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
func (r *ManyToMany) Has(source, target store.Entity) bool { return r.targets.has(source, target) }

// TargetsOf yields the entities that source is linked to.
func (r *ManyToMany) TargetsOf(source store.Entity) iter.Seq[store.Entity] {
	return func(yield func(store.Entity) bool) { r.targets.walk(source, yield) }
}

// CountTargets returns the number of entities that source is linked to.
func (r *ManyToMany) CountTargets(source store.Entity) int { return r.targets.count(source) }

// SourcesOf yields the entities that are linked to target.
func (r *ManyToMany) SourcesOf(target store.Entity) iter.Seq[store.Entity] {
	return func(yield func(store.Entity) bool) { r.walkSources(target, yield) }
}

func (r *ManyToMany) walkSources(target store.Entity, yield func(store.Entity) bool) {
	if r.world.Alive(target) {
		r.sources.walk(target, func(source store.Entity) bool { return yield(source) && r.world.Alive(target) })
	}
}

// CountSources returns the number of entities that are linked to target.
func (r *ManyToMany) CountSources(target store.Entity) int {
	if !r.world.Alive(target) {
		return 0
	}
	return r.sources.count(target)
}

// Select yields those sources of target that q selects.
func (r *ManyToMany) Select(target store.Entity, q *store.Query) iter.Seq[store.Entity] {
	return func(yield func(store.Entity) bool) {
		r.checkQuery(q)
		r.walkSources(target, func(source store.Entity) bool { return !q.Contains(source) || yield(source) })
	}
}

// DerivesFrom is [OneToMany.DerivesFrom].
func (r *ManyToMany) DerivesFrom() []*store.Type { return []*store.Type{(*store.Type)(r.typ)} }

// Refresh is [OneToMany.Refresh].
func (r *ManyToMany) Refresh() {}
