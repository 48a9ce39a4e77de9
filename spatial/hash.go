package spatial

import (
	"math"
	"math/bits"

	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
)

// A hashing cuts all of space into cells and deals them out to buckets. Unlike a
// grid's own cells, it needs no bounds, so the voids between clusters cost nothing.
// Cells may share a bucket, and no result may show which do.
type hashing struct {
	rulers [3]ruler
	shift  uint // leaves of a hash the first bucket of a strip
}

// stripCells is how many cells in a line along X get consecutive buckets.
const stripCells = 256

// newHashing returns cells of at least the size, which must be finite, for the points of g.
func newHashing[F kernels.Float](g *Grid[F], size [3]float64) hashing {
	h := hashing{shift: uint(64 - bits.Len(uint(len(g.points))))}
	for i := range g.position.Dim() {
		a, r := &g.axes[i], &h.rulers[i]
		r.inverse = min(1/size[i], math.MaxFloat64)
		if period := float64(a.period); period != 0 {
			r.origin, r.slack = float64(a.lo), seamSlack(a)
			r.steps = int64(max(1, min(period*r.inverse, 1<<48)))
			r.inverse = min(float64(r.steps)/period, math.MaxFloat64)
		}
	}
	return h
}

// seamSlack exceeds the rounding errors of an offset across the seam and of a ruler.
func seamSlack[F kernels.Float](a *axis[F]) float64 {
	relative, _ := precision[F]()
	return mul(float64(a.period), float64(relative/4)+0x1p-49)
}

func (h *hashing) buckets() int { return 1<<(64-h.shift) + stripCells }

// lineHash names a line of cells along X. With powers of the generalised golden
// ratio as factors, the lines of any cluster spread evenly over the buckets.
func lineHash(y, z int64) uint64 { return uint64(y)*0xd1b54a32d192ed03 + uint64(z)*0xabc98388fb8fac03 }

// bucket returns the bucket of a cell in a line.
func (h *hashing) bucket(x int64, line uint64) int {
	strip := uint64(x)/stripCells*0x8cb92ba72f3d8dd7 + line
	return int(strip>>(h.shift&63) + uint64(x)%stripCells)
}

// bucketOf returns the bucket of a point that lies in the period.
func bucketOf[F kernels.Float](h *hashing, p *motion.Vec3[F]) int {
	return h.bucket(h.rulers[0].step(float64(p.X)), lineHash(h.rulers[1].step(float64(p.Y)), h.rulers[2].step(float64(p.Z))))
}

// A ruler numbers the cells along one axis. The zero ruler has a single cell.
type ruler struct {
	origin, inverse, slack float64
	steps                  int64 // in the period, or zero if there is none
}

// step returns the step of a coordinate that lies in the period.
func (r *ruler) step(x float64) int64 {
	t := (x - r.origin) * r.inverse
	switch {
	case r.steps != 0:
		return min(int64(t), r.steps-1)
	case math.Abs(t) < 1<<52:
		return int64(math.Floor(t))
	}
	return r.floor(x)
}

// floor returns the step at a distance from the origin, and never decreases.
func (r *ruler) floor(distance float64) int64 {
	if t := distance * r.inverse; math.Abs(t) < 1<<52 {
		return int64(math.Floor(t))
	}
	// Here every float is whole, and counting them keeps the steps in range.
	t := min(math.Abs(distance), math.MaxFloat64) * r.inverse
	step := int64(math.Float64bits(t)-math.Float64bits(1<<52)) + 1<<52
	if distance < 0 {
		return -step
	}
	return step
}

// A stretch is count steps of a ruler from first on, going round at the end of the period.
type stretch struct{ first, count int64 }

// around returns the steps that hold everything within a finite reach of x.
func (r *ruler) around(x, reach float64) stretch {
	x, reach = x-r.origin, reach+r.slack
	lo, hi := (x-reach)*r.inverse, (x+reach)*r.inverse
	first, last := int64(math.Floor(lo)), int64(math.Floor(hi))
	if usual := -1<<52 < lo && hi < 1<<52; !usual {
		first, last = r.floor(x-reach), r.floor(x+reach)
	}
	switch count := last - first + 1; {
	case r.steps == 0:
		return stretch{first, count}
	case count >= r.steps:
		return stretch{0, r.steps}
	case first < 0:
		return stretch{first + r.steps, count}
	default:
		return stretch{min(first, r.steps-1), count}
	}
}

// after returns the step that comes n after another, within one lap.
func (r *ruler) after(step, n int64) int64 {
	if step += n; step >= r.steps {
		return step - r.steps
	}
	return step
}
