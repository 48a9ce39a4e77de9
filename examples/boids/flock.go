package main

import (
	"math"
	"math/rand/v2"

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
	world              *store.World
	position, velocity store.Component[vec]
	side               float32
}

// newFlock scatters n boids, flying in all directions.
func newFlock(n int, seed uint64) *flock {
	w := store.NewWorld()
	f := &flock{
		world:    w,
		position: store.Register[vec](w, "boids.position"),
		velocity: store.Register[vec](w, "boids.velocity"),
		side:     float32(math.Ceil(math.Sqrt(float64(n) / density))),
	}
	rows := w.SpawnBatch(n, f.position.Of(vec{}), f.velocity.Of(vec{}))
	positions, velocities := f.position.Write(rows), f.velocity.Write(rows)
	rng := rand.New(rand.NewPCG(seed, 0))
	for i := range n {
		positions[i] = vec{rng.Float32() * f.side, rng.Float32() * f.side}
		velocities[i] = vec{(rng.Float32() - 0.5) * maxSpeed, (rng.Float32() - 0.5) * maxSpeed}
	}
	return f
}

func (f *flock) systems() []scheduler.System {
	options := spatial.PairOptions[float32]{Radius: 1}
	options.Period.Max.X, options.Period.Max.Y = f.side, f.side
	inSight := spatial.NewPairs("boids.sight", f.position, options)
	return scheduler.Chain(
		steerSystem(f.velocity, inSight, f.velocity),
		flySystem(f.position, f.velocity, scheduler.Const(f.side)),
	)
}

//swath:kernel
func steer(velocity *vec, near *spatial.Neighbors[float32, vec]) {
	seen, heading := float32(1), *velocity // a boid counts itself
	var middle, crowd vec
	for other := range near.All {
		x, y := other.Offset.X, other.Offset.Y
		seen++
		middle, heading = vec{middle.X + x, middle.Y + y}, vec{heading.X + other.Value.X, heading.Y + other.Value.Y}
		if press := 1 - other.Dist2*(1/(elbow*elbow)); press > 0 {
			crowd = vec{crowd.X + press*x, crowd.Y + press*y}
		}
	}
	velocity.X += dt * ((alignment*heading.X+cohesion*middle.X)/seen - alignment*velocity.X - separation*crowd.X)
	velocity.Y += dt * ((alignment*heading.Y+cohesion*middle.Y)/seen - alignment*velocity.Y - separation*crowd.Y)
}

//swath:kernel
func fly(position, velocity *vec, side float32) {
	x, y := velocity.X, velocity.Y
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
