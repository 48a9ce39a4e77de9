package conformance

import (
	"flag"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// A recorder is a tester that notes what it is told.
type recorder struct {
	name   string
	log    *strings.Builder
	failed bool
}

// record returns the log of a suite: a line for each subtest and message.
func record[S, A any](t *testing.T, suite Suite[S, A]) string {
	t.Helper()
	for name, value := range map[string]string{"rapid.nofailfile": "true", "rapid.seed": "1", "rapid.shrinktime": "1m"} {
		if err := flag.Set(name, value); err != nil {
			t.Fatal(err)
		}
	}
	r := &recorder{log: new(strings.Builder)}
	r.subtest("suite", func(t tester) { test(t, suite) })
	return r.log.String()
}

func (r *recorder) subtest(name string, f func(tester)) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		sub := &recorder{name: r.name + "/" + name, log: r.log}
		sub.note("RUN", "")
		f(sub)
	}()
	<-done
}

func (r *recorder) note(verb, text string) { fmt.Fprintf(r.log, "%s %s: %s\n", verb, r.name, text) }

func (r *recorder) Helper()                   {}
func (r *recorder) Name() string              { return r.name }
func (r *recorder) Failed() bool              { return r.failed }
func (r *recorder) Fail()                     { r.failed = true }
func (r *recorder) FailNow()                  { r.Fail(); runtime.Goexit() }
func (r *recorder) SkipNow()                  { runtime.Goexit() }
func (r *recorder) Log(a ...any)              { r.note("LOG", fmt.Sprint(a...)) }
func (r *recorder) Skip(a ...any)             { r.note("SKIP", fmt.Sprint(a...)); r.SkipNow() }
func (r *recorder) Error(a ...any)            { r.note("FAIL", fmt.Sprint(a...)); r.Fail() }
func (r *recorder) Fatal(a ...any)            { r.Error(a...); r.FailNow() }
func (r *recorder) Logf(f string, a ...any)   { r.Log(fmt.Sprintf(f, a...)) }
func (r *recorder) Skipf(f string, a ...any)  { r.Skip(fmt.Sprintf(f, a...)) }
func (r *recorder) Errorf(f string, a ...any) { r.Error(fmt.Sprintf(f, a...)) }
func (r *recorder) Fatalf(f string, a ...any) { r.Fatal(fmt.Sprintf(f, a...)) }

func wantLog(t *testing.T, log string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(log, part) {
			t.Fatalf("the log lacks %q:\n%s", part, log)
		}
	}
}

// The world of most tests: points that move, and may follow one another.

type point struct {
	ID      store.Entity  `swath:"id"`
	X       float64       `swath:"t.x"`
	V       *float64      `swath:"t.v"`
	Follows *store.Entity `swath:"t.follows"`
}

type state struct {
	Points []point `swath:"entities"`
	Count  int     `swath:"t.count"`
}

type (
	suite    = Suite[state, float64]
	example  = Case[state, float64]
	spec     = func(state, float64) state
	creation = func(handles, *scheduler.Setup) scheduler.Step
)

type handles struct {
	x, v    store.Component[float64]
	follows store.Component[store.Entity]
	count   store.Resource[int]
}

func register(w *store.World) handles {
	return handles{
		store.Register[float64](w, "t.x"), store.Register[float64](w, "t.v"),
		store.Register[store.Entity](w, "t.follows"), store.RegisterResource(w, "t.count", 0),
	}
}

func system(name string, create creation) scheduler.System {
	return scheduler.System{Name: name, Create: func(s *scheduler.Setup) scheduler.Step { return create(register(s.World()), s) }}
}

func building(systems ...scheduler.System) func(*store.World) []scheduler.System {
	return func(w *store.World) []scheduler.System {
		register(w)
		return systems
	}
}

// moving returns x += v·dt, followed in each tile by mischief.
func moving(mischief func(x, v []float64)) creation {
	return func(h handles, s *scheduler.Setup) scheduler.Step {
		x, v := scheduler.Writes(s, h.x), scheduler.Reads(s, h.v)
		return s.EachTile(func(t scheduler.Tile) {
			for i, speed := range v.In(t) {
				x.In(t)[i] += float64(speed * t.Dt())
			}
			mischief(x.In(t), v.In(t))
		})
	}
}

func harmless(_, _ []float64) {}

func move(s state, dt float64) state {
	for i, p := range s.Points {
		if p.V != nil {
			s.Points[i].X += float64(*p.V * dt)
		}
	}
	return s
}

func identity(s state, _ float64) state { return s }

// counting returns a task that applies f to the count, and its spec.
func counting(f func(int) int) (creation, spec) {
	return func(h handles, s *scheduler.Setup) scheduler.Step {
			count := scheduler.WritesResource(s, h.count)
			return s.Task(func(scheduler.Task) error { *count = f(*count); return nil })
		}, func(s state, _ float64) state {
			s.Count = f(s.Count)
			return s
		}
}

// sound returns a suite that passes.
func sound() suite {
	return suite{
		Build: building(system("move", moving(harmless))),
		Args:  func(_ *store.World, dt float64) float64 { return dt },
		Specs: map[string]spec{"move": move},
		Cases: []example{{Name: "c", Args: 0.5, Before: state{Points: []point{
			{ID: 1, X: 1, V: new(2.0)}, {X: 10, V: new(4.0)}, {X: 20, Follows: new(store.Entity(1))},
		}}}},
	}
}
