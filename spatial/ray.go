package spatial

import (
	"cmp"
	"math"

	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/plugin"
	"github.com/swath-ecs/swath/store"
)

// A Ray is a half-line. It hits nothing if its direction is zero, or if its
// origin or direction is not finite.
type Ray struct {
	Origin    motion.Vec3[float64]
	Direction motion.Vec3[float64] // of any length

	// MaxDistance is the greatest [Hit.Distance] that counts. Zero means no limit.
	MaxDistance float64
}

// A Hit is where a ray first touches something. A ray that starts in a box hits
// it at distance zero, and one that runs along a face hits it too.
//
// Hits are ordered by Distance, Provider, Object and Entity, so at equal
// distances a tree's entities come before providers' objects.
type Hit struct {
	Distance float64              // from the ray's origin, in world space
	Point    motion.Vec3[float64] // in world space
	Entity   store.Entity         // zero for an object that has none

	// Owner, Provider and Object are those of the [Object] that was hit, with
	// its ID as Object. They are zero for a hit in a [Tree].
	Owner    plugin.Owner
	Provider string
	Object   uint64
}

func compareHits(a, b Hit) int {
	if a.Distance != b.Distance {
		return cmp.Compare(a.Distance, b.Distance)
	}
	return cmp.Or(cmp.Compare(a.Provider, b.Provider), cmp.Compare(a.Object, b.Object), cmp.Compare(a.Entity, b.Entity))
}

// A probe is a ray made ready for testing: its direction has length one, and
// its MaxDistance is positive and finite.
type probe struct {
	Ray
	inverse motion.Vec3[float64]
}

// newProbe reports false if the ray can hit nothing.
func newProbe(r Ray) (probe, bool) {
	// Scaling first keeps the squares from overflowing or vanishing.
	d := r.Direction
	d = div(d, longest(d))
	r.Direction = div(d, math.Sqrt(dot(d, d)))
	r.MaxDistance = min(cmp.Or(r.MaxDistance, math.MaxFloat64), math.MaxFloat64)
	inverse := motion.Vec3[float64]{X: 1 / r.Direction.X, Y: 1 / r.Direction.Y, Z: 1 / r.Direction.Z}
	return probe{r, inverse}, r.MaxDistance > 0 && allFinite(lanesOf(r.Origin)) && allFinite(lanesOf(r.Direction))
}

func (p *probe) at(distance float64) motion.Vec3[float64] {
	return motion.Vec3[float64]{
		X: p.Origin.X + float64(p.Direction.X*distance),
		Y: p.Origin.Y + float64(p.Direction.Y*distance),
		Z: p.Origin.Z + float64(p.Direction.Z*distance),
	}
}

// enter returns the distance at which p first touches b, and whether it does
// within limit. The box must be nowhere or not empty. Rounding never makes a box
// farther than one inside it, so a tree prunes nothing that a scan would find.
func enter[F kernels.Float](p *probe, b *Box[F], limit float64) (float64, bool) {
	near, far := clip(0, limit, float64(b.Min.X)-p.Origin.X, float64(b.Max.X)-p.Origin.X, p.inverse.X)
	near, far = clip(near, far, float64(b.Min.Y)-p.Origin.Y, float64(b.Max.Y)-p.Origin.Y, p.inverse.Y)
	near, far = clip(near, far, float64(b.Min.Z)-p.Origin.Z, float64(b.Max.Z)-p.Origin.Z, p.inverse.Z)
	return near, near <= far
}

// clip narrows a stretch of a ray to the part between two planes. A ray that
// lies in one of them gives zero times infinity, and that NaN narrows nothing.
func clip(near, far, lo, hi, inverse float64) (float64, float64) {
	if inverse < 0 {
		lo, hi = hi, lo
	}
	if t := lo * inverse; t > near {
		near = t
	}
	if t := hi * inverse; t < far {
		far = t
	}
	return near, far
}
