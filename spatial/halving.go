package spatial

import (
	"math"
	"math/rand/v2"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/kernels"
)

// A halving is the shape of a complete tree: node 1 is the root, node i has the
// children 2i and 2i+1, and the 1<<depth leaves share the centers evenly.
type halving[F kernels.Float] struct {
	depth   int
	centers []center[F]
}

// A center is the middle of one row's bounds. It has no NaN.
type center[F kernels.Float] struct {
	at  [3]F
	row int32
}

// reserve makes room for n centers, with at most perLeaf in an average leaf.
func (t *halving[F]) reserve(n, perLeaf int) {
	for t.depth = 0; n>>t.depth > perLeaf; {
		t.depth++
	}
	t.centers = core.Resize(t.centers, n)
}

// share returns the centers of the ith node at some depth.
func (t *halving[F]) share(i, depth int) (lo, hi int) {
	n := int64(len(t.centers))
	return int(int64(i) * n >> depth), int(int64(i+1) * n >> depth)
}

// halve orders the centers of the ith node at some depth for its descendants.
func (t *halving[F]) halve(i, depth int, pivots *rand.PCG) {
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
