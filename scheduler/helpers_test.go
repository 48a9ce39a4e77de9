package scheduler_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

func TestMain(m *testing.M) { check.MainSeeded(m, 100) }

// A fixture is a world with a few numbers and tags.
type fixture struct {
	*store.World
	a, b, c   store.Component[float32]
	red, blue store.Component[struct{}]
}

func newFixture() *fixture {
	w := store.NewWorld()
	return &fixture{
		World: w,
		a:     store.Register[float32](w, "t.a"),
		b:     store.Register[float32](w, "t.b"),
		c:     store.Register[float32](w, "t.c"),
		red:   store.Register[struct{}](w, "t.red"),
		blue:  store.Register[struct{}](w, "t.blue"),
	}
}

// populate spawns n entities with a counting up from zero, b zero and the extras.
func (f *fixture) populate(n int, extra ...store.Value) []store.Entity {
	rows := f.SpawnBatch(n, append(extra, f.a.Of(0), f.b.Of(0))...)
	for i, a := 0, f.a.Write(rows); i < n; i++ {
		a[i] = float32(i)
	}
	return append([]store.Entity(nil), rows.Entities()...)
}

// ways are the options that must not change a result.
var ways = []scheduler.Options{
	{Workers: 1},
	{Workers: 1, NoFusion: true, TileRows: 4096},
	{Workers: 2, ForceParallel: true, TileRows: 64},
	{Workers: 7, ForceParallel: true},
	{Workers: 7, ForceParallel: true, NoFusion: true, Profile: true},
}

func eachWay(t *testing.T, test func(*testing.T, scheduler.Options)) {
	t.Helper()
	for _, o := range ways {
		t.Run(fmt.Sprintf("workers=%d,fused=%t,tile=%d", o.Workers, !o.NoFusion, o.TileRows), func(t *testing.T) { test(t, o) })
	}
}

func start(t *testing.T, w *store.World, o scheduler.Options, systems ...scheduler.System) *scheduler.Scheduler {
	t.Helper()
	s, err := scheduler.New(w, o, systems...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func step(t *testing.T, s *scheduler.Scheduler, frames int) {
	t.Helper()
	for range frames {
		if err := s.Step(1); err != nil {
			t.Fatal(err)
		}
	}
}

func value[T any](t *testing.T, c store.Component[T], e store.Entity) T {
	t.Helper()
	v, ok := c.Get(e)
	if !ok {
		t.Fatalf("entity %v has no %s", e, c.Type().Name())
	}
	return v
}

// task is a system that calls f once a frame and declares nothing.
func task(name string, f func() error) scheduler.System {
	return scheduler.System{Name: name, Create: func(s *scheduler.Setup) scheduler.Step {
		return s.Task(func(scheduler.Task) error { return f() })
	}}
}

// mapping is a system that replaces each value of c by f of it.
func mapping(name string, c store.Component[float32], f func(float32) float32, terms ...store.Term) scheduler.System {
	return scheduler.System{Name: name, Create: func(s *scheduler.Setup) scheduler.Step {
		column := scheduler.Writes(s, c)
		s.Where(terms...)
		return s.EachTile(func(t scheduler.Tile) {
			values := column.In(t)
			for i, v := range values {
				values[i] = f(v)
			}
		})
	}}
}

// commanding is a task that queues commands.
func commanding(name string, f func(*scheduler.CommandBuffer)) scheduler.System {
	return scheduler.System{Name: name, Create: func(s *scheduler.Setup) scheduler.Step {
		commands := s.Commands()
		return s.Task(func(t scheduler.Task) error {
			f(commands.In(t))
			return nil
		})
	}}
}

func increment(x float32) float32 { return x + 1 }
func double(x float32) float32    { return 2 * x }

var errBroken = errors.New("broken")
