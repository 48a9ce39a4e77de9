// Package motion provides position, velocity, mass and lifetime, and the
// systems that move them, in either precision:
//
//	m := motion.Register[float32](w)
//	w.Spawn(m.Position.Of(motion.Vec3[float32]{Y: 10}), m.Velocity.Of(motion.Vec3[float32]{}))
//	s, err := scheduler.New(w, scheduler.Options{},
//		scheduler.Chain(m.Gravity(motion.Vec3[float32]{Y: -9.81}), m.Advance())...)
//
// Each system is named after its method, in lower case, and has no place in the
// order until one is given. It acts on every enabled entity that has the
// components it uses, rounds the time step to F first, and gives the same bits
// on every CPU. A method panics if an argument is out of its stated range or is
// not finite.
//
// [Components] and its systems belong to one world. They hold no state of their
// own, so they may be copied, and used by several schedulers in turn. The
// concurrency rules are those of packages store and scheduler.
package motion

import (
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/store"
)

// Vec3 is a point or a direction in space.
type Vec3[F kernels.Float] struct{ X, Y, Z F }

// Add returns v + w. Like the other methods, it rounds alike on every machine, and kernels may call it.
func (v Vec3[F]) Add(w Vec3[F]) Vec3[F] { return Vec3[F]{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v - w.
func (v Vec3[F]) Sub(w Vec3[F]) Vec3[F] { return Vec3[F]{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale returns v times k.
//
//nolint:unconvert // the conversions forbid fused multiply-adds
func (v Vec3[F]) Scale(k F) Vec3[F] { return Vec3[F]{F(v.X * k), F(v.Y * k), F(v.Z * k)} }

// Dot returns the dot product of v and w.
//
//nolint:unconvert // the conversions forbid fused multiply-adds
func (v Vec3[F]) Dot(w Vec3[F]) F { return F(v.X*w.X) + F(v.Y*w.Y) + F(v.Z*w.Z) }

func (v Vec3[F]) array() [3]F { return [3]F{v.X, v.Y, v.Z} }

// Components holds the handles to one world's motion components.
type Components[F kernels.Float] struct {
	Position, Velocity store.Component[Vec3[F]]
	Mass, Lifetime     store.Component[F]
}

// Register registers the components as "motion.position", "motion.velocity",
// "motion.mass" and "motion.lifetime". It may be called again with the same F.
func Register[F kernels.Float](w *store.World) Components[F] {
	return Components[F]{
		Position: store.Register[Vec3[F]](w, "motion.position"),
		Velocity: store.Register[Vec3[F]](w, "motion.velocity"),
		Mass:     store.Register[F](w, "motion.mass"),
		Lifetime: store.Register[F](w, "motion.lifetime"),
	}
}
