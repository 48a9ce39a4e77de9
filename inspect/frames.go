package inspect

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/swath-ecs/swath/scheduler"
)

// control says when the next frame may run.
type control struct {
	paused    bool
	steps     uint64 // frames to run although paused
	rate      float64
	due       time.Time // of the next frame, if there is a rate
	finished  bool      // the host has no more frames
	replaying bool      // the frame in progress is the inspector's own
	failed    bool      // the last frame was only partly applied
	onArrival func()    // answers the request that asked for the steps
}

// replayRate paces the way back to the present, which the host's own pace has no say in.
const replayRate = 60

const forever = time.Duration(math.MaxInt64)

// attend is the inspector's turn before a frame. With nobody watching, it only tests some flags.
func (in *Inspector) attend() (proceed bool) {
	if in.control.replaying {
		return true
	}
	if in.queue.closed.Load() {
		in.catchUp()
		in.detach()
		return true
	}
	if in.queue.waiting.Load() > 0 {
		in.queue.serve(in.idle)
	}
	switch wait := in.untilNextFrame(); {
	case wait == forever:
		in.arrive()
	case wait > 0:
		in.queue.alarm.Reset(wait)
	case in.behind():
		in.replay()
		in.queue.poke()
	default:
		return true
	}
	if in.queue.waiting.Load() > 0 {
		in.queue.poke() // a job that had to wait for its share need not any more
	}
	return false
}

func (in *Inspector) untilNextFrame() time.Duration {
	c := &in.control
	switch {
	case c.paused && c.steps == 0, c.finished && !in.behind():
		return forever
	case c.paused || c.due.IsZero():
		return 0
	}
	return time.Until(c.due)
}

func (in *Inspector) idle() bool { return in.untilNextFrame() > 0 }

// behind reports whether the world has gone back from the frame that the host has reached.
func (in *Inspector) behind() bool { return in.history.behind(in.frame) }

// replay runs a frame again. The host does not, so that its count of frames stays true.
func (in *Inspector) replay() {
	in.control.replaying = true
	defer func() { in.control.replaying = false }()
	if err := in.scheduler.Step(in.history.dt(in.frame())); err != nil {
		in.history.forgetPresent()
		in.notice, in.control.paused = fmt.Sprintf("Frame %d failed: %v", in.frame()+1, err), true
		in.arrive()
	}
}

func (in *Inspector) catchUp() {
	for in.behind() {
		in.replay()
	}
}

// arrive ends any steps, and answers the request for them.
func (in *Inspector) arrive() {
	answer := in.control.onArrival
	in.control.steps, in.control.onArrival = 0, nil
	if answer != nil {
		answer()
	}
}

func (in *Inspector) begin(dt float64) (timed bool) {
	if in.history.ring != nil {
		if err := guarded(func() error { return in.history.keep(in.frame(), dt) }); err != nil {
			in.notice = "No more history is kept: " + err.Error()
			in.history.close()
		}
	}
	c := &in.control
	rate := c.rate
	if c.replaying {
		rate = cmp.Or(rate, replayRate)
	}
	if rate == 0 || in.queue.closed.Load() {
		c.due = time.Time{}
	} else {
		// A late frame is made up for only within one period.
		period := time.Duration(float64(time.Second) / rate)
		if now := time.Now(); now.Sub(c.due) > period || c.paused {
			c.due = now
		}
		c.due = c.due.Add(period)
	}
	return in.queue.watched()
}

func (in *Inspector) end(times []scheduler.Timing, err error) {
	c := &in.control
	in.revision++
	in.history.ended()
	c.failed = err != nil
	if c.failed {
		in.notice = fmt.Sprintf("Frame %d failed: %v", in.frame()+1, err)
	} else if !in.queue.lastTurn.IsZero() {
		in.costs.add(in.frame(), times)
		in.plots.sample(in.world, in.frame(), c.paused)
	}
	if c.replaying && !c.failed && !in.history.replayed(in.frame()) {
		in.notice = fmt.Sprintf("Frame %d differs from its first run. Of what is done between frames, only writes to resources without pointers are replayed.", in.frame())
	}
	if c.steps > 1 && !c.failed {
		c.steps--
	} else if c.steps > 0 {
		in.arrive()
	}
}
