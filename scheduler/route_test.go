package scheduler_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

type fixedRoute struct {
	stops scheduler.Stops
	err   error
}

func (*fixedRoute) DerivesFrom() []*store.Type                      { return nil }
func (r *fixedRoute) Stops(scheduler.Task) (scheduler.Stops, error) { return r.stops, r.err }

func TestAStepFollowsItsRoute(t *testing.T) {
	for _, c := range []struct {
		group  int
		masked bool
	}{{0, false}, {0, true}, {16, false}, {16, true}} {
		sums := make(map[float32]bool)
		eachWay(t, func(t *testing.T, o scheduler.Options) {
			f := newFixture()
			name, sum := store.Register[string](f.World, "t.name"), store.RegisterResource[float32](f.World, "t.sum", 0)
			entities := slices.Concat(f.populate(2000, name.Of("")), f.populate(900, name.Of(""), f.red.Of(struct{}{})), f.populate(50))
			mixed := entities[700:]
			rand.New(rand.NewPCG(1, 2)).Shuffle(len(mixed), func(i, j int) { mixed[i], mixed[j] = mixed[j], mixed[i] })
			route := &fixedRoute{stops: scheduler.Stops{Entities: entities[:2900], Group: c.group, Version: 1}}
			seen := scheduler.NewEvent[store.Entity]("t.seen")
			s := start(t, f.World, o, scheduler.System{Name: "visit", Create: func(s *scheduler.Setup) scheduler.Step {
				s.Follows(route)
				a, b, names, deaths := scheduler.Reads(s, f.a), scheduler.Writes(s, f.b), scheduler.Writes(s, name), s.Deaths()
				emitter, total := scheduler.Emits(s, seen), scheduler.Reduces(s, sum, 0, scheduler.Sum)
				var mask scheduler.Mask
				if c.masked {
					mask = s.Mask()
				}
				return s.EachTile(func(t scheduler.Tile) {
					if c.group > 0 && t.Stop()/c.group != (t.Stop()+t.Len()-1)/c.group {
						panic("a tile has two groups")
					}
					for i, e := range t.Entities() {
						if c.masked && mask.In(t) != nil && mask.In(t)[i/64]>>(i%64)&1 == 0 {
							continue
						}
						b.In(t)[i], names.In(t)[i] = b.In(t)[i]+float32(t.Stop()+i), "visited"
						*total.In(t) += 1 / (1 + a.In(t)[i])
						if emitter.Emit(t, e); t.Frame() == 1 && (t.Stop()+i)%100 == 99 {
							deaths.Mark(t, i)
						}
					}
				})
			}})
			f.Disable(entities[300])
			step(t, s, 2)
			want := slices.DeleteFunc(slices.Clone(route.stops.Entities), func(e store.Entity) bool { return !name.Has(e) || !f.Enabled(e) })
			step(t, s, 1)
			check.Slice(t, "events", seen.From(s), want...)
			for i, e := range entities {
				switch {
				case !f.Alive(e):
					check.Equal(t, "stop of the dead", i%100, 99)
				case slices.Contains(want, e):
					check.Equal(t, "value", fmt.Sprint(value(t, f.b, e), value(t, name, e), i%100 != 99), fmt.Sprint(float32(3*i), "visited", true))
				default:
					check.Equal(t, "value off the route", value(t, f.b, e), 0)
				}
			}
			sums[sum.Get()] = true
			check.NoAllocs(t, "a frame", func() { step(t, s, 1) })
		})
		check.Equal(t, "different sums", len(sums), 1)
	}
}

func TestARoundSeesTheRoundsBeforeIt(t *testing.T) {
	eachWay(t, func(t *testing.T, o scheduler.Options) {
		f := newFixture()
		entities := f.populate(3000)
		slices.Reverse(entities)
		route := &fixedRoute{stops: scheduler.Stops{Entities: entities, Rounds: []int{1000, 1000, 2000}}}
		step(t, start(t, f.World, o, scheduler.System{Name: "count", Create: func(s *scheduler.Setup) scheduler.Step {
			s.Follows(route)
			b := scheduler.Writes(s, f.b)
			return s.EachTile(func(t scheduler.Tile) {
				for i := range t.Len() {
					if b.In(t)[i] = 1; t.Stop() >= 1000 {
						before, _ := f.b.Get(entities[t.Stop()/1000*1000-1-i])
						b.In(t)[i] += before
					}
				}
			})
		}}), 1)
		for i, e := range entities {
			check.Equal(t, "round", value(t, f.b, e), float32(1+i/1000))
		}
	})
}

func TestWhatRoundsLogComesInTheOrderOfTheRoute(t *testing.T) {
	sums := make(map[float32]bool)
	eachWay(t, func(t *testing.T, o scheduler.Options) {
		f := newFixture()
		entities, sum := f.populate(9000), store.RegisterResource[float32](f.World, "t.sum", 0)
		slices.Reverse(entities)
		route := &fixedRoute{stops: scheduler.Stops{Entities: entities, Rounds: []int{0, 3, 4000, 4001, 4002, 8990, 9000}}}
		seen := scheduler.NewEvent[store.Entity]("t.seen")
		s := start(t, f.World, o, scheduler.System{Name: "tell", Create: func(s *scheduler.Setup) scheduler.Step {
			s.Follows(route)
			a, emitter, total := scheduler.Reads(s, f.a), scheduler.Emits(s, seen), scheduler.Reduces(s, sum, 0, scheduler.Sum)
			return s.EachTile(func(t scheduler.Tile) {
				for i, e := range t.Entities() {
					emitter.Emit(t, e)
					*total.In(t) += 1 / (1 + a.In(t)[i])
				}
			})
		}})
		step(t, s, 2)
		check.Slice(t, "events", seen.From(s), entities...)
		sums[sum.Get()] = true
	})
	check.Equal(t, "different sums", len(sums), 1)
}

func TestARouteCopiesValuesOfAnySize(t *testing.T) {
	reverseOnRoute[[3]byte](t)
	reverseOnRoute[[17]byte](t)
	reverseOnRoute[[64]byte](t)
	reverseOnRoute[[131]byte](t)
}

func reverseOnRoute[T [3]byte | [17]byte | [64]byte | [131]byte](t *testing.T) {
	f := newFixture()
	c := store.Register[T](f.World, "t.bytes")
	counting := func(first, by int) (v T) {
		for i := range len(v) {
			v[i] = byte(first + i*by)
		}
		return v
	}
	var entities []store.Entity
	for i := range 5 {
		entities = slices.Insert(entities, 0, f.Spawn(c.Of(counting(i, 1))))
	}
	step(t, start(t, f.World, scheduler.Options{}, scheduler.System{Name: "reverse", Create: func(s *scheduler.Setup) scheduler.Step {
		s.Follows(&fixedRoute{stops: scheduler.Stops{Entities: entities}})
		column := scheduler.Writes(s, c)
		return s.EachTile(func(t scheduler.Tile) {
			for row, v := range column.In(t) {
				for i := range len(v) {
					column.In(t)[row][i] = v[len(v)-1-i]
				}
			}
		})
	}}), 1)
	for i, e := range entities {
		got := value(t, c, e)
		check.Equal(t, "value", got, counting(4-i+len(got)-1, -1))
	}
}

func TestARouteOverConsecutiveRowsNoticesEachChange(t *testing.T) {
	for name, change := range map[string]func(*fixture, store.Entity){
		"disable": func(f *fixture, e store.Entity) { f.Disable(e) },
		"destroy": func(f *fixture, e store.Entity) { f.Destroy(e) },
		"move":    func(f *fixture, e store.Entity) { f.red.Add(e, struct{}{}) },
		"shrink":  func(f *fixture, _ store.Entity) { f.Shrink() },
		"exclude": func(f *fixture, _ store.Entity) { f.blue.AddAll(f.Query(), struct{}{}) },
	} {
		f := newFixture()
		f.Destroy(f.Spawn(f.c.Of(0))) // leaves a table for Shrink to drop
		entities := f.populate(1000)
		system := mapping("bump", f.b, increment, store.Without(f.blue))
		bump := system.Create
		system.Create = func(s *scheduler.Setup) scheduler.Step {
			s.Follows(&fixedRoute{stops: scheduler.Stops{Entities: entities, Version: 1}})
			return bump(s)
		}
		s := start(t, f.World, scheduler.Options{}, system)
		step(t, s, 1)
		change(f, entities[500])
		step(t, s, 1)
		for _, e := range entities {
			if b, ok := f.b.Get(e); ok {
				check.Equal(t, "visited again after "+name, b == 2, f.Enabled(e) && !f.blue.Has(e))
			}
		}
	}
}

func TestAShortRouteStampsOnlyItsBlocks(t *testing.T) {
	f := newFixture()
	route := &fixedRoute{stops: scheduler.Stops{Entities: f.populate(1000)[70:72]}}
	system := mapping("bump", f.b, increment)
	bump := system.Create
	system.Create = func(s *scheduler.Setup) scheduler.Step {
		s.Follows(route)
		return bump(s)
	}
	s, mark := start(t, f.World, scheduler.Options{}, system), f.Mark()
	step(t, s, 1)
	for rows := range f.Query(store.With(f.b)).Tables() {
		changed := slices.Collect(rows.Changed(f.b, mark))
		check.Equal(t, "changed rows", len(changed) == 1 && changed[0].Len() == store.BlockRows && f.b.Read(changed[0])[6] == 1, true)
	}
	route.err = errors.New("lost")
	check.Error(t, s.Step(1), "bump", "lost")

	_, err := scheduler.New(f.World, scheduler.Options{}, system.Where(store.Optional(f.b)))
	check.Error(t, err, "no optional column")
}
