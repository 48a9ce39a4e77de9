package spatial

import (
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
)

const (
	maxTargets = 16 // in a squad: the lanes of the widest vector
	maxTerms   = 7
	maxRuns    = 12

	// maxSources bounds a run, and so the time for which the assembly holds up
	// the garbage collector.
	maxSources = 512
)

// A squad is a few consecutive slots that lie close together, and so have nearly
// the same neighbours. With one of these targets in each lane of a vector, the
// points around them are walked once for all. A point that is out of a target's
// reach adds nothing to it, so how squads are formed never shows in a result.
type squad[F kernels.Float] struct {
	*Sums[F]
	size, capacity int
	reach          F
	targets        [3][maxTargets]F
	sums           [maxTerms][maxTargets]F
	rule           rule[F]
	runs           [maxRuns]sourceRun[F]
}

// The assembly knows the layouts of rule and sourceRun.
type (
	rule[F kernels.Float] struct {
		falloff, seam, runs int
		limit, inverse      F // the square of the radius, and its reciprocal
		period, half        [3]F
	}
	sourceRun[F kernels.Float] struct {
		count int
		point *motion.Vec3[F]
		value *F
		_     int // pads a run to the size that the assembly expects
	}
)

func (s *Sums[F]) newSquad() squad[F] {
	q := squad[F]{Sums: s, capacity: squadCapacity[F](), reach: closeReach(s.radius)}
	q.rule = rule[F]{falloff: s.falloff, limit: s.ball.limit, inverse: 1 / s.ball.limit}
	for i := range s.grid.axes {
		q.rule.period[i], q.rule.half[i] = s.grid.axes[i].period, s.grid.axes[i].half
	}
	return q
}

// sweep finds the totals of the slots from at up to end.
func (s *Sums[F]) sweep(at, end int) {
	q := s.newSquad()
	for ; at < end; at += q.size {
		q.addAround(q.form(s.grid.points[at:end]))
		q.deliver(s.grid.seatOfSlot[at:][:q.size])
	}
}

// deliver stores the sums in the targets' seats.
func (q *squad[F]) deliver(seats []int32) {
	all, terms, sums := q.totals, q.terms(), &q.sums
	for i, seat := range seats {
		totals := all[int(seat)*terms:][:terms]
		totals[2], totals[1], totals[0] = sums[2][i], sums[1][i], sums[0][i]
		if terms > 3 {
			totals[3] = sums[3][i]
		}
		if terms > 4 {
			totals[4] = sums[4][i]
		}
		if terms > 6 {
			totals[6], totals[5] = sums[6][i], sums[5][i]
		}
	}
}

// form takes the first points as targets, and returns their bounds. It takes
// fewer if they lie far apart, as at the end of a line of cells.
func (q *squad[F]) form(points []motion.Vec3[F]) (lo, hi motion.Vec3[F]) {
	cell, solid := q.grid.axes[0].size, q.grid.position.Dim() == 3
	points = points[:min(len(points), q.capacity)]
	for i := range points {
		p := &points[i]
		q.targets[0][i], q.targets[1][i], q.targets[2][i] = p.X, p.Y, p.Z
	}
	clear(q.sums[:q.terms()])
	for q.size = len(points); ; q.size = (q.size + 1) / 2 {
		lo.X, hi.X = extremes(q.targets[0][:q.size])
		lo.Y, hi.Y = extremes(q.targets[1][:q.size])
		if solid {
			lo.Z, hi.Z = extremes(q.targets[2][:q.size])
		}
		if hi.X-lo.X <= 32*cell && hi.Y-lo.Y <= 2*cell && hi.Z-lo.Z <= 2*cell {
			return lo, hi
		}
	}
}

func extremes[F kernels.Float](lanes []F) (least, greatest F) {
	least, negated := lanes[0], -lanes[0] // min takes half the instructions of max
	for _, x := range lanes[1:] {
		least, negated = min(least, x), min(negated, -x)
	}
	return least, -negated
}

// addAround adds the points in every cell within reach of a box, in slot order.
func (q *squad[F]) addAround(lo, hi motion.Vec3[F]) {
	g, reach := q.grid, q.reach
	x, seamX := g.axes[0].window(lo.X, hi.X, reach)
	y, seamY := g.axes[1].window(lo.Y, hi.Y, reach)
	z, seamZ := window{count: 1}, false
	if g.position.Dim() == 3 {
		z, seamZ = g.axes[2].window(lo.Z, hi.Z, reach)
	}
	q.rule.seam = oneIf(seamX || seamY || seamZ)
	width, height, depth := g.axes[0].cells, g.axes[1].cells, g.axes[2].cells
	stop := x.start + x.count
	for layer := range z.count {
		below := height * z.ascending(layer, depth)
		for line := range y.count {
			starts := g.starts[width*(below+y.ascending(line, height)):]
			if stop > width {
				q.add(int(starts[0]), int(starts[stop-width]))
			}
			q.add(int(starts[x.start]), int(starts[min(stop, width)]))
		}
	}
	q.flush()
}

// add queues the slots from at up to end.
func (q *squad[F]) add(at, end int) {
	for ; at < end; at += maxSources {
		if q.rule.runs == maxRuns {
			q.flush()
		}
		r := &q.runs[q.rule.runs]
		r.count, r.point = min(end-at, maxSources), &q.grid.points[at]
		if q.width > 0 {
			r.value = &q.values[at*q.dim]
		}
		q.rule.runs++
	}
}

// flush adds the queued runs to the sums.
func (q *squad[F]) flush() {
	if q.rule.runs == 0 {
		return
	}
	served := 0
	if q.ball.scale == 1 { // the assembly does not scale
		served = q.addVectors()
	}
	if served < q.size {
		q.addGeneric(served)
	}
	q.rule.runs = 0
}
