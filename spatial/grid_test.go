package spatial_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/spatial"
	"github.com/swath-ecs/swath/store"
)

type (
	vec32 = motion.Vec3[float32]
	vec64 = motion.Vec3[float64]
)

var nan, inf = math.NaN(), math.Inf(1)

func vec[F kernels.Float](v [3]F) motion.Vec3[F] { return motion.Vec3[F]{X: v[0], Y: v[1], Z: v[2]} }

func oneOf[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }

func trials(n int) uint64 {
	if testing.Short() {
		return uint64(n / 8)
	}
	return uint64(n)
}

// A scatter is a way to choose coordinates.
type scatter struct {
	name string
	draw func(*rand.Rand) float64
	// exact says that wrapping a coordinate into a period does not round it.
	exact bool
}

func lattice(rng *rand.Rand) float64 { return float64(rng.IntN(81)-40) / 4 }

func uniform(rng *rand.Rand) float64 { return rng.Float64()*15.9 - 8 }

func rarely(usual func(*rand.Rand) float64, odd ...float64) func(*rand.Rand) float64 {
	return func(rng *rand.Rand) float64 {
		if rng.IntN(40) == 0 {
			return oneOf(rng, odd...)
		}
		return usual(rng)
	}
}

var scatters = []scatter{
	{"uniform", uniform, false},
	{"lattice", lattice, true},
	{"not finite", rarely(lattice, nan, inf, -inf), true},
	{"outliers", rarely(uniform, 1e6, -1e12, 3e38, -3e38, math.MaxFloat64, -math.MaxFloat64), false},
	{"clusters", func(rng *rand.Rand) float64 { return lattice(rng)/8 + oneOf(rng, 0, 1e5, -3e4) }, true},
	{"coincident", func(*rand.Rand) float64 { return 3 }, true},
	{"minute", func(rng *rand.Rand) float64 { return uniform(rng) * oneOf(rng, 1e-25, 1e-44, 1e-170) }, false},
	{"tiny", func(rng *rand.Rand) float64 { return uniform(rng) * 1e-30 }, false},
	{"huge", func(rng *rand.Rand) float64 { return lattice(rng) * 0x1p100 }, false},
	{"every scale", func(rng *rand.Rand) float64 { return uniform(rng) * math.Pow(10, float64(-rng.IntN(30))) }, false},
	{"seams", func(rng *rand.Rand) float64 { return oneOf(rng, -8+rng.Float64()*1e-5, 8-1e-6-rng.Float64()*1e-5) }, false},
}

func eachScatter(t *testing.T, seeds int, comparisons ...func(*testing.T, scatter, uint64)) {
	for _, sc := range scatters {
		t.Run(sc.name, func(t *testing.T) {
			for seed := range trials(seeds) {
				for _, compare := range comparisons {
					compare(t, sc, seed)
				}
			}
		})
	}
}

// A space is the model that a grid is compared with.
type space[F kernels.Float] struct {
	dim      int
	lo, hi   [3]F
	entities []store.Entity
	points   [][3]F
}

func (s *space[F]) offset(axis int, from, to F) F {
	lo, period := s.lo[axis], s.hi[axis]-s.lo[axis]
	if period == 0 {
		return to - from
	}
	wrap := func(x F) F {
		if lo <= x && x < s.hi[axis] {
			return x
		}
		return F(float64(x) - float64(period)*math.Floor(float64(x-lo)/float64(period)))
	}
	d := wrap(to) - wrap(from)
	for _, image := range []F{d - period, d + period} {
		if math.Abs(float64(image)) < math.Abs(float64(d)) {
			return image
		}
	}
	return d
}

func (s *space[F]) usable(p [3]F) bool {
	return !slices.ContainsFunc(p[:s.dim], func(x F) bool { return math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) })
}

func (s *space[F]) within(center [3]F, radius F) []spatial.Neighbor[F] {
	var found []spatial.Neighbor[F]
	for i, p := range s.points {
		var d [3]F
		for axis := range s.dim {
			d[axis] = s.offset(axis, center[axis], p[axis])
		}
		dist2 := F(d[0]*d[0]) + F(d[1]*d[1]) + F(d[2]*d[2]) //nolint:unconvert // prevents fusing
		if s.usable(p) && s.usable(center) && radius >= 0 && squareOf(vec(d), radius) <= squareOf(motion.Vec3[F]{X: radius}, radius) {
			found = append(found, spatial.Neighbor[F]{Entity: s.entities[i], Offset: vec(d), Dist2: dist2})
		}
	}
	return byDistance(found)
}

func longest[F kernels.Float](d motion.Vec3[F]) F { return max(d.X, -d.X, d.Y, -d.Y, d.Z, -d.Z) }

// squareOf returns the square of d's length in a power of two near unit, so that
// lengths like unit are rounded as usual but stay in range.
func squareOf[F kernels.Float](d motion.Vec3[F], unit F) (sum F) {
	_, exponent := math.Frexp(float64(unit))
	if unit == 0 {
		exponent = -1074
	}
	for _, x := range [...]F{d.X, d.Y, d.Z} {
		x = F(math.Ldexp(float64(x), -exponent))
		sum += rounded(x, x)
	}
	return sum
}

func byDistance[F kernels.Float](ns []spatial.Neighbor[F]) []spatial.Neighbor[F] {
	slices.SortFunc(ns, func(a, b spatial.Neighbor[F]) int {
		unit := min(longest(a.Offset), longest(b.Offset))
		if unit == 0 {
			return cmp.Or(cmp.Compare(longest(a.Offset), longest(b.Offset)), cmp.Compare(a.Entity, b.Entity))
		}
		return cmp.Or(cmp.Compare(squareOf(a.Offset, unit), squareOf(b.Offset, unit)), cmp.Compare(a.Entity, b.Entity))
	})
	return ns
}

func withoutSlots[F kernels.Float](ns []spatial.Neighbor[F]) []spatial.Neighbor[F] {
	for i := range ns {
		ns[i].Slot = 0
	}
	return ns
}

func TestGridAgreesWithBruteForce(t *testing.T) {
	eachScatter(t, 80, compareGrid[float32], compareGrid[float64])
}

func compareGrid[F kernels.Float](t *testing.T, sc scatter, seed uint64) {
	rng, w := rand.New(rand.NewPCG(seed, 1)), store.NewWorld()
	model := space[F]{dim: 2 + rng.IntN(2)}
	if sc.name != "outliers" && rng.IntN(2) == 0 {
		for axis := range 3 {
			if rng.IntN(4) > 0 {
				model.lo[axis], model.hi[axis] = -8, 8
			}
			if sc.exact && rng.IntN(2) == 0 {
				model.hi[axis] = oneOf[F](rng, 0.75, 11, 5000)
			}
		}
	}
	draw := func() [3]F { return [3]F{F(sc.draw(rng)), F(sc.draw(rng)), F(sc.draw(rng))} }
	flat, solid := store.Register[[2]F](w, "test.flat"), store.Register[[3]F](w, "test.solid")
	other, hidden := store.Register[int](w, "test.other"), store.Register[struct{}](w, "test.hidden")
	for range oneOf(rng, 0, 1, 5, 60, 300, 800) {
		p := draw()
		e := w.Spawn(flat.Of([2]F(p[:2])), solid.Of(p))
		switch rng.IntN(10) {
		case 0:
			hidden.Add(e, struct{}{})
		case 1:
			w.Disable(e)
		case 2, 3:
			other.Add(e, 1)
			fallthrough
		default:
			model.entities, model.points = append(model.entities, e), append(model.points, p)
		}
	}
	options := spatial.GridOptions[F]{
		CellSize: oneOf[F](rng, 0, 0, 1e-30, 0.01, 0.3, 1, 2.5, 7, 1e30),
		Period:   spatial.Box[F]{Min: vec(model.lo), Max: vec(model.hi)},
	}
	grid := spatial.NewGrid([]store.AnyComponent{flat, solid}[model.dim-2], options, store.Without(hidden))
	grid.Refresh()
	for i := range 12 {
		for j := 0; i == 6 && j < 100; j++ { // searches from afar change how Nearest goes about it
			grid.Nearest(make([]spatial.Neighbor[F], 1), motion.Vec3[F]{X: 1e37}, F(inf))
		}
		center := draw()
		if len(model.points) > 0 && rng.IntN(2) == 0 {
			center = oneOf(rng, model.points...)
		}
		radius := F(oneOf(rng, 0, 1e-40, 2e-30, 1e-24, 7e-20, 1e-5, 0.25, 1, 1, 2, rng.Float64()*9, 8, 40, 1e5, 1e25, 3e30, 1e200, inf, -1, nan))
		what := fmt.Sprintf("seed %d, %T, %dD, %v: within %v of %v", seed, radius, model.dim, options, radius, center)
		want := model.within(center, radius)
		check.Slice(t, what, byDistance(withoutSlots(slices.Collect(grid.Within(vec(center), radius)))), want...)
		k := oneOf(rng, 0, 1, 3, 20, 50, 500)
		nearest := grid.Nearest(make([]spatial.Neighbor[F], k), vec(center), radius)
		check.Slice(t, fmt.Sprint(what, ", nearest ", k), withoutSlots(nearest), want[:min(k, len(want))]...)
		rarity := oneOf[uint32](rng, 2, 7, 100)
		rejected := func(n spatial.Neighbor[F]) bool { return n.Entity.Index()%rarity != 1 }
		want = slices.DeleteFunc(want, rejected)
		nearest = grid.NearestFunc(make([]spatial.Neighbor[F], k), vec(center), radius, func(n spatial.Neighbor[F]) bool { return !rejected(n) })
		check.Slice(t, fmt.Sprint(what, ", filtered nearest ", k), withoutSlots(nearest), want[:min(k, len(want))]...)
	}
}

func TestLargeGridKeepsEachEntityWithItsPosition(t *testing.T) {
	c := newCloud(40_000)
	seen := make([]bool, c.grid.Len())
	for n := range c.grid.Within(vec32{}, 1000) {
		if p, _ := c.pos.Get(n.Entity); p != n.Offset || seen[n.Slot] {
			t.Fatalf("found %v, whose position is %v; slot seen before: %v", n, p, seen[n.Slot])
		}
		seen[n.Slot] = true
	}
	check.Equal(t, "first slot not seen", slices.Index(seen, false), -1)
	check.Equal(t, "Len", len(seen), 40_000)
}

func newPoints(points ...vec32) (*store.World, store.Component[vec32], []store.Entity) {
	w := store.NewWorld()
	pos := store.Register[vec32](w, "test.position")
	entities := make([]store.Entity, len(points))
	for i, p := range points {
		entities[i] = w.Spawn(pos.Of(p))
	}
	return w, pos, entities
}

func entitiesNear(g *spatial.Grid[float32], center vec32, radius float32) (found []store.Entity) {
	for n := range g.Within(center, radius) {
		found = append(found, n.Entity)
	}
	return found
}

func TestNeighborsComeByCellThenRow(t *testing.T) {
	_, pos, e := newPoints(vec32{Z: 1}, vec32{Y: 1}, vec32{X: 1.5}, vec32{X: 1}, vec32{})
	grid := spatial.NewGrid(pos, spatial.GridOptions[float32]{CellSize: 1})
	grid.Refresh()
	check.Slice(t, "order", entitiesNear(grid, vec32{}, 2), e[4], e[2], e[3], e[1], e[0])
	for n := range grid.Within(vec32{}, 2) {
		check.Equal(t, "before a break", n.Entity, e[4])
		break
	}
}

func TestNeighborOrderIgnoresKernelLevel(t *testing.T) {
	defer func(l kernels.Level) { check.OK(t, kernels.Use(l)) }(kernels.Current())
	c := newCloud(2000)
	want := entitiesNear(c.grid, vec32{X: 4, Y: 4, Z: 4}, 3)
	for _, level := range kernels.Levels() {
		check.OK(t, kernels.Use(level))
		c.rebuild()
		check.Slice(t, level.String(), entitiesNear(c.grid, vec32{X: 4, Y: 4, Z: 4}, 3), want...)
	}
}

func TestPeriodTakesInFarPositions(t *testing.T) {
	_, pos, e := newPoints(vec32{X: 0x1p100}, vec32{X: -1e-30}, vec32{X: 5})
	grid := spatial.NewGrid(pos, spatial.GridOptions[float32]{CellSize: 1, Period: spatial.Box[float32]{Max: vec32{X: 8}}})
	grid.Refresh()
	check.Slice(t, "near the seam", entitiesNear(grid, vec32{X: -0x1p90}, 0.5), e[0], e[1])
}

func TestOutliersCostLittleMemory(t *testing.T) {
	_, pos, _ := newPoints(vec32{}, vec32{X: 1e3, Y: 1e3, Z: 1e3}, vec32{X: -3e38, Y: 3e38})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	spatial.NewGrid(pos, spatial.GridOptions[float32]{CellSize: 1e-3}).Refresh()
	runtime.ReadMemStats(&after)
	if n := after.TotalAlloc - before.TotalAlloc; n > 1<<20 {
		t.Errorf("a grid of three points took %d bytes", n)
	}
}

func TestGridDoesNotAllocate(t *testing.T) {
	for _, first := range []float32{0, 1e30, float32(nan)} {
		c := newCloud(3000)
		c.pos.Write(c.rows)[0].X = first
		carried := spatial.Carry(c.grid, c.pos)
		var nearest [5]spatial.Neighbor[float32]
		found := 0
		check.NoAllocs(t, fmt.Sprint("a grid with a point at ", first), func() {
			for i, points := 0, c.pos.Write(c.rows); i < len(points); i++ {
				points[i].Y *= 1.1
			}
			carried.Refresh()
			for n := range c.grid.Within(vec32{X: 3}, 4) {
				if carried.Values()[n.Slot].X < 100 {
					found++
				}
			}
			found += len(c.grid.Nearest(nearest[:], vec32{}, float32(inf)))
			found += len(c.grid.NearestFunc(nearest[:], vec32{}, float32(inf), func(n spatial.Neighbor[float32]) bool {
				return int(n.Slot)%100 == len(nearest)
			}))
		})
		check.Equal(t, "something was found", found > 0, true)
	}
}

func TestMisusePanics(t *testing.T) {
	w, pos, _ := newPoints(vec32{})
	type options = spatial.GridOptions[float32]
	grid, tree := spatial.NewGrid(pos, options{}), spatial.NewTree[float32](store.Register[[6]float32](w, "test.bounds"))
	for _, read := range []func(){
		func() { entitiesNear(grid, vec32{}, 1) },
		func() { grid.Nearest(nil, vec32{}, 1) },
		func() { spatial.Carry(grid, pos).Values() },
		func() { tree.Overlaps(nil, spatial.Box[float32]{}) },
		func() { tree.Raycast(spatial.Ray{}) },
		func() { tree.RaycastAll(nil, spatial.Ray{}) },
	} {
		check.Panics(t, "Setup.Consults", read)
	}
	check.Panics(t, "zero handle", func() { spatial.NewGrid(store.Component[vec32]{}, options{}) })
	check.Panics(t, "2 or 3 floats", func() { spatial.NewGrid(store.Register[float32](w, "test.mass"), options{}) })
	check.Panics(t, "not made of float64", func() { spatial.NewGrid(pos, spatial.GridOptions[float64]{}) })
	check.Panics(t, "CellSize", func() { spatial.NewGrid(pos, options{CellSize: -1}) })
	check.Panics(t, "CellSize", func() { spatial.NewGrid(pos, options{CellSize: float32(nan)}) })
	check.Panics(t, "Period", func() { spatial.NewGrid(pos, options{Period: spatial.Box[float32]{Min: vec32{X: 1}}}) })
	check.Panics(t, "6 floats", func() { spatial.NewTree[float32](pos) })
}
