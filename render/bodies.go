package render

import (
	"math"

	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/store"
)

// A body is what a [Plotter] knows of an entity.
type body struct {
	entity      store.Entity
	at          Vec3
	speed, mass float64
}

// bodies reads the motion components of one precision. Nil has no bodies.
type bodies[F kernels.Float] struct {
	query              *store.Query
	position, velocity store.Reader[motion.Vec3[F]]
	mass               store.Reader[F]
}

func findBodies[F kernels.Float](v store.View) *bodies[F] {
	position, hasPosition := store.Find[motion.Vec3[F]](v, "motion.position")
	velocity, hasVelocity := store.Find[motion.Vec3[F]](v, "motion.velocity")
	mass, hasMass := store.Find[F](v, "motion.mass")
	if !hasPosition || !hasVelocity || !hasMass {
		return nil
	}
	return &bodies[F]{v.Query(store.With(position), store.Optional(velocity, mass)), position, velocity, mass}
}

func (bs *bodies[F]) len() int {
	if bs == nil {
		return 0
	}
	return bs.query.Len()
}

func widen[F kernels.Float](v motion.Vec3[F]) Vec3 {
	return Vec3{X: float64(v.X), Y: float64(v.Y), Z: float64(v.Z)}
}

func (bs *bodies[F]) each(visit func(body)) {
	if bs == nil {
		return
	}
	for rows := range bs.query.Tables() {
		entities, velocities, masses := rows.Entities(), bs.velocity.Read(rows), bs.mass.Read(rows)
		for i, at := range bs.position.Read(rows) {
			b := body{entity: entities[i], at: widen(at)}
			if velocities != nil {
				v := widen(velocities[i])
				b.speed = math.Sqrt(dot(v, v))
			}
			if masses != nil {
				b.mass = float64(masses[i])
			}
			visit(b)
		}
	}
}
