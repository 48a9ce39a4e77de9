package spatial

import (
	"fmt"
	"slices"

	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/store"
)

// A Tree finds the entities whose bounds meet a box or a ray. It holds a copy of
// the bounds from its last [Tree.Refresh]. Empty bounds meet nothing.
type Tree[F kernels.Float] struct {
	source
	bounds store.Lanes[F]

	// The shape depends on the tree's history, so no query may let it show in its result.
	halving[F]
	nodes []Box[F]
	items []item[F]

	girths   []F            // of each node when it was built
	entities []store.Entity // by row
	places   []int32        // by row, in items
}

type item[F kernels.Float] struct {
	box    Box[F]
	entity store.Entity
}

// NewTree returns a tree of the entities that have bounds and satisfy the terms.
// It panics unless bounds is six floats of type F, which it takes for a [Box] in
// world space. A tree needs no closing.
func NewTree[F kernels.Float](bounds store.AnyComponent, terms ...store.Term) *Tree[F] {
	t := &Tree[F]{source: newSource(bounds, terms), bounds: store.LanesOf[F](bounds)}
	if n := t.bounds.Dim(); n != boxLanes {
		panic(fmt.Sprintf("spatial: bounds are 6 floats, as in a Box, but %q is %d", bounds.Type().Name(), n))
	}
	return t
}

// DerivesFrom returns the components that the tree derives from.
func (t *Tree[F]) DerivesFrom() []*store.Type { return t.types() }

// Refresh brings the tree up to date, if its entities or their bounds may have
// changed. While they only move it adjusts the tree in linear time, and now and
// then rebuilds it, as it does when they come or go. It reuses its memory, so
// once warm it allocates nothing.
func (t *Tree[F]) Refresh() {
	if !t.stale() {
		return
	}
	first := t.count < 0
	t.catchUp()
	if first || !t.sameRows() || !t.refit() {
		t.build()
	}
}

// leaf returns the items of a node, and whether it is a leaf.
func (t *Tree[F]) leaf(node int) ([]item[F], bool) {
	if node < 1<<t.depth {
		return nil, false
	}
	lo, hi := t.share(node-1<<t.depth, t.depth)
	return t.items[lo:hi], true
}

// Overlaps appends to dst the entities whose bounds share a point with box, in
// ascending order, and returns the result.
func (t *Tree[F]) Overlaps(dst []store.Entity, box Box[F]) []store.Entity {
	t.checkRead()
	if box.empty() {
		return dst
	}
	old := len(dst)
	for node := 1; node != 0; {
		if t.nodes[node].meets(&box) {
			items, ok := t.leaf(node)
			if !ok {
				node *= 2
				continue
			}
			for i := range items {
				if it := &items[i]; it.box.meets(&box) && !it.box.empty() {
					dst = append(dst, it.entity)
				}
			}
		}
		node = after(node)
	}
	slices.Sort(dst[old:])
	return dst
}

// after returns the node that a walk comes to once it is done with this one and
// its children, or zero at the end.
func after(node int) int {
	for node&1 == 1 {
		node >>= 1
	}
	if node == 0 {
		return 0
	}
	return node + 1
}

// Raycast returns the first hit of a ray in world space, and whether there is one.
func (t *Tree[F]) Raycast(ray Ray) (Hit, bool) {
	t.checkRead()
	p, ok := newProbe(ray)
	if !ok {
		return Hit{}, false
	}
	return t.first(&p, func(store.Entity) bool { return true })
}

// RaycastAll appends to dst every hit of a ray in world space, in order, and
// returns the result.
func (t *Tree[F]) RaycastAll(dst []Hit, ray Ray) []Hit {
	t.checkRead()
	p, ok := newProbe(ray)
	if !ok {
		return dst
	}
	old := len(dst)
	t.cast(&p, func(e store.Entity, distance float64) float64 {
		dst = append(dst, Hit{Distance: distance, Point: p.at(distance), Entity: e})
		return p.MaxDistance
	})
	slices.SortFunc(dst[old:], compareHits)
	return dst
}

// first returns the first hit on an entity that counts.
func (t *Tree[F]) first(p *probe, counts func(store.Entity) bool) (Hit, bool) {
	best, limit := store.Entity(0), p.MaxDistance
	t.cast(p, func(e store.Entity, distance float64) float64 {
		if (best == 0 || distance < limit || e < best) && counts(e) {
			best, limit = e, distance
		}
		return limit
	})
	if best == 0 {
		return Hit{}, false
	}
	return Hit{Distance: limit, Point: p.at(limit), Entity: best}, true
}

// cast calls visit for each item that p touches within a limit, roughly from
// near to far. The result of visit is the limit from then on.
func (t *Tree[F]) cast(p *probe, visit func(e store.Entity, distance float64) float64) {
	type pending struct {
		node     int
		distance float64
	}
	var stack [32]pending // one for each level
	stack[0].node = 1
	for n, limit := 1, p.MaxDistance; n > 0; {
		if n--; stack[n].distance > limit {
			continue
		}
		node := stack[n].node
		if items, ok := t.leaf(node); ok {
			for i := range items {
				if distance, ok := enter(p, &items[i].box, limit); ok {
					limit = visit(items[i].entity, distance)
				}
			}
			continue
		}
		base := n
		for child := 2 * node; child < 2*node+2; child++ {
			if distance, ok := enter(p, &t.nodes[child], limit); ok {
				stack[n] = pending{child, distance}
				n++
			}
		}
		if n == base+2 && stack[base].distance < stack[base+1].distance {
			stack[base], stack[base+1] = stack[base+1], stack[base]
		}
	}
}
