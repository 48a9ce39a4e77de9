package spatial

import (
	"math/rand/v2"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/floats"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
)

const (
	boxLanes  = 6
	leafItems = 6 // on average at most
)

// sameRows reports whether the query has the entities that the tree was built of.
func (t *Tree[F]) sameRows() bool {
	if t.count != len(t.entities) {
		return false
	}
	rest := t.entities
	for rows := range t.query.Tables() {
		if !slices.Equal(rows.Entities(), rest[:rows.Len()]) {
			return false
		}
		rest = rest[rows.Len():]
	}
	return true
}

// refit copies the bounds and fits the nodes round them. It reports false if so
// many nodes have swollen since the last build that another is due.
func (t *Tree[F]) refit() bool {
	row := 0
	for rows := range t.query.Tables() {
		for b := t.bounds.Read(rows); len(b) >= boxLanes; b, row = b[boxLanes:], row+1 {
			box := Box[F]{motion.Vec3[F]{X: b[0], Y: b[1], Z: b[2]}, motion.Vec3[F]{X: b[3], Y: b[4], Z: b[5]}}
			if box.empty() {
				box = nowhere[F]()
			}
			t.items[t.places[row]] = item[F]{box, t.entities[row]}
		}
	}
	swollen := 0
	for node := len(t.nodes) - 1; node > 0; node-- {
		box := nowhere[F]()
		if items, ok := t.leaf(node); ok {
			for i := range items {
				box.include(&items[i].box)
			}
		} else {
			box = t.nodes[2*node]
			box.include(&t.nodes[2*node+1])
		}
		t.nodes[node] = box
		swollen += oneIf(box.girth() > 2*t.girths[node])
	}
	return swollen <= 32+len(t.nodes)/64
}

// build gives the tree a new shape, by halving the entities again and again.
// Halving by number keeps it balanced however they lie.
func (t *Tree[F]) build() {
	n := t.count
	t.reserve(n, leafItems)
	t.nodes, t.girths = core.Resize(t.nodes, 2<<t.depth), core.Resize(t.girths, 2<<t.depth)
	t.items, t.places = core.Resize(t.items, n), core.Resize(t.places, n)
	t.entities = core.Resize(t.entities, n)
	row := 0
	for rows := range t.query.Tables() {
		copy(t.entities[row:], rows.Entities())
		for b := t.bounds.Read(rows); len(b) >= boxLanes; b, row = b[boxLanes:], row+1 {
			t.centers[row] = center[F]{[3]F{middle(b[0], b[3]), middle(b[1], b[4]), middle(b[2], b[5])}, int32(row)}
		}
	}
	var pivots rand.PCG
	t.halve(0, 0, &pivots)
	for place, c := range t.centers {
		t.places[c.row] = int32(place)
	}
	t.refit()
	for node := range t.nodes {
		t.girths[node] = t.nodes[node].girth()
	}
}

func middle[F kernels.Float](lo, hi F) F {
	if m := mul(lo, 0.5) + mul(hi, 0.5); floats.Finite(m) {
		return m
	}
	return 0
}
