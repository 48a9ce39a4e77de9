package scheduler_test

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

type pair struct{ A, B float32 }

// breeding returns a system in which each row has some children, whose b is its a, and may die.
func (f *fixture) breeding(name string, fate func(a float32) (children int, dies bool), tags ...store.AnyComponent) scheduler.System {
	return scheduler.System{Name: name, Create: func(s *scheduler.Setup) scheduler.Step {
		a, deaths, dies := scheduler.Reads(s, f.a), s.Deaths(), scheduler.Scratch[bool](s, 1)
		births := scheduler.Births[pair](s, append([]store.AnyComponent{f.a, f.b}, tags...)...)
		return s.EachTile(func(t scheduler.Tile) {
			dies := dies.In(t)
			for i, x := range a.In(t) {
				var children int
				children, dies[i] = fate(x)
				for k := range children {
					births.In(t).Add(pair{float32((int(x)*7 + k + 1) % 1000), x})
				}
			}
			deaths.MarkAll(t, dies)
		})
	}}
}

func (f *fixture) rows() (rows []string) {
	for r := range f.Query().Tables() {
		for i, e := range r.Entities() {
			rows = append(rows, fmt.Sprint(e, ":", f.a.Read(r)[i]))
		}
	}
	return rows
}

func TestNewbornsTakeThePlacesOfTheDead(t *testing.T) {
	for name, c := range map[string]struct {
		children, dying []float32
		want            []string
	}{
		"as many":     {[]float32{0, 5}, []float32{1, 3}, []string{"0v1:0", "1v2:1", "2v1:2", "3v2:36", "4v1:4", "5v1:5"}},
		"more births": {[]float32{2, 3, 4}, []float32{5}, []string{"0v1:0", "1v1:1", "2v1:2", "3v1:3", "4v1:4", "5v2:15", "6v1:22", "7v1:29"}},
		"more deaths": {[]float32{4}, []float32{0, 1, 2, 4}, []string{"0v2:29", "3v1:3", "5v1:5"}},
		"extinction":  {nil, []float32{0, 1, 2, 3, 4, 5}, nil},
	} {
		f := newFixture()
		f.populate(6)
		step(t, start(t, f.World, scheduler.Options{}, f.breeding("breed", func(a float32) (children int, dies bool) {
			if slices.Contains(c.children, a) {
				children = 1
			}
			return children, slices.Contains(c.dying, a)
		})), 1)
		check.Slice(t, name, f.rows(), c.want...)
		check.Equal(t, name+": entities", f.Len(), len(c.want))
	}
}

func TestBirthsAndDeathsGiveOneChecksum(t *testing.T) {
	run := func(o scheduler.Options, hooked bool) (checksums []uint64) {
		f := newFixture()
		marked := store.Register[float32](f.World, "t.marked", store.Switchable())
		entities := append(f.populate(3000), f.populate(700, f.red.Of(struct{}{}))...)
		scatter(marked, entities, 1)
		f.Disable(entities[2990])
		living := f.Len()
		if hooked {
			f.OnCreate(func(store.Entity) { living++ })
			f.OnDestroy(func(store.Entity) { living-- })
		}
		var frame int
		s := start(t, f.World, o,
			f.breeding("boom and bust", func(a float32) (int, bool) { return (int(a) + 1) % 3 / 2 * (frame % 3), int(a)%4 == frame%4 }),
			f.breeding("colonise", func(a float32) (int, bool) { return (int(a) % 9) / 8, int(a)%8 == 0 }, f.blue))
		for frame = range 12 {
			step(t, s, 1)
			checksums = append(checksums, f.Checksum(), uint64(f.Spawn()))
		}
		check.Equal(t, "hooks have kept count", !hooked || living == f.Len(), true)
		return checksums
	}
	want := run(scheduler.Options{Workers: 1}, false)
	for i, o := range append(slices.Clone(ways), scheduler.Options{Workers: 64, ForceParallel: true}) {
		check.Slice(t, fmt.Sprintf("checksums with %+v", o), run(o, i%2 == 0), want...)
	}
}

func TestSteadyTurnoverAllocatesNothing(t *testing.T) {
	eachWay(t, func(t *testing.T, o scheduler.Options) {
		f := newFixture()
		f.populate(5000)
		f.populate(5000, f.red.Of(struct{}{}))
		// The two tables trade all their entities in each frame.
		s := start(t, f.World, o,
			f.breeding("redden", func(float32) (int, bool) { return 1, true }, f.red).Where(store.Without(f.red)),
			f.breeding("fade", func(float32) (int, bool) { return 1, true }).Where(store.With(f.red)))
		step(t, s, 3)
		check.NoAllocs(t, "a frame", func() { step(t, s, 1) })
		check.Equal(t, "entities", f.Len(), 10_000)
	})
}

func TestMarksFollowEntitiesThatMoveWithinTheTier(t *testing.T) {
	shuffle := func(f *fixture, entities []store.Entity) {
		f.Destroy(entities[0])
		f.red.Add(entities[2], struct{}{})
		f.Shrink()
	}
	kill := func(f *fixture) scheduler.System {
		return f.breeding("a", func(a float32) (int, bool) { return 0, a < 3 })
	}
	f := newFixture()
	entities := f.populate(5)
	step(t, start(t, f.World, scheduler.Options{}, kill(f), scheduler.System{Name: "b", Create: func(s *scheduler.Setup) scheduler.Step {
		return s.Exclusive(func(*store.World, scheduler.Task) error { shuffle(f, entities); return nil })
	}}), 1)
	check.Slice(t, "rows", f.rows(), "4v1:4", "3v1:3")

	driven := newFixture()
	entities = driven.populate(5)
	check.OK(t, start(t, driven.World, scheduler.Options{}, kill(driven)).Drive(1, func(tier *scheduler.Tier) error {
		defer shuffle(driven, entities)
		return tier.Run("a")
	}))
	check.Slice(t, "rows under a host", driven.rows(), f.rows()...)
}

func TestAFailedFrameDropsItsBirthsAndDeaths(t *testing.T) {
	f := newFixture()
	f.populate(3)
	fail := errors.New("no")
	s := start(t, f.World, scheduler.Options{Workers: 1},
		f.breeding("a", func(float32) (int, bool) {
			if fail != nil {
				return 1, true
			}
			return 0, false
		}), task("b", func() error { return fail }))
	check.Error(t, s.Step(1), "no")
	fail = nil
	s.AcceptPartialFrame()
	step(t, s, 1)
	check.Slice(t, "rows", f.rows(), "0v1:0", "1v1:1", "2v1:2")
}

func TestBirthsAreCheckedAgainstTheirComponents(t *testing.T) {
	f := newFixture()
	count := store.Register[int](f.World, "t.count")
	for want, components := range map[string][]store.AnyComponent{
		"has 2 values, but 1 of the components":  {f.a, f.red},
		`"t.count" holds int, but in`:            {f.a, count},
		`"t.a" is given twice`:                   {f.a, f.a},
		`Births through the read-only Reader of`: {f.a, f.b.Reader},
		`is a resource, not a component`:         {f.a, store.RegisterResource[float32](f.World, "t.r", 0)},
	} {
		_, err := scheduler.New(f.World, scheduler.Options{}, scheduler.System{Name: "breed", Create: func(s *scheduler.Setup) scheduler.Step {
			scheduler.Births[pair](s, components...)
			return nil
		}})
		check.Error(t, err, "breed", want)
	}
}

func TestThePlanShowsBirthsDeathsAndAccumulators(t *testing.T) {
	f := newFixture()
	s := start(t, f.World, scheduler.Options{}, f.breeding("breed", nil, f.red), scheduler.System{Name: "poke", Create: func(s *scheduler.Setup) scheduler.Step {
		scheduler.Accumulates(s, scheduler.Into(f.c, scheduler.Sum))
		s.Commands()
		return s.Task(func(scheduler.Task) error { return nil })
	}})
	check.Equal(t, "plan", s.Plan().String(), `tier 0
  breed (tile): reads t.a; creates entities with t.a, t.b, t.red; destroys entities
  poke (task): writes t.c; queues commands
`)
	check.Slice(t, "accumulates", s.Plan().Systems[1].Accumulates, "t.c")
}

func TestTurnoverBelowItsPeakAllocatesNothing(t *testing.T) {
	if check.Instrumented() {
		t.Skip("an instrumented build allocates")
	}
	type fate = func(a float32) (children int, dies bool)
	eachWay(t, func(t *testing.T, o scheduler.Options) {
		allocations := func(peak, next fate) uint64 {
			f := newFixture()
			var now fate
			s := start(t, f.World, o, f.breeding("breed", func(a float32) (int, bool) { return now(a) }))
			var before, after runtime.MemStats
			for _, now = range []fate{peak, next} {
				f.Clear()
				f.populate(5000)
				runtime.ReadMemStats(&before)
				step(t, s, 1)
				runtime.ReadMemStats(&after)
			}
			return after.Mallocs - before.Mallocs
		}
		for name, c := range map[string][2]fate{
			"holes after an extinction, which left none": {
				func(float32) (int, bool) { return 0, true },
				func(a float32) (int, bool) { return 0, int(a)%2 == 0 },
			},
			"scattered births after more in one tile": {
				func(a float32) (int, bool) { return 3000 * int(max(1-a, 0)), false },
				func(a float32) (int, bool) { return int(a) % 2, false },
			},
		} {
			// Now and then the runtime allocates for a worker that goes to sleep.
			least := allocations(c[0], c[1])
			for try := 0; least > 0 && try < 10; try++ {
				least = min(least, allocations(c[0], c[1]))
			}
			check.Equal(t, "allocations for "+name, least, 0)
		}
	})
}
