package scheduler_test

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

func eachCrew(t *testing.T, test func(*testing.T, scheduler.Options)) {
	t.Helper()
	for _, workers := range []int{1, 2, 7, 64, 130} {
		t.Run(fmt.Sprint("workers=", workers), func(t *testing.T) {
			test(t, scheduler.Options{Workers: workers, ForceParallel: true, Profile: workers%2 == 1})
		})
	}
}

func spread(w *store.World, parts int, chore func(part int)) { (*core.World)(w).Spread(parts, chore) }

// spreading is a task that spreads a chore.
func spreading(name string, w *store.World, parts int, chore func(part int)) scheduler.System {
	return task(name, func() error {
		spread(w, parts, chore)
		return nil
	})
}

func TestSpreadDoesEachPartOnceWithoutAllocating(t *testing.T) {
	eachCrew(t, func(t *testing.T, o scheduler.Options) {
		for _, parts := range []int{0, 1, 2, 63, 5000} {
			w, calls, frames := store.NewWorld(), make([]int, parts), 0
			s := start(t, w, o, spreading("chore", w, parts, func(part int) { calls[part]++ }))
			step(t, s, 20)
			check.NoAllocs(t, "a frame", func() {
				step(t, s, 1)
				frames++
			})
			check.Slice(t, "calls", calls, slices.Repeat([]int{20 + frames}, parts)...)
		}
	})
}

func TestEveryWorkerIsWoken(t *testing.T) {
	eachCrew(t, func(t *testing.T, o scheduler.Options) {
		w := store.NewWorld()
		var arrived sync.WaitGroup
		s := start(t, w, o, spreading("meet", w, o.Workers, func(int) {
			arrived.Done()
			arrived.Wait()
		}))
		for frame := range 50 {
			time.Sleep(time.Duration(frame%5) * 50 * time.Microsecond)
			arrived.Add(o.Workers)
			step(t, s, 1)
		}
	})
}

func TestFailedChoreBlamesItsSystemAndFirstPart(t *testing.T) {
	eachCrew(t, func(t *testing.T, o scheduler.Options) {
		w, broken := store.NewWorld(), true
		s := start(t, w, o, spreading("chore", w, 200, func(part int) {
			if broken && part >= 77 {
				panic(fmt.Errorf("part %d: %w", part, errBroken))
			}
		}))
		err := s.Step(1)
		check.Error(t, err, `"chore" panicked`, "part 77")
		check.Equal(t, "wraps the panic", errors.Is(err, errBroken), true)
		broken = false
		s.AcceptPartialFrame()
		step(t, s, 3)
	})
}

func TestChoreOfAHostPanicsInTheHost(t *testing.T) {
	eachCrew(t, func(t *testing.T, o scheduler.Options) {
		w := store.NewWorld()
		s := start(t, w, o, task("idle", func() error { return nil }))
		check.Panics(t, "broken", func() {
			_ = s.Drive(1, func(*scheduler.Tier) error {
				spread(w, 8, func(int) { panic(errBroken) })
				return nil
			})
		})
	})
}

func TestChoreMayEndItsGoroutine(t *testing.T) {
	eachCrew(t, func(t *testing.T, o scheduler.Options) {
		w, broken := store.NewWorld(), true
		s := start(t, w, o, spreading("chore", w, 200, func(int) {
			if broken {
				runtime.Goexit()
			}
		}))
		var caller sync.WaitGroup
		caller.Go(func() { _ = s.Step(1) })
		caller.Wait()
		check.Error(t, s.Step(1), "Goexit")
		broken = false
		s.AcceptPartialFrame()
		step(t, s, 3)
	})
}

func TestSpreadNestsInStepsAndChores(t *testing.T) {
	eachCrew(t, func(t *testing.T, o scheduler.Options) {
		w := store.NewWorld()
		var calls atomic.Int64
		outer := func(int) { spread(w, 5, func(int) { calls.Add(1) }) }
		last := spreading("last", w, 3, outer)
		last.After = []string{"a", "b"}
		step(t, start(t, w, o, spreading("a", w, 3, outer), spreading("b", w, 3, outer), last), 10)
		check.Equal(t, "calls", calls.Load(), 10*3*3*5)
	})
}

func TestChoreThatStartsTheWorkersKeepsAStepsCommands(t *testing.T) {
	f := newFixture()
	f.populate(1)
	s := start(t, f.World, scheduler.Options{Workers: 4}, scheduler.System{Name: "spawn", Create: func(s *scheduler.Setup) scheduler.Step {
		scheduler.Reads(s, f.a)
		commands := s.Commands()
		return s.EachTile(func(t scheduler.Tile) {
			buffer := commands.In(t)
			spread(f.World, 4, func(int) {})
			buffer.Spawn(f.c.Of(1))
		})
	}})
	step(t, s, 1)
	check.Equal(t, "entities", f.Len(), 2)
}

func TestEventsKeepTheirOrderWhereverTheyArise(t *testing.T) {
	const n = 20_000
	eachCrew(t, func(t *testing.T, o scheduler.Options) {
		f, event := newFixture(), scheduler.NewEvent[float32]("row")
		f.populate(n)
		var first float32
		s := start(t, f.World, o, scheduler.System{Name: "emit", Create: func(s *scheduler.Setup) scheduler.Step {
			column, emitter := scheduler.Reads(s, f.a), scheduler.Emits(s, event)
			return s.EachTile(func(t scheduler.Tile) {
				for _, a := range column.In(t) {
					for i := float32(0); first <= a && a < first+n/8 && i < 8; i++ {
						emitter.Emit(t, 8*(a-first)+i)
					}
				}
			})
		}})
		frame := func() {
			first = float32((int(first) + 7001) % (n - n/8))
			step(t, s, 1)
			check.Equal(t, "events", len(event.From(s)), n)
			for i, got := range event.From(s) {
				if got != float32(i) {
					t.Fatalf("event %d is %v", i, got)
				}
			}
		}
		for range 10 {
			frame()
		}
		check.NoAllocs(t, "a frame", frame)
	})
}

func TestFrameTimingsTellSerialFromParallel(t *testing.T) {
	const nap = 2 * time.Millisecond // a sleep lasts at least so long, whatever the load
	sleep := func() error { time.Sleep(nap); return nil }
	eachCrew(t, func(t *testing.T, o scheduler.Options) {
		w := store.NewWorld()
		o.Profile = true
		for _, test := range []struct {
			systems          []scheduler.System
			serial, parallel time.Duration
		}{
			{[]scheduler.System{task("alone", sleep)}, nap, 0},
			{[]scheduler.System{task("a", sleep), task("b", sleep)}, 0, 2 * nap},
			{[]scheduler.System{spreading("chore", w, 3, func(int) { _ = sleep() })}, 0, 3 * nap},
		} {
			s := start(t, w, o, test.systems...)
			step(t, s, 2)
			last, total := s.FrameTimings()
			if last.Serial < test.serial || last.Parallel < test.parallel || total.Parallel < last.Parallel+test.parallel ||
				test.parallel == 0 && total.SerialShare() != 1 {
				t.Errorf("%s: last frame %+v, all frames %+v", test.systems[0].Name, last, total)
			}
		}
	})
	s := start(t, store.NewWorld(), scheduler.Options{}, task("alone", sleep))
	step(t, s, 1)
	_, total := s.FrameTimings()
	check.Equal(t, "without Profile", total, scheduler.FrameTiming{})
}
