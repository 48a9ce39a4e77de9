package scheduler

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
)

// State is the resource that gates a [Loop]. Systems may change it.
type State uint8

// The states. A world begins Running.
const (
	Running  State = iota
	Paused         // no frames, but requests are served
	Disposed       // Run returns
)

func (s State) String() string {
	if s > Disposed {
		return fmt.Sprintf("State(%d)", uint8(s))
	}
	return [...]string{"running", "paused", "disposed"}[s]
}

// StateOf returns the loop state of w. It does not count towards the checksum.
func StateOf(w *store.World) store.Resource[State] {
	return store.RegisterResource(w, "swath.state", Running, store.Transient())
}

// ErrLoopEnded is the answer to a request that a loop will never serve.
var ErrLoopEnded = errors.New("scheduler: the loop has ended")

// A TimeSource tells a [Loop] the time. A test can supply one that never sleeps.
type TimeSource interface {
	Now() time.Time
	// After returns a channel that delivers once d has passed. The loop has no
	// more use for the channels of earlier calls.
	After(d time.Duration) <-chan time.Time
}

// wallClock reuses one timer, so that waiting allocates nothing.
type wallClock struct{ timer *time.Timer }

func (wallClock) Now() time.Time { return time.Now() }

func (c wallClock) After(d time.Duration) <-chan time.Time {
	c.timer.Reset(d)
	return c.timer.C
}

// LoopOptions set the pace of a [Loop].
type LoopOptions struct {
	_ [0]func() // not comparable, so that any field can be added

	// Interval is the time from one frame to the next. Zero means 1/60 s.
	Interval time.Duration
	// MaxDelta caps the time step after a stall. Zero means 1/4 s, or Interval
	// if that is longer.
	MaxDelta time.Duration
	// Time is the clock. Nil means the real one.
	Time TimeSource
}

// A Loop runs a scheduler's frames in real time.
//
// Its requests (Do, Step, Pause, Resume and Dispose) may be made from any
// goroutine, also before Run and from systems. They never block, and are served
// in order between frames. Each returns a channel that delivers its result; a
// system or a request must not wait for one.
type Loop struct {
	scheduler *Scheduler
	options   LoopOptions
	state     store.Resource[State]
	wake      chan struct{}

	mu             sync.Mutex // guards the rest
	requests       []request
	started, ended bool
}

type request struct {
	do     func(*store.World) error
	result chan error
}

// NewLoop returns a loop over s. It panics if a duration is negative.
func NewLoop(s *Scheduler, options LoopOptions) *Loop {
	if options.Interval < 0 || options.MaxDelta < 0 {
		panic(fmt.Sprintf("scheduler: loop with Interval %v and MaxDelta %v; neither may be negative", options.Interval, options.MaxDelta))
	}
	options.Interval = cmp.Or(options.Interval, time.Second/60)
	options.MaxDelta = cmp.Or(options.MaxDelta, max(time.Second/4, options.Interval))
	if options.Time == nil {
		options.Time = wallClock{time.NewTimer(0)}
	}
	return &Loop{scheduler: s, options: options, state: StateOf((*store.World)(s.world)), wake: make(chan struct{}, 1)}
}

// Run runs frames on the calling goroutine, until the state is [Disposed], which
// returns nil, or a frame fails, or ctx is done. A loop runs once, and leaves
// its scheduler open.
//
// Each frame's time step is the time since the last, except that the first, and
// the first after a pause, get the interval. Late frames are not made up for;
// fixed systems do their own catching up.
func (l *Loop) Run(ctx context.Context) error {
	if !l.start() {
		return ErrLoopEnded
	}
	defer l.end()
	// A restart must not resume a paused loop.
	state := l.state.Get()
	defer l.scheduler.world.WatchTimeline(&core.TimelineWatcher{Restarted: func() {
		*core.ResourceValue[State]((*core.Type)(l.state.Type())) = state
	}})()

	pacer := framePacer{options: l.options}
	for ctx.Err() == nil {
		for range l.waiting() {
			if state = l.state.Get(); state != Disposed {
				l.serveOne()
			}
		}
		var due <-chan time.Time
		proceed := l.scheduler.attend()
		switch state = l.state.Get(); {
		case state == Disposed:
			return nil
		case state == Running && proceed:
			dt, wait := pacer.next()
			if wait <= 0 {
				if err := l.scheduler.stepAttended(dt.Seconds()); err != nil {
					return err
				}
				continue
			}
			due = l.options.Time.After(wait)
		default:
			pacer.running = false
		}
		select {
		case <-due:
		case <-l.wake:
		case <-l.scheduler.monitorWakes():
		case <-ctx.Done():
		}
	}
	return context.Cause(ctx)
}

// A framePacer keeps frames on a grid of intervals, so that they do not drift.
type framePacer struct {
	options   LoopOptions
	running   bool
	last, due time.Time
}

// next returns how long to wait or, if a frame is due, its time step.
func (p *framePacer) next() (dt, wait time.Duration) {
	now, interval := p.options.Time.Now(), p.options.Interval
	if !p.running {
		p.running, p.last, p.due = true, now.Add(-interval), now
	}
	if now.Before(p.due) {
		return 0, p.due.Sub(now)
	}
	dt, p.last = min(now.Sub(p.last), p.options.MaxDelta), now
	if p.due = p.due.Add(interval); !p.due.After(now) {
		p.due = now.Add(interval)
	}
	return dt, 0
}

func (l *Loop) start() (first bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	first, l.started = !l.started, true
	return first
}

func (l *Loop) end() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, r := range l.requests {
		r.result <- ErrLoopEnded
	}
	l.ended, l.requests = true, nil
}

func (l *Loop) waiting() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.requests)
}

// serveOne leaves the request queued while it runs, so that it is answered even
// if it panics.
func (l *Loop) serveOne() {
	l.mu.Lock()
	r := l.requests[0]
	l.mu.Unlock()
	r.result <- r.do((*store.World)(l.scheduler.world))
	l.mu.Lock()
	l.requests[0], l.requests = request{}, l.requests[1:]
	l.mu.Unlock()
}

// Do asks for f to be called between frames, when it may use the world and the
// scheduler freely. Its error goes to the channel and does not end the loop.
func (l *Loop) Do(f func(*store.World) error) <-chan error {
	r := request{f, make(chan error, 1)}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.ended {
		r.result <- ErrLoopEnded
		return r.result
	}
	l.requests = append(l.requests, r)
	select {
	case l.wake <- struct{}{}:
	default:
	}
	return r.result
}

// Step asks for one extra frame of one interval, typically while paused.
func (l *Loop) Step() <-chan error {
	return l.Do(func(*store.World) error { return l.scheduler.stepAttended(l.options.Interval.Seconds()) })
}

// Pause asks for the state [Paused], in which the loop sleeps until a request.
func (l *Loop) Pause() <-chan error { return l.set(Paused) }

// Resume asks for the state [Running].
func (l *Loop) Resume() <-chan error { return l.set(Running) }

// Dispose asks for the state [Disposed]. Later requests are not served.
func (l *Loop) Dispose() <-chan error { return l.set(Disposed) }

func (l *Loop) set(state State) <-chan error {
	return l.Do(func(*store.World) error {
		l.state.Set(state)
		return nil
	})
}
