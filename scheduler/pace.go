package scheduler

import (
	"slices"
	"time"
)

// Whether workers pay depends on what a system does to each row, on caches and
// on the machine's load, none of which can be known beforehand. Both ways give
// the same result, so each stage times them now and then and keeps the faster.
type pace struct {
	parallel bool // the way in use
	age      int  // frames since this round began
	entities int  // in the world, at that time
	samples  [trialFrames]time.Duration
	usual    time.Duration // cost of the way in use
}

const (
	trialFrames = 5
	roundFrames = 512

	// Below minParallel a fan-out cannot win, and above sureParallel it cannot
	// lose enough to be worth a trial.
	minParallel  = 3 * time.Microsecond
	sureParallel = 500 * time.Microsecond

	// Starting the workers costs memory, so a world of few rows has to be slow
	// to get them.
	fewRows, slowForFewRows = 2048, 200 * time.Microsecond

	// manyRows start a stage off in parallel before anything has been timed.
	manyRows = 1 << 17
)

var processStart = time.Now()

// now reads the monotonic clock alone, which costs half of time.Now.
func now() time.Duration { return time.Since(processStart) }

func (s *Scheduler) runPaced(st *stage) {
	p := &st.pace
	if s.options.ForceParallel {
		s.runEither(st, true)
		return
	}
	if n := s.world.Len(); p.age >= roundFrames || n > 2*p.entities || n < p.entities/2 {
		p.age, p.entities = 0, n
		p.parallel = p.parallel || st.rows() >= manyRows
	}
	if p.age >= 2*trialFrames {
		p.age++
		s.runEither(st, p.parallel)
		return
	}
	if len(st.runs) == 1 && s.world.Len() <= st.runs[0].grain {
		s.runInline(st) // one job
		return
	}
	start := now()
	s.runEither(st, p.parallel != (p.age >= trialFrames))
	least := minParallel
	if s.pool == nil && !slices.ContainsFunc(st.runs, (*run).isTask) && p.entities < fewRows {
		least = slowForFewRows
	}
	p.record(now()-start, least)
}

func (s *Scheduler) runEither(st *stage, parallel bool) {
	if parallel {
		s.runParallel(st)
	} else {
		s.runInline(st)
	}
}

// record takes one timing: first of the way in use, then of the other. A
// stage that costs under least inline is left there.
func (p *pace) record(cost, least time.Duration) {
	p.samples[p.age%trialFrames] = cost
	p.age++
	if p.age <= trialFrames && !p.parallel && cost > 2*sureParallel {
		p.parallel, p.age = true, 0
	}
	if p.age != trialFrames && p.age != 2*trialFrames {
		return
	}
	slices.Sort(p.samples[:])
	median := p.samples[trialFrames/2]
	switch {
	case p.age == 2*trialFrames && p.parallel:
		p.parallel = p.usual < median-median/16
	case p.age == 2*trialFrames:
		p.parallel = median < p.usual-p.usual/16
	case p.parallel && median > sureParallel, !p.parallel && median < least:
		p.age = 2 * trialFrames
	default:
		p.usual = median
	}
}

func (st *stage) rows() int {
	n := 0
	for _, r := range st.runs {
		for _, bound := range r.tables {
			n += bound.table.Len()
		}
	}
	return n
}
