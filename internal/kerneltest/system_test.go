package kerneltest

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// eachWay runs a test under options that must not change a result, on every level.
func eachWay(t *testing.T, test func(*testing.T, scheduler.Options)) {
	eachLevel(t, func(t *testing.T) {
		test(t, scheduler.Options{Workers: 1})
		test(t, scheduler.Options{Workers: 1, NoFusion: true, TileRows: 4096})
		test(t, scheduler.Options{Workers: 7, ForceParallel: true, TileRows: 64})
	})
}

func start(t *testing.T, w *store.World, o scheduler.Options, systems ...scheduler.System) *scheduler.Scheduler {
	t.Helper()
	s, err := scheduler.New(w, o, systems...)
	check.OK(t, err)
	t.Cleanup(s.Close)
	return s
}

// newLarder returns a world in which the i'th entity has i/3 of food.
func newLarder(n int) (*store.World, store.Component[float32], []store.Entity) {
	w := store.NewWorld()
	food := store.Register[float32](w, "t.food")
	rows := w.SpawnBatch(n, food.Of(0))
	for i := range n {
		food.Write(rows)[i] = float32(i) / 3
	}
	return w, food, slices.Clone(rows.Entities())
}

func TestAKernelDrawsWhatAPlainStepDoes(t *testing.T) {
	// The last two make IntN draw again now and then.
	for _, faces := range []int{6, 8, math.MaxInt / 3 * 2, math.MaxInt/2 + 2} {
		run := func(o scheduler.Options, system func(store.Component[luck]) scheduler.System) uint64 {
			w := store.NewWorld()
			w.SetSeed(3)
			lucks := store.Register[luck](w, "t.luck")
			w.SpawnBatch(1001, lucks.Of(luck{}))
			check.OK(t, start(t, w, o, system(lucks)).Step(1))
			return w.Checksum()
		}
		want := run(scheduler.Options{}, func(lucks store.Component[luck]) scheduler.System {
			return scheduler.System{Name: "gamble", Create: func(s *scheduler.Setup) scheduler.Step {
				column := scheduler.Writes(s, lucks)
				return s.EachTile(func(t scheduler.Tile) {
					for i, e := range t.Entities() {
						gamble(&column.In(t)[i], t.Dice(e), faces)
					}
				})
			}}
		})
		eachWay(t, func(t *testing.T, o scheduler.Options) {
			check.Equal(t, "checksum", run(o, func(lucks store.Component[luck]) scheduler.System {
				return gambleSystem(lucks, scheduler.Const(faces))
			}), want)
		})
	}
}

func TestRowsDieAndEmitInOrder(t *testing.T) {
	eachWay(t, func(t *testing.T, o scheduler.Options) {
		w, food, entities := newLarder(3000)
		w.Disable(entities[5])
		news, appetite := scheduler.NewEvent[obituary]("t.news"), store.RegisterResource[float32](w, "t.appetite", 500)
		s := start(t, w, o, starveSystem(food, news, scheduler.ValueOf(appetite)))
		check.OK(t, s.Step(1))

		var want []obituary
		for i, e := range entities {
			dies := i < 1500 && i != 5
			if check.Equal(t, "alive", w.Alive(e), !dies); dies {
				want = append(want, obituary{e, 500 - float32(i)/3})
			}
		}
		check.Slice(t, "events", news.From(s), want...)

		appetite.Set(0)
		check.OK(t, s.Step(1))
		check.Equal(t, "later events", len(news.From(s)), 0)
		check.Equal(t, "survivors", w.Len(), 1501)
	})
}

func TestReductions(t *testing.T) {
	sums := make(map[float32]bool)
	eachWay(t, func(t *testing.T, o scheduler.Options) {
		w, food, _ := newLarder(5001)
		sum, least := store.RegisterResource[float32](w, "t.sum", 1), store.RegisterResource[float32](w, "t.least", 1)
		fed, most := store.RegisterResource(w, "t.fed", 1), store.RegisterResource[int32](w, "t.most", 1)
		s := start(t, w, o, surveySystem(food, sum, fed, least, most))
		check.OK(t, s.Step(1))
		check.Equal(t, "fed", fed.Get(), 4700)
		check.Equal(t, "least", least.Get(), float32(301)/3)
		check.Equal(t, "most", most.Get(), -100)
		check.Equal(t, "whether the sum is near", math.Abs(float64(sum.Get())-5000*5001/6) < 2, true)
		sums[sum.Get()] = true

		w.Restart()
		check.OK(t, s.Step(1))
		check.Equal(t, "the least of nothing", least.Get(), float32(math.Inf(1)))
		check.Equal(t, "the most of nothing", most.Get(), math.MinInt32)
	})
	check.Equal(t, "different sums", len(sums), 1)
}

func TestAccessFollowsTheBodyAndSystemsFuse(t *testing.T) {
	w := store.NewWorld()
	a, b, c := store.Register[int32](w, "t.a"), store.Register[int32](w, "t.b"), store.Register[int32](w, "t.c")
	tag := store.Register[struct{}](w, "t.tag")
	tagged, other := w.Spawn(a.Of(1), b.Of(2), c.Of(4), tag.Of(struct{}{})), w.Spawn(a.Of(1), b.Of(2), c.Of(4))
	first, second := accumulateSystem(a, c.Reader), accumulateSystem(b, c).Where(store.With(tag))
	second.Name = "tagged"
	// Strict would refuse the two if either were taken to write c.
	s := start(t, w, scheduler.Options{Strict: true}, first, second)
	check.OK(t, s.Step(1))
	for e, want := range map[store.Entity][2]int32{tagged: {5, 6}, other: {5, 2}} {
		x, _ := a.Get(e)
		y, _ := b.Get(e)
		check.Equal(t, "values", [2]int32{x, y}, want)
	}
	check.Slice(t, "the fused run", s.Plan().Fused[0], "accumulate", "tagged")
}

func TestAPanicInAKernelFailsTheFrame(t *testing.T) {
	w, food, _ := newLarder(100)
	s := start(t, w, scheduler.Options{}, stutterSystem(food, scheduler.NewEvent[int32]("t.news")))
	check.Error(t, s.Step(1), "stutter", "emits twice")
}

func TestARowHasOneSetOfDice(t *testing.T) {
	_, err := scheduler.New(store.NewWorld(), scheduler.Options{}, scheduler.System{Name: "a", Create: func(s *scheduler.Setup) scheduler.Step {
		new(scheduler.Dice).Port(s)
		new(scheduler.Dice).Port(s)
		return s.EachTile(func(scheduler.Tile) {})
	}})
	check.Error(t, err, "takes Dice twice")
}

func TestFramesOfKernelsAllocateNothing(t *testing.T) {
	w, food, _ := newLarder(3000)
	lucks := store.Register[luck](w, "t.luck")
	lucks.AddAll(w.Query(), luck{})
	s := start(t, w, scheduler.Options{Workers: 1}, scheduler.Chain(
		gambleSystem(lucks, scheduler.Const(6)),
		starveSystem(food, scheduler.NewEvent[obituary]("t.news"), scheduler.Dt),
		surveySystem(food, store.RegisterResource[float32](w, "t.sum", 0), store.RegisterResource(w, "t.fed", 0),
			store.RegisterResource[float32](w, "t.least", 0), store.RegisterResource[int32](w, "t.most", 0)),
	)...)
	check.OK(t, s.Step(100))
	check.NoAllocs(t, "a frame", func() { check.OK(t, s.Step(0.5)) })
}

func TestAKernelLeavesOutTheRowsThatASwitchDoes(t *testing.T) {
	eachWay(t, func(t *testing.T, o scheduler.Options) {
		w, food, entities := newLarder(3000)
		fasting := store.Register[struct{}](w, "t.fasting", store.Switchable())
		fasts := func(i int) bool { return i*i%7 < 2 || i/130%4 == 1 }
		for i, e := range entities {
			if fasts(i) {
				fasting.Add(e, struct{}{})
			}
		}
		news := scheduler.NewEvent[obituary]("t.news")
		s := start(t, w, o, starveSystem(food, news, scheduler.Const[float32](500)).Where(store.Without(fasting)))
		check.OK(t, s.Step(1))
		for i, e := range entities {
			want := float32(i) / 3
			if !fasts(i) {
				want -= 500
			}
			got, alive := food.Get(e)
			if check.Equal(t, "alive", alive, want >= 0); alive {
				check.Equal(t, "food", got, want)
			}
		}
		check.Equal(t, "events", len(news.From(s)), len(entities)-w.Len())
	})
}

func TestAKernelReachesOthersAsAPlainStepDoes(t *testing.T) {
	run := func(o scheduler.Options, compiled bool) uint64 {
		w, food, entities := newLarder(2000)
		mother, genes := store.Register[store.Entity](w, "t.mother"), store.Register[[3]int32](w, "t.genes")
		for i, e := range entities {
			mother.Add(e, entities[i*i%len(entities)])
			genes.Add(e, [3]int32{1: int32(i)})
		}
		into, kind := scheduler.Into(food, scheduler.Sum), []store.AnyComponent{food, mother, genes}
		system := nurseSystem(food, mother, genes, into, into, kind)
		if !compiled {
			system.Create = func(s *scheduler.Setup) scheduler.Step {
				foods, mothers, lookup := scheduler.Writes(s, food), scheduler.Reads(s, mother), scheduler.LooksUp(s, genes)
				care, alms, cubs, deaths := scheduler.Accumulates(s, into), scheduler.Accumulates(s, into), scheduler.Births[cub](s, kind...), s.Deaths()
				return s.EachTile(func(t scheduler.Tile) {
					for i, e := range t.Entities() {
						own, dice := &foods.In(t)[i], t.Dice(e)
						inherited, found := lookup.Get(mothers.In(t)[i])
						if *own += float32(inherited[1]); dice.Float32() < 0.1 {
							deaths.Mark(t, i)
						}
						if found {
							care.Add(t, e^1, *own/8)
						}
						if dice.Float32() < 0.3 {
							alms.AddAtRandom(t, dice, 0.25)
						}
						if dice.Float32() < 0.1 {
							cubs.In(t).Add(cub{*own / 2, e, [3]int32{1, inherited[1] + 1, 3}})
						}
					}
				})
			}
		}
		s := start(t, w, o, system)
		for frame := range 6 {
			if frame == 3 {
				w.Disable(w.Query().At(500))
			}
			check.OK(t, s.Step(1))
		}
		return w.Checksum()
	}
	want := run(scheduler.Options{}, false)
	eachWay(t, func(t *testing.T, o scheduler.Options) { check.Equal(t, "checksum", run(o, true), want) })
}

func TestAKernelSeesGainsAndLosesComponents(t *testing.T) {
	for _, options := range [][]store.Option{nil, {store.Switchable()}} {
		for _, tables := range []int{1, 200} {
			run := func(o scheduler.Options, compiled bool) uint64 {
				w, food, entities := newLarder(2000)
				fever, immune := store.Register[[3]int32](w, "t.fever", options...), store.Register[struct{}](w, "t.immune", options...)
				for table := range tables {
					tag := store.Register[struct{}](w, fmt.Sprint("t.tag", table))
					for i := table; i < len(entities); i += tables {
						tag.Add(entities[i], struct{}{})
					}
				}
				system := sickenSystem(food, fever, immune, fever, fever, immune)
				if !compiled {
					system.Create = func(s *scheduler.Setup) scheduler.Step {
						return s.Exclusive(func(w *store.World, t scheduler.Task) error {
							sickenByHand(w, t, food, fever, immune)
							return nil
						})
					}
				}
				s := start(t, w, o, system)
				for frame := range 6 {
					if frame == 3 {
						w.Disable(entities[500])
					}
					check.OK(t, s.Step(1))
				}
				check.Equal(t, "some are immune", w.Query(store.With(immune)).Len() > 100, true)
				return w.Checksum()
			}
			want := run(scheduler.Options{}, false)
			eachWay(t, func(t *testing.T, o scheduler.Options) { check.Equal(t, "checksum", run(o, true), want) })
		}
	}
}

func sickenByHand(w *store.World, t scheduler.Task, food store.Component[float32], fever store.Component[[3]int32], immune store.Component[struct{}]) {
	var cured, caught []store.Entity
	all := w.Query(store.With(food))
	for i := range all.Len() {
		e := all.At(i)
		dice := t.Dice(e)
		heat, ill := fever.Get(e)
		*food.Ptr(e) -= float32(heat[1])
		if ill && dice.Float32() < 0.5 {
			cured = append(cured, e)
		}
		if !immune.Has(e) && dice.Float32() < 0.2 {
			caught = append(caught, e)
		}
	}
	for _, e := range cured {
		fever.Remove(e)
	}
	for _, e := range caught {
		fever.Add(e, [3]int32{1, int32(*food.Ptr(e)), 3})
	}
	for _, e := range cured {
		immune.Add(e, struct{}{})
	}
}

func TestGainingAndLosingAllocateNothing(t *testing.T) {
	w, food, _ := newLarder(2000)
	fever, immune := store.Register[[3]int32](w, "t.fever", store.Switchable()), store.Register[struct{}](w, "t.immune", store.Switchable())
	s := start(t, w, scheduler.Options{Workers: 1}, sickenSystem(food, fever, immune, fever, fever, immune))
	all := w.Query(store.With(food))
	frame := func() {
		immune.RemoveAll(all)
		check.OK(t, s.Step(1))
	}
	for range 20 {
		frame()
	}
	check.Equal(t, "allocations", testing.AllocsPerRun(20, frame), 0)
}
