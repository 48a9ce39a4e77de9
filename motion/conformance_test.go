package motion_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/swath-ecs/swath/conformance"
	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

func TestMain(m *testing.M) { check.MainSeeded(m, 50) }

type body[F kernels.Float] struct {
	P        *motion.Vec3[F] `swath:"motion.position"`
	V        *motion.Vec3[F] `swath:"motion.velocity"`
	Mass     *F              `swath:"motion.mass"`
	Lifetime *F              `swath:"motion.lifetime"`
	Disabled bool            `swath:"disabled"`
}

type bodies[F kernels.Float] struct {
	All []body[F] `swath:"entities"`
}

func lanes[F kernels.Float](v *motion.Vec3[F]) [3]*F { return [3]*F{&v.X, &v.Y, &v.Z} }

// The systems' parameters. The box for bounce is larger than that for wrap.
const pull, softening, drag, restitution, wall, edge = 2, 0.5, 1.5, 0.5, 8, 4

// perAxis makes the spec of a system that treats each body and axis alone. Of p
// and v, one that the body lacks is nil.
func perAxis[F kernels.Float](f func(axis int, p, v *F, dt F)) func(bodies[F], F) bodies[F] {
	return func(s bodies[F], dt F) bodies[F] {
		for _, b := range s.All {
			var p, v [3]*F
			if b.P != nil {
				p = lanes(b.P)
			}
			if b.V != nil {
				v = lanes(b.V)
			}
			for axis := 0; axis < 3 && !b.Disabled; axis++ {
				f(axis, p[axis], v[axis], dt)
			}
		}
		return s
	}
}

// times rounds a product, so that it is not fused with an addition.
func times[F kernels.Float](a, b F) F { return F(a * b) } //nolint:unconvert // the conversion rounds

func motionSpecs[F kernels.Float]() map[string]func(bodies[F], F) bodies[F] {
	return map[string]func(bodies[F], F) bodies[F]{
		"gravity": perAxis(func(axis int, _, v *F, dt F) {
			if v != nil {
				*v += times([]F{1, -8, 0}[axis], dt)
			}
		}),
		"drag": perAxis(func(_ int, _, v *F, dt F) {
			if v != nil {
				*v *= max(0, 1-times(drag, dt))
			}
		}),
		"advance": perAxis(func(_ int, p, v *F, dt F) {
			if p != nil && v != nil {
				*p += times(*v, dt)
			}
		}),
		"bounce": perAxis(func(_ int, p, v *F, _ F) {
			if p != nil && v != nil && (*p < -wall || *p > wall) {
				if *p = min(max(*p, -wall), wall); *p**v > 0 {
					*v *= -restitution
				}
			}
		}),
		"wrap": perAxis(func(_ int, p, _ *F, _ F) {
			if p != nil && (*p < -edge || *p >= edge) {
				*p = F(math.Mod(math.Mod(float64(*p+edge), 2*edge)+2*edge, 2*edge)) - edge
				if *p == edge {
					*p = -edge
				}
			}
		}),
		"age": func(s bodies[F], dt F) bodies[F] {
			s.All = slices.DeleteFunc(s.All, func(b body[F]) bool {
				if b.Lifetime == nil || b.Disabled {
					return false
				}
				*b.Lifetime -= dt
				return *b.Lifetime <= 0
			})
			return s
		},
	}
}

func attractSpec[F kernels.Float](s bodies[F], dt F) bodies[F] {
	massive := slices.DeleteFunc(slices.Clone(s.All), func(b body[F]) bool { return b.P == nil || b.Mass == nil || b.Disabled })
	for _, b := range massive {
		if b.V == nil {
			continue
		}
		var sum [3]float64
		for _, other := range massive {
			d := [3]float64{float64(other.P.X - b.P.X), float64(other.P.Y - b.P.Y), float64(other.P.Z - b.P.Z)}
			for axis := range sum {
				sum[axis] += float64(*other.Mass) * d[axis] / math.Pow(d[0]*d[0]+d[1]*d[1]+d[2]*d[2]+softening*softening, 1.5)
			}
		}
		for axis, v := range lanes(b.V) {
			*v += F(float64(dt) * pull * sum[axis])
		}
	}
	return s
}

func TestConformance(t *testing.T) {
	t.Run("float32", func(t *testing.T) { testConformance[float32](t, 1e-4) })
	t.Run("float64", func(t *testing.T) { testConformance[float64](t, 1e-12) })
}

func testConformance[F kernels.Float](t *testing.T, tolerance float64) {
	type example = conformance.Case[bodies[F], F]
	vec := func(x, y, z F) *motion.Vec3[F] { return &motion.Vec3[F]{X: x, Y: y, Z: z} }
	of := func(all ...body[F]) *bodies[F] { return &bodies[F]{all} }
	one := new(F(1))

	// Enough for several tiles and workers, whole vectors and a tail.
	var crowd bodies[F]
	for i := range 203 {
		x := F(i-100) / 7
		crowd.All = append(crowd.All, body[F]{vec(x, -x/3, 1), vec(-x, 2, x), new(F(0.125)), new(F(i) / 100), i == 70})
	}
	shared := []example{
		{Name: "crowd", Before: crowd, Args: 0.1},
		{Name: "empty", NoOp: true, Args: 1},
		{Name: "out of reach", NoOp: true, Args: 1, Before: *of(
			body[F]{vec(20, 0, 0), vec(1, 1, 1), one, one, true}, body[F]{Mass: one}, body[F]{P: vec(-edge, 0, 3), Mass: one})},
	}
	suite := conformance.Suite[bodies[F], F]{
		Args:     func(_ *store.World, dt F) float64 { return float64(dt) },
		Generate: drawBodies[F],
	}

	t.Run("exact", func(t *testing.T) {
		suite.Build = func(w *store.World) []scheduler.System {
			m := motion.Register[F](w)
			return append(scheduler.Chain(m.Gravity(*vec(1, -8, 0)), m.Drag(drag), m.Advance(),
				m.Bounce(*vec(-wall, -wall, -wall), *vec(wall, wall, wall), restitution),
				m.Wrap(*vec(-edge, -edge, -edge), *vec(edge, edge, edge))), m.Age())
		}
		suite.Specs, suite.NoAllocs = motionSpecs[F](), []string{"gravity", "drag", "advance", "bounce", "wrap", "age"}
		suite.Cases = append([]example{{
			Name: "one frame", Args: 0.5,
			Before: *of(body[F]{P: vec(7, 0, 5), V: vec(15.5, 0, 8), Lifetime: one}, body[F]{Lifetime: new(F(0.5))}),
			After:  of(body[F]{P: vec(0, -0.5, -2), V: vec(-2, -1, 2), Lifetime: new(F(0.5))}),
		}}, shared...)
		conformance.Test(t, suite)
	})

	// A sum depends on the order of its terms, which a spec does not know.
	t.Run("attract", func(t *testing.T) {
		suite.Build = func(w *store.World) []scheduler.System {
			return []scheduler.System{motion.Register[F](w).Attract(pull, softening)}
		}
		suite.Specs = map[string]func(bodies[F], F) bodies[F]{"attract": attractSpec[F]}
		suite.NoAllocs, suite.Tolerance = []string{"attract"}, tolerance
		suite.Cases = append([]example{{
			Name: "a fixed sun", Args: 0.5,
			Before: *of(body[F]{P: vec(0, 0, 0), V: vec(0, 1, 0), Mass: one}, body[F]{P: vec(1, 1, 2), Mass: new(F(15.625))}),
			After:  of(body[F]{P: vec(0, 0, 0), V: vec(1, 2, 2), Mass: one}, body[F]{P: vec(1, 1, 2), Mass: new(F(15.625))}),
		}}, shared...)
		conformance.Test(t, suite)
	})
}

func drawBodies[F kernels.Float](t *rapid.T) conformance.Case[bodies[F], F] {
	// Tenths have rounding errors, yet land on the walls.
	tenths := func(lo, hi int) *rapid.Generator[F] {
		return rapid.Map(rapid.IntRange(10*lo, 10*hi), func(n int) F { return F(n) / 10 })
	}
	lane := tenths(-20, 20)
	vec := rapid.Ptr(rapid.Custom(func(t *rapid.T) motion.Vec3[F] {
		return motion.Vec3[F]{X: lane.Draw(t, "x"), Y: lane.Draw(t, "y"), Z: lane.Draw(t, "z")}
	}), true)
	scalar := rapid.Ptr(tenths(0, 2), true)
	all := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) body[F] {
		return body[F]{vec.Draw(t, "p"), vec.Draw(t, "v"), scalar.Draw(t, "mass"), scalar.Draw(t, "lifetime"), rapid.IntRange(0, 7).Draw(t, "off") == 7}
	}), 0, 8)
	return conformance.Case[bodies[F], F]{Before: bodies[F]{all.Draw(t, "bodies")}, Args: tenths(0, 1).Draw(t, "dt")}
}
