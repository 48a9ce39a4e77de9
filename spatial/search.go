package spatial

import (
	"iter"

	"github.com/swath-ecs/swath/internal/floats"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/store"
)

// A Neighbor is an entity that a search of a [Grid] has found.
type Neighbor[F kernels.Float] struct {
	Entity store.Entity

	// Offset leads from the centre of the search to the entity or, in periodic
	// space, to its nearest image. Dist2 is the square of its length.
	Offset motion.Vec3[F]
	Dist2  F

	// Slot is the entity's place in the grid, from 0 up to [Grid.Len], until the
	// next Refresh. It indexes [Carried.Values].
	Slot int32
}

// Within yields, once each, the entities whose Dist2 from center is at most
// radius². Where radius² overflows or underflows, the true distance decides. An
// entity at center is among them. A grid of two dimensions ignores center.Z.
// Nothing is found if center is not finite, or radius is negative or NaN.
//
// Entities come cell by cell, with X changing fastest and Z slowest, and within
// a cell in the order of the query's rows. That order depends only on the
// arguments, the options and the world at the last Refresh.
func (g *Grid[F]) Within(center motion.Vec3[F], radius F) iter.Seq[Neighbor[F]] {
	// This is kept small enough to be inlined, and the caller's loop into it.
	return func(yield func(Neighbor[F]) bool) {
		var s search[F]
		var hits []hit
		if s.start(g, center, radius); g.crowded {
			var buffer [fewHits]hit
			hits = s.list(&buffer, radius)
		}
	batches:
		for s.advance(hits) {
			points, entities, slots := s.arrays()
			entities, from, seam := entities[:len(points)], s.center, s.seam
			for _, slot := range s.found[:s.count] {
				p, e := &points[slot], entities[slot]
				d := motion.Vec3[F]{X: p.X - from.X, Y: p.Y - from.Y, Z: p.Z - from.Z}
				if seam {
					d = g.shortest(d)
				}
				if slots != nil {
					slot = slots[slot]
				}
				if !yield(Neighbor[F]{e, d, mul(d.X, d.X) + mul(d.Y, d.Y) + mul(d.Z, d.Z), slot}) {
					break batches
				}
			}
		}
		s.finish()
	}
}

func (g *Grid[F]) shortest(d motion.Vec3[F]) motion.Vec3[F] {
	return motion.Vec3[F]{X: g.axes[0].shortest(d.X), Y: g.axes[1].shortest(d.Y), Z: g.axes[2].shortest(d.Z)}
}

// batch is the most slots that a search finds at a time.
const batch = 64

// A search walks the cells around a point. Cells next to each other in X hold
// consecutive points, so it takes a line of them as one span, or as two if the
// line goes round.
type search[F kernels.Float] struct {
	grid    *Grid[F]
	center  motion.Vec3[F]
	ball    ball[F]
	seam    bool
	plain   bool // there is no seam to cross, and nothing to scale
	x, y, z window

	line, layer   int // the next to plan, in y and z
	spans         [16]span
	next, planned int // in spans
	touched       F   // keeps the early reads in plan from being optimised away

	listed bool   // the hits are known, and need only be put in order
	spill  *spill // or nil
	work   int    // done so far
	budget int    // of work, or zero for any amount

	count int
	found [batch]int32
}

// A span is the slots from at up to end.
type span struct{ at, end int32 }

// start sets up a zero search.
func (s *search[F]) start(g *Grid[F], center motion.Vec3[F], radius F) {
	g.checkRead()
	center, ok := g.locate(center)
	if valid := ok && radius >= 0; !valid || len(g.points) == 0 {
		return
	}
	s.grid, s.ball = g, newBall(radius)
	flat, reach := g.position.Dim() == 2, reachOf(radius)
	x, y, z := &g.axes[0], &g.axes[1], &g.axes[2]
	var seamX, seamY, seamZ bool
	s.x, seamX = x.window(center.X, center.X, reach)
	s.y, seamY = y.window(center.Y, center.Y, reach)
	if s.z.count = 1; !flat {
		s.z, seamZ = z.window(center.Z, center.Z, reach)
	}
	if least := closeReach(radius); reach > 2*least {
		s.x, s.y = x.narrow(s.x, center.X, least), y.narrow(s.y, center.Y, least)
		if !flat {
			s.z = z.narrow(s.z, center.Z, least)
		}
	}
	s.center, s.seam = center, seamX || seamY || seamZ
	s.plain = !s.seam && s.ball.scale == 1
	if s.x.count == 0 || s.y.count == 0 {
		s.z.count = 0
	}
}

// arrays returns what s.found indexes. If slots is nil, those indexes are the slots.
func (s *search[F]) arrays() (points []motion.Vec3[F], entities []store.Entity, slots []int32) {
	if h := &s.grid.hashed; s.listed {
		return h.points, h.entities, h.slots
	}
	return s.grid.points, s.grid.entities, nil
}

// locate returns the image of a centre that lies in the grid's space, if it is finite.
func (g *Grid[F]) locate(p motion.Vec3[F]) (motion.Vec3[F], bool) {
	if g.position.Dim() == 2 {
		p.Z = 0
	}
	if !floats.Finite(p.X) || !floats.Finite(p.Y) || !floats.Finite(p.Z) {
		return p, false
	}
	if x, y, z := &g.axes[0], &g.axes[1], &g.axes[2]; !x.holds(p.X) || !y.holds(p.Y) || !z.holds(p.Z) {
		p = motion.Vec3[F]{X: x.wrap(p.X), Y: y.wrap(p.Y), Z: z.wrap(p.Z)}
	}
	return p, true
}

// plan lists the next spans that are not empty, and reports whether there were any.
func (s *search[F]) plan() bool {
	n := 0
	for g := s.grid; s.layer < s.z.count && n+2 <= len(s.spans); {
		width, height := g.axes[0].cells, g.axes[1].cells
		starts := g.starts[width*(s.y.cell(s.line, height)+height*s.z.cell(s.layer, g.axes[2].cells)):]
		stop := s.x.start + s.x.count
		s.spans[n] = span{starts[s.x.start], starts[min(stop, width)]}
		n += oneIf(s.spans[n].at < s.spans[n].end)
		if stop > width {
			s.spans[n] = span{starts[0], starts[stop-width]}
			n += oneIf(s.spans[n].at < s.spans[n].end)
		}
		if s.line++; s.line == s.y.count {
			s.line, s.layer = 0, s.layer+1
		}
	}
	// Reading from every span now lets their cache misses overlap.
	for _, sp := range s.spans[:n] {
		points := s.grid.points
		s.work += int(sp.end - sp.at)
		s.touched = points[sp.at].X + points[sp.end-1].Z + points[uint32(sp.at+sp.end)/2].X
	}
	s.next, s.planned = 0, n
	return n > 0
}

// advance finds the next slots, and reports whether there were any. The hits are
// those that list returned, if it was called.
func (s *search[F]) advance(hits []hit) bool {
	if s.listed {
		return s.advanceListed(hits)
	}
	for s.count = 0; s.count < batch*3/4 && (s.next < s.planned || s.plan()); {
		sp := &s.spans[s.next]
		points := s.grid.points[sp.at:][:min(int(sp.end-sp.at), batch-s.count)]
		if s.plain {
			s.sift(points, sp.at)
		} else {
			s.siftAcross(points, sp.at)
		}
		sp.at += int32(len(points))
		s.next += oneIf(sp.at == sp.end)
	}
	return s.count > 0
}

// sift keeps the slots of the points that are in range. Whether one is cannot
// be predicted, so every slot is written and only the count depends on the test.
func (s *search[F]) sift(points []motion.Vec3[F], slot int32) {
	from, limit, n := s.center, s.ball.limit, s.count
	for i := range points {
		at := &points[i]
		x, y, z := at.X-from.X, at.Y-from.Y, at.Z-from.Z
		s.found[n&(batch-1)] = slot + int32(i)
		n += oneIf(mul(x, x)+mul(y, y)+mul(z, z) <= limit)
	}
	s.count = n
}

// siftAcross is sift for a search that is not plain.
func (s *search[F]) siftAcross(points []motion.Vec3[F], slot int32) {
	if s.ball.scale != 1 {
		s.siftScaled(points, slot)
		return
	}
	axes := &s.grid.axes
	for i := range points {
		d := sub(points[i], s.center)
		x, y, z := axes[0].shortest(d.X), axes[1].shortest(d.Y), axes[2].shortest(d.Z)
		s.found[s.count] = slot + int32(i)
		s.count += oneIf(mul(x, x)+mul(y, y)+mul(z, z) <= s.ball.limit)
	}
}

// siftScaled is sift for a radius whose square is out of range.
func (s *search[F]) siftScaled(points []motion.Vec3[F], slot int32) {
	for i, p := range points {
		s.found[s.count] = slot + int32(i)
		s.count += oneIf(s.ball.holds(s.grid.shortest(sub(p, s.center))))
	}
}

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}
