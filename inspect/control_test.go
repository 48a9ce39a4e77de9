package inspect_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/swath-ecs/swath/inspect"
	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/snapshot"
	"github.com/swath-ecs/swath/store"
)

func task(name string, f func(scheduler.Task) error) scheduler.System {
	return scheduler.System{Name: name, Create: func(s *scheduler.Setup) scheduler.Step { return s.Task(f) }}
}

func TestGoingBackLeavesTheHostsResultAsItWas(t *testing.T) {
	plain, m := newModel(t, 100), newModel(t, 100)
	check.OK(t, plain.run(20))
	c := m.paused(t, 20, inspect.Options{History: 5})
	check.Equal(t, "at first", c.state("GET state"), state{History: 5, Paused: true})

	var heights []string
	for range 13 {
		heights = append(heights, c.text("type=test.place&entity=7v1&path=Y"))
		c.state("POST step")
	}
	for _, frame := range []uint64{12, 8, 11, 8, 8, 10} {
		check.Equal(t, "after a seek", c.state(fmt.Sprint("POST seek?frame=", frame)), state{Frame: frame, Oldest: 8, Present: 13, History: 5, Paused: true})
		check.Equal(t, "the height", c.text("type=test.place&entity=7v1&path=Y"), heights[frame])
		check.Equal(t, "the time", c.text("type=test.elapsed"), fmt.Sprint(frame*(frame+1)/2))
	}
	c.refuses("POST seek?frame=7", http.StatusConflict, "the history begins at 8")
	c.refuses(`POST step {"frames": -11}`, http.StatusConflict, "from frame 10")
	check.Equal(t, "past the present", c.state(`POST step {"frames": 5}`), state{Frame: 15, Oldest: 10, Present: 15, History: 5, Paused: true})
	c.state("POST step?frames=-2")
	c.state("POST resume")
	<-c.done
	check.Equal(t, "the checksum", m.world.Checksum(), plain.world.Checksum())
}

func TestClosingInThePastReturnsToThePresent(t *testing.T) {
	plain, m := newModel(t, 100), newModel(t, 100)
	check.OK(t, plain.run(9))
	c := m.paused(t, 9, inspect.Options{History: 8})
	c.state("POST step?frames=6")
	c.state("POST seek?frame=0")
	c.stop()
	check.Equal(t, "the checksum", m.world.Checksum(), plain.world.Checksum())
	c.refuses("GET state", http.StatusServiceUnavailable, "ended")
}

func TestTheHostsLastFrameIsAnswered(t *testing.T) {
	c := newModel(t, 1).paused(t, 3, inspect.Options{})
	c.state("POST step?frames=2")
	c.refuses("POST step?frames=-1", http.StatusConflict, "no history is kept")
	check.Equal(t, "the frame", c.state("POST step").Frame, 3)
}

func TestAReplayRepeatsTheHostsWritesToResources(t *testing.T) {
	play := func(m *model) {
		for i := 0; i < 9 && m.run(1) == nil; i++ {
			if i%3 != 0 {
				m.elapsed.Set(m.elapsed.Get() * 2)
			}
		}
	}
	plain, m := newModel(t, 3), newModel(t, 3)
	play(plain)
	c := attach(t, m.scheduler, inspect.Options{Paused: true, History: 4}, func(*inspect.Inspector) { play(m) })
	for _, frame := range []string{"6", "2", "4", "3", "6", "5", "7", "3", "8"} {
		check.Equal(t, "the notice at frame "+frame, c.state("POST seek?frame="+frame).Notice, "")
	}
	c.stop()
	check.Equal(t, "the checksum", m.world.Checksum(), plain.world.Checksum())
}

func TestAReplayThatDiffersSaysSo(t *testing.T) {
	m := newModel(t, 3)
	c := attach(t, m.scheduler, inspect.Options{Paused: true, History: 4}, func(*inspect.Inspector) {
		for i := 0; i < 9 && m.run(1) == nil; i++ {
			m.kind.Set(m.entities[0], uint8(10+i))
		}
	})
	c.state("POST step?frames=4")
	c.state("POST seek?frame=2")
	check.Equal(t, "the host's input", c.text("type=test.kind&entity=0v1"), "11")
	if notice := c.state("POST seek?frame=4").Notice; !strings.Contains(notice, "Frame 4 differs") {
		t.Errorf("the notice is %q", notice)
	}
}

func TestAnEditInThePastIsKeptInTheHistory(t *testing.T) {
	c := newModel(t, 3).paused(t, 9, inspect.Options{History: 6, Edit: true})
	c.state("POST step?frames=4")
	c.state("POST seek?frame=1")
	call[listing](c, "POST edit?type=test.kind&entity=0v1&value=77")
	c.state("POST seek?frame=3")
	for _, at := range []struct{ frame, kind string }{{"1", "77"}, {"0", "0"}} {
		c.state("POST seek?frame=" + at.frame)
		check.Equal(t, "the kind at frame "+at.frame, c.text("type=test.kind&entity=0v1"), at.kind)
	}
}

func TestAReplayRepeatsEdits(t *testing.T) {
	const x = "type=test.place&entity=7v1&path=X"
	c := newModel(t, 100).paused(t, 20, inspect.Options{History: 8, Edit: true})
	c.state("POST step?frames=3")
	call[listing](c, "POST edit?"+x+"&value=1000")
	c.state("POST step?frames=2")
	want := c.text(x)
	c.state("POST step")
	c.state("POST seek?frame=1")
	check.Equal(t, "whether the edit shows before its frame", c.text(x) == want, false)
	c.state("POST seek?frame=5")
	check.Equal(t, "the value after the replay", c.text(x), want)
}

func TestAFailedFrameCanBeLookedInto(t *testing.T) {
	m := newModel(t, 3, task("trip", func(t scheduler.Task) error {
		if t.Frame() == 5 {
			return errors.New("tripped")
		}
		return nil
	}))
	failed := make(chan error)
	c := attach(t, m.scheduler, inspect.Options{History: 4}, func(in *inspect.Inspector) {
		failed <- m.run(9)
		in.Wait(context.Background())
	})
	check.Error(t, <-failed, "tripped")
	s := c.state("GET state")
	if !s.Finished || s.Frame != 5 || !strings.Contains(s.Notice, "Frame 6 failed") || !strings.Contains(s.Notice, "tripped") {
		t.Errorf("the state is %+v", s)
	}
	check.Equal(t, "the time after half a frame", c.text("type=test.elapsed"), "21")
	c.state("POST seek?frame=3")
	check.Equal(t, "the end of the steps", c.state("POST step?frames=100").Frame, 5)
	check.Equal(t, "the time before that frame", c.text("type=test.elapsed"), "15")
	check.Equal(t, "the notice", c.state("GET state").Notice, s.Notice)
	c.refuses("POST step", http.StatusConflict, "last frame")
}

func TestAHistoryThatCannotBeKeptSaysWhy(t *testing.T) {
	m := newModel(t, 3)
	store.RegisterResource(m.world, "test.callback", func() {})
	s := m.paused(t, 9, inspect.Options{History: 4}).state("POST step?frames=2")
	if s.Frame != 2 || s.History != 0 || !strings.Contains(s.Notice, "test.callback") {
		t.Errorf("the state is %+v", s)
	}
}

func TestAHostMayRewindByItself(t *testing.T) {
	// Each turn takes two frames and gives one back.
	turns := func(m *model) (sums map[uint64]uint64) {
		sums = make(map[uint64]uint64)
		ring := snapshot.NewRing(m.world, 2)
		for frame := range uint64(6) {
			_ = m.run(1)
			checkpoint, _ := ring.Checkpoint()
			sums[frame+1] = m.world.Checksum()
			m.world.Destroy(m.entities[frame])
			_ = m.run(1)
			_ = ring.Rewind(checkpoint)
		}
		return sums
	}
	want, m := turns(newModel(t, 200)), newModel(t, 200)
	in, err := inspect.New(m.scheduler, inspect.Options{History: 20})
	check.OK(t, err)
	check.Equal(t, "the checksum", turns(m)[6], want[6])
	c := &client{in, t, make(chan struct{})}
	go func() {
		defer close(c.done)
		in.Wait(context.Background())
	}()
	check.Equal(t, "the frame", c.state("POST seek?frame=2").Frame, 2)
	c.stop()
	check.Equal(t, "the checksum after a replay", m.world.Checksum(), want[6])
}

func TestALoopStaysInChargeWhilePaused(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newModel(t, 3)
		loop := scheduler.NewLoop(m.scheduler, scheduler.LoopOptions{Interval: time.Second / 10})
		ctx, cancel := context.WithCancel(t.Context())
		c := attach(t, m.scheduler, inspect.Options{Paused: true, History: 4}, func(*inspect.Inspector) { _ = loop.Run(ctx) })
		time.Sleep(time.Minute)
		check.OK(t, <-loop.Do(func(*store.World) error { return nil }))
		check.Equal(t, "the frame", c.state("POST step?frames=2").Frame, 2)
		check.Equal(t, "the time, without the pause", c.text("type=test.elapsed"), "0.2")
		check.Equal(t, "the frame", c.state("POST step?frames=-1").Frame, 1)
		c.state("POST step")

		check.OK(t, <-loop.Pause())
		c.refuses("POST step", http.StatusConflict, "paused its own loop")
		cancel()
		<-c.done
	})
}

func TestTheRateLimitsFrames(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newModel(t, 3)
		c := attach(t, m.scheduler, inspect.Options{Rate: 10}, func(*inspect.Inspector) { _ = m.run(200) })
		time.Sleep(1950 * time.Millisecond)
		check.Equal(t, "the frames of two seconds", c.state("POST rate?rate=100").Frame, 20)
		time.Sleep(995 * time.Millisecond)
		check.Equal(t, "and of another", c.state("GET state").Frame, 120)
	})
}

// A slowValue takes time to print, which makes a request for it slow.
type slowValue int

func (slowValue) String() string {
	time.Sleep(20 * time.Millisecond)
	return "slow"
}

func TestRequestsGetABoundedShareOfTheTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const frames = 10_000
		m := newModel(t, 1, task("work", func(scheduler.Task) error {
			time.Sleep(time.Millisecond)
			return nil
		}))
		store.RegisterResource(m.world, "test.slow", slowValue(0))
		start := time.Now()
		c := attach(t, m.scheduler, inspect.Options{}, func(in *inspect.Inspector) {
			_ = m.run(frames)
			in.Close()
		})
		var answers atomic.Int32
		for range 4 {
			go func() {
				for c.send(c.request("GET value?type=test.slow")).Code == http.StatusOK {
					answers.Add(1)
				}
			}()
		}
		<-c.done
		if share := time.Since(start).Seconds()/(frames*time.Millisecond).Seconds() - 1; share > 0.05 || answers.Load() < 15 {
			t.Errorf("%d answers took %.1f%% of the time", answers.Load(), 100*share)
		}
	})
}

func TestARequestThatGetsNoTurnIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := newModel(t, 1)
		c := attach(t, m.scheduler, inspect.Options{Edit: true}, func(*inspect.Inspector) {})
		for range 32 {
			go c.refuses("POST edit?type=test.kind&entity=0v1&value=9", http.StatusServiceUnavailable, "has not called Step")
		}
		synctest.Wait()
		c.refuses("GET state", http.StatusTooManyRequests, "32 requests")
		time.Sleep(11 * time.Second)
		check.OK(t, m.run(1))
		kind, _ := m.kind.Get(m.entities[0])
		check.Equal(t, "the kind", kind, 0)
	})
}

func TestTheScheduleHasEachSystemsWorstFrame(t *testing.T) { synctest.Test(t, testWorstFrame) }

func testWorstFrame(t *testing.T) {
	c := newModel(t, 10, task("stall", func(t scheduler.Task) error {
		if t.Frame() == 3 {
			time.Sleep(50 * time.Millisecond)
		}
		return nil
	})).paused(t, 9, inspect.Options{})
	c.state("POST step?frames=6")
	type cost struct {
		Name       string
		Frames     int
		Worst      time.Duration `json:"worst_ns"`
		WorstFrame int           `json:"worst_frame"`
	}
	s := call[struct {
		Plan  scheduler.Plan
		Frame cost
		Times []cost
	}](c, "GET schedule")
	check.Slice(t, "the tier", s.Plan.Tiers[0], "rise", "stall", "tick")
	if stall := s.Times[1]; stall.Name != "stall" || stall.Frames != 6 || stall.WorstFrame != 4 || stall.Worst < 49*time.Millisecond || stall.Worst > s.Frame.Worst {
		t.Errorf("the times are %+v in frames of %+v", s.Times, s.Frame)
	}
}

func TestPlotsFollowStepsAndRewinds(t *testing.T) {
	m := newModel(t, 4)
	c := m.paused(t, 9, inspect.Options{History: 4})
	c.state("POST step?frames=4")
	c.state("POST step?frames=-1")
	series := call[struct {
		Series []struct {
			ID     string
			Frames []int
			Values []float64
		}
	}](c, "GET plots").Series
	check.Equal(t, "the series", len(series), 2)
	check.Slice(t, series[0].ID, series[0].Values, 4, 4, 4)
	check.Equal(t, "the name", series[1].ID, "test.elapsed")
	check.Slice(t, "the frames", series[1].Frames, 1, 2, 3)
	check.Slice(t, "the values", series[1].Values, 1, 3, 6)
}

func TestUnwatchedFramesAllocateNothing(t *testing.T) {
	for _, history := range []int{0, 4} {
		m := newModel(t, 1000)
		_, err := inspect.New(m.scheduler, inspect.Options{History: history})
		check.OK(t, err)
		check.NoAllocs(t, fmt.Sprint("a frame with a history of ", history), func() { check.OK(t, m.run(1)) })
	}
}
