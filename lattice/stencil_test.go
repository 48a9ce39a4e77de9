package lattice_test

import (
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/lattice"
	"github.com/swath-ecs/swath/lattice/internal/rules"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

func TestNeighboursAgreeWithBruteForce(t *testing.T) {
	for seed := range 300 {
		r := seeded(seed)
		radius, solid := 1+r.IntN(4), r.IntN(2) == 0
		shape := randomShape(r, radius, solid)
		c := lattice.Cell(r.IntN(shape.Len()))
		check.Equal(t, "the cell at its own point", shape.Cell(shape.Point(c)), c)
		for diamond, neighbours := range map[bool]iter.Seq[lattice.Cell]{false: shape.Moore(c, radius), true: shape.VonNeumann(c, radius)} {
			var want []lattice.Cell
			for _, offset := range offsets(radius, solid, diamond) {
				if i, ok := cellAt(shape, shape.Point(c).Add(offset)); ok {
					want = append(want, lattice.Cell(i))
				}
			}
			check.Slice(t, fmt.Sprintf("neighbours of %d in %v", c, shape), slices.Collect(neighbours), want...)
		}
	}
}

func TestAnEntitysKernelCanUseAShape(t *testing.T) {
	everyWay(t, func(workers int) {
		r, w := seeded(workers), store.NewWorld()
		shape, cells := randomShape(r, 1, true), store.Register[lattice.Cell](w, "test.cell")
		column := cells.Write(w.SpawnBatch(shape.Len(), cells.Of(0)))
		for c := range column {
			column[c] = lattice.Cell(c)
		}
		numbers, offset := slices.Clone(column), lattice.Point{X: 1, Y: -1, Z: 1}
		stride := offset
		if shape.Periodic {
			stride = offset.Add(lattice.Point{X: -3 * shape.Width, Y: 2 * shape.Height})
		}
		check.OK(t, schedule(t, w, workers, rules.StrideSystem(cells, scheduler.Const(shape), scheduler.Const(stride))).Step(1))
		for c, got := range column {
			check.Equal(t, "cell", got, around(shape, numbers, lattice.Nowhere, c)(offset))
		}
	})
}

func randomField[T any](t *testing.T, w *store.World, name string, shape lattice.Shape, blank T, value func() T) *lattice.Field[T] {
	f := register(t, w, name, shape, blank)
	cells := f.Write()
	for i := range cells {
		cells[i] = value()
	}
	return f
}

// agree steps a system twice, and compares the field with what next makes of each old cell.
func agree[T comparable](t *testing.T, w *store.World, workers int, system scheduler.System, f *lattice.Field[T], next func(old []T, c int) T) {
	t.Helper()
	s := schedule(t, w, workers, system)
	defer s.Close()
	for range 2 {
		old := slices.Clone(f.Read())
		check.OK(t, s.Step(0.25))
		for c, got := range f.Read() {
			if want := next(old, c); got != want {
				t.Fatalf("%s on %v with %d workers: cell %d is %v, want %v", system.Name, f.Shape(), workers, c, got, want)
			}
		}
	}
}

func TestPlainStencilsAgreeWithBruteForce(t *testing.T) {
	const blank = 77
	for seed := range 48 {
		r, w := seeded(seed), store.NewWorld()
		radius, solid, diamond := 1+r.IntN(3), r.IntN(2) == 0, r.IntN(2) == 0
		shape, neighbourhood := randomShape(r, radius, solid), offsets(radius, solid, diamond)
		f := randomField(t, w, "test.field", shape, blank, r.Uint32)
		neighbours := map[[2]bool]func(*lattice.Near[uint32], int) iter.Seq2[lattice.Point, uint32]{
			{false, false}: (*lattice.Near[uint32]).Moore, {false, true}: (*lattice.Near[uint32]).VonNeumann,
			{true, false}: (*lattice.Near[uint32]).Moore3, {true, true}: (*lattice.Near[uint32]).VonNeumann3,
		}[[2]bool{solid, diamond}]
		system := lattice.Stencil("mix", f, radius, func(cell *uint32, near *lattice.Near[uint32]) {
			for _, other := range neighbours(near, radius) {
				*cell = *cell*31 + other
			}
			*cell += near.At(0, 0)
		})
		agree(t, w, []int{1, 2, 7, 64}[seed%4], system, f, func(old []uint32, c int) uint32 {
			cell, at := old[c], around(shape, old, blank, c)
			for _, offset := range neighbourhood {
				cell = cell*31 + at(offset)
			}
			return cell + old[c]
		})
	}
}

func TestCompiledStencilsAgreeWithBruteForce(t *testing.T) {
	seed := 0
	everyWay(t, func(workers int) {
		for range 3 {
			seed++
			checkBlur(t, seeded(seed), workers)
			checkLife(t, seeded(seed), workers)
			checkClimb(t, seeded(seed), workers)
		}
	})
}

func checkBlur(t *testing.T, r *rand.Rand, workers int) {
	w, shape, neighbourhood := store.NewWorld(), randomShape(r, 2, r.IntN(4) == 0), offsets(2, false, true)
	f := randomField(t, w, "test.heat", shape, 0.5, r.Float32)
	agree(t, w, workers, rules.BlurSystem(f, f, scheduler.Dt), f, func(old []float32, c int) float32 {
		cell, at := old[c], around(shape, old, 0.5, c)
		for _, offset := range neighbourhood {
			cell += float32(0.25 * float32(offset.X+3*offset.Y) * at(offset))
		}
		return cell - at(lattice.Point{X: -1, Y: -2})
	})
}

func checkLife(t *testing.T, r *rand.Rand, workers int) {
	w, shape, neighbourhood := store.NewWorld(), randomShape(r, 1, true), offsets(1, true, false)
	f := randomField(t, w, "test.alive", shape, false, func() bool { return r.IntN(2) == 0 })
	agree(t, w, workers, rules.LifeSystem(f, f), f, func(old []bool, c int) bool {
		count, at := 0, around(shape, old, false, c)
		for _, offset := range neighbourhood {
			if at(offset) {
				count++
			}
		}
		return count%3 == 1 || old[c] && count > 12
	})
}

func checkClimb(t *testing.T, r *rand.Rand, workers int) {
	w, shape, neighbourhood := store.NewWorld(), randomShape(r, 1, true), offsets(1, true, true)
	sea := rules.Ground{Wet: true}
	ground := randomField(t, w, "test.ground", shape, sea, func() rules.Ground {
		return rules.Ground{Height: r.Float64(), Wet: r.IntN(3) == 0, Steps: int16(r.IntN(9) - 1)}
	})
	ways := register(t, w, "test.way", shape, int32(5))
	agree(t, w, workers, rules.ClimbSystem(ways, ground, ground), ways, func(old []int32, c int) int32 {
		at := around(shape, ground.Read(), sea, c)
		for _, offset := range neighbourhood {
			if other := at(offset); !other.Wet && other.Steps < 0 {
				return old[c]
			} else if !other.Wet && other.Height > ground.Read()[c].Height {
				return int32(1000 + offset.X + 10*offset.Y + 100*offset.Z)
			}
		}
		return old[c] + 1000
	})
}

// The checksum is pinned, so it is also the same on every architecture.
func TestDiceGiveOneChecksumAndFramesDoNotAllocate(t *testing.T) {
	everyWay(t, func(workers int) {
		w := store.NewWorld()
		shape := lattice.Shape{Width: 101, Height: 99, Periodic: true}
		heat, plain := register(t, w, "test.heat", shape, float32(0)), register(t, w, "test.plain", shape, 1)
		s := schedule(t, w, workers, scheduler.Chain(rules.SparkSystem(heat, heat), lattice.Stencil("sum", plain, 1, addNeighbours))...)
		for range 10 {
			check.OK(t, s.Step(1))
		}
		check.Equal(t, "checksum", fmt.Sprintf("%016x", w.Checksum()), "c58b5fbee82f2019")
		var sum, squares float64
		for _, x := range heat.Read() {
			sum, squares = sum+float64(x), squares+float64(x-1)*float64(x-1)
		}
		// Each cell is a sum of independent draws, with weights that halve.
		if mean, variance := sum/9999, squares/9999; mean < 0.98 || mean > 1.02 || variance < 0.105 || variance > 0.117 {
			t.Fatalf("the mean is %v and the variance %v, want 1 and 1/9", mean, variance)
		}
		if workers < 64 {
			check.NoAllocs(t, "a frame", func() { check.OK(t, s.Step(1)) })
		}
	})
}

func addNeighbours(cell *int, near *lattice.Near[int]) {
	for _, other := range near.Moore(1) {
		*cell = (*cell + other) % 1000
	}
}

func TestAccessIsDerived(t *testing.T) {
	w, shape := store.NewWorld(), lattice.Shape{Width: 4, Height: 4, Depth: 4}
	ways, ground := register(t, w, "test.way", shape, int32(0)), register(t, w, "test.ground", shape, rules.Ground{})
	grass, cells, food := register(t, w, "test.grass", shape, float32(2)), store.Register[lattice.Cell](w, "test.cell"), store.Register[float32](w, "test.food")
	sheep := w.Spawn(cells.Of(9), food.Of(1))
	s := schedule(t, w, 2, rules.ClimbSystem(ways, ground, ground), rules.GrazeSystem(cells, food, grass.Table), rules.SparkSystem(grass, grass))
	plan := s.Plan()
	check.Slice(t, "what climb reads", plan.Systems[0].Reads, "test.ground")
	check.Slice(t, "what climb writes", plan.Systems[0].Writes, "test.way")
	check.Equal(t, "conflicts", len(plan.Conflicts), 1)
	check.Slice(t, "what graze and spark conflict over", plan.Conflicts[0].Over, "test.grass")
	check.OK(t, s.Step(1))
	eaten, _ := food.Get(sheep)
	check.Equal(t, "food", eaten, 3)
}

func TestSenselessStencilsAreRefusedBeforeAnythingChanges(t *testing.T) {
	w := store.NewWorld()
	flat := lattice.Shape{Width: 9, Height: 6, Periodic: true}
	torus, strip := register(t, w, "test.torus", flat, 1), register(t, w, "test.strip", lattice.Shape{Width: 1 << 20, Height: 1, Depth: 1}, 1)
	alive, other := register(t, w, "test.alive", flat, true), register(t, w, "test.other", lattice.Shape{Width: 6, Height: 9, Depth: 1}, true)
	for want, system := range map[string]scheduler.System{
		"the radius is 0; it must be at least 1":                lattice.Stencil("a", torus, 0, addNeighbours),
		"the radius is 3, so a neighbourhood would overlap":     lattice.Stencil("a", torus, 3, addNeighbours),
		"the radius is 10, which is more than any side":         lattice.Stencil("a", torus, 10, addNeighbours),
		"too large: a radius of 1000000":                        lattice.Stencil("a", strip, 1_000_000, addNeighbours),
		`"test.other" is 6 × 9 × 1, but the sweep is 9 × 6, pe`: rules.LifeSystem(alive, other),
	} {
		_, err := scheduler.New(w, scheduler.Options{}, system)
		check.Error(t, err, want)
	}
	for want, system := range map[string]scheduler.System{
		"leaves a lattice that has no Depth": rules.LifeSystem(alive, alive),
		"beyond the step's radius":           lattice.Stencil("a", torus, 1, func(cell *int, near *lattice.Near[int]) { *cell = near.At(2, 0) + 1 }),
	} {
		s := schedule(t, w, 2, system)
		check.Error(t, s.Step(1), want)
		s.AcceptPartialFrame()
	}
	check.Equal(t, "cells that changed", slices.ContainsFunc(torus.Read(), func(n int) bool { return n != 1 }) || slices.Contains(alive.Read(), false), false)
	check.Panics(t, "the radius is -1", func() { _ = slices.Collect(flat.Moore(0, -1)) })
	check.Panics(t, "no cell 54", func() { _ = slices.Collect(flat.Moore(54, 1)) })
	check.Panics(t, "a cell that the lattice does not have", func() { flat.Point(54) })
}

func TestASweepSharesItsLinesAmongTheWorkers(t *testing.T) {
	w := store.NewWorld()
	f := register(t, w, "test.field", lattice.Shape{Width: 2, Height: 5, Depth: 7}, lattice.Cell(1))
	visitors := make([]*lattice.Line, 35)
	s := schedule(t, w, 7, scheduler.System{Name: "number", Create: func(s *scheduler.Setup) scheduler.Step {
		cells := lattice.Writes(s, f)
		return lattice.NewSweep(s, f.Shape()).EachLine(func(line *lattice.Line) {
			cells.In(line)[1] += line.First()
			visitors[line.First()/2] = line
		})
	}})
	check.OK(t, s.Step(1))
	for c := lattice.Cell(1); c < 70; c += 2 {
		check.Equal(t, "cell", f.Get(c), c)
	}
	check.Equal(t, "bands", len(slices.Compact(visitors)), 7)
}

func TestAKernelKnowsItsCell(t *testing.T) {
	w := store.NewWorld()
	f := register(t, w, "test.field", lattice.Shape{Width: 37, Height: 5, Depth: 3}, int32(7))
	s := schedule(t, w, 3, scheduler.Chain(rules.NumberSystem(f), rules.GrowSystem(f))...)
	check.OK(t, s.Step(1))
	for c, n := range f.Read() {
		check.Equal(t, "a cell", n, int32(9+c))
	}
	check.NoAllocs(t, "a frame", func() { check.OK(t, s.Step(1)) })
}
