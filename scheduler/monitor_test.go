package scheduler_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// passiveMonitor lets every frame go, and times it.
func passiveMonitor(end func([]scheduler.Timing, error)) scheduler.Monitor {
	return scheduler.Monitor{
		Attend: func() bool { return true }, Wake: make(chan struct{}),
		Begin: func(float64) bool { return true }, End: end, Close: func() {},
	}
}

func TestAMonitorHasItsTurnBetweenFrames(t *testing.T) {
	var log []string
	note := func(parts ...any) { log = append(log, fmt.Sprint(parts...)) }
	s, err := scheduler.New(store.NewWorld(), scheduler.Options{}, scheduler.System{Name: "a", Create: func(s *scheduler.Setup) scheduler.Step {
		return s.Task(func(t scheduler.Task) error {
			if t.Frame() == 2 {
				return errors.New("third")
			}
			return nil
		})
	}})
	check.OK(t, err)
	wake := make(chan struct{}, 1)
	stale, err := s.Attach(passiveMonitor(func([]scheduler.Timing, error) { t.Error("a replaced monitor was called") }))
	check.OK(t, err)
	detach, err := s.Attach(scheduler.Monitor{
		Attend: func() bool {
			if note("attend"); len(log) > 1 {
				return true
			}
			check.OK(t, s.Step(7))
			wake <- struct{}{}
			return false
		},
		Wake:  wake,
		Begin: func(dt float64) bool { note("begin ", dt); return dt == 1 },
		End:   func(times []scheduler.Timing, err error) { note("end ", len(times), " ", err != nil) },
		Close: func() { note("close") },
	})
	check.OK(t, err)
	stale()
	check.OK(t, s.Step(1))
	check.Error(t, s.Step(2), "third")
	detach()
	check.Error(t, s.Step(3), "partly applied")
	s.Close()
	check.Slice(t, "the calls", log, "attend", "begin 7", "end 0 false", "attend", "begin 1", "end 1 false", "attend", "begin 2", "end 0 true", "close")
	_, err = s.Attach(passiveMonitor(func([]scheduler.Timing, error) {}))
	check.Equal(t, "attaching late", err, scheduler.ErrClosed)
	check.Panics(t, "nil field", func() { _, _ = s.Attach(scheduler.Monitor{}) })
}

func TestAMonitorLearnsWhichFusedSystemIsSlow(t *testing.T) {
	const slow = 20 * time.Millisecond
	for _, profile := range []bool{false, true} {
		w := store.NewWorld()
		number := store.Register[int](w, "test.number")
		w.SpawnBatch(10, number.Of(0))
		system := func(name string, delay time.Duration) scheduler.System {
			return scheduler.System{Name: name, Create: func(s *scheduler.Setup) scheduler.Step {
				numbers := scheduler.Writes(s, number)
				return s.EachTile(func(t scheduler.Tile) {
					numbers.In(t)[0]++
					time.Sleep(delay)
				})
			}}
		}
		s, err := scheduler.New(w, scheduler.Options{Profile: profile}, scheduler.Chain(system("quick", 0), system("slow", slow))...)
		check.OK(t, err)
		defer s.Close()
		check.Equal(t, "the fused runs", len(s.Plan().Fused), 1)
		least := []time.Duration{time.Hour, time.Hour}
		_, err = s.Attach(passiveMonitor(func(times []scheduler.Timing, _ error) {
			for i, timing := range times {
				least[i] = min(least[i], timing.Time)
			}
		}))
		check.OK(t, err)
		for range 4 {
			check.OK(t, s.Step(1))
		}
		if least[0] > slow/2 || least[1] < slow || least[1] == time.Hour {
			t.Errorf("with Profile %v, the least times are %v", profile, least)
		}
		check.Equal(t, "there is a profile", s.Timings() != nil, profile)
	}
}
