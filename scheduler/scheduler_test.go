package scheduler_test

import (
	"bytes"
	"fmt"
	"math"
	"runtime"
	"runtime/trace"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

func TestCreateRunsOnceInScheduleOrder(t *testing.T) {
	f := newFixture()
	var log []string
	seeder := scheduler.System{Name: "seed", Before: []string{"count"}, Create: func(s *scheduler.Setup) scheduler.Step {
		log = append(log, "seed")
		s.World().Spawn(f.a.Of(1))
		s.OnClose(func() { log = append(log, "close") })
		return nil
	}}
	counter := scheduler.System{Name: "count", Create: func(s *scheduler.Setup) scheduler.Step {
		log = append(log, "create")
		q := s.Query(store.With(f.a))
		return s.Task(func(t scheduler.Task) error {
			log = append(log, fmt.Sprint(t.Frame(), t.Dt(), q.Len()))
			return nil
		})
	}}
	s := start(t, f.World, scheduler.Options{}, counter, seeder)
	step(t, s, 2)
	s.Close()
	s.Close()
	check.Equal(t, "log", fmt.Sprintf("%q", log), `["seed" "create" "0 1 1" "1 1 1" "close"]`)
	check.Equal(t, "clock", scheduler.ClockOf(f.World).Get(), scheduler.Clock{Frame: 2, Dt: 1})
	check.Equal(t, "Step after Close", s.Step(1), scheduler.ErrClosed)
}

func TestEveryRowIsVisitedOnce(t *testing.T) {
	eachWay(t, func(t *testing.T, o scheduler.Options) {
		f := newFixture()
		s := start(t, f.World, o, mapping("inc", f.b, increment, store.Without(f.blue)))
		step(t, s, 1)
		// These tables are younger than the scheduler.
		plain, red := f.populate(20011), f.populate(1, f.red.Of(struct{}{}))
		blue := f.populate(100, f.blue.Of(struct{}{}))
		for _, i := range []int{0, 63, 64, 65, 1000, 20010} {
			f.Disable(plain[i])
		}
		step(t, s, 2)
		f.Shrink()
		step(t, s, 1)
		for _, e := range slices.Concat(plain, red, blue) {
			visits := float32(3)
			if !f.Enabled(e) || f.blue.Has(e) {
				visits = 0
			}
			if got := value(t, f.b, e); got != visits {
				t.Fatalf("entity %v was visited %v times, want %v", e, got, visits)
			}
		}
	})
}

func TestOptionalColumnsAndDisabledRows(t *testing.T) {
	f := newFixture()
	with, without := f.Spawn(f.a.Of(1), f.c.Of(10)), f.Spawn(f.a.Of(1))
	f.Disable(without)
	step(t, start(t, f.World, scheduler.Options{}, scheduler.System{Name: "add", Create: func(s *scheduler.Setup) scheduler.Step {
		a, c := scheduler.Writes(s, f.a), scheduler.Reads(s, f.c)
		s.Where(store.Optional(f.c), store.IncludeDisabled())
		return s.EachTile(func(tile scheduler.Tile) {
			check.Equal(t, "Has", tile.Has(f.c), c.In(tile) != nil)
			if a.In(tile)[0] *= 2; tile.Has(f.c) {
				a.In(tile)[0] += c.In(tile)[0]
			}
		})
	}}), 1)
	check.Equal(t, "with the column", value(t, f.a, with), 12)
	check.Equal(t, "without it", value(t, f.a, without), 2)
}

// Such a world gets shorter tiles, and odd frames go through it backward.
func TestEveryRowOfAWorldBeyondTheCacheIsVisitedOnce(t *testing.T) {
	w := store.NewWorld()
	wide := store.Register[[64]int32](w, "t.wide")
	rows := w.SpawnBatch(60_001, wide.Of([64]int32{}))
	counting := func(name string) scheduler.System {
		return scheduler.System{Name: name, Create: func(s *scheduler.Setup) scheduler.Step {
			column := scheduler.Writes(s, wide)
			return s.EachTile(func(t scheduler.Tile) {
				for i := range t.Len() {
					column.In(t)[i][0]++
				}
			})
		}}
	}
	for _, workers := range []int{1, 3} {
		step(t, start(t, w, scheduler.Options{Workers: workers, ForceParallel: true}, counting("x"), counting("y")), 2)
	}
	check.Equal(t, "a row with another count", slices.IndexFunc(wide.Read(rows), func(v [64]int32) bool { return v[0] != 8 }), -1)
}

// rendezvous returns a function that returns once two goroutines are in it.
func rendezvous() func() error {
	meet := make(chan struct{})
	return func() error {
		select {
		case meet <- struct{}{}:
		case <-meet:
		case <-time.After(30 * time.Second):
			return errBroken
		}
		return nil
	}
}

func TestDisjointSystemsRunAtOnce(t *testing.T) {
	meet := rendezvous()
	o := scheduler.Options{Workers: 2, ForceParallel: true}
	step(t, start(t, store.NewWorld(), o, task("x", meet), task("y", meet)), 3)
}

func TestOneTableIsSplitAmongWorkers(t *testing.T) {
	f, meet := newFixture(), rendezvous()
	f.populate(manyRows)
	step(t, start(t, f.World, scheduler.Options{Workers: 2}, mapping("ends", f.a, func(x float32) float32 {
		if (x == 0 || x == manyRows-1) && meet() != nil {
			panic("the first and last rows were not worked on at once")
		}
		return x
	})), 1)
}

const manyRows = 1 << 18

func TestConflictingSystemsRunInNameOrderAndAreReported(t *testing.T) {
	eachWay(t, func(t *testing.T, o scheduler.Options) {
		f := newFixture()
		entities := f.populate(5000)
		systems := []scheduler.System{mapping("second", f.a, double), mapping("first", f.a, increment), mapping("apart", f.b, increment)}
		s := start(t, f.World, o, systems...)
		step(t, s, 1)
		check.Equal(t, "value", value(t, f.a, entities[4000]), 8002)
		check.Equal(t, "conflicts", fmt.Sprint(s.Plan().Conflicts), "[first and second share a tier and conflict over t.a]")
		o.Strict = true
		_, err := scheduler.New(f.World, o, systems...)
		check.Error(t, err, "first and second", "t.a", "Before or After")
	})
}

func TestScenarioFiltersThatOnlyLookDisjoint(t *testing.T) {
	eachWay(t, func(t *testing.T, o scheduler.Options) {
		f := newFixture()
		red, blue := f.red.Of(struct{}{}), f.blue.Of(struct{}{})
		redOnly, both, neither := f.populate(9000, red), f.populate(9000, red, blue), f.populate(9000)
		// Lacking red or lacking blue is everything but having both.
		lacksOne := scheduler.System{Name: "lacks", Create: func(s *scheduler.Setup) scheduler.Step {
			b := scheduler.Writes(s, f.b)
			s.Where(store.Optional(f.red, f.blue))
			return s.EachTile(func(t scheduler.Tile) {
				for i := range b.In(t) {
					if !t.Has(f.red) || !t.Has(f.blue) {
						b.In(t)[i]++
					}
				}
			})
		}}
		s := start(t, f.World, o, lacksOne, mapping("has", f.b, increment, store.With(f.red)),
			mapping("not-blue", f.b, increment, store.Without(f.blue)))
		check.Equal(t, "conflicts", len(s.Plan().Conflicts), 3)
		step(t, s, 10)
		for i := range redOnly {
			got := [...]float32{value(t, f.b, redOnly[i]), value(t, f.b, both[i]), value(t, f.b, neither[i])}
			if got != [...]float32{30, 10, 20} {
				t.Fatalf("row %d has %v", i, got)
			}
		}
	})
}

func TestTrulyDisjointFiltersDoNotConflict(t *testing.T) {
	f := newFixture()
	s := start(t, f.World, scheduler.Options{Strict: true},
		mapping("red", f.a, double, store.With(f.red)), mapping("rest", f.a, double, store.Without(f.red)))
	check.Equal(t, "conflicts", len(s.Plan().Conflicts), 0)
}

func TestLookupSeesAllOfAnEarlierWriterAndNoneOfALaterOne(t *testing.T) {
	eachWay(t, func(t *testing.T, o scheduler.Options) {
		f := newFixture()
		entities := f.populate(5000)
		mirror := scheduler.System{Name: "mirror", Create: func(s *scheduler.Setup) scheduler.Step {
			b, a := scheduler.Writes(s, f.b), scheduler.LooksUp(s, f.a)
			return s.EachTile(func(t scheduler.Tile) {
				for i, e := range t.Entities() {
					b.In(t)[i], _ = a.Get(entities[4999-e.Index()])
				}
			})
		}}
		step(t, start(t, f.World, o, scheduler.Chain(mapping("inc", f.a, increment), mirror, mapping("double", f.a, double))...), 1)
		check.Equal(t, "first", value(t, f.b, entities[0]), 5000)
		check.Equal(t, "last", value(t, f.b, entities[4999]), 1)
	})
}

func TestTasksAndExclusiveSteps(t *testing.T) {
	eachWay(t, func(t *testing.T, o scheduler.Options) {
		f := newFixture()
		level := store.RegisterResource(f.World, "t.level", float32(1))
		var spawned store.Entity
		s := start(t, f.World, o, scheduler.Chain(
			scheduler.System{Name: "spawn", Create: func(s *scheduler.Setup) scheduler.Step {
				return s.Exclusive(func(w *store.World, _ scheduler.Task) error {
					spawned = w.Spawn(f.a.Of(0))
					level.Set(level.Get() + 1)
					return nil
				})
			}},
			scheduler.System{Name: "update", Create: func(s *scheduler.Setup) scheduler.Step {
				a, all, current := scheduler.Updates(s, f.a), s.Query(store.With(f.a)), scheduler.WritesResource(s, level)
				return s.Task(func(scheduler.Task) error {
					*current *= 10
					if !a.Set(spawned, *current) || a.Set(0, 1) {
						return errBroken
					}
					for rows := range all.Tables() {
						a.Write(rows)[0]++
					}
					return nil
				})
			}},
			mapping("double", f.a, double))...)
		step(t, s, 1)
		check.Equal(t, "value", value(t, f.a, spawned), 42)
		check.Equal(t, "resource", level.Get(), 20)
	})
}

func TestConditionSeesEarlierSystemsOfTheSameFrame(t *testing.T) {
	eachWay(t, func(t *testing.T, o scheduler.Options) {
		f := newFixture()
		e := f.populate(1)[0]
		guarded := mapping("guarded", f.b, increment)
		guarded.If = func(s *scheduler.Setup) func() bool {
			a, b := scheduler.LooksUp(s, f.a), scheduler.LooksUp(s, f.b)
			return func() bool {
				x, _ := a.Get(e)
				y, _ := b.Get(e)
				return x >= 3 && y < 2
			}
		}
		s := start(t, f.World, o, scheduler.Chain(mapping("inc", f.a, increment), guarded, mapping("always", f.c, double))...)
		for _, runs := range []float32{0, 0, 1, 2, 2} {
			step(t, s, 1)
			check.Equal(t, "runs", value(t, f.b, e), runs)
		}
	})
}

func TestRandomNumbersDependOnSeedFrameSystemAndEntityAlone(t *testing.T) {
	draw := func(o scheduler.Options, seed uint64, name string, frames int) []float32 {
		f := newFixture()
		f.SetSeed(seed)
		entities := f.populate(3000)
		step(t, start(t, f.World, o, scheduler.System{Name: name, Create: func(s *scheduler.Setup) scheduler.Step {
			b := scheduler.Writes(s, f.b)
			return s.EachTile(func(t scheduler.Tile) {
				for i, e := range t.Entities() {
					b.In(t)[i] = t.Rand(e).Float32()
				}
			})
		}}), frames)
		var values []float32
		for _, e := range entities {
			values = append(values, value(t, f.b, e))
		}
		return values
	}
	base := draw(ways[0], 1, "x", 1)
	for _, o := range ways[1:] {
		check.Equal(t, "the same draws", slices.Equal(draw(o, 1, "x", 1), base), true)
	}
	// Five standard deviations of a mean of 3,000 draws.
	near := func(got, mean, deviation float64) bool { return math.Abs(got-mean) < 5*deviation/math.Sqrt(3000) }
	for what, other := range map[string][]float32{
		"seed": draw(ways[0], 2, "x", 1), "name": draw(ways[0], 1, "y", 1), "frame": draw(ways[0], 1, "x", 2),
		"entity": append(slices.Clone(base[1:]), base[0]),
	} {
		var sum, product float64
		for i := range base {
			sum += float64(other[i]) / 3000
			product += float64(base[i]-0.5) * float64(other[i]-0.5) / 3000
		}
		if !near(sum, 0.5, math.Sqrt(1.0/12)) || !near(product, 0, 1.0/12) {
			t.Errorf("another %s gives mean %.4f and covariance %.4f", what, sum, product)
		}
	}
}

type slowIndex struct{}

func (slowIndex) DerivesFrom() []*store.Type { return nil }
func (slowIndex) Refresh()                   { time.Sleep(time.Millisecond) }

func TestASystemsTimeIncludesItsIndexes(t *testing.T) {
	s := start(t, store.NewWorld(), scheduler.Options{Profile: true}, scheduler.System{Name: "search", Create: func(s *scheduler.Setup) scheduler.Step {
		s.Consults(slowIndex{})
		return s.Task(func(scheduler.Task) error { return nil })
	}})
	step(t, s, 2)
	check.Equal(t, "two sleeps are counted", s.Timings()[0].Time >= 2*time.Millisecond, true)
}

func TestTimingsAndTrace(t *testing.T) {
	f := newFixture()
	f.populate(1000)
	systems := scheduler.Chain(mapping("alpha", f.a, increment), mapping("omega", f.a, double), task("nap", func() error {
		time.Sleep(time.Millisecond)
		return nil
	}))
	check.Equal(t, "timings when off", len(start(t, f.World, scheduler.Options{}, systems...).Timings()), 0)

	s := start(t, f.World, scheduler.Options{Workers: 2, ForceParallel: true, Profile: true}, systems...)
	var recorded bytes.Buffer
	if err := trace.Start(&recorded); err != nil {
		t.Skip("a trace is running already:", err)
	}
	step(t, s, 3)
	trace.Stop()
	check.Equal(t, "a region for the fused run", bytes.Contains(recorded.Bytes(), []byte("alpha+omega")), true)
	timings := s.Timings()
	check.Equal(t, "the sleep is counted", timings[2].Time >= 3*time.Millisecond, true)
	timings[1].Time = 0
	check.Equal(t, "timing", timings[1], scheduler.Timing{System: "omega", Runs: 3, Rows: 3000})
}

func TestOneWorkerOrASmallWorldStartsNoGoroutine(t *testing.T) {
	for workers, rows := range map[int]int{1: manyRows, 4: 10} {
		f := newFixture()
		f.populate(rows)
		before := runtime.NumGoroutine()
		step(t, start(t, f.World, scheduler.Options{Workers: workers}, mapping("inc", f.a, increment)), 30)
		check.Equal(t, "new goroutines", runtime.NumGoroutine() <= before, true)
	}
}

// The pacer switches between inline and parallel as it likes.
func TestPacingKeepsEveryUpdate(t *testing.T) {
	f := newFixture()
	entities := f.populate(4000)
	var tasks atomic.Int64
	count := func() error { tasks.Add(1); return nil }
	step(t, start(t, f.World, scheduler.Options{Workers: 3}, mapping("inc", f.b, increment), task("x", count), task("y", count)), 1100)
	check.Equal(t, "task runs", tasks.Load(), 2200)
	for _, e := range entities {
		if got := value(t, f.b, e); got != 1100 {
			t.Fatalf("entity %v was visited %v times", e, got)
		}
	}
}
