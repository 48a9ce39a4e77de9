package scheduler_test

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

func TestCommandsApplyAtTheEndOfTheirTier(t *testing.T) {
	eachWay(t, func(t *testing.T, o scheduler.Options) {
		f := newFixture()
		f.populate(3000)
		var sameTier, nextTier int
		counter := func(name string, n *int, after ...string) scheduler.System {
			return scheduler.System{Name: name, After: after, Create: func(s *scheduler.Setup) scheduler.Step {
				return s.Exclusive(func(w *store.World, _ scheduler.Task) error { *n = w.Len(); return nil })
			}}
		}
		// The workers start after "a" has queued its command.
		step(t, start(t, f.World, o, commanding("a", func(c *scheduler.CommandBuffer) { c.Spawn() }),
			counter("b", &sameTier), mapping("c", f.a, double), counter("d", &nextTier, "a")), 1)
		check.Equal(t, "entities in the same tier", sameTier, 3000)
		check.Equal(t, "entities in the next", nextTier, 3001)
	})
}

func TestEachCommand(t *testing.T) {
	f := newFixture()
	e := f.populate(6)
	f.Disable(e[5])
	step(t, start(t, f.World, scheduler.Options{}, commanding("all", func(c *scheduler.CommandBuffer) {
		c.Destroy(e[0])
		c.Add(e[1], f.c.Of(1))
		c.Add(e[1], f.red.Of(struct{}{}))
		c.Set(e[2], f.a.Of(7))
		c.Set(e[2], f.c.Of(7))
		c.Remove(e[3], f.a)
		c.Disable(e[4])
		c.Enable(e[5])
	})), 1)
	got := fmt.Sprint(f.Alive(e[0]), value(t, f.c, e[1]), f.red.Has(e[1]), value(t, f.a, e[2]), f.c.Has(e[2]),
		f.a.Has(e[3]), f.Enabled(e[4]), f.Enabled(e[5]))
	check.Equal(t, "results", got, "false 1 true 7 false false false true")
}

func TestScenarioQueuedCommandMeetsADeadEntity(t *testing.T) {
	for _, names := range [][2]string{{"a", "b"}, {"b", "a"}} {
		f := newFixture()
		victim := f.Spawn(f.a.Of(1))
		step(t, start(t, f.World, scheduler.Options{},
			commanding(names[0], func(c *scheduler.CommandBuffer) {
				c.Destroy(victim)
				c.Spawn(f.a.Of(2)) // takes over the slot
			}),
			commanding(names[1], func(c *scheduler.CommandBuffer) { c.Add(victim, f.b.Of(3)) })), 1)
		check.Equal(t, "alive", f.Alive(victim), false)
		check.Equal(t, "entities", f.Len(), 1)
		check.Equal(t, "entities with the late component", f.Query(store.With(f.b)).Len(), 0)
	}
}

type pairs [][2]store.Entity

func (p *pairs) Link(a, b store.Entity) bool   { *p = append(*p, [2]store.Entity{a, b}); return true }
func (p *pairs) Unlink(a, b store.Entity) bool { return p.Link(b, a) }

func TestProvisionalHandles(t *testing.T) {
	type family struct {
		Age     uint8
		Parents [2]store.Entity
	}
	f := newFixture()
	kin := store.Register[family](f.World, "t.family")
	var links pairs
	var called family
	var stale store.Entity
	s := start(t, f.World, scheduler.Options{}, scheduler.System{Name: "birth", Create: func(s *scheduler.Setup) scheduler.Step {
		commands, calls := s.Commands(), scheduler.Queues(s, func(args family) error { called = args; return nil })
		return s.Task(func(task scheduler.Task) error {
			c := commands.In(task)
			parent := c.Spawn()
			check.Equal(t, "provisional is alive", f.Alive(parent), false)
			child := c.Spawn(kin.Of(family{1, [2]store.Entity{parent, stale}}))
			c.Add(parent, f.a.Of(5))
			c.Link(&links, child, parent)
			c.Unlink(&links, child, parent)
			c.Destroy(stale)
			calls.Push(task, family{2, [2]store.Entity{child}})
			stale = parent
			return nil
		})
	}})
	step(t, s, 2)
	child, parent := links[2][0], links[2][1]
	check.Equal(t, "entities", f.Len(), 4)
	check.Equal(t, "unlinked", links[3], [2]store.Entity{parent, child})
	check.Equal(t, "parent", value(t, f.a, parent), 5)
	check.Equal(t, "child", value(t, kin, child), family{1, [2]store.Entity{parent, 0}})
	check.Equal(t, "arguments", called, family{2, [2]store.Entity{child}})
}

func TestQueuedValuesSurviveCollection(t *testing.T) {
	type holder struct {
		Text  string
		Items []int
	}
	eachWay(t, func(t *testing.T, o scheduler.Options) {
		f := newFixture()
		held, large := store.Register[holder](f.World, "t.held"), store.Register[[600]int](f.World, "t.large")
		entities := f.populate(500)
		queue := scheduler.System{Name: "queue", Create: func(s *scheduler.Setup) scheduler.Step {
			commands := s.Commands()
			s.Where(store.With(f.a))
			return s.EachTile(func(t scheduler.Tile) {
				for _, e := range t.Entities() {
					n := int(e.Index() + uint32(t.Frame()))
					commands.In(t).Add(e, held.Of(holder{"n" + strconv.Itoa(n), []int{n, -n}}))
					commands.In(t).Add(e, large.Of([600]int{599: n}))
				}
			})
		}}
		step(t, start(t, f.World, o, queue, task("sweep", func() error { runtime.GC(); return nil })), 2)
		runtime.GC()
		for i, e := range entities {
			h, n := value(t, held, e), i+1
			if h.Text != "n"+strconv.Itoa(n) || !slices.Equal(h.Items, []int{n, -n}) || value(t, large, e)[599] != n {
				t.Fatalf("entity %d holds %v", i, h)
			}
		}
	})
}

func TestQueuedCallThatFailsFailsTheFrame(t *testing.T) {
	f := newFixture()
	s := start(t, f.World, scheduler.Options{}, scheduler.System{Name: "caller", Create: func(s *scheduler.Setup) scheduler.Step {
		calls := scheduler.Queues(s, func(err error) error { f.Spawn(); return err })
		return s.Task(func(t scheduler.Task) error {
			calls.Push(t, nil)
			calls.Push(t, errBroken)
			calls.Push(t, nil)
			return nil
		})
	}})
	err := s.Step(1)
	check.Error(t, err, `"caller"`)
	check.Equal(t, "errors.Is", errors.Is(err, errBroken), true)
	check.Equal(t, "calls made", f.Len(), 2)
}

// churn replaces a tenth of 100,000 entities each frame. The victims are
// bunched and move about, so each job's share differs from frame to frame.
func churn(t *testing.T, o scheduler.Options) (*fixture, *scheduler.Scheduler) {
	f := newFixture()
	f.populate(100_000)
	deaths, count := scheduler.NewEvent[store.Entity]("t.deaths"), store.RegisterResource(f.World, "t.count", 0)
	return f, start(t, f.World, o, scheduler.System{Name: "churn", Create: func(s *scheduler.Setup) scheduler.Step {
		a, commands, emit := scheduler.Reads(s, f.a), s.Commands(), scheduler.Emits(s, deaths)
		total := scheduler.Reduces(s, count, 0, scheduler.Sum)
		return s.EachTile(func(t scheduler.Tile) {
			c, entities, doomed := commands.In(t), t.Entities(), int(t.Frame()*3%10)
			for i, id := range a.In(t) {
				if int(id)/10_000 == doomed {
					c.Destroy(entities[i])
					c.Spawn(f.a.Of(id), f.b.Of(t.Rand(entities[i]).Float32()))
					emit.Emit(t, entities[i])
					*total.In(t)++
				}
			}
		})
	}})
}

func TestChurnGivesTheSameHandlesEveryWay(t *testing.T) {
	var handles []store.Entity
	var checksum uint64
	eachWay(t, func(t *testing.T, o scheduler.Options) {
		f, s := churn(t, o)
		step(t, s, 12)
		got := slices.Collect(f.Query().Entities())
		if handles == nil {
			handles, checksum = got, f.Checksum()
		}
		check.Equal(t, "the same handles", slices.Equal(got, handles), true)
		check.Equal(t, "checksum", f.Checksum(), checksum)
		deaths, _ := store.FindResource[int](f.View(), "t.count")
		check.Equal(t, "deaths", deaths, 10_000)
	})
}

func TestChurnAllocatesNothingBelowItsPeak(t *testing.T) {
	eachWay(t, func(t *testing.T, o scheduler.Options) {
		_, s := churn(t, o)
		step(t, s, 2)
		check.Equal(t, "allocations per frame", testing.AllocsPerRun(20, func() { step(t, s, 1) }), 0)
	})
}
