package motion

import (
	"fmt"

	"github.com/swath-ecs/swath/internal/floats"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/scheduler"
)

// Gravity returns the system v += acceleration·dt.
func (m Components[F]) Gravity(acceleration Vec3[F]) scheduler.System {
	needFinite("Gravity", "acceleration", acceleration.X, acceleration.Y, acceleration.Z)
	return scheduler.System{Name: "gravity", Create: func(s *scheduler.Setup) scheduler.Step {
		velocity := scheduler.WritesLanes[F](s, m.Velocity)
		return s.EachTile(func(t scheduler.Tile) {
			v, dt := velocity.In(t), F(t.Dt())
			kernels.AddVec(v, v, acceleration.X*dt, acceleration.Y*dt, acceleration.Z*dt)
		})
	}}
}

// Drag returns the system v *= max(0, 1 − coefficient·dt). The coefficient must
// not be negative.
func (m Components[F]) Drag(coefficient F) scheduler.System {
	needNonNegative("Drag", "coefficient", coefficient)
	return scheduler.System{Name: "drag", Create: func(s *scheduler.Setup) scheduler.Step {
		velocity := scheduler.WritesLanes[F](s, m.Velocity)
		return s.EachTile(func(t scheduler.Tile) {
			v := velocity.In(t)
			kernels.MulVec(v, v, max(0, 1-F(coefficient*F(t.Dt())))) //nolint:unconvert // the conversion forbids a fused multiply-add
		})
	}}
}

// Advance returns the system p += v·dt.
//
//go:noinline
func (m Components[F]) Advance() scheduler.System {
	return scheduler.System{Name: "advance", Create: func(s *scheduler.Setup) scheduler.Step {
		p, v := scheduler.WritesLanes[F](s, m.Position), scheduler.ReadsLanes[F](s, m.Velocity)
		return s.EachTile(func(t scheduler.Tile) {
			kernels.AddScaled(p.In(t), v.In(t), F(t.Dt()))
		})
	}}
}

// Bounce returns a system that keeps entities in the box from lo to hi. On each
// axis, a position outside it goes to the wall, and a velocity that points
// outward there is multiplied by −restitution, which must not be negative.
func (m Components[F]) Bounce(lo, hi Vec3[F], restitution F) scheduler.System {
	least, most := box("Bounce", lo, hi)
	needNonNegative("Bounce", "restitution", restitution)
	return scheduler.System{Name: "bounce", Create: func(s *scheduler.Setup) scheduler.Step {
		p, v := scheduler.WritesLanes[F](s, m.Position), scheduler.WritesLanes[F](s, m.Velocity)
		return s.EachTile(func(t scheduler.Tile) {
			kernels.Bounce(p.In(t), v.In(t), 3, least, most, restitution)
		})
	}}
}

// Wrap returns a system by which a position that leaves the box from lo to hi
// re-enters it from the other side. The box includes lo but not hi.
func (m Components[F]) Wrap(lo, hi Vec3[F]) scheduler.System {
	least, most := box("Wrap", lo, hi)
	needFinite("Wrap", "box size", hi.X-lo.X, hi.Y-lo.Y, hi.Z-lo.Z)
	return scheduler.System{Name: "wrap", Create: func(s *scheduler.Setup) scheduler.Step {
		p := scheduler.WritesLanes[F](s, m.Position)
		return s.EachTile(func(t scheduler.Tile) { kernels.Wrap(p.In(t), 3, least, most) })
	}}
}

// Age returns the system lifetime −= dt. An entity at or below zero is destroyed
// at the end of the system's tier.
func (m Components[F]) Age() scheduler.System {
	return scheduler.System{Name: "age", Create: func(s *scheduler.Setup) scheduler.Step {
		lifetime, commands := scheduler.WritesLanes[F](s, m.Lifetime), s.Commands()
		mask, rows := scheduler.Scratch[bool](s, 1), scheduler.Scratch[int32](s, 1)
		return s.EachTile(func(t scheduler.Tile) {
			left, expired := lifetime.In(t), mask.In(t)
			kernels.AddVec(left, left, -F(t.Dt()))
			kernels.LessEqualVec(expired, left, 0)
			entities, buffer := t.Entities(), commands.In(t)
			for _, row := range kernels.Indices(rows.In(t), expired) {
				buffer.Destroy(entities[row])
			}
		})
	}}
}

func box[F kernels.Float](system string, lo, hi Vec3[F]) (least, most [3]F) {
	needFinite(system, "box", lo.X, lo.Y, lo.Z, hi.X, hi.Y, hi.Z)
	if lo.X > hi.X || lo.Y > hi.Y || lo.Z > hi.Z {
		panic(fmt.Sprintf("motion: %s box from %v to %v; no side of lo may exceed hi", system, lo, hi))
	}
	return lo.array(), hi.array()
}

func needFinite[F kernels.Float](system, what string, values ...F) {
	for _, v := range values {
		if !floats.Finite(v) {
			panic(fmt.Sprintf("motion: %s %s has %v; it must be finite", system, what, v))
		}
	}
}

func needNonNegative[F kernels.Float](system, what string, v F) {
	needFinite(system, what, v)
	if v < 0 {
		panic(fmt.Sprintf("motion: %s %s is %v; it must not be negative", system, what, v))
	}
}
