package main

import (
	"math"
	"math/rand/v2"

	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/kernels/fmath"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/spatial"
	"github.com/swath-ecs/swath/store"
)

//go:generate go run -C ../../swathgen . ../examples/boids

// A boid sees one unit far. Times are in seconds.
const (
	dt       = 1.0 / 30
	density  = 6   // boids to a unit square, so each starts with about 19 in sight
	elbow    = 0.5 // the distance within which boids push each other away
	minSpeed = 2
	maxSpeed = 4

	cohesion   = 4  // towards the middle of those in sight
	alignment  = 4  // towards their mean velocity
	separation = 32 // away from those at its elbow
)

type vec struct{ X, Y float32 }

// A flock lives on a square whose opposite edges are joined.
type flock struct {
	world                        *store.World
	position, velocity, steering store.Component[vec]
	side                         float32
}

// newFlock scatters n boids, flying in all directions.
func newFlock(n int, seed uint64) *flock {
	w := store.NewWorld()
	f := &flock{
		world:    w,
		position: store.Register[vec](w, "boids.position"),
		velocity: store.Register[vec](w, "boids.velocity"),
		steering: store.Register[vec](w, "boids.steering"),
		side:     float32(math.Ceil(math.Sqrt(float64(n) / density))),
	}
	rows := w.SpawnBatch(n, f.position.Of(vec{}), f.velocity.Of(vec{}), f.steering.Of(vec{}))
	positions, velocities := f.position.Write(rows), f.velocity.Write(rows)
	rng := rand.New(rand.NewPCG(seed, 0))
	for i := range n {
		positions[i] = vec{rng.Float32() * f.side, rng.Float32() * f.side}
		velocities[i] = vec{(rng.Float32() - 0.5) * maxSpeed, (rng.Float32() - 0.5) * maxSpeed}
	}
	return f
}

// Steering reads other boids' velocities, so changing them is a system of its own.
func (f *flock) systems() []scheduler.System {
	return scheduler.Chain(
		scheduler.System{Name: "steer", Create: f.steer},
		flySystem(f.position, f.velocity, f.steering, scheduler.Dt, scheduler.Const(f.side)),
	)
}

func (f *flock) steer(s *scheduler.Setup) scheduler.Step {
	options := spatial.GridOptions[float32]{CellSize: elbow}
	options.Period.Max.X, options.Period.Max.Y = f.side, f.side
	grid := spatial.NewGrid(f.position, options)
	inSight := spatial.NewSums(grid, spatial.SumOptions[float32]{Radius: 1, Values: f.velocity})
	atElbow := spatial.NewSums(grid, spatial.SumOptions[float32]{Radius: elbow, Falloff: 1})
	s.Consults(inSight)
	s.Consults(atElbow)

	velocity, steering := scheduler.ReadsLanes[float32](s, f.velocity), scheduler.WritesLanes[float32](s, f.steering)
	counts, offsets := scheduler.Scratch[float32](s, 1), scheduler.Scratch[float32](s, 2)
	return s.EachTile(func(t scheduler.Tile) {
		count, offset, steer := counts.In(t), offsets.In(t), steering.In(t)

		// A boid sees itself, so its count is never zero.
		inSight.Gather(count, offset, steer, t.Entities())
		kernels.MulVec(steer, steer, alignment)
		kernels.AddScaled(steer, offset, cohesion)
		kernels.DivRows(steer, steer, count, 2)
		kernels.AddScaled(steer, velocity.In(t), -alignment)

		atElbow.Gather(nil, offset, nil, t.Entities())
		kernels.AddScaled(steer, offset, -separation)
	})
}

//swath:kernel
func fly(position, velocity, steering *vec, dt, side float32) {
	x, y := velocity.X+steering.X*dt, velocity.Y+steering.Y*dt
	if speed := fmath.Sqrt(x*x + y*y); speed != 0 {
		unit, allowed := 1/speed, min(max(speed, minSpeed), maxSpeed)
		x, y = x*unit*allowed, y*unit*allowed
	}
	*velocity = vec{x, y}
	*position = vec{reenter(position.X+x*dt, side), reenter(position.Y+y*dt, side)}
}

// reenter brings a coordinate back into [0, side).
func reenter(x, side float32) float32 {
	if x -= fmath.Floor(x/side) * side; x >= 0 && x < side {
		return x
	}
	return 0 // rounding has reached an edge
}
