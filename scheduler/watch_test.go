package scheduler_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/relation"
)

type changeLog []string

func (l *changeLog) add(c scheduler.Change) { *l = append(*l, c.String()) }

func (l *changeLog) expect(t *testing.T, want ...string) {
	t.Helper()
	check.Equal(t, "changes", "\n"+strings.Join(*l, "\n"), "\n"+strings.Join(want, "\n"))
	*l = nil
}

func TestWatchNamesEachWayOfWriting(t *testing.T) {
	eachWay(t, func(t *testing.T, o scheduler.Options) {
		f := newFixture()
		e := f.populate(3000)[5]
		fixed := mapping("tick", f.a, increment)
		fixed.Fixed, o.FixedStep = true, 0.5
		s := start(t, f.World, o, append(scheduler.Chain(
			mapping("double", f.a, double), mapping("same", f.a, func(a float32) float32 { return a }), mapping("add", f.a, increment),
			scheduler.System{Name: "give", Create: func(s *scheduler.Setup) scheduler.Step {
				gifts := scheduler.Accumulates(s, scheduler.Into(f.a, scheduler.Sum[float32]))
				return s.Task(func(t scheduler.Task) error { gifts.Add(t, e, 5); return nil })
			}},
			commanding("strip", func(c *scheduler.CommandBuffer) { c.Remove(e, f.a) })),
			scheduler.System{Name: "supply", After: []string{"give"}, Create: commanding("", func(c *scheduler.CommandBuffer) { c.Add(e, f.a.Of(1)) }).Create},
			fixed)...)
		var log changeLog
		stop := s.Watch(e, f.a, log.add)
		f.a.Set(e, 0)
		step(t, s, 1)
		f.a.Set(e, 9)
		f.Disable(e)
		stop()
		stop()
		step(t, s, 1)
		log.expect(t,
			"frame 0: host: 5v1 t.a: 5 -> 0",
			"frame 0: tick (step): 5v1 t.a: 0 -> 1",
			"frame 0: tick (step): 5v1 t.a: 1 -> 2",
			"frame 0: double (step): 5v1 t.a: 2 -> 4",
			"frame 0: add (step): 5v1 t.a: 4 -> 5",
			"frame 0: give (step): 5v1 t.a: 5 -> 10",
			"frame 0: strip (commands): 5v1 t.a: 10 -> absent",
			"frame 0: supply (commands): 5v1 t.a: absent -> 1",
			"frame 1: host: 5v1 t.a: 1 -> 9, enabled -> disabled")
	})
}

// replacing is a system that replaces the entity whose a has a value by one with another.
func replacing(f *fixture, name string, dies, born float32) scheduler.System {
	return scheduler.System{Name: name, Create: func(s *scheduler.Setup) scheduler.Step {
		a, deaths, births := scheduler.Reads(s, f.a), s.Deaths(), scheduler.Births[[2]float32](s, store.Register[[2]float32](s.World(), "t.pair"))
		return s.EachTile(func(t scheduler.Tile) {
			if row := slices.Index(a.In(t), dies); row >= 0 {
				deaths.Mark(t, row)
				births.In(t).Add([2]float32{born})
			}
		})
	}}
}

func TestWatchTellsWhoseBirthsAndDeathsTheyAre(t *testing.T) {
	eachWay(t, func(t *testing.T, o scheduler.Options) {
		f := newFixture()
		entities := f.populate(3000)
		lost := store.RegisterResource(f.World, "t.lost", 0)
		f.OnDestroy(func(store.Entity) { *lost.Ptr()++ })
		pause := scheduler.System{Name: "n", Create: func(s *scheduler.Setup) scheduler.Step {
			return s.Exclusive(func(*store.World, scheduler.Task) error { return nil })
		}}
		s := start(t, f.World, o, replacing(f, "eat", 2000, 1), pause, replacing(f, "starve", 7, 2))
		var log changeLog
		for _, e := range []store.Entity{entities[7], entities[2000]} {
			s.Watch(e, f.a, log.add)
			s.Watch(e+1<<32, f.Lookup("t.pair"), log.add)
		}
		s.Watch(0, lost, log.add)
		step(t, s, 2)
		log.expect(t,
			"frame 0: starve (births and deaths): 7v1 t.a: 7 -> absent",
			"frame 0: starve (births and deaths): 7v2 t.pair: absent -> [2 0]",
			"frame 0: eat (births and deaths): 2000v1 t.a: 2000 -> absent",
			"frame 0: eat (births and deaths): 2000v2 t.pair: absent -> [1 0]",
			"frame 0: eat or starve (births and deaths): t.lost: 0 -> 2")
	})
}

func TestWatchWithoutAComponentFollowsALife(t *testing.T) {
	f := newFixture()
	e := f.populate(10)[5]
	s := start(t, f.World, scheduler.Options{}, commanding("reap", func(c *scheduler.CommandBuffer) { c.Destroy(e) }))
	var log changeLog
	s.Watch(e, f.Lookup(""), log.add)
	step(t, s, 1)
	log.expect(t, "frame 0: reap (commands): 5v1 alive: true -> absent")
}

func TestAChangeHasDeepCopies(t *testing.T) {
	f := newCheckScene()
	s := start(t, f.World, scheduler.Options{}, scheduler.System{Name: "sharpen", Create: func(s *scheduler.Setup) scheduler.Step {
		kits := scheduler.Updates(s, f.kit)
		return s.Task(func(scheduler.Task) error { kits.Ptr(f.victim).Tools[1]++; return nil })
	}})
	var changes []scheduler.Change
	s.Watch(f.victim, f.kit, func(c scheduler.Change) { changes = append(changes, c) })
	step(t, s, 3)
	check.Equal(t, "changes", len(changes), 3)
	c := changes[1]
	if c.Frame != 1 || c.System != "sharpen" || c.Via != scheduler.ViaStep || c.Entity != f.victim || c.Name != "t.kit" {
		t.Errorf("the change is %#v", c)
	}
	check.Slice(t, "fields", c.Fields, "Tools[1]")
	check.Slice(t, "old", c.Old.(kit).Tools, 1, 3)
	check.Slice(t, "new", c.New.(kit).Tools, 1, 4)
}

func TestWatchInADrivenFrameAndAFailedOne(t *testing.T) {
	f := newFixture()
	entities := f.populate(3)
	e, likes := entities[0], relation.NewManyToMany(f.World, "t.likes", relation.Unlink)
	s := start(t, f.World, scheduler.Options{},
		commanding("link", func(c *scheduler.CommandBuffer) { c.Link(likes, e, entities[2]) }),
		scheduler.System{Name: "spoil", Create: func(s *scheduler.Setup) scheduler.Step {
			a := scheduler.Updates(s, f.a)
			return s.Task(func(scheduler.Task) error { a.Set(e, 13); return errBroken })
		}})
	var log changeLog
	s.Watch(e, f.a, log.add)
	s.Watch(e, likes.DerivesFrom()[0], log.add)
	check.OK(t, s.Drive(1, func(tier *scheduler.Tier) error {
		defer f.a.Set(e, 1)
		return tier.Run("link")
	}))
	check.Error(t, s.Step(1), "broken")
	log.expect(t,
		"frame 0: host: 0v1 t.a: 0 -> 1",
		"frame 0: link (commands): 0v1 t.likes: [2v1] absent -> {}",
		"frame 1: spoil (step): 0v1 t.a: 1 -> 13")
}

func TestWatchRefusesMisuse(t *testing.T) {
	f := newCheckScene()
	s := start(t, f.World, scheduler.Options{}, commanding("set", func(c *scheduler.CommandBuffer) { c.Set(f.victim, f.b.Of(1)) }))
	ignore := func(scheduler.Change) {}
	check.Panics(t, "zero for a resource alone", func() { s.Watch(0, f.a, ignore) })
	check.Panics(t, "zero for a resource alone", func() { s.Watch(f.victim, f.depot, ignore) })
	check.Panics(t, "another world", func() { s.Watch(f.victim, newFixture().a, ignore) })
	check.Panics(t, "nil function", func() { s.Watch(f.victim, f.a, nil) })
	s.Watch(f.victim, f.b, func(scheduler.Change) { f.Destroy(f.victim) })
	check.Error(t, s.Step(1), "Destroy")
	check.Equal(t, "alive", f.Alive(f.victim), true)
}

func TestAWatchThatHasStoppedCostsNothing(t *testing.T) {
	f := newFixture()
	e := f.populate(100)[1]
	s := start(t, f.World, scheduler.Options{Workers: 1}, scheduler.Chain(mapping("add", f.a, increment), mapping("double", f.a, double))...)
	var log changeLog
	var stop func()
	stop = s.Watch(e, f.a, func(c scheduler.Change) { log.add(c); stop() })
	step(t, s, 1)
	log.expect(t, "frame 0: add (step): 1v1 t.a: 1 -> 2")
	check.Equal(t, "a", value(t, f.a, e), 4)
	check.NoAllocs(t, "a frame", func() { step(t, s, 1) })
}
