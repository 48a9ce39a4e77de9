package scene

import (
	"math"

	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/scheduler"
)

// builtinKinds are the names of motionKinds.
var builtinKinds = kindNames(motionKinds(motion.Components[float32]{}))

func registerMotion[F float32 | float64](d *decoder) {
	m := motion.Register[F](d.World)
	d.components = append(d.components,
		builtin("position", m.Position), builtin("velocity", m.Velocity),
		builtin("mass", m.Mass), builtin("lifetime", m.Lifetime))
	d.kinds, d.advance = motionKinds(m), m.Advance()
}

// motionKinds returns the built-in kinds. They check their parameters because
// package motion panics on senseless ones.
func motionKinds[F float32 | float64](m motion.Components[F]) []kind {
	type (
		none    struct{}
		gravity struct {
			Acceleration motion.Vec3[F] `scene:",required"`
		}
		drag struct {
			Coefficient F `scene:",required"`
		}
		bounce struct {
			Min, Max    motion.Vec3[F] `scene:",required"`
			Restitution F
		}
		wrap struct {
			Min, Max motion.Vec3[F] `scene:",required"`
		}
		attract struct{ G, Softening F }
	)
	return []kind{
		newKind("gravity", gravity{}, func(_ *Scene, p gravity) (scheduler.System, error) {
			return m.Gravity(p.Acceleration), nil
		}),
		newKind("drag", drag{}, func(_ *Scene, p drag) (scheduler.System, error) {
			if p.Coefficient < 0 {
				return scheduler.System{}, negative("coefficient", p.Coefficient)
			}
			return m.Drag(p.Coefficient), nil
		}),
		newKind("advance", none{}, func(*Scene, none) (scheduler.System, error) {
			return m.Advance(), nil
		}),
		newKind("bounce", bounce{Restitution: 1}, func(_ *Scene, p bounce) (scheduler.System, error) {
			if err := checkBox(p.Min, p.Max); err != nil {
				return scheduler.System{}, err
			}
			if p.Restitution < 0 {
				return scheduler.System{}, negative("restitution", p.Restitution)
			}
			return m.Bounce(p.Min, p.Max, p.Restitution), nil
		}),
		newKind("wrap", wrap{}, func(_ *Scene, p wrap) (scheduler.System, error) {
			if err := checkBox(p.Min, p.Max); err != nil {
				return scheduler.System{}, err
			}
			if math.IsInf(float64(max(p.Max.X-p.Min.X, p.Max.Y-p.Min.Y, p.Max.Z-p.Min.Z)), 0) {
				return scheduler.System{}, BadParam("max", "the size of the box is too large for %T", p.Max.X)
			}
			return m.Wrap(p.Min, p.Max), nil
		}),
		newKind("age", none{}, func(*Scene, none) (scheduler.System, error) {
			return m.Age(), nil
		}),
		newKind("attract", attract{G: 1}, func(_ *Scene, p attract) (scheduler.System, error) {
			if p.Softening < 0 {
				return scheduler.System{}, negative("softening", p.Softening)
			}
			return m.Attract(p.G, p.Softening), nil
		}),
	}
}

func negative[F float32 | float64](key string, value F) error {
	return BadParam(key, "cannot be negative, found %v", value)
}

func checkBox[F float32 | float64](lo, hi motion.Vec3[F]) error {
	for i, side := range [...]F{hi.X - lo.X, hi.Y - lo.Y, hi.Z - lo.Z} {
		if side < 0 {
			return BadParam("min", "min is greater than max%s", onAxis(i, 3))
		}
	}
	return nil
}
