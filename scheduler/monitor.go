package scheduler

import "github.com/swath-ecs/swath/store"

// A Monitor is a tool, such as an inspector, that works between a scheduler's frames
// without the host's help. Its functions run on the goroutine that steps, and none may be nil.
type Monitor struct {
	_ [0]func() // not comparable, so that any field can be added

	// Attend is called before each frame, and may use the world and the scheduler
	// freely. Frames that it steps itself are not attended. If it reports false, the
	// host's frame waits, and Attend is called again when Wake delivers. A [Loop]
	// counts that as a pause, and also calls Attend whenever Wake delivers while it sleeps.
	Attend func() (proceed bool)
	Wake   <-chan struct{}

	// Begin is called as a frame starts, and says whether End is to get its times.
	Begin func(dt float64) (timed bool)

	// End is called when the frame is over, with its error and, if it was timed, the name and
	// time of each system. Those are valid during the call. Unlike the figures of [Scheduler.Timings],
	// they are elapsed times, with the refreshing of indexes, and add up to the frame.
	// Systems that run together divide their time by the work that each did.
	// Where timing every tile would slow the frame, that division is measured only now and then.
	End func(times []Timing, err error)

	// Close is called when the monitor is detached or replaced, or the scheduler closes.
	Close func()
}

// Attach makes m the scheduler's one monitor, until detach is called. Both are for use between frames.
func (s *Scheduler) Attach(m Monitor) (detach func(), err error) {
	s.checkBetweenFrames("Attach")
	if m.Attend == nil || m.Wake == nil || m.Begin == nil || m.End == nil || m.Close == nil {
		panic("scheduler: Attach of a Monitor with a nil field; set them all")
	}
	if s.closed {
		return nil, ErrClosed
	}
	s.closeMonitor()
	s.monitor = &m
	return func() {
		s.checkBetweenFrames("detach")
		if s.monitor == &m {
			s.closeMonitor()
		}
	}, nil
}

// World returns the world that s runs on.
func (s *Scheduler) World() *store.World { return (*store.World)(s.world) }

func (s *Scheduler) closeMonitor() {
	if m := s.monitor; m != nil {
		s.monitor = nil
		m.Close()
	}
}

// attend gives the monitor its turn, and reports whether a frame may begin.
func (s *Scheduler) attend() bool {
	if s.monitor == nil || s.attended {
		return true
	}
	s.attended = true
	defer func() { s.attended = false }()
	return s.monitor.Attend()
}

// monitorWakes returns the channel on which the monitor asks for a turn, or nil.
func (s *Scheduler) monitorWakes() <-chan struct{} {
	if s.monitor == nil {
		return nil
	}
	return s.monitor.Wake
}

// stepAttended is Step for a caller that has given the monitor its turn.
func (s *Scheduler) stepAttended(dt float64) error {
	s.attended = true
	defer func() { s.attended = false }()
	return s.Step(dt)
}

func (s *Scheduler) awaitMonitor(op string) {
	s.world.CheckRunnable(op)
	for !s.attend() && s.monitor != nil {
		<-s.monitor.Wake
	}
}

func (s *Scheduler) beginMonitored(dt float64) {
	if s.monitor.Begin(dt) {
		s.meter.begin(s)
	}
}

func (s *Scheduler) endMonitored(err *error) {
	var times []Timing
	if s.meter.on {
		times = s.meter.end(s)
	}
	s.monitor.End(times, *err)
}
