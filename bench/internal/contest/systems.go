package contest

import (
	"fmt"
	"math"

	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// Steering accelerates towards a target and clamps the speed.
const thrust, topSpeed = 30, 12

var goal = vec{X: 10, Y: 60, Z: -20}

func steeringContenders() []Contender {
	return []Contender{{"swath", func(n int) Trial {
		w := newParticleWorld(oneTable(n))
		return scheduled(w.World, oneWorker, w.digest, scheduler.System{Name: "steer", Create: func(s *scheduler.Setup) scheduler.Step {
			p, v := scheduler.ReadsLanes[float32](s, w.Position), scheduler.WritesLanes[float32](s, w.Velocity)
			scratch := scheduler.Scratch[float32](s, 3)
			return s.EachTile(func(t scheduler.Tile) {
				heading, v := scratch.In(t), v.In(t)
				kernels.SubFromVec(heading, p.In(t), goal.X, goal.Y, goal.Z)
				kernels.Normalize(heading, heading, 3)
				kernels.AddScaled(v, heading, thrust*dt)
				kernels.ClampLength(v, v, 3, topSpeed)
			})
		}})
	}}, {"kernel", func(n int) Trial {
		w := newParticleWorld(oneTable(n))
		return scheduled(w.World, oneWorker, w.digest, steerSystem(w.Position, w.Velocity))
	}}, {"go", func(n int) Trial {
		t := newTables(oneTable(n))
		return looping(t[0].steer, t.digest)
	}}, {"twin", scalar(func(n int) Trial {
		t := newTables(oneTable(n))
		return looping(func() { steerRows(t[0].p, t[0].v) }, t.digest)
	})}}
}

//swath:kernel
func steer(p, v *vec) {
	x, y, z := goal.X-p.X, goal.Y-p.Y, goal.Z-p.Z
	if d2 := x*x + y*y + z*z; d2 > 0 {
		k := thrust * dt / sqrt(d2)
		*v = vec{X: v.X + x*k, Y: v.Y + y*k, Z: v.Z + z*k}
	}
	if speed2 := v.X*v.X + v.Y*v.Y + v.Z*v.Z; speed2 > topSpeed*topSpeed {
		k := topSpeed / sqrt(speed2)
		*v = vec{X: v.X * k, Y: v.Y * k, Z: v.Z * k}
	}
}

func (s particles) steer() {
	vs, goal := s.v[:len(s.p)], goal
	for i, p := range s.p {
		x, y, z, v := goal.X-p.X, goal.Y-p.Y, goal.Z-p.Z, vs[i]
		if d2 := x*x + y*y + z*z; d2 > 0 {
			k := thrust * dt / sqrt(d2)
			v = vec{X: v.X + x*k, Y: v.Y + y*k, Z: v.Z + z*k}
		}
		if speed2 := v.X*v.X + v.Y*v.Y + v.Z*v.Z; speed2 > topSpeed*topSpeed {
			k := topSpeed / sqrt(speed2)
			v = vec{X: v.X * k, Y: v.Y * k, Z: v.Z * k}
		}
		vs[i] = v
	}
}

const bodyMass, softening = 10, 0.5

func attractContenders() []Contender {
	return []Contender{{"swath", func(n int) Trial {
		w := newParticleWorld(oneTable(n))
		w.Mass.AddAll(w.Query(), bodyMass)
		return scheduled(w.World, oneWorker, w.digest, w.Attract(1, softening))
	}}, {"go", func(n int) Trial {
		t, masses := newTables(oneTable(n)), make([]float32, n)
		for i := range masses {
			masses[i] = bodyMass
		}
		return looping(func() { t[0].attract(masses) }, t.digest)
	}}}
}

func (s particles) attract(masses []float32) {
	masses = masses[:len(s.p)]
	for i, p := range s.p {
		var pull vec
		for j, q := range s.p {
			x, y, z := q.X-p.X, q.Y-p.Y, q.Z-p.Z
			if d2 := x*x + y*y + z*z + softening*softening; d2 > 0 {
				k := masses[j] / (d2 * sqrt(d2))
				pull = vec{X: pull.X + x*k, Y: pull.Y + y*k, Z: pull.Z + z*k}
			}
		}
		s.v[i] = vec{X: s.v[i].X + pull.X*dt, Y: s.v[i].Y + pull.Y*dt, Z: s.v[i].Z + pull.Z*dt}
	}
}

func taskContenders() []Contender {
	empty := func(scheduler.Task) error { return nil }
	digest := func() Digest { return Digest{} }
	swath := func(options scheduler.Options, arrange func(...scheduler.System) []scheduler.System) func(int) Trial {
		return func(n int) Trial {
			systems := make([]scheduler.System, n)
			for i := range systems {
				systems[i] = scheduler.System{Name: fmt.Sprint(i), Create: func(s *scheduler.Setup) scheduler.Step { return s.Task(empty) }}
			}
			return scheduled(store.NewWorld(), options, digest, arrange(systems...)...)
		}
	}
	oneTier := func(systems ...scheduler.System) []scheduler.System { return systems }
	return []Contender{
		{"swath", swath(oneWorker, oneTier)},
		{"swath2", swath(twoWorkers, oneTier)},
		{"chained", swath(oneWorker, scheduler.Chain)},
		{"go", func(n int) Trial {
			tasks := make([]func(scheduler.Task) error, n)
			for i := range tasks {
				tasks[i] = empty
			}
			return looping(func() {
				for _, task := range tasks {
					_ = task(scheduler.Task{})
				}
			}, digest)
		}},
	}
}
