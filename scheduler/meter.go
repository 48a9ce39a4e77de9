package scheduler

import "time"

// A meter times frames for a monitor. It reads the clock around each stage, and divides
// that time among the stage's systems by their timers. For a fast kernel, reading the clock
// around each tile costs a tenth of the work, so tiles are timed only as often as is cheap.
type meter struct {
	on       bool
	detailed bool // tiles are timed in this frame
	began    time.Duration
	owed     time.Duration // what frames must take in all before tiles are timed again
	times    []Timing
}

// A tile is timed once for every so much time of the frame, which is about 100 times the cost.
const timePerTimedTile = 8 * time.Microsecond

// metered is what a meter knows of one system.
type metered struct {
	spent  time.Duration // in this frame
	work   time.Duration // by its timers, when it was last timed
	seen   time.Duration // the sum of its timers, when they were last read
	calls  int64         // likewise
	inside steps         // the system's own, while the timed ones stand in for them
	timed  steps
}

type steps struct {
	tile func(Tile)
	task func(Task) error
}

func (m *meter) begin(s *Scheduler) {
	m.on, m.detailed, m.began = true, m.owed <= 0 || s.options.Profile, now()
	for _, sys := range s.systems {
		if sys.kind == KindInit {
			continue
		}
		if sys.metered == nil {
			sys.startMeter(s.options)
		}
		own := sys.metered
		own.spent, own.inside = 0, steps{sys.tile, sys.task}
		sys.newWork()
		switch {
		case s.options.Profile: // its steps are timed for good
		case sys.kind != KindTile:
			sys.task = own.timed.task
		case m.detailed:
			sys.tile = own.timed.tile
		}
	}
}

func (s *system) startMeter(options Options) {
	own := new(metered)
	s.metered = own
	if !options.Profile {
		s.timers = make([]timer, options.Workers)
		own.timed = s.timeSteps(&own.inside)
	}
}

// newWork returns what the system's timers have gained since the last call.
func (s *system) newWork() time.Duration {
	var total time.Duration
	for i := range s.timers {
		total += s.timers[i].time
	}
	gained := total - s.metered.seen
	s.metered.seen = total
	return gained
}

// endStage divides the time since start among the systems of the stage.
func (m *meter) endStage(st *stage, start time.Duration) {
	elapsed, total := now()-start, time.Duration(0)
	for _, sys := range st.systems {
		if work := sys.newWork(); m.detailed || sys.kind != KindTile {
			sys.metered.work = work
		}
		total += sys.share()
	}
	// What is left on the timers is the commands of earlier stages.
	for _, sys := range st.playback {
		played := sys.newWork()
		sys.metered.spent += played
		elapsed -= played
	}
	for _, sys := range st.systems {
		sys.metered.spent += time.Duration(float64(elapsed) * float64(sys.share()) / float64(max(total, 1)))
	}
}

func (s *system) share() time.Duration {
	if s.skipped {
		return 0
	}
	return max(s.metered.work, 1)
}

func (m *meter) end(s *Scheduler) []Timing {
	m.on, m.times = false, m.times[:0]
	m.owed = max(m.owed, 0) - (now() - m.began)
	for _, sys := range s.systems {
		own := sys.metered
		if own == nil {
			continue
		}
		sys.tile, sys.task = own.inside.tile, own.inside.task
		var calls int64
		for i := range sys.timers {
			calls += sys.timers[i].tiles
		}
		m.owed += time.Duration(calls-own.calls) * timePerTimedTile
		own.calls = calls
		// A driven frame plays commands outside any stage.
		m.times = append(m.times, Timing{System: sys.name, Time: own.spent + sys.newWork()})
	}
	return m.times
}
