package spatial_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/spatial"
	"github.com/swath-ecs/swath/store"
)

// A gas is entities of many kinds, of which those that are not aloof are in some pairs.
type gas[F kernels.Float] struct {
	w        *store.World
	rng      *rand.Rand
	draw     func(*rand.Rand) float64
	dim      int
	options  spatial.PairOptions[F]
	pairs    *spatial.Pairs[F]
	flat     store.Component[[2]F]
	solid    store.Component[[3]F]
	position store.AnyComponent
	charge   store.Component[F]
	met      store.Component[[]spatial.Pair[F, F]]
	aloof    store.Component[struct{}]
	heavy    store.Component[struct{}]
}

// newGas registers the charge and the tag aloof with the traits.
func newGas[F kernels.Float](seed uint64, dim int, options spatial.PairOptions[F], traits ...store.Option) *gas[F] {
	w := store.NewWorld()
	g := &gas[F]{w: w, rng: rand.New(rand.NewPCG(seed, 1)), draw: uniform, dim: dim, options: options}
	g.flat, g.solid = store.Register[[2]F](w, "test.flat"), store.Register[[3]F](w, "test.solid")
	g.charge, g.aloof = store.Register[F](w, "test.charge", traits...), store.Register[struct{}](w, "test.aloof", traits...)
	g.met, g.heavy = store.Register[[]spatial.Pair[F, F]](w, "test.met"), store.Register[struct{}](w, "test.heavy")
	g.position = []store.AnyComponent{g.flat, g.solid}[dim-2]
	g.pairs = spatial.NewPairs("test.pairs", g.position, options, store.Without(g.aloof))
	return g
}

// cubeOf returns a period from -half to half on each axis.
func cubeOf[F kernels.Float](half F) spatial.Box[F] {
	return spatial.Box[F]{Min: vec([3]F{-half, -half, -half}), Max: vec([3]F{half, half, half})}
}

func (g *gas[F]) spawn(n int) {
	for range n {
		p := [3]F{F(g.draw(g.rng)), F(g.draw(g.rng)), F(g.draw(g.rng))}
		e := g.w.Spawn(g.flat.Of([2]F(p[:])), g.solid.Of(p), g.met.Of(nil))
		if g.rng.IntN(4) > 0 {
			g.charge.Add(e, F(g.rng.Float32()))
		}
		switch g.rng.IntN(12) {
		case 0:
			g.aloof.Add(e, struct{}{})
		case 1:
			g.w.Disable(e)
		case 2, 3, 4:
			g.heavy.Add(e, struct{}{})
		}
	}
}

func (g *gas[F]) entities(terms ...store.Term) (all []store.Entity) {
	for rows := range g.w.Query(append(terms, store.With(g.position))...).Tables() {
		all = append(all, rows.Entities()...)
	}
	return all
}

func (g *gas[F]) at(e store.Entity) []F {
	if g.dim == 2 {
		return g.flat.Ptr(e)[:]
	}
	return g.solid.Ptr(e)[:]
}

// peek is at without a write stamp.
func (g *gas[F]) peek(e store.Entity) [3]F {
	if g.dim == 2 {
		p, _ := g.flat.Get(e)
		return [3]F{p[0], p[1]}
	}
	p, _ := g.solid.Get(e)
	return p
}

// jiggle moves everything by up to a sixteenth on each axis.
func (g *gas[F]) jiggle() {
	for _, e := range g.entities() {
		for i := range g.dim {
			g.at(e)[i] += F(g.rng.IntN(5)-2) / 32
		}
	}
}

// change does one thing of any kind to the world, or nothing.
func (g *gas[F]) change() {
	all := g.entities(store.IncludeDisabled())
	if len(all) == 0 {
		g.spawn(40)
		return
	}
	switch e := oneOf(g.rng, all...); g.rng.IntN(16) {
	case 0:
		g.spawn(1 + g.rng.IntN(3))
	case 1:
		g.w.Destroy(e)
	case 2:
		g.w.Destroy(e)
		g.spawn(1)
	case 3:
		_ = g.charge.Remove(e) || g.charge.Add(e, 7)
	case 4:
		_ = g.aloof.Remove(e) || g.aloof.Add(e, struct{}{})
	case 5:
		_ = g.heavy.Remove(e) || g.heavy.Add(e, struct{}{})
	case 6:
		g.w.Disable(e)
		g.w.Enable(oneOf(g.rng, all...))
	case 7:
		g.charge.Set(e, F(g.rng.Float32()))
	case 8:
		g.at(e)[g.rng.IntN(g.dim)] = F(g.draw(g.rng))
	case 9:
		g.solid.SortBy(g.w.Query(store.With(g.solid)), func(*[3]F) int64 { return g.rng.Int64() })
	case 10:
	default:
		g.jiggle()
	}
}

// recorder notes in a component the neighbours of each entity that satisfies the terms.
func (g *gas[F]) recorder(name string, into store.Component[[]spatial.Pair[F, F]], terms ...store.Term) scheduler.System {
	return scheduler.System{Name: name, Create: func(s *scheduler.Setup) scheduler.Step {
		s.Where(terms...)
		neighbors, lists := spatial.NeighborsIn[F, F](s, g.pairs, g.charge), scheduler.Writes(s, into)
		return s.EachTile(func(t scheduler.Tile) {
			near, met := neighbors.In(t), lists.In(t)
			for i := range near {
				met[i] = met[i][:0]
				for other := range near[i].All {
					met[i] = append(met[i], other)
				}
			}
		})
	}}
}

func (g *gas[F]) schedule(t *testing.T, workers int, systems ...scheduler.System) *scheduler.Scheduler {
	t.Helper()
	s, err := scheduler.New(g.w, scheduler.Options{Workers: workers, ForceParallel: true}, systems...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

// offset returns the way from p to the nearest image of q, and its length, in double precision.
func (g *gas[F]) offset(p, q [3]F) (d [3]float64, length float64) {
	period := 2 * float64(g.options.Period.Max.X)
	for i := range g.dim {
		if d[i] = float64(q[i]) - float64(p[i]); period != 0 {
			d[i] = math.Remainder(math.Remainder(float64(q[i]), period)-math.Remainder(float64(p[i]), period), period)
		}
	}
	return d, math.Sqrt(d[0]*d[0] + d[1]*d[1] + d[2]*d[2])
}

// verify compares what a recorder has noted with brute force. Unless the
// arithmetic is exact, a pair within rounding of the radius may go either way.
func (g *gas[F]) verify(t *testing.T, what string, exact bool, in store.Component[[]spatial.Pair[F, F]], terms ...store.Term) {
	t.Helper()
	radius, tolerance := float64(g.options.Radius), 1e-5
	if exact {
		tolerance = 0
	}
	all := g.entities(store.Without(g.aloof))
	points := make([][3]F, len(all))
	for i, e := range all {
		points[i] = g.peek(e)
	}
	for _, e := range g.entities(append(terms, store.Without(g.aloof))...) {
		met, _ := in.Get(e)
		p, matched := g.peek(e), 0
		for i, other := range all {
			d, length := g.offset(p, points[i])
			if other == e || !(length <= radius+tolerance) {
				continue
			}
			at := slices.IndexFunc(met, func(p spatial.Pair[F, F]) bool { return p.Entity == other })
			if at < 0 {
				if length <= radius-tolerance {
					t.Fatalf("%s: the entity at %v misses the one at %v", what, p, points[i])
				}
				continue
			}
			matched++
			got := met[at]
			charge, _ := g.charge.Get(other)
			wrong := math.Abs(float64(got.Offset.X)-d[0]) + math.Abs(float64(got.Offset.Y)-d[1]) + math.Abs(float64(got.Offset.Z)-d[2])
			if got.Value != charge || !(wrong <= tolerance) || !(math.Abs(float64(got.Dist2)-length*length) <= 1e-4) {
				t.Fatalf("%s: from %v to %v is %+v, want the offset %v and the value %v", what, p, points[i], got, d, charge)
			}
		}
		if matched != len(met) {
			t.Fatalf("%s: the entity at %v has %d neighbours, want %d: %v", what, p, len(met), matched, met)
		}
	}
}

func TestPairsAgreeWithBruteForce(t *testing.T) {
	eachScatter(t, 16, comparePairs[float32], comparePairs[float64])
}

func comparePairs[F kernels.Float](t *testing.T, sc scatter, seed uint64) {
	rng := rand.New(rand.NewPCG(seed, 2))
	options := spatial.PairOptions[F]{Radius: oneOf[F](rng, 0.25, 1.25, 3, 7), Skin: F(seed/4%2) / 2, Period: cubeOf(F(seed / 2 % 2 * 8))}
	g := newGas(seed, 2+int(seed%2), options, oneOf(rng, nil, []store.Option{store.Switchable()})...)
	g.draw = sc.draw
	g.spawn(oneOf(rng, 0, 1, 17, 90, 90, 90))
	s := g.schedule(t, oneOf(rng, 1, 3), g.recorder("record", g.met))
	for frame := range 4 {
		check.OK(t, s.Step(1))
		g.verify(t, fmt.Sprintf("%T, seed %d, frame %d", options.Radius, seed, frame), sc.exact, g.met)
		g.change()
	}
}

// eachGas calls f with an empty gas for each way to keep lists.
func eachGas(t *testing.T, f func(t *testing.T, fresh func() *gas[float32])) {
	for name, options := range map[string]spatial.PairOptions[float32]{
		"no skin":       {Radius: 2},
		"skin":          {Radius: 2, Skin: 0.5},
		"periodic":      {Radius: 2, Period: cubeOf[float32](8)},
		"periodic skin": {Radius: 2, Skin: 0.5, Period: cubeOf[float32](8)},
		"every":         {Radius: 2, Skin: 0.5, Every: 4, Period: cubeOf[float32](8)},
	} {
		for dim, traits := range map[int][]store.Option{2: {store.Switchable()}, 3: nil} {
			t.Run(fmt.Sprint(name, " ", dim), func(t *testing.T) {
				f(t, func() *gas[float32] { return newGas(5, dim, options, traits...) })
			})
		}
	}
}

func TestPairsFollowEveryKindOfChange(t *testing.T) {
	eachGas(t, func(t *testing.T, fresh func() *gas[float32]) {
		g := fresh()
		if g.options.Every > 0 {
			return // which may miss pairs
		}
		s := g.schedule(t, 2, g.recorder("record", g.met))
		for frame := range trials(240) {
			if g.change(); frame%50 == 20 {
				g.w.Restart()
			} else if frame%50 == 40 {
				g.w.Clear()
			}
			check.OK(t, s.Step(1))
			g.verify(t, fmt.Sprint("frame ", frame), false, g.met)
		}
	})
}

func TestStepsShareTheirPairs(t *testing.T) {
	eachGas(t, func(t *testing.T, fresh func() *gas[float32]) {
		g := fresh()
		again := store.Register[[]spatial.Pair[float32, float32]](g.w, "test.again")
		g.spawn(200)
		again.AddAll(g.w.Query(store.With(g.met)), nil)
		s := g.schedule(t, 7, g.recorder("all", g.met), g.recorder("heavy", again, store.With(g.heavy)))
		for range 4 {
			check.OK(t, s.Step(1))
			g.verify(t, "all", false, g.met)
			g.verify(t, "heavy", false, again, store.With(g.heavy))
			for _, e := range g.entities(store.Without(g.heavy)) {
				met, _ := again.Get(e)
				check.Equal(t, "neighbours of an entity that the step does not select", len(met), 0)
			}
			g.jiggle()
		}
	})
}

func TestAStepSeesTheMovesOfAnEarlierOne(t *testing.T) {
	for _, skin := range []float32{0, 0.5} {
		g := newGas(1, 3, spatial.PairOptions[float32]{Radius: 3, Skin: skin})
		g.spawn(150)
		s := g.schedule(t, 7, g.repulsion(), g.recorder("then record", g.met)) // in one tier, so by name
		for range 8 {
			check.OK(t, s.Step(1))
			g.verify(t, fmt.Sprint("skin ", skin), false, g.met)
		}
	}
}

func TestListsOnAScheduleMissAPairUntilTheyAreDue(t *testing.T) {
	g := newGas(1, 3, spatial.PairOptions[float32]{Radius: 1, Skin: 1, Every: 3})
	e, far := g.w.Spawn(g.solid.Of([3]float32{}), g.met.Of(nil)), g.w.Spawn(g.solid.Of([3]float32{9}))
	s := g.schedule(t, 1, g.recorder("record", g.met))
	var counts []int
	for range 5 {
		check.OK(t, s.Step(1))
		met, _ := g.met.Get(e)
		counts = append(counts, len(met))
		g.at(far)[0] = 0.5
	}
	check.Slice(t, "neighbours by frame", counts, 0, 0, 0, 1, 1)
}

func TestNeighborsNeedNoValueAndNoColumn(t *testing.T) {
	w, pos, entities := newPoints(vec32{}, vec32{X: 1}, vec32{X: 2}, vec32{X: 9})
	tag := store.Register[struct{}](w, "test.tag")
	tag.Add(entities[1], struct{}{})
	pairs := spatial.NewPairs("test.pairs", pos, spatial.PairOptions[float32]{Radius: 2})
	for _, values := range []store.Readable[struct{}]{nil, tag} {
		var found []store.Entity
		s, err := scheduler.New(w, scheduler.Options{Workers: 1}, scheduler.System{Name: "first", Create: func(s *scheduler.Setup) scheduler.Step {
			neighbors := spatial.NeighborsIn(s, pairs, values)
			return s.EachTile(func(t scheduler.Tile) {
				for i, near := range neighbors.In(t) {
					for range near.All {
						found = append(found, t.Entities()[i])
						break
					}
				}
			})
		}})
		if err != nil {
			t.Fatal(err)
		}
		check.OK(t, s.Step(1))
		s.Close()
		slices.SortFunc(found, func(a, b store.Entity) int { return cmp.Compare(slices.Index(entities, a), slices.Index(entities, b)) })
		check.Slice(t, "entities with a neighbour", found, entities[:3]...)
	}
}

func TestValuesMayBeAmongTheTerms(t *testing.T) {
	for i, want := range [][]float32{{2}, {0}} {
		g := newGas(1, 3, spatial.PairOptions[float32]{Radius: 1})
		g.pairs = spatial.NewPairs("test.some", g.solid, g.options, []store.Term{store.With(g.charge), store.Without(g.charge)}[i])
		origin, met := g.solid.Of([3]float32{}), g.met.Of(nil)
		first := []store.Entity{g.w.Spawn(origin, met, g.charge.Of(1)), g.w.Spawn(origin, met)}[i]
		g.w.Spawn(origin, g.charge.Of(2))
		g.w.Spawn(origin)
		check.OK(t, g.schedule(t, 1, g.recorder("record", g.met)).Step(1))
		var got []float32
		for _, other := range *g.met.Ptr(first) {
			got = append(got, other.Value)
		}
		check.Slice(t, "values", got, want...)
	}
}

func TestBadPairOptionsAreRefusedByName(t *testing.T) {
	type options = spatial.PairOptions[float32]
	w, pos, _ := newPoints(vec32{})
	mass := store.Register[float32](w, "test.mass")
	resources, sum := len(w.Resources()), w.Checksum()
	for name, bad := range map[string][]options{
		"Radius is": {{}, {Radius: -1}, {Radius: float32(nan)}, {Radius: float32(inf)}, {Radius: 1e30}, {Radius: 1e-30}},
		"Skin is":   {{Radius: 1, Skin: -1}, {Radius: 1, Skin: float32(nan)}, {Radius: 1, Skin: 1e30}},
		"Every is":  {{Radius: 1, Skin: 1, Every: -1}, {Radius: 1, Every: 2}},
		"Period": {
			{Radius: 1, Period: cubeOf[float32](1)}, {Radius: 1, Skin: 1, Period: cubeOf[float32](1.5)},
			{Radius: 1, Period: cubeOf[float32](-4)}, {Radius: 1, Period: cubeOf(float32(inf))}, {Radius: 1, Period: cubeOf(float32(nan))},
		},
	} {
		for _, o := range bad {
			check.Panics(t, name, func() { spatial.NewPairs("test.pairs", pos, o) })
		}
	}
	check.Panics(t, "2 or 3 floats", func() { spatial.NewPairs("test.pairs", mass, options{Radius: 1}) })
	check.Panics(t, "float64", func() { spatial.NewPairs("test.pairs", pos, spatial.PairOptions[float64]{Radius: 1}) })
	check.Panics(t, "test.mass", func() { spatial.NewPairs("test.mass", pos, options{Radius: 1}) })
	check.Equal(t, "resources", len(w.Resources()), resources)
	check.Equal(t, "checksum", w.Checksum(), sum)
}

func TestPairsTakeInPositionsFarOutsideThePeriod(t *testing.T) {
	for _, skin := range []float32{0, 0.5} {
		g := newGas(1, 2, spatial.PairOptions[float32]{Radius: 2, Skin: skin, Period: cubeOf[float32](5.5)})
		g.draw = func(rng *rand.Rand) float64 { return lattice(rng) * oneOf(rng, 1, 1e7, 1e9, 1e30) }
		g.spawn(100)
		s := g.schedule(t, 1, g.recorder("record", g.met))
		for frame := range 40 {
			check.OK(t, s.Step(1))
			g.verify(t, fmt.Sprint("skin ", skin, ", frame ", frame), true, g.met)
			g.at(oneOf(g.rng, g.entities()...))[0] = float32(g.draw(g.rng))
		}
	}
}

func TestPairsReachAcrossAVeryLongAxis(t *testing.T) {
	for dim := 2; dim <= 3; dim++ {
		g := newGas(1, dim, spatial.PairOptions[float64]{Radius: 1})
		// Keys repeat every 2²⁰ steps, so these clusters share theirs, and lie where they go round.
		g.draw = func(rng *rand.Rand) float64 { return lattice(rng)/8 + float64(rng.IntN(3)<<20) }
		g.spawn(500)
		check.OK(t, g.schedule(t, 2, g.recorder("record", g.met)).Step(1))
		g.verify(t, fmt.Sprint(dim, " dimensions"), true, g.met)
	}
}
