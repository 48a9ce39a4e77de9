package inspect

import (
	"math"
	"net/http"
	"time"

	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// apiVersion changes when an answer loses a member, or one changes its meaning.
const apiVersion = 1

// state is the answer of api/state, and of all that controls the run.
type state struct {
	Version  int     `json:"version"`
	Title    string  `json:"title"`
	Frame    uint64  `json:"frame"`
	Oldest   uint64  `json:"oldest"`
	Present  uint64  `json:"present"`
	Entities int     `json:"entities"`
	Paused   bool    `json:"paused"`
	Finished bool    `json:"finished"`
	Rate     float64 `json:"rate"`
	Edit     bool    `json:"edit"`
	History  int     `json:"history"`
	Revision uint64  `json:"revision"`
	Notice   string  `json:"notice,omitempty"`
}

func (in *Inspector) state() state {
	s := state{
		Version: apiVersion, Title: in.options.Title, Frame: in.frame(), Oldest: in.history.oldest(in.frame()), Present: in.present(),
		Entities: in.world.Len(), Paused: in.control.paused || in.spent(), Finished: in.control.finished, Rate: in.control.rate,
		Edit: in.options.Edit, Revision: in.revision, Notice: in.notice,
	}
	if in.history.ring != nil {
		s.History = in.options.History
	}
	return s
}

func (in *Inspector) present() uint64 {
	if in.behind() {
		return in.history.present
	}
	return in.frame()
}

// spent reports whether no frame will come: there is none to replay, and the host has finished or paused its loop.
func (in *Inspector) spent() bool {
	loop, _ := store.FindResource[scheduler.State](in.world.View(), "swath.state")
	return !in.behind() && (in.control.finished || loop != scheduler.Running)
}

var errSpent = failure{http.StatusConflict, "the program has run its last frame, or has paused its own loop"}

func (in *Inspector) getState(c *call) (any, error) {
	return in.between(c, func() (any, error) { return in.state(), nil })
}

// steer makes a change, and answers with the state when the steps that it asks for are done.
func (in *Inspector) steer(c *call, change func() error) (any, error) {
	arrived := make(chan state, 1)
	_, err := in.between(c, func() (any, error) {
		in.arrive()
		if err := change(); err != nil {
			return nil, err
		}
		in.control.onArrival = func() { arrived <- in.state() }
		if in.control.steps == 0 {
			in.arrive()
		}
		return nil, nil
	})
	if err != nil {
		return nil, err
	}
	select {
	case s := <-arrived:
		return s, nil
	case <-c.ctx.Done():
		err = failf(http.StatusGatewayTimeout, "the frames are still running; api/state tells when they are done")
	case <-in.queue.done:
		err = errClosed
	}
	if len(arrived) > 0 {
		return <-arrived, nil
	}
	return nil, err
}

func (in *Inspector) postPause(c *call) (any, error) {
	return in.steer(c, func() error {
		in.control.paused = true
		return nil
	})
}

func (in *Inspector) postResume(c *call) (any, error) {
	return in.steer(c, func() error {
		if in.spent() {
			return errSpent
		}
		in.control.paused = false
		return nil
	})
}

func (in *Inspector) postRate(c *call) (any, error) {
	c.require("rate")
	rate := c.number("rate", 0, maxRate)
	return in.steer(c, func() error {
		if err := checkRate(rate); err != nil {
			return err
		}
		in.control.rate, in.control.due = rate, time.Time{}
		return nil
	})
}

func (in *Inspector) postStep(c *call) (any, error) {
	frames := integer[int64](c, "frames", 1, -math.MaxInt32, math.MaxInt32)
	return in.steer(c, func() error {
		if frames < 0 && uint64(-frames) > in.frame() {
			return failf(http.StatusConflict, "cannot go back %d frames from frame %d", -frames, in.frame())
		}
		return in.seek(in.frame() + uint64(frames))
	})
}

func (in *Inspector) postSeek(c *call) (any, error) {
	c.require("frame")
	frame := integer[int64](c, "frame", 0, 0, math.MaxInt64)
	return in.steer(c, func() error { return in.seek(uint64(frame)) })
}

// seek pauses, and sets out for a frame.
func (in *Inspector) seek(to uint64) error {
	from := in.frame()
	if to > from && in.spent() {
		return errSpent
	}
	// A frame that has failed has changed the world, but not the clock.
	if to < from || to == from && in.control.failed {
		at, err := in.history.rewind(from, to)
		if err != nil {
			return failure{http.StatusConflict, err.Error()}
		}
		if in.control.failed {
			in.history.checksum = 0 // no replay will give the failed frame's leavings
		}
		from, in.control.failed = at, false
		in.revision++
		in.plots.sample(in.world, from, true)
	}
	in.control.paused, in.control.steps = true, to-from
	return nil
}
