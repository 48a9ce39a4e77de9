package scheduler_test

import (
	"math/rand/v2"
	"sync/atomic"
	"testing"
	"time"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// scatter gives c to every entity in some stretches, to none in others, and to half of the rest.
func scatter(c store.Component[float32], entities []store.Entity, seed uint64) {
	random := rand.New(rand.NewPCG(seed, 1))
	for i, e := range entities {
		if stretch := i / 150 % 3; stretch == 0 || stretch == 1 && random.IntN(2) == 0 {
			c.Add(e, float32(1+i%5))
		}
	}
}

func TestStepsHonourSwitches(t *testing.T) {
	for _, masked := range []bool{false, true} {
		eachWay(t, func(t *testing.T, o scheduler.Options) {
			f := newFixture()
			register := func(name string) store.Component[float32] {
				return store.Register[float32](f.World, name, store.Switchable())
			}
			poison, shield, bonus := register("t.poison"), register("t.shield"), register("t.bonus")
			entities := append(f.populate(3001), f.populate(900, f.red.Of(struct{}{}))...)
			s := start(t, f.World, o, scheduler.System{Name: "hurt", Create: func(s *scheduler.Setup) scheduler.Step {
				b, p, extra := scheduler.Writes(s, f.b), scheduler.Reads(s, poison), scheduler.Reads(s, bonus)
				s.Where(store.Without(shield), store.Optional(bonus))
				hurt := func(t scheduler.Tile, i int) {
					if b.In(t)[i] += p.In(t)[i]; t.Has(bonus) != (extra.In(t) != nil) || !t.Has(poison) || t.Has(shield) {
						panic("Has is wrong")
					} else if t.Has(bonus) {
						b.In(t)[i] += extra.In(t)[i]
					}
				}
				if !masked {
					return s.EachTile(func(t scheduler.Tile) {
						for i := range t.Len() {
							hurt(t, i)
						}
					})
				}
				mask := s.Mask()
				return s.EachTile(func(t scheduler.Tile) {
					for i := range mask.Rows(t) {
						hurt(t, i)
					}
				})
			}})
			step(t, s, 1)
			scatter(poison, entities, 1)
			scatter(shield, entities[1700:], 2)
			scatter(bonus, entities[3001:], 3)
			f.Disable(entities[7])
			step(t, s, 2)
			for _, e := range entities {
				want, poisoned := poison.Get(e)
				if extra, _ := bonus.Get(e); poisoned && !shield.Has(e) && f.Enabled(e) {
					want = 2 * (want + extra)
				} else {
					want = 0
				}
				check.Equal(t, "harm", value(t, f.b, e), want)
			}
			check.NoAllocs(t, "a frame", func() { step(t, s, 1) })
		})
	}
}

// A masked kernel writes back the rows that it leaves alone, so these must not run side by side.
func TestStepsToldApartByASwitchTakeTurns(t *testing.T) {
	f := newFixture()
	on := store.Register[float32](f.World, "t.on", store.Switchable())
	on.Add(f.populate(2)[0], 1)
	var begun atomic.Bool
	step(t, start(t, f.World, scheduler.Options{Workers: 2, ForceParallel: true, NoFusion: true, Strict: true},
		mapping("first", f.a, func(x float32) float32 {
			time.Sleep(20 * time.Millisecond)
			check.Equal(t, "whether the second has begun", begun.Load(), false)
			return x
		}, store.With(on)),
		mapping("second", f.a, func(x float32) float32 {
			begun.Store(true)
			return x
		}, store.Without(on))), 1)
	check.Equal(t, "whether the second has run", begun.Load(), true)
}

func TestTransientMarksChangeNoSum(t *testing.T) {
	eachWay(t, func(t *testing.T, o scheduler.Options) {
		run := func(marked bool) uint64 {
			f := newFixture()
			selected := store.Register[float32](f.World, "a.selected", store.Transient())
			byTiles, byTables := store.RegisterResource[float32](f.World, "t.tiles", 0), store.RegisterResource[float32](f.World, "t.tables", 0)
			entities := f.populate(3000)
			for i, e := range entities {
				f.a.Set(e, 1/float32(1+i))
			}
			if marked {
				scatter(selected, entities, 1)
			}
			var visited atomic.Int64
			s := start(t, f.World, o, scheduler.System{Name: "tiles", Create: func(s *scheduler.Setup) scheduler.Step {
				a, sum := scheduler.Reads(s, f.a), scheduler.Reduces(s, byTiles, 0, scheduler.Sum)
				return s.EachTile(func(t scheduler.Tile) { *sum.In(t) += kernels.Sum(a.In(t)) })
			}}, scheduler.System{Name: "tables", Create: func(s *scheduler.Setup) scheduler.Step {
				a, q, sum := scheduler.LooksUp(s, f.a), s.Query(store.With(f.a)), scheduler.WritesResource(s, byTables)
				return s.Task(func(scheduler.Task) error {
					for rows := range q.Tables() {
						*sum += kernels.Sum(a.Read(rows))
					}
					return nil
				})
			}}, scheduler.System{Name: "changed", Create: func(s *scheduler.Setup) scheduler.Step {
				s.Changed(f.a)
				return s.EachTile(func(t scheduler.Tile) { visited.Add(int64(t.Len())) })
			}})
			step(t, s, 1)
			selected.Remove(entities[0])
			step(t, s, 1)
			check.Equal(t, "rows visited", visited.Load(), 3000)
			return f.Checksum()
		}
		check.Equal(t, "checksum", run(true), run(false))
	})
}

func TestATileCanBeAskedAboutAnyTransientComponent(t *testing.T) {
	eachWay(t, func(t *testing.T, o scheduler.Options) {
		f := newFixture()
		selected := store.Register[float32](f.World, "t.selected", store.Transient())
		entities := f.populate(1000)
		selected.Add(entities[500], 1)
		s := start(t, f.World, o, scheduler.System{Name: "glow", Create: func(s *scheduler.Setup) scheduler.Step {
			b := scheduler.Writes(s, f.b)
			return s.EachTile(func(t scheduler.Tile) {
				for i := 0; t.Frame() >= 2 && t.Has(selected) && i < t.Len(); i++ {
					b.In(t)[i]++
				}
			})
		}})
		step(t, s, 3)
		selected.Add(entities[9], 1)
		step(t, s, 1)
		check.Slice(t, "glow", []float32{value(t, f.b, entities[500]), value(t, f.b, entities[9]), value(t, f.b, entities[10])}, 2, 1, 0)
	})
}
