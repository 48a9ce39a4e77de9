package scheduler

import "time"

// Timing is what one system has cost so far.
type Timing struct {
	System string        `json:"system"`
	Runs   int           `json:"runs"` // frames in which it ran
	Rows   int64         `json:"rows"` // visited by a tile step
	Time   time.Duration `json:"ns"`   // summed over workers, its commands included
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

type timer struct {
	runs int
	rows int64
	time time.Duration
	_    [104]byte // keeps workers off each other's cache lines
}

func (t *timer) stop(start time.Duration) { t.time += now() - start }

// startProfile wraps the step, so that a system that is not profiled pays nothing.
func (s *system) startProfile(workers int) {
	s.timers = make([]timer, workers)
	s.hooks.after = append(s.hooks.after, func() { s.timers[0].runs++ })
	if tile := s.tile; tile != nil {
		s.tile = func(t Tile) {
			timer, start := &s.timers[t.at.index], now()
			tile(t)
			timer.stop(start)
			timer.rows += int64(t.Len())
		}
		return
	}
	task := s.task
	s.task = func(t Task) error {
		defer s.timers[t.at.index].stop(now())
		return task(t)
	}
}
