package spatial

import (
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
)

// Nearest fills dst with the len(dst) nearest of the entities that [Grid.Within]
// would yield, and returns the part that it filled. They are ordered by Dist2,
// then by Entity. The radius may be infinite.
func (g *Grid[F]) Nearest(dst []Neighbor[F], center motion.Vec3[F], radius F) []Neighbor[F] {
	k := min(len(dst), g.Len())
	if k == 0 {
		return dst[:0]
	}
	if g.refined {
		best := g.fine.Nearest(dst, center, radius)
		for i := range best {
			best[i].Slot = g.slotOf[best[i].Slot]
		}
		return best
	}
	// Once a ball holds k entities, the nearest k are among them.
	_, tiny := precision[F]()
	best := dst[:0]
	for r := min(radius, max(g.axes[0].size, tiny)); ; r = min(radius, 2*r) {
		if g.spans(center, r) {
			r = radius
		}
		best = best[:0]
		for n := range g.Within(center, r) {
			switch {
			case len(best) < k:
				best = best[:len(best)+1]
				raise(best, n)
			case nearer(n, best[0]):
				sink(best, n)
			}
		}
		if growing := len(best) < k && r < radius; !growing {
			break
		}
	}
	for end := len(best) - 1; end > 0; end-- {
		farthest := best[0]
		sink(best[:end], best[end])
		best[end] = farthest
	}
	return best
}

// spans reports whether a ball is as wide as the grid's cells on every axis, or
// has no centre, so that growing it by steps would save nothing.
func (g *Grid[F]) spans(center motion.Vec3[F], r F) bool {
	at := lanesOf(center)
	for i := range g.position.Dim() {
		if a := &g.axes[i]; finite(at[i]) && 2*r < a.size*F(a.cells) {
			return false
		}
	}
	return true
}

func nearer[F kernels.Float](a, b Neighbor[F]) bool {
	return a.Dist2 < b.Dist2 || a.Dist2 == b.Dist2 && a.Entity < b.Entity
}

// raise puts n in place of the last element of a heap that has the farthest on top.
func raise[F kernels.Float](heap []Neighbor[F], n Neighbor[F]) {
	i := len(heap) - 1
	for ; i > 0 && nearer(heap[(i-1)/2], n); i = (i - 1) / 2 {
		heap[i] = heap[(i-1)/2]
	}
	heap[i] = n
}

// sink puts n in place of the top of such a heap.
func sink[F kernels.Float](heap []Neighbor[F], n Neighbor[F]) {
	i := 0
	for child := 1; child < len(heap); i, child = child, 2*child+1 {
		if child+1 < len(heap) && nearer(heap[child], heap[child+1]) {
			child++
		}
		if !nearer(n, heap[child]) {
			break
		}
		heap[i] = heap[child]
	}
	heap[i] = n
}
