package spatial

import (
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
)

// Nearest fills dst with the len(dst) nearest of the entities that [Grid.Within]
// would yield, and returns the part that it filled. They are ordered by Dist2,
// then by Entity. Where Dist2 overflows or underflows, the true distance decides.
// The radius may be infinite.
func (g *Grid[F]) Nearest(dst []Neighbor[F], center motion.Vec3[F], radius F) []Neighbor[F] {
	k := min(len(dst), g.Len())
	if k == 0 {
		return dst[:0]
	}
	best := shortlist[F](dst[:0:k])
	// Cells serve badly far from all points, and where the density varies widely.
	// A tree takes over once they have wasted as much as it costs to build.
	if g.wasted.Load() > treeWork*int64(len(g.points)) {
		best = g.nearestInTree(best, center, radius)
	} else {
		best = g.nearestInCells(best, center, radius)
	}
	best.sort()
	return dst[:len(best)]
}

// Work is counted in points that are tested.
const (
	lineWork      = 4
	hitWork       = 2
	treeWork      = 48   // for each point, to build the tree
	usualWork     = 1024 // for a search, beyond which it is waste
	usualWorkEach = 64   // and for each neighbour that is wanted
)

// nearestInCells searches growing balls. Once one holds enough entities, the nearest are among them.
func (g *Grid[F]) nearestInCells(best shortlist[F], center motion.Vec3[F], radius F) shortlist[F] {
	least, _ := squareRange[F]()
	work := 0
	for r := g.pitch; ; r *= 2 {
		if least/4 < r && r < 2*least {
			r = 2 * least // between these, a ball and nearer round differently
		}
		if r = min(r, radius); g.spans(center, r) {
			r = radius
		}
		var s search[F]
		var hits []hit
		if s.start(g, center, r); g.crowded {
			var buffer [fewHits]hit
			hits = s.list(&buffer, r)
		}
		for best = best[:0]; s.advance(hits); {
			s.work += hitWork * s.count
			points, entities, slots := s.arrays()
			for _, slot := range s.found[:s.count] {
				d, e := sub(points[slot], s.center), entities[slot]
				if slots != nil {
					slot = slots[slot]
				}
				if s.seam {
					d = g.shortest(d)
				}
				best = best.offer(&Neighbor[F]{e, d, mul(d.X, d.X) + mul(d.Y, d.Y) + mul(d.Z, d.Z), slot})
			}
		}
		s.finish()
		work += s.work
		if growing := !best.full() && r < radius; !growing {
			break
		}
	}
	if waste := int64(work) - usualWork - usualWorkEach*int64(cap(best)); waste > 0 {
		g.wasted.Add(waste)
	}
	return best
}

// spans reports whether a ball is as wide as the grid's cells on every axis, or
// has no centre, so that growing it by steps would save nothing.
func (g *Grid[F]) spans(center motion.Vec3[F], r F) bool {
	at := lanesOf(center)
	for i := range g.position.Dim() {
		if a := &g.axes[i]; finite(at[i]) && 2*r < max(a.size*F(a.cells), 8*g.pitch) {
			return false
		}
	}
	return true
}

// A shortlist keeps the nearest neighbours that it is offered, as many as its
// capacity. It is a heap with the farthest on top.
type shortlist[F kernels.Float] []Neighbor[F]

func (h shortlist[F]) full() bool { return len(h) == cap(h) }

func (h shortlist[F]) offer(n *Neighbor[F]) shortlist[F] {
	if h.full() {
		if nearer(n, &h[0]) {
			h.sink(n)
		}
		return h
	}
	i := len(h)
	h = h[:i+1]
	for ; i > 0 && nearer(&h[(i-1)/2], n); i = (i - 1) / 2 {
		h[i] = h[(i-1)/2]
	}
	h[i] = *n
	return h
}

// sink puts n in place of the top.
func (h shortlist[F]) sink(n *Neighbor[F]) {
	i := 0
	for child := 1; child < len(h); i, child = child, 2*child+1 {
		if child+1 < len(h) && nearer(&h[child], &h[child+1]) {
			child++
		}
		if !nearer(n, &h[child]) {
			break
		}
		h[i] = h[child]
	}
	h[i] = *n
}

// sort turns the heap into a list with the nearest first.
func (h shortlist[F]) sort() {
	for end := len(h) - 1; end > 0; end-- {
		farthest := h[0]
		h[:end].sink(&h[end])
		h[end] = farthest
	}
}
