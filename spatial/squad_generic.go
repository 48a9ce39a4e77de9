package spatial

import (
	"math/bits"

	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
)

// This is the scalar twin of the assembly. Whether a point is in reach cannot be predicted, so
// each target first marks those that are, without a branch, and then adds them up in registers.

const trayPoints = 64 // the bits of a word

// A tray is a copy of some points of the queued runs, so that one loop goes through them all.
type tray[F kernels.Float] struct {
	count  int
	points [trayPoints]motion.Vec3[F]
	values [trayPoints]motion.Vec3[F] // zero in the lanes that a value lacks
}

// addGeneric adds the queued runs to the sums of the targets from first on.
func (q *squad[F]) addGeneric(first int) {
	var t tray[F]
	lanes := q.dim * oneIf(q.width > 0)
	for _, r := range q.runs[:q.rule.runs] {
		for points, values := r.slices(lanes); len(points) > 0; {
			taken := t.load(points, values, lanes)
			points, values = points[taken:], values[taken*lanes:]
			if t.count == trayPoints {
				q.serve(&t, first)
			}
		}
	}
	q.serve(&t, first)
}

// load takes as many points as there is room for, and returns their number.
func (t *tray[F]) load(points []motion.Vec3[F], values []F, lanes int) int {
	points = points[:min(len(points), trayPoints-t.count)]
	toPoints, toValues := t.points[t.count:][:len(points)], t.values[t.count:][:len(points)]
	t.count += len(points)
	if lanes == 0 {
		return copy(toPoints, points)
	}
	for i, p := range points {
		value := values[i*lanes:][:lanes]
		toPoints[i] = p
		toValues[i].Y, toValues[i].X = value[1], value[0]
		if lanes == 3 {
			toValues[i].Z = value[2]
		}
	}
	return len(points)
}

// serve adds the tray to the sums of the targets from first on, and empties it.
func (q *squad[F]) serve(t *tray[F], first int) {
	// With all marks made first, the CPU learns early where each target's adding ends.
	var inReach [maxTargets]uint64
	switch {
	case t.count == 0:
	case q.ball.scale != 1 || q.rule.seam != 0:
		q.serveAcross(t, first)
	case q.dim == 2:
		for i := first; i < q.size; i++ {
			inReach[i] = t.siftFlat(q.target(i), q.rule.limit)
		}
		for i := first; i < q.size; i++ {
			q.addFlat(t, i, q.target(i), inReach[i])
		}
	default:
		for i := first; i < q.size; i++ {
			inReach[i] = t.siftSolid(q.target(i), q.rule.limit)
		}
		for i := first; i < q.size; i++ {
			q.addSolid(t, i, q.target(i), inReach[i])
		}
	}
	t.count = 0
}

func (q *squad[F]) target(i int) motion.Vec3[F] {
	return motion.Vec3[F]{X: q.targets[0][i], Y: q.targets[1][i], Z: q.targets[2][i]}
}

// serveAcross serves targets near a seam, or a radius whose square is out of range.
// Each gets a tray of its own offsets, which it sees from the origin.
func (q *squad[F]) serveAcross(t *tray[F], first int) {
	offsets, axes := *t, &q.grid.axes
	for target := first; target < q.size; target++ {
		from := q.target(target)
		for i := range t.points[:t.count] {
			p, d := &t.points[i], &offsets.points[i]
			d.X, d.Y, d.Z = axes[0].shortest(p.X-from.X), axes[1].shortest(p.Y-from.Y), axes[2].shortest(p.Z-from.Z)
		}
		if q.ball.scale != 1 {
			q.addScaled(&offsets, target)
		} else {
			q.addTray(&offsets, target, motion.Vec3[F]{})
		}
	}
}

func (q *squad[F]) addTray(t *tray[F], target int, from motion.Vec3[F]) {
	if q.dim == 2 {
		q.addFlat(t, target, from, t.siftFlat(from, q.rule.limit))
	} else {
		q.addSolid(t, target, from, t.siftSolid(from, q.rule.limit))
	}
}

// siftFlat returns a bit for each point that is in reach. It takes them in fours, from the
// last, and drops the bits of the leftovers past the end.
func (t *tray[F]) siftFlat(from motion.Vec3[F], limit F) (inReach uint64) {
	bit := func(p *motion.Vec3[F]) uint64 {
		x, y := p.X-from.X, p.Y-from.Y
		return uint64(oneIf(mul(x, x)+mul(y, y) <= limit))
	}
	for i := (t.count - 1) &^ 3; i >= 0; i -= 4 {
		p := (*[4]motion.Vec3[F])(t.points[i&(trayPoints-4):])
		inReach = 2*inReach + bit(&p[3])
		inReach = 2*inReach + bit(&p[2])
		inReach = 2*inReach + bit(&p[1])
		inReach = 2*inReach + bit(&p[0])
	}
	return inReach & (1<<t.count - 1)
}

func (t *tray[F]) siftSolid(from motion.Vec3[F], limit F) (inReach uint64) {
	points := t.points[:t.count]
	for i := len(points) - 1; i >= 0; i-- {
		x, y, z := points[i].X-from.X, points[i].Y-from.Y, points[i].Z-from.Z
		inReach = 2*inReach + uint64(oneIf(mul(x, x)+mul(y, y)+mul(z, z) <= limit))
	}
	return inReach
}

// weigh returns the weight of a neighbour for a falloff that is not zero.
func weigh[F kernels.Float](dist2, inverse F, falloff int) F {
	fade := 1 - mul(dist2, inverse)
	weight := fade
	if falloff > 1 {
		weight = mul(weight, fade)
	}
	if falloff > 2 {
		weight = mul(weight, fade)
	}
	return weight
}

func (q *squad[F]) addFlat(t *tray[F], target int, from motion.Vec3[F], inReach uint64) {
	s, falloff, inverse := &q.sums, q.rule.falloff, q.rule.inverse
	weights, x, y, u, v := s[0][target], s[1][target], s[2][target], s[3][target], s[4][target]
	for ; inReach != 0; inReach &= inReach - 1 {
		i := bits.TrailingZeros64(inReach)
		p, value := &t.points[i], &t.values[i]
		dx, dy := p.X-from.X, p.Y-from.Y
		if falloff == 0 {
			weights++
			x, y = x+dx, y+dy
			u, v = u+value.X, v+value.Y
			continue
		}
		weight := weigh(mul(dx, dx)+mul(dy, dy), inverse, falloff)
		weights += weight
		x, y = x+mul(dx, weight), y+mul(dy, weight)
		u, v = u+mul(value.X, weight), v+mul(value.Y, weight)
	}
	s[0][target], s[1][target], s[2][target], s[3][target], s[4][target] = weights, x, y, u, v
}

func (q *squad[F]) addSolid(t *tray[F], target int, from motion.Vec3[F], inReach uint64) {
	s, falloff, inverse := &q.sums, q.rule.falloff, q.rule.inverse
	weights, x, y, z := s[0][target], s[1][target], s[2][target], s[3][target]
	u, v, w := s[4][target], s[5][target], s[6][target]
	for ; inReach != 0; inReach &= inReach - 1 {
		i := bits.TrailingZeros64(inReach)
		p, value := &t.points[i], &t.values[i]
		dx, dy, dz := p.X-from.X, p.Y-from.Y, p.Z-from.Z
		weight := F(1)
		if falloff != 0 {
			weight = weigh(mul(dx, dx)+mul(dy, dy)+mul(dz, dz), inverse, falloff)
		}
		weights += weight
		x, y, z = x+mul(dx, weight), y+mul(dy, weight), z+mul(dz, weight)
		u, v, w = u+mul(value.X, weight), v+mul(value.Y, weight), w+mul(value.Z, weight)
	}
	s[0][target], s[1][target], s[2][target], s[3][target] = weights, x, y, z
	s[4][target], s[5][target], s[6][target] = u, v, w
}

func (q *squad[F]) addScaled(offsets *tray[F], target int) {
	for i, d := range offsets.points[:offsets.count] {
		dist2 := scaledSquare(d, q.ball.scale)
		if dist2 > q.rule.limit {
			continue
		}
		weight := F(1)
		if q.rule.falloff != 0 {
			weight = weigh(dist2, q.rule.inverse, q.rule.falloff)
		}
		offset, value := lanesOf(d), lanesOf(offsets.values[i])
		q.sums[0][target] += weight
		for lane := range q.dim {
			q.sums[1+lane][target] += mul(offset[lane], weight)
			q.sums[1+q.dim+lane][target] += mul(value[lane], weight)
		}
	}
}
