package spatial

import (
	"github.com/swath-ecs/swath/internal/floats"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
)

// Nearest fills dst with the len(dst) nearest of the entities that [Grid.Within]
// would yield, and returns the part that it filled. They are ordered by Dist2,
// then by Entity. Where Dist2 overflows or underflows, the true distance decides.
// The radius may be infinite.
func (g *Grid[F]) Nearest(dst []Neighbor[F], center motion.Vec3[F], radius F) []Neighbor[F] {
	return g.NearestFunc(dst, center, radius, nil)
}

// NearestFunc is [Grid.Nearest] among the neighbours for which keep returns true, or among all
// if keep is nil. Keep may be called in any order, and more than once for a neighbour.
//
// A search has to pass over all that are nearer than those it finds. So where few are kept,
// give it a radius, or search a grid that holds just those.
func (g *Grid[F]) NearestFunc(dst []Neighbor[F], center motion.Vec3[F], radius F, keep func(Neighbor[F]) bool) []Neighbor[F] {
	k := min(len(dst), g.Len())
	if k == 0 {
		return dst[:0]
	}
	// Cells serve badly far from all points, and where the density varies widely.
	// Once they have wasted as much as a tree costs to build, hard searches go there.
	budget := 0
	if g.wasted.Load() > treeWork*int64(len(g.points)) {
		budget = easyWork * (k + 8)
	}
	best, work := g.nearestInCells(dst[:0:k], center, radius, budget, keep)
	if budget > 0 && work > budget {
		best = g.nearestInTree(best[:0], center, radius, keep)
	} else if waste := work - usualWork*(k+16); waste > 0 {
		g.wasted.Add(int64(waste))
	}
	best.sort()
	return dst[:len(best)]
}

// A filter says which neighbours count. Nil passes all.
type filter[F kernels.Float] = func(Neighbor[F]) bool

// Work is counted in points that are tested.
const (
	lineWork  = 4
	hitWork   = 2
	treeWork  = 48 // for each point, to build the tree
	easyWork  = 32 // for each neighbour, up to which cells beat the tree
	usualWork = 64 // for each neighbour, beyond which work is waste
)

// nearestInCells searches growing balls. Once one holds enough entities, the nearest
// are among them. It gives up if its work exceeds the budget, unless that is zero.
func (g *Grid[F]) nearestInCells(best shortlist[F], center motion.Vec3[F], radius F, budget int, keep filter[F]) (shortlist[F], int) {
	least, _ := squareRange[F]()
	work := 0
	for r := g.pitch; ; r *= 2 {
		if least/4 < r && r < 2*least {
			r = 2 * least // between these, a ball and nearer round differently
		}
		if r = min(r, radius); g.spans(center, r) {
			r = radius
		}
		s := search[F]{work: work, budget: budget}
		var hits []hit
		if s.start(g, center, r); g.crowded {
			var buffer [fewHits]hit
			hits = s.list(&buffer, r)
		}
		if !s.listed {
			s.work += lineWork * s.y.count * s.z.count
		}
		for best = best[:0]; !s.overBudget() && s.advance(hits); {
			s.work += hitWork * s.count
			best = s.offerTo(best, keep)
		}
		s.finish()
		work = s.work
		if growing := !best.full() && r < radius; !growing || s.overBudget() {
			return best, work
		}
	}
}

func (s *search[F]) overBudget() bool { return s.budget > 0 && s.work > s.budget }

// offerTo offers what the search has last found.
func (s *search[F]) offerTo(best shortlist[F], keep filter[F]) shortlist[F] {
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
		if keep == nil || keep(n) {
			best = best.offer(n)
			limit = best.limit()
		}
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
