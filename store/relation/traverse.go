package relation

import (
	"fmt"
	"iter"
	"slices"

	"github.com/swath-ecs/swath/store"
)

// Descendants yields the sources of root, their sources and so on, each once
// and with its target. It goes depth first, parents before children, and never
// yields root, even on a cycle.
//
// The loop may write values. Changing structure or this relation's links
// panics; pass that to [store.World.Defer].
func (r *OneToMany) Descendants(root store.Entity) iter.Seq2[store.Entity, store.Entity] {
	return func(yield func(source, target store.Entity) bool) {
		r.world.Loop(func() {
			if r.world.Alive(root) {
				r.descend(root, yield)
			}
		})
	}
}

// descend needs no stack: the way back up is each entity's own link.
func (r *OneToMany) descend(root store.Entity, yield func(source, target store.Entity) bool) bool {
	var done store.Entity // the last source of parent that has been walked
	for parent := root; ; {
		switch next := r.sources.After(parent, done); {
		case next == root:
			done = root
		case next != 0:
			if !r.visit(link{next, parent}, yield) {
				return false
			}
			parent, done = next, 0
		case parent == root:
			return true
		default:
			parent, done = r.links[parent.Index()].target, parent
		}
	}
}

func (r *OneToMany) visit(l link, yield func(source, target store.Entity) bool) bool {
	version := r.sources.Version()
	if r.world.Alive(l.target) && !yield(l.source, l.target) {
		return false
	}
	if r.sources.Version() != version {
		panic(fmt.Sprintf("relation: a link of %q changed inside its traversal; pass the change to World.Defer", r.typ.Name()))
	}
	return true
}

// ParentsFirst yields every source once, with its target, and after that
// target if it is a source too. Cycles come last, each entered at one of its
// members. The rules of [OneToMany.Descendants] apply.
//
// To compute values from parents in every frame, a step that takes a scheduler.Parent is much faster.
func (r *OneToMany) ParentsFirst() iter.Seq2[store.Entity, store.Entity] {
	return func(yield func(source, target store.Entity) bool) {
		r.world.Loop(func() { r.walkAll(yield) })
	}
}

func (r *OneToMany) walkAll(yield func(source, target store.Entity) bool) {
	left := r.sources.Len()
	counted := func(source, target store.Entity) bool {
		left--
		return yield(source, target)
	}
	for _, l := range r.links {
		if l.source != 0 && !r.reader.Has(l.target) && (!r.visit(l, counted) || !r.descend(l.source, counted)) {
			return
		}
	}
	if left > 0 {
		r.walkCycles(yield)
	}
}

// walkCycles walks what hangs from no root. It climbs from each source, marking
// the way, and has found a new cycle when it meets its own mark.
func (r *OneToMany) walkCycles(yield func(source, target store.Entity) bool) {
	climber := make([]store.Entity, len(r.links))
	for _, start := range r.links {
		e := start.source
		for r.reader.Has(e) && climber[e.Index()] == 0 {
			climber[e.Index()] = start.source
			e = r.links[e.Index()].target
		}
		if r.reader.Has(e) && climber[e.Index()] == start.source &&
			(!r.visit(r.links[e.Index()], yield) || !r.descend(e, yield)) {
			return
		}
	}
}

// Descendants yields the sources of root, their sources and so on, each once.
// Except on a cycle, each comes after all those of its targets that are
// yielded. Root itself never is.
//
// The order is worked out before the loop starts, so the loop may change
// anything. Entities that have died by their turn are skipped.
func (r *ManyToMany) Descendants(root store.Entity) iter.Seq[store.Entity] {
	return func(yield func(store.Entity) bool) {
		for _, e := range slices.Backward(r.childrenFirst(root)) {
			if e != root && r.world.Alive(e) && !yield(e) {
				return
			}
		}
	}
}

func (r *ManyToMany) childrenFirst(root store.Entity) (order []store.Entity) {
	seen := map[store.Entity]bool{root: true}
	// Each link on the path holds the last source walked of its target.
	for path := []link{{target: root}}; len(path) > 0; {
		top := &path[len(path)-1]
		switch top.source = r.sources.After(top.target, top.source); {
		case top.source == 0:
			order, path = append(order, top.target), path[:len(path)-1]
		case !seen[top.source]:
			seen[top.source] = true
			path = append(path, link{target: top.source})
		}
	}
	return order
}
