package contest

import (
	"fmt"
	"math"

	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

type vec = motion.Vec3[float32]

// The fountain's parameters.
var (
	boxLo, boxHi = vec{X: -50, Z: -50}, vec{X: 50, Y: 100, Z: 50}
)

const (
	gravity     = -9.81
	drag        = 0.1
	restitution = 0.8
)

// particles are the positions and velocities of one table, as bare slices.
type particles struct{ p, v []vec }

// fill gives the particles the starting state of entities first, first+1, ...
func (s particles) fill(first int) {
	for row := range s.p {
		i := first + row
		s.p[row] = vec{X: uniform(i, 0, -50, 50), Y: uniform(i, 1, 0, 100), Z: uniform(i, 2, -50, 50)}
		s.v[row] = vec{X: uniform(i, 3, -5, 5), Y: uniform(i, 4, 0, 20), Z: uniform(i, 5, -5, 5)}
	}
}

func (s particles) addTo(d *Digest) {
	magnitude := func(v vec) float64 { return math.Abs(float64(v.X)) + math.Abs(float64(v.Y)) + math.Abs(float64(v.Z)) }
	for i := range s.p {
		*d = Digest{d[0] + 1, d[1] + magnitude(s.p[i]), d[2] + magnitude(s.v[i])}
	}
}

// A spread says how many rows each table has.
type spread func(n int) []int

func oneTable(n int) []int { return []int{n} }

func thousandTables(n int) []int {
	sizes := make([]int, 1000)
	for i := range sizes {
		sizes[i] = n / 1000
	}
	return sizes
}

// tinyTables has random sizes, so that nobody's branches learn a pattern. The
// second 5,000 mirror the first, which makes the total exact.
func tinyTables(n int) []int {
	var sizes []int
	for n > 0 {
		size := 1 + int(hash(len(sizes)%5000, 7)%10)
		if len(sizes) >= 5000 {
			size = 11 - size
		}
		size = min(n, size)
		sizes, n = append(sizes, size), n-size
	}
	return sizes
}

type tables []particles

func newTables(sizes []int) tables {
	all, first := make(tables, len(sizes)), 0
	for i, n := range sizes {
		all[i] = particles{make([]vec, n), make([]vec, n)}
		all[i].fill(first)
		first += n
	}
	return all
}

func (t tables) digest() (d Digest) {
	for _, s := range t {
		s.addTo(&d)
	}
	return d
}

// A particleWorld is the same state in a store.
type particleWorld struct {
	*store.World
	motion.Components[float32]
}

// newParticleWorld tells its tables apart by tags, one for each bit of their number.
func newParticleWorld(sizes []int, extra ...func(*store.World) store.Value) particleWorld {
	w := particleWorld{World: store.NewWorld()}
	w.Components = motion.Register[float32](w.World)
	first := 0
	for table, n := range sizes {
		values := []store.Value{w.Position.Of(vec{}), w.Velocity.Of(vec{})}
		for _, value := range extra {
			values = append(values, value(w.World))
		}
		for bit := 0; table>>bit > 0; bit++ {
			if table>>bit&1 == 1 {
				values = append(values, store.Register[struct{}](w.World, fmt.Sprint("bench.tag", bit)).Of(struct{}{}))
			}
		}
		rows := w.SpawnBatch(n, values...)
		particles{w.Position.Write(rows), w.Velocity.Write(rows)}.fill(first)
		first += n
	}
	return w
}

func (w particleWorld) digest() (d Digest) {
	for rows := range w.Query(store.With(w.Position, w.Velocity)).Tables() {
		particles{w.Position.Read(rows), w.Velocity.Read(rows)}.addTo(&d)
	}
	return d
}

func (w particleWorld) fountain(more ...scheduler.System) []scheduler.System {
	return scheduler.Chain(append([]scheduler.System{
		w.Gravity(vec{Y: gravity}), w.Drag(drag), w.Advance(), w.Bounce(boxLo, boxHi, restitution),
	}, more...)...)
}
