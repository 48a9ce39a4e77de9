package scheduler

import (
	"math/bits"
	"slices"
	"time"
)

// How many workers pay depends on what a system does to each row, on caches and
// on the machine's load, none of which can be known beforehand. Any number gives
// the same result, so in each round a stage times the number in use, then a few
// rivals, and keeps the best for the rest of the round.
type pace struct {
	level    level         // in use
	usual    time.Duration // its cost
	trial    level         // being timed
	tried    uint          // a bit for each level that this round has timed
	settled  bool          // the round's trials are over
	age      int           // frames since the round began
	entities int           // in the world, at that time
	samples  [trialFrames]time.Duration
	sampled  int
}

// A level stands for 1<<level workers, or for all if there are fewer.
type level int

func levelOf(workers int) level { return level(bits.Len(uint(workers - 1))) }

const (
	trialFrames = 5
	roundFrames = 512

	// Below minParallel a fan-out cannot win, and above sureParallel it cannot
	// lose enough to be worth a trial.
	minParallel  = 3 * time.Microsecond
	sureParallel = 500 * time.Microsecond

	// fairShare is the work that usually repays one more worker.
	fairShare = 8 * time.Microsecond

	// Below mostlyFanOut, one worker may beat many although half as many do not.
	mostlyFanOut = 25 * time.Microsecond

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
	p, all := &st.pace, levelOf(s.options.Workers)
	if s.options.ForceParallel || all == 0 {
		s.runAt(st, all)
		return
	}
	if n := s.world.Len(); p.age >= roundFrames || n > 2*p.entities || n < p.entities/2 {
		if p.level == 0 && n > 2*p.entities && st.rows() >= manyRows {
			p.level = all
		}
		p.beginRound(n)
	}
	p.age++
	if p.settled {
		s.runAt(st, p.level)
		return
	}
	if len(st.runs) == 1 && s.world.Len() <= st.runs[0].grain {
		s.runAt(st, 0) // one job
		return
	}
	start := now()
	s.runAt(st, p.trial)
	least := minParallel
	if s.pool == nil && !slices.ContainsFunc(st.runs, (*run).isTask) && p.entities < fewRows {
		least = slowForFewRows
	}
	p.record(now()-start, least, all)
}

func (s *Scheduler) runAt(st *stage, l level) {
	switch {
	case l > 0:
		s.runParallel(st, min(1<<l, s.options.Workers))
	case s.options.Profile && st.hasSeveralJobs():
		defer s.profile.leave(s.profile.enter())
		s.runInline(st)
	default:
		s.runInline(st)
	}
}

func (p *pace) beginRound(entities int) {
	*p = pace{level: p.level, usual: p.usual, trial: p.level, entities: entities}
}

// record takes one timing of the level on trial. A stage that costs under least
// on one worker is left there.
func (p *pace) record(cost, least time.Duration, all level) {
	if p.tried == 0 && p.level == 0 && cost > 2*sureParallel {
		p.level = all
		p.beginRound(p.entities)
		return
	}
	p.samples[p.sampled] = cost
	p.sampled++
	// The first frame moves rows between caches, but two slow ones tell enough.
	hopeless := p.trial != p.level && p.sampled == 2 && min(p.samples[0], cost) > 2*p.usual
	if p.sampled < trialFrames && !hopeless {
		return
	}
	slices.Sort(p.samples[:p.sampled])
	p.judge(p.samples[p.sampled/2])
	p.sampled = 0
	p.tried |= 1 << p.trial
	p.settled = p.level == all && p.usual > sureParallel || p.level == 0 && p.usual < least || !p.chooseRival(all)
}

// judge compares the level on trial with the one in use. More workers must gain
// clearly and fewer need only keep up, so that noise seldom changes the choice.
func (p *pace) judge(cost time.Duration) {
	switch {
	case p.trial == p.level:
		p.usual = cost
	case p.trial > p.level && cost < p.usual-p.usual/16, p.trial < p.level && cost <= p.usual+p.usual/32:
		p.level, p.usual = p.trial, min(p.usual, cost)
	}
}

// chooseRival puts the next level on trial, or reports that none is left.
func (p *pace) chooseRival(all level) bool {
	leap, alone := p.level, p.level
	if p.level == 0 || p.usual > sureParallel {
		leap += level(bits.Len64(uint64(p.usual / (2 * fairShare))))
	}
	if p.usual < mostlyFanOut {
		alone = 0
	}
	for _, l := range [...]level{leap, p.level + 1, p.level - 1, alone} {
		if l = min(max(l, 0), all); p.tried&(1<<l) == 0 {
			p.trial = l
			return true
		}
	}
	return false
}

func (st *stage) rows() int {
	n := 0
	for _, r := range st.runs {
		n += r.rows()
	}
	return n
}
