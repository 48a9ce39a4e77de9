package spatial

import (
	"math"
	"slices"

	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
)

// A Transform takes the point p to p.X·X + p.Y·Y + p.Z·Z + Offset. If X, Y and Z
// are all zero it only adds Offset, so the zero Transform changes nothing.
type Transform struct{ X, Y, Z, Offset motion.Vec3[float64] }

// undo returns the ray that t takes to r. It is not finite if t flattens space.
func (t *Transform) undo(r Ray) Ray {
	r.Origin = sub(r.Origin, t.Offset)
	if *t == (Transform{Offset: t.Offset}) {
		return r
	}
	// Powers of two are kept apart, or the products could leave the range of a float64.
	tx, ex := splitExponent(t.X)
	ty, ey := splitExponent(t.Y)
	tz, ez := splitExponent(t.Z)
	x, y, z := cross(ty, tz), cross(tz, tx), cross(tx, ty)
	solve := func(v motion.Vec3[float64], e int) motion.Vec3[float64] {
		v = div(motion.Vec3[float64]{X: dot(x, v), Y: dot(y, v), Z: dot(z, v)}, dot(tx, x))
		return motion.Vec3[float64]{X: math.Ldexp(v.X, e-ex), Y: math.Ldexp(v.Y, e-ey), Z: math.Ldexp(v.Z, e-ez)}
	}
	direction, _ := splitExponent(r.Direction) // whose length does not matter
	r.Origin, r.Direction = solve(splitExponent(r.Origin)), solve(direction, (min(ex, ey, ez)+max(ex, ey, ez))/2)
	return r
}

// splitExponent returns v as a vector of about length one, times two to the power e.
func splitExponent(v motion.Vec3[float64]) (unit motion.Vec3[float64], e int) {
	_, e = math.Frexp(longest(v))
	return motion.Vec3[float64]{X: math.Ldexp(v.X, -e), Y: math.Ldexp(v.Y, -e), Z: math.Ldexp(v.Z, -e)}, e
}

// A Picker finds what a ray points at in a scene. Any number of goroutines may
// pick at once, while they may read its tree and its providers.
type Picker[F kernels.Float] struct {
	_ [0]func() // not comparable, so that any field can be added

	Tree      *Tree[F]   // the engine's entities as of its last Refresh, or nil
	Providers *Providers // or nil

	// Root is the scene-root transform, which takes world space to the space
	// that is shown. A pick is given its ray in the latter, and takes it back to
	// world space. Bounds, hits and distances, MaxDistance too, are in world
	// space. Nothing is hit if Root has no inverse.
	Root Transform
}

func (p *Picker[F]) probe(ray Ray) (probe, bool) { return newProbe(p.Root.undo(ray)) }

// Objects appends to dst every hit on a provider's object, in order, and returns
// the result. The Entity of a hit is zero if the object has none or it is dead.
func (p *Picker[F]) Objects(dst []Hit, ray Ray) []Hit {
	world, ok := p.probe(ray)
	if !ok || p.Providers == nil {
		return dst
	}
	old := len(dst)
	p.Providers.cast(&world, func(h Hit) { dst = append(dst, h) })
	slices.SortFunc(dst[old:], compareHits)
	return dst
}

// Entity returns the first hit on a living entity, whether in the tree or
// through a provider's object that names it, and whether there is one. Objects
// without one do not block the ray.
func (p *Picker[F]) Entity(ray Ray) (best Hit, found bool) {
	world, ok := p.probe(ray)
	if !ok {
		return Hit{}, false
	}
	if p.Tree != nil {
		p.Tree.checkRead()
		best, found = p.Tree.first(&world, p.Tree.world.Alive)
	}
	if p.Providers != nil {
		p.Providers.cast(&world, func(h Hit) {
			if h.Entity != 0 && (!found || compareHits(h, best) < 0) {
				best, found = h, true
			}
		})
	}
	return best, found
}
