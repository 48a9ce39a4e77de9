package scheduler

import (
	"fmt"
	"math"
	"runtime/trace"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/mix"
)

// Step runs one frame, which advances time by dt: first the fixed steps that
// have fallen due, then the other systems.
//
// If a system fails, Step returns a [*SystemError]. The frame is then partly
// applied, its remaining commands are dropped, and later steps return
// [ErrPartialFrame].
func (s *Scheduler) Step(dt float64) error {
	return s.runFrame("Step", dt, func(fixed bool) {
		stages := s.stages
		if fixed {
			stages = s.fixedStages
		}
		if s.probe != nil {
			s.runOneByOne(stages)
			return
		}
		for _, st := range stages {
			s.runStage(st)
		}
	})
}

// runFrame keeps the clock, and calls pass for each fixed step and for the
// rest of the frame.
func (s *Scheduler) runFrame(op string, dt float64, pass func(fixed bool)) (err error) {
	s.checkBetweenFrames(op)
	if s.monitor != nil {
		s.awaitMonitor(op)
	}
	switch {
	case s.closed:
		return ErrClosed
	case s.failure != nil:
		return fmt.Errorf("%w: %w", ErrPartialFrame, s.failure)
	case math.IsNaN(dt) || math.IsInf(dt, 0):
		return fmt.Errorf("scheduler: time step %v is not finite", dt)
	}
	s.world.CheckRunnable(op)
	if s.monitor != nil {
		s.beginMonitored(dt)
		defer s.endMonitored(&err)
	}
	if s.options.Profile {
		defer s.profile.endFrame(now())
	}
	if !s.planned { // tested here to spare a frame the call
		s.plan()
	}
	s.busy, s.clock.Dt = true, dt
	s.world.Freeze()
	completed, outer := false, s.world.Enter(core.InFrame)
	outerCrew := s.world.SetCrew((*crew)(s))
	defer func() {
		s.world.SetCrew(outerCrew)
		s.world.Leave(outer)
		s.busy = false
		s.world.Thaw()
		if !completed {
			err = s.fail(recover())
		}
	}()
	for _, c := range s.channels {
		c.beginFrame()
	}
	for range s.fixedStepsDue(dt) {
		for _, c := range s.channels {
			c.beginTick()
		}
		s.beginPass(s.options.FixedStep, s.clock.FixedSteps)
		pass(true)
		s.clock.FixedSteps++
	}
	s.beginPass(dt, s.clock.Frame)
	pass(false)
	s.clock.Frame++
	completed = true
	return nil
}

func (s *Scheduler) beginPass(dt float64, number uint64) {
	s.frame = frame{dt, number, mix.FrameKey(s.world.Seed(), number), trace.IsEnabled()}
}

// fixedStepsDue moves the accumulator on by dt.
func (s *Scheduler) fixedStepsDue(dt float64) int {
	if len(s.fixedStages) == 0 {
		return 0
	}
	// Without the slack, ten frames of a tenth of a step would fall just short.
	const slack = 1e-9
	elapsed := min(s.clock.Fraction+max(dt, 0)/s.options.FixedStep, math.MaxInt32)
	steps := math.Floor(elapsed + slack)
	s.clock.Fraction = max(elapsed-steps, 0)
	return min(int(steps), s.options.MaxFixedSteps)
}

// A failure is the panic that carries a frame's error, as it is, to runFrame.
type failure struct{ err error }

func (s *Scheduler) fail(p any) error {
	for _, sys := range s.systems {
		callAll(sys.hooks.discard)
	}
	if f, ok := p.(failure); ok {
		s.failure = f.err
	} else if s.home.system != nil {
		s.failure = recovered(s.home.system.name, p)
	} else {
		// No system is to blame: the host of a driven frame panicked or exited.
		s.failure = errHostEnded
		if p != nil {
			panic(p)
		}
	}
	return s.failure
}

// AcceptPartialFrame lets the scheduler go on from the state that a failed
// frame left. How much of that frame was applied, and which of several failing
// rows was reported, may depend on the workers.
func (s *Scheduler) AcceptPartialFrame() { s.failure = nil }
