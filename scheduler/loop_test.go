package scheduler_test

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// skippingClock jumps ahead instead of sleeping.
type skippingClock struct{ now time.Time }

func (c *skippingClock) Now() time.Time { return c.now }

func (c *skippingClock) After(d time.Duration) <-chan time.Time {
	c.now = c.now.Add(d)
	due := make(chan time.Time, 1)
	due <- c.now
	return due
}

func TestLoopPacesFramesByItsClock(t *testing.T) {
	const ms = time.Millisecond
	clock, w := new(skippingClock), store.NewWorld()
	costs := []time.Duration{3 * ms, 14 * ms, 1 * ms, 900 * ms, 0, 0}
	var log []string
	s := start(t, w, scheduler.Options{}, scheduler.System{Name: "work", Create: func(s *scheduler.Setup) scheduler.Step {
		state := scheduler.WritesResource(s, scheduler.StateOf(w))
		return s.Task(func(t scheduler.Task) error {
			log = append(log, fmt.Sprint(clock.now.Sub(time.Time{}), "+", t.Dt()))
			if clock.now = clock.now.Add(costs[t.Frame()]); int(t.Frame())+1 == len(costs) {
				*state = scheduler.Disposed
			}
			return nil
		})
	}})
	loop := scheduler.NewLoop(s, scheduler.LoopOptions{Interval: 10 * ms, MaxDelta: 100 * ms, Time: clock})
	check.Equal(t, "Run", loop.Run(t.Context()), nil)
	check.Equal(t, "starts and steps", fmt.Sprint(log), "[0s+0.01 10ms+0.01 24ms+0.014 30ms+0.006 930ms+0.1 940ms+0.01]")
	check.Equal(t, "a late request", <-loop.Step(), scheduler.ErrLoopEnded)
	check.Equal(t, "a second Run", loop.Run(t.Context()), scheduler.ErrLoopEnded)
}

func TestLoopPausesStepsAndResumes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := store.NewWorld()
		loop := scheduler.NewLoop(start(t, w, scheduler.Options{}), scheduler.LoopOptions{Interval: 125 * time.Millisecond})
		expect := func(what string, frames uint64) {
			t.Helper()
			check.Equal(t, "Do", <-loop.Do(func(w *store.World) error {
				check.Equal(t, "frames "+what, scheduler.ClockOf(w).Get().Frame, frames)
				if frames > 0 {
					check.Equal(t, "step "+what, scheduler.ClockOf(w).Get().Dt, 0.125)
				}
				return nil
			}), nil)
		}
		loop.Pause()
		ended := make(chan error)
		go func() { ended <- loop.Run(t.Context()) }()
		// In this bubble, time passes only while every goroutine is asleep.
		time.Sleep(time.Hour)
		expect("after starting paused", 0)
		check.Equal(t, "Step", <-loop.Step(), nil)
		expect("after a single step", 1)
		loop.Resume()
		time.Sleep(300 * time.Millisecond)
		loop.Pause()
		time.Sleep(time.Hour)
		expect("after 300 ms of running", 4)
		loop.Resume()
		time.Sleep(time.Millisecond)
		loop.Pause()
		expect("after a long pause", 5)
		check.Equal(t, "Do", <-loop.Do(func(w *store.World) error { w.Restart(); return errBroken }), errBroken)
		time.Sleep(time.Hour)
		expect("after a restart while paused", 0)
		loop.Dispose()
		check.Equal(t, "a request after Dispose", <-loop.Resume(), scheduler.ErrLoopEnded)
		check.Equal(t, "Run", <-ended, nil)
	})
}

func TestLoopServesManyGoroutines(t *testing.T) {
	f := newFixture()
	f.populate(1000)
	s := start(t, f.World, scheduler.Options{Workers: 3, ForceParallel: true}, mapping("inc", f.a, increment))
	loop := scheduler.NewLoop(s, scheduler.LoopOptions{Time: new(skippingClock)})
	ctx, cancel := context.WithCancel(t.Context())
	var clients sync.WaitGroup
	for range 4 {
		clients.Go(func() {
			for range 25 {
				loop.Pause()
				loop.Step()
				loop.Resume()
				check.Equal(t, "Do", <-loop.Do(func(w *store.World) error { w.Spawn(f.a.Of(0)); return nil }), nil)
			}
		})
	}
	go func() {
		clients.Wait()
		cancel()
	}()
	check.Equal(t, "Run", loop.Run(ctx), context.Canceled)
	check.Equal(t, "entities", f.Len(), 1100)
}

func TestLoopEndsWithAFailedFrame(t *testing.T) {
	s := start(t, store.NewWorld(), scheduler.Options{}, task("bad", func() error { return errBroken }))
	check.Equal(t, "errors.Is", errors.Is(scheduler.NewLoop(s, scheduler.LoopOptions{}).Run(t.Context()), errBroken), true)
}
