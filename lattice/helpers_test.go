package lattice_test

import (
	"math/rand/v2"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/lattice"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

func register[T any](t testing.TB, w *store.World, name string, shape lattice.Shape, blank T) *lattice.Field[T] {
	t.Helper()
	f, err := lattice.Register(w, name, shape, blank)
	check.OK(t, err)
	return f
}

func schedule(t testing.TB, w *store.World, workers int, systems ...scheduler.System) *scheduler.Scheduler {
	t.Helper()
	s, err := scheduler.New(w, scheduler.Options{Workers: workers, ForceParallel: true}, systems...)
	check.OK(t, err)
	t.Cleanup(s.Close)
	return s
}

// everyWay calls f on every kernel level with several numbers of workers.
func everyWay(t *testing.T, f func(workers int)) {
	defer func(l kernels.Level) { check.OK(t, kernels.Use(l)) }(kernels.Current())
	for _, level := range kernels.Levels() {
		check.OK(t, kernels.Use(level))
		for _, workers := range []int{1, 2, 7, 64} {
			f(workers)
		}
	}
}

func seeded(seed int) *rand.Rand { return rand.New(rand.NewPCG(uint64(seed), 1)) }

// randomShape returns one that allows the radius. Bounded ones may be thinner than it.
func randomShape(r *rand.Rand, radius int, solid bool) lattice.Shape {
	shape, least := lattice.Shape{Periodic: r.IntN(2) == 0}, 1
	if shape.Periodic {
		least = 2*radius + 1
	}
	shape.Width, shape.Height = max(least, radius)+r.IntN(70), least+r.IntN(12)
	if solid {
		shape.Depth = least + r.IntN(9)
	}
	return shape
}

// cellAt is Shape.Cell by brute force, for a point within one side of the lattice.
func cellAt(s lattice.Shape, p lattice.Point) (cell int, ok bool) {
	sides := []int{max(s.Depth, 1), s.Height, s.Width}
	for axis, i := range []int{p.Z, p.Y, p.X} {
		if s.Periodic {
			i = (i + sides[axis]) % sides[axis]
		}
		if i < 0 || i >= sides[axis] {
			return 0, false
		}
		cell = cell*sides[axis] + i
	}
	return cell, true
}

// offsets lists a neighbourhood by brute force.
func offsets(radius int, solid, diamond bool) (all []lattice.Point) {
	span := 2*radius + 1
	for i := range span * span * span {
		p := lattice.Point{X: i%span - radius, Y: i/span%span - radius, Z: i/span/span - radius}
		steps := max(p.X, -p.X) + max(p.Y, -p.Y) + max(p.Z, -p.Z)
		if steps > 0 && (solid || p.Z == 0) && (!diamond || steps <= radius) {
			all = append(all, p)
		}
	}
	return all
}

// around returns a function that reads the cells around one by brute force.
func around[T any](s lattice.Shape, cells []T, blank T, c int) func(offset lattice.Point) T {
	centre := lattice.Point{X: c % s.Width, Y: c / s.Width % s.Height, Z: c / s.Width / s.Height}
	return func(offset lattice.Point) T {
		if i, ok := cellAt(s, centre.Add(offset)); ok {
			return cells[i]
		}
		return blank
	}
}

func task(name string, create func(*scheduler.Setup) func(scheduler.Task)) scheduler.System {
	return scheduler.System{Name: name, Create: func(s *scheduler.Setup) scheduler.Step {
		run := create(s)
		return s.Task(func(t scheduler.Task) error {
			run(t)
			return nil
		})
	}}
}
