package spatial

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
)

const (
	boxLanes  = 6
	leafItems = 6 // on average at most
)

// A center is the middle of one row's bounds. It has no NaN.
type center[F kernels.Float] struct {
	at  [3]F
	row int32
}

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
	for t.depth = 0; n>>t.depth > leafItems; {
		t.depth++
	}
	t.nodes, t.girths = resize(t.nodes, 2<<t.depth), resize(t.girths, 2<<t.depth)
	t.items, t.places, t.centers = resize(t.items, n), resize(t.places, n), resize(t.centers, n)
	t.entities = resize(t.entities, n)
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
	if m := mul(lo, 0.5) + mul(hi, 0.5); finite(m) {
		return m
	}
	return 0
}

// halve orders the centers of the ith node at some depth for its descendants.
func (t *Tree[F]) halve(i, depth int, pivots *rand.PCG) {
	if depth == t.depth {
		return
	}
	lo, hi := t.share(i, depth)
	_, mid := t.share(2*i, depth+1)
	centers := t.centers[lo:hi]
	partition(centers, mid-lo, widest(centers), pivots)
	t.halve(2*i, depth+1, pivots)
	t.halve(2*i+1, depth+1, pivots)
}

// widest returns the axis on which a sample of the centers spreads most.
func widest[F kernels.Float](centers []center[F]) int {
	best, width := 0, F(0)
	for axis := range 3 {
		lo, hi := F(math.Inf(1)), F(math.Inf(-1))
		for i, stride := 0, len(centers)/32+1; i < len(centers); i += stride {
			lo, hi = min(lo, centers[i].at[axis]), max(hi, centers[i].at[axis])
		}
		if hi-lo > width {
			best, width = axis, hi-lo
		}
	}
	return best
}

// partition moves the k centers that are least on an axis to the front.
func partition[F kernels.Float](centers []center[F], k, axis int, pivots *rand.PCG) {
	for 0 < k && k < len(centers) {
		pivot := centers[(pivots.Uint64()>>32)*uint64(len(centers))>>32].at[axis]
		less := gather(centers, axis, func(x F) bool { return x < pivot })
		if k <= less {
			centers = centers[:less]
			continue
		}
		if less == 0 { // the pivot is the least, and may have many equals
			less = gather(centers, axis, func(x F) bool { return x == pivot })
		}
		centers, k = centers[less:], k-less
	}
}

// gather moves the chosen centers to the front and returns their number. It
// swaps every one, which is faster than a branch that cannot be predicted.
func gather[F kernels.Float](centers []center[F], axis int, chosen func(F) bool) (n int) {
	for i := range centers {
		step := oneIf(chosen(centers[i].at[axis]))
		centers[i], centers[n] = centers[n], centers[i]
		n += step
	}
	return n
}
