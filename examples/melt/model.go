package main

import (
	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/spatial"
	"github.com/swath-ecs/swath/store"
)

//go:generate go run -C ../../swathgen . ../examples/melt

// These are in Lennard-Jones units.
const (
	cutoff, skin = 2.5, 0.3
	rebuildEvery = 20
	dt           = 0.005
)

type (
	vec   = motion.Vec3[float64]
	atoms = spatial.Neighbors[float64, struct{}]
)

//swath:kernel
func attract(force *vec, near *atoms) {
	var sum vec
	for other := range near.All {
		r2 := 1 / other.Dist2
		r6 := r2 * r2 * r2
		sum = sum.Add(other.Offset.Scale(r6 * r2 * (24 - 48*r6)))
	}
	*force = sum
}

//swath:kernel
func kick(velocity, force *vec) { *velocity = velocity.Add(force.Scale(dt / 2)) }

//swath:kernel
func drift(position, velocity *vec) { *position = position.Add(velocity.Scale(dt)) }

//swath:kernel
func weigh(velocity *vec, near *atoms, pair, kinetic *scheduler.Total[float64]) {
	for other := range near.All {
		r6 := 1 / (other.Dist2 * other.Dist2 * other.Dist2)
		pair.Add(2 * r6 * (r6 - 1)) // the other half is the neighbour's
	}
	kinetic.Add(velocity.Dot(*velocity) / 2)
}

type melt struct {
	world         *store.World
	position      store.Component[vec]
	pair, kinetic store.Resource[float64]
	step, observe *scheduler.Scheduler // observe also gives the first step its forces
}

func newMelt(c crystal, o scheduler.Options) (m melt, err error) {
	w := store.NewWorld()
	m.world, m.position = w, store.Register[vec](w, "melt.position")
	velocity, force := store.Register[vec](w, "melt.velocity"), store.Register[vec](w, "melt.force")
	m.pair, m.kinetic = store.RegisterResource(w, "melt.pair", 0.0), store.RegisterResource(w, "melt.kinetic", 0.0)
	rows := w.SpawnBatch(len(c.positions), m.position.Of(vec{}), velocity.Of(vec{}), force.Of(vec{}))
	copy(m.position.Write(rows), c.positions)
	copy(velocity.Write(rows), c.velocities)

	box := spatial.Box[float64]{Max: vec{X: c.side, Y: c.side, Z: c.side}}
	pairs := spatial.NewPairs("melt.lists", m.position, spatial.PairOptions[float64]{Radius: cutoff, Skin: skin, Every: rebuildEvery, Period: box})
	forces, first, second := attractSystem(force, pairs, nil), kickSystem(velocity, force), kickSystem(velocity, force)
	second.Name = "kick again"
	if m.step, err = scheduler.New(w, o, scheduler.Chain(first, driftSystem(m.position, velocity), forces, second)...); err != nil {
		return m, err
	}
	m.observe, err = scheduler.New(w, o, forces, weighSystem(velocity, pairs, nil, m.pair, m.kinetic))
	return m, err
}
