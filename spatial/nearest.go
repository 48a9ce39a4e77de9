package spatial

import (
	"github.com/swath-ecs/swath/internal/floats"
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
			best = s.offerTo(best)
		}
		s.finish()
		work += s.work
		if !s.listed {
			work += lineWork * s.y.count * s.z.count
		}
		if growing := !best.full() && r < radius; !growing {
			break
		}
	}
	if waste := int64(work) - usualWork - usualWorkEach*int64(cap(best)); waste > 0 {
		g.wasted.Add(waste)
	}
	return best
}

// offerTo offers what the search has last found.
func (s *search[F]) offerTo(best shortlist[F]) shortlist[F] {
	points, entities, slots := s.arrays()
	limit := best.limit()
	for _, i := range s.found[:s.count] {
		d := sub(points[i], s.center)
		if s.seam {
			d = s.grid.shortest(d)
		}
		dist2 := mul(d.X, d.X) + mul(d.Y, d.Y) + mul(d.Z, d.Z)
		if dist2 > limit {
			continue
		}
		n := Neighbor[F]{entities[i], d, dist2, i}
		if slots != nil {
			n.Slot = slots[i]
		}
		best = best.offer(n)
		limit = best.limit()
	}
	return best
}

// spans reports whether a ball is as wide as the grid's cells on every axis, or
// has no centre, so that growing it by steps would save nothing.
func (g *Grid[F]) spans(center motion.Vec3[F], r F) bool {
	at := lanesOf(center)
	for i := range g.position.Dim() {
		if a := &g.axes[i]; floats.Finite(at[i]) && 2*r < max(a.size*F(a.cells), 8*g.pitch) {
			return false
		}
	}
	return true
}
