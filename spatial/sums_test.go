package spatial_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/spatial"
	"github.com/swath-ecs/swath/store"
)

// totals is what Gather gives.
type totals[F kernels.Float] struct{ weights, offsets, values []F }

func newTotals[F kernels.Float](n, dim, width int) totals[F] {
	return totals[F]{make([]F, n), make([]F, n*dim), make([]F, n*width)}
}

// expect compares bits, except those of a NaN.
func (got totals[F]) expect(t *testing.T, what string, want totals[F]) {
	t.Helper()
	wanted := slices.Concat(want.weights, want.offsets, want.values)
	for i, x := range slices.Concat(got.weights, got.offsets, got.values) {
		a, b := float64(x), float64(wanted[i])
		if math.Float64bits(a) != math.Float64bits(b) && !(math.IsNaN(a) && math.IsNaN(b)) {
			t.Fatalf("%s: lane %d for %d entities is %v, want %v", what, i, len(got.weights), a, b)
		}
	}
}

func rounded[F kernels.Float](x, y F) F {
	return F(x * y) //nolint:unconvert // prevents fusing
}

// A crowd is entities with positions and values of any width.
type crowd[F kernels.Float] struct {
	w          *store.World
	dim, width int
	position   store.AnyComponent
	options    spatial.SumOptions[F]
	entities   []store.Entity
	points     map[store.Entity][3]F // of those that are enabled
	values     map[store.Entity][3]F
}

func newCrowd[F kernels.Float](n, dim, width int, rng *rand.Rand, draw func(*rand.Rand) float64) *crowd[F] {
	w := store.NewWorld()
	flat, solid := store.Register[[2]F](w, "test.flat"), store.Register[[3]F](w, "test.solid")
	one, two, three := store.Register[F](w, "test.one"), store.Register[[2]F](w, "test.two"), store.Register[[3]F](w, "test.three")
	c := &crowd[F]{w: w, dim: dim, width: width, points: map[store.Entity][3]F{}, values: map[store.Entity][3]F{}}
	c.position, c.options.Values = []store.AnyComponent{flat, solid}[dim-2], []store.AnyComponent{nil, one, two, three}[width]
	for range n {
		p := [3]F{F(draw(rng)), F(draw(rng)), F(draw(rng))}
		v := [3]F{F(uniform(rng)), F(rarely(uniform, nan, inf)(rng)), F(uniform(rng))}
		values := []store.Value{flat.Of([2]F(p[:2])), solid.Of(p), one.Of(v[0]), two.Of([2]F(v[:2])), three.Of(v)}
		if rng.IntN(8) == 0 {
			values, v = values[:2], [3]F{}
		}
		e := w.Spawn(values...)
		c.entities = append(c.entities, e)
		if rng.IntN(10) == 0 {
			w.Disable(e)
			continue
		}
		c.points[e], c.values[e] = p, v
	}
	return c
}

// share returns a neighbour's d²/Radius².
func share[F kernels.Float](n spatial.Neighbor[F], radius F) F {
	if inverse := 1 / (radius * radius); inverse != 0 && !math.IsInf(float64(inverse), 0) {
		return rounded(n.Dist2, inverse)
	}
	return rounded(squareOf(n.Offset, radius), 1/squareOf(motion.Vec3[F]{X: radius}, radius))
}

// byWithin adds up the totals as the documentation defines them.
func (c *crowd[F]) byWithin(grid *spatial.Grid[F]) totals[F] {
	want, radius := newTotals[F](len(c.entities), c.dim, c.width), c.options.Radius
	for i, e := range c.entities {
		p, ok := c.points[e]
		if !ok {
			continue
		}
		bySlot := func(a, b spatial.Neighbor[F]) int { return cmp.Compare(a.Slot, b.Slot) }
		for _, n := range slices.SortedFunc(grid.Within(vec(p), radius), bySlot) {
			weight := F(1)
			for range c.options.Falloff {
				weight = rounded(weight, 1-share(n, radius))
			}
			want.weights[i] += weight
			for axis, d := range []F{n.Offset.X, n.Offset.Y, n.Offset.Z}[:c.dim] {
				want.offsets[i*c.dim+axis] += rounded(d, weight)
			}
			for lane := range c.width {
				want.values[i*c.width+lane] += rounded(c.values[n.Entity][lane], weight)
			}
		}
	}
	return want
}

func (c *crowd[F]) compare(t *testing.T, what string, options spatial.GridOptions[F]) {
	defer func(l kernels.Level) { check.OK(t, kernels.Use(l)) }(kernels.Current())
	grid := spatial.NewGrid(c.position, options)
	grid.Refresh()
	want := c.byWithin(grid)
	for _, level := range kernels.Levels() {
		check.OK(t, kernels.Use(level))
		sums, got := spatial.NewSums(grid, c.options), newTotals[F](len(c.entities), c.dim, c.width)
		sums.Refresh()
		sums.Gather(got.weights, got.offsets, got.values, c.entities)
		got.expect(t, fmt.Sprintf("%s, %v, %T, %dD, width %d, %v, radius %v, falloff %d",
			what, level, F(0), c.dim, c.width, options, c.options.Radius, c.options.Falloff), want)
	}
}

func TestSumsAgreeWithWithin(t *testing.T) {
	eachScatter(t, 96, compareSums[float32], compareSums[float64])
}

func compareSums[F kernels.Float](t *testing.T, sc scatter, seed uint64) {
	rng := rand.New(rand.NewPCG(seed, 2))
	c := newCrowd[F](oneOf(rng, 0, 1, 5, 60, 150), 2+int(seed%2), int(seed/2%4), rng, sc.draw)
	c.options.Radius, c.options.Falloff = oneOf[F](rng, 2e-30, 7e-20, 1e-5, 0.25, 1, 2, 3.3, 8, 40, 1e18, 3e30), rng.IntN(4)
	var lo, hi [3]F
	if rng.IntN(2) == 0 {
		for axis := range 3 {
			lo[axis], hi[axis] = -8, oneOf[F](rng, -8, 0.75, 8, 8, 5000)
		}
	}
	c.compare(t, fmt.Sprint("seed ", seed), spatial.GridOptions[F]{
		CellSize: oneOf[F](rng, 0, 0, 1e-30, 0.01, 0.3, 1, 2.5, 7, 1e30),
		Period:   spatial.Box[F]{Min: vec(lo), Max: vec(hi)},
	})
}

func TestSumsOverClustersAgreeWithWithin(t *testing.T) {
	for seed := range trials(48) {
		rng := rand.New(rand.NewPCG(seed, 3))
		dim, unit := 2+int(seed%2), oneOf(rng, 1, 1, 1, 0x1p-100, 0x1p100)
		c := newCrowd[float32](1200, dim, int(seed/2%4), rng, func(rng *rand.Rand) float64 {
			return unit * (uniform(rng)/float64(dim) + oneOf(rng, 0, 0, 0, 4096.0))
		})
		c.options.Radius, c.options.Falloff = float32(unit*oneOf(rng, 0.3, 1, 3)), rng.IntN(4)
		period := float32(unit * oneOf(rng, 0.0, 8192))
		c.compare(t, fmt.Sprint("seed ", seed), spatial.GridOptions[float32]{
			CellSize: float32(unit * oneOf(rng, 0, 0.3, 1)),
			Period:   spatial.Box[float32]{Max: vec32{X: period, Y: period, Z: period}},
		})
	}
}

func TestSumsOverOneCrowdedCell(t *testing.T) {
	c := newCrowd[float32](1300, 2, 2, rand.New(rand.NewPCG(1, 2)), uniform)
	c.options.Radius = 1
	c.compare(t, "crowded", spatial.GridOptions[float32]{CellSize: 100})
}

func TestSumsAreSharedAmongReaders(t *testing.T) {
	c := newCrowd[float32](5000, 3, 1, rand.New(rand.NewPCG(1, 2)), uniform)
	c.options.Radius = 1
	grid := spatial.NewGrid(c.position, spatial.GridOptions[float32]{CellSize: 1})
	sums := spatial.NewSums(grid, c.options)
	sums.Refresh()
	var readers sync.WaitGroup
	var results [4]totals[float32]
	for i := range results {
		got := newTotals[float32](len(c.entities), 3, 1)
		results[i] = got
		readers.Go(func() { sums.Gather(got.weights, got.offsets, got.values, c.entities) })
	}
	readers.Wait()
	want := c.byWithin(grid)
	for _, got := range results {
		got.expect(t, "a reader", want)
	}
}

func TestSumsFollowTheWorld(t *testing.T) {
	w := store.NewWorld()
	m := motion.Register[float32](w)
	spawn := func(x, mass float32) store.Entity { return w.Spawn(m.Position.Of(vec32{X: x}), m.Mass.Of(mass)) }
	entities := []store.Entity{spawn(0, 1), spawn(1, 2), spawn(9, 4), 0}
	grid := spatial.NewGrid(m.Position, spatial.GridOptions[float32]{CellSize: 2})
	sums, masses := spatial.NewSums(grid, spatial.SumOptions[float32]{Values: m.Mass}), make([]float32, 4)
	gather := func() { sums.Refresh(); sums.Gather(nil, nil, masses, entities) }
	expect := func(what string, want ...float32) {
		t.Helper()
		gather()
		check.Slice(t, what, masses, want...)
	}
	check.Slice(t, "sources", sums.DerivesFrom(), m.Position.Type(), m.Mass.Type())
	expect("at first", 3, 3, 4, 0)
	m.Mass.Set(entities[1], 8)
	expect("after a new value", 9, 9, 4, 0)
	m.Position.Set(entities[1], vec32{X: 8})
	expect("after a move", 1, 12, 12, 0)
	m.Mass.Remove(entities[2])
	expect("after a value has gone", 1, 8, 8, 0)
	w.Disable(entities[1])
	expect("after disabling", 1, 0, 0, 0)
	w.Destroy(entities[0])
	entities[3] = spawn(9, 16)
	expect("after an index is reused", 0, 0, 16, 16)
	check.NoAllocs(t, "a move, Refresh and Gather", func() { m.Position.Ptr(entities[3]).X++; gather() })
}

func TestSumsMisuse(t *testing.T) {
	w := store.NewWorld()
	m, wide := motion.Register[float32](w), store.Register[[4]float32](w, "test.wide")
	entities := []store.Entity{w.Spawn(m.Position.Of(vec32{}))}
	grid := spatial.NewGrid(m.Position, spatial.GridOptions[float32]{})
	for want, options := range map[string]spatial.SumOptions[float32]{
		"Radius is 0":      {},
		"Radius is -1":     {Radius: -1},
		"Radius is NaN":    {Radius: float32(nan)},
		"Radius is +Inf":   {Radius: float32(inf)},
		"Falloff is 4":     {Radius: 1, Falloff: 4},
		"Falloff is -1":    {Radius: 1, Falloff: -1},
		`"test.wide" is 4`: {Radius: 1, Values: wide},
	} {
		check.Panics(t, want, func() { spatial.NewSums(grid, options) })
	}
	sums, two := spatial.NewSums(grid, spatial.SumOptions[float32]{Radius: 1}), make([]float32, 2)
	check.Panics(t, "before the first Refresh", func() { sums.Gather(nil, nil, nil, entities) })
	sums.Refresh()
	check.Panics(t, "weights has 2 lanes; it must be nil or have 1", func() { sums.Gather(two, nil, nil, entities) })
	check.Panics(t, "offsets has 2 lanes; it must be nil or have 3", func() { sums.Gather(nil, two, nil, entities) })
	check.Panics(t, "values has 2 lanes; it must be nil or have 0", func() { sums.Gather(nil, nil, two, entities) })
	m.Position.Ptr(entities[0]).X++
	grid.Refresh()
	check.Panics(t, "sums are older than their grid", func() { sums.Gather(nil, nil, nil, entities) })
}
