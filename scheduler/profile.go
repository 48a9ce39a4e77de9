package scheduler

import "time"

// Timing is what one system has cost so far.
type Timing struct {
	System string        `json:"system"`
	Runs   int           `json:"runs"` // frames in which it ran
	Rows   int64         `json:"rows"` // visited by a tile step
	Time   time.Duration `json:"ns"`   // summed over workers, with its commands and the indexes that it refreshes
}

// Timings returns the cost of each system that has a step, in the order of the
// frame. It returns nil unless [Options.Profile] is set.
//
// Whatever the options, a running [runtime/trace] gets a region for each task,
// each fused run and each playback of commands.
func (s *Scheduler) Timings() []Timing {
	if !s.options.Profile {
		return nil
	}
	var timings []Timing
	for _, sys := range stepping(s.systems) {
		total := Timing{System: sys.name}
		for _, t := range sys.timers {
			total.Runs += t.runs
			total.Rows += t.rows
			total.Time += t.time
		}
		timings = append(timings, total)
	}
	return timings
}

// A FrameTiming divides the work of frames by whether workers could share it,
// however many there were.
type FrameTiming struct {
	// Serial is the time in which only one worker could work, such as that of
	// lone tasks, exclusive steps, merges and the playback of commands.
	Serial time.Duration `json:"serial_ns"`

	// Parallel is the time of everything else, summed over workers.
	Parallel time.Duration `json:"parallel_ns"`
}

// SerialShare returns the serial part of the work, from 0 to 1. With a share of
// s, n workers are at most 1/(s + (1-s)/n) times as fast as one.
func (t FrameTiming) SerialShare() float64 {
	if t.Serial == 0 {
		return 0
	}
	return float64(t.Serial) / float64(t.Serial+t.Parallel)
}

// FrameTimings returns the timing of the last frame, and the sum for all frames
// so far. They are zero unless [Options.Profile] is set.
func (s *Scheduler) FrameTimings() (last, total FrameTiming) { return s.profile.last, s.profile.total }

// A frameProfile times the sections of a frame that workers could share. The
// rest of the frame is serial.
type frameProfile struct {
	last, total FrameTiming

	depth    int           // of open sections; only the outermost counts
	elapsed  time.Duration // in this frame's sections
	parallel time.Duration // the same, summed over workers
}

// enter opens a section and returns its start.
func (f *frameProfile) enter() time.Duration {
	f.depth++
	return now()
}

// leave closes a section that the caller ran alone.
func (f *frameProfile) leave(start time.Duration) {
	if f.depth--; f.depth == 0 {
		elapsed := now() - start
		f.elapsed += elapsed
		f.parallel += elapsed
	}
}

// leavePool closes a section that ran on the pool, whose waiting is not work.
func (f *frameProfile) leavePool(p *pool, start time.Duration) {
	for _, w := range p.workers {
		f.parallel += w.busy.time
		w.busy.time = 0
	}
	elapsed := now() - start
	if f.depth--; f.depth == 0 {
		f.elapsed += elapsed
	} else {
		f.parallel -= elapsed // the outer section will add it
	}
}

func (f *frameProfile) endFrame(start time.Duration) {
	f.last = FrameTiming{Serial: now() - start - f.elapsed, Parallel: f.parallel}
	f.total.Serial += f.last.Serial
	f.total.Parallel += f.last.Parallel
	f.elapsed, f.parallel = 0, 0
}

type timer struct {
	runs        int
	tiles, rows int64
	time        time.Duration
	_           [96]byte // keeps workers off each other's cache lines
}

func (t *timer) stop(start time.Duration) { t.time += now() - start }

// startProfile wraps the step, so that a system that is not profiled pays nothing.
func (s *system) startProfile(workers int) {
	s.timers = make([]timer, workers)
	s.hooks.after = append(s.hooks.after, func() { s.timers[0].runs++ })
	if refreshes := s.hooks.before; refreshes != nil {
		s.hooks.before = []func(){func() {
			defer s.timers[0].stop(now())
			callAll(refreshes)
		}}
	}
	if timed := s.timeSteps(&steps{s.tile, s.task}); s.tile != nil {
		s.tile = timed.tile
	} else {
		s.task = timed.task
	}
}

// timeSteps returns steps that call those inside, and add to the system's timers.
func (s *system) timeSteps(inside *steps) steps {
	return steps{
		tile: func(t Tile) {
			timer, start := &s.timers[t.at.index], now()
			inside.tile(t)
			timer.stop(start)
			timer.tiles++
			timer.rows += int64(t.Len())
		},
		task: func(t Task) error {
			defer s.timers[t.at.index].stop(now())
			return inside.task(t)
		},
	}
}
