package scheduler

import (
	"math/bits"
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// A pool runs jobs on the calling goroutine, which is worker 0, and on helpers.
// Anyone may take anyone's jobs, so the caller never waits for a helper that
// is still waking up.
type pool struct {
	workers []*worker
	spin    time.Duration
	timed   bool // the workers add up how long they are busy
	exited  sync.WaitGroup
	closed  atomic.Bool

	hasBuffers bool // the systems have room for all the workers
	room       int  // for jobs, in each worker's list

	// These change only while no job is left, and claiming a job is what
	// permits reading them.
	running bool
	chore   func(part int) // if not nil, the jobs are the numbers of its parts

	mu      sync.Mutex // guards failure and failed
	failure *SystemError
	failed  jobOrder

	_       [64]byte
	pending atomic.Int32 // jobs not finished
	_       [64]byte

	// unfinished has a bit for each worker with unclaimed jobs, so that an idle
	// worker need not look at the others.
	unfinished [MaxWorkers / 64]atomic.Uint64
	_          [64]byte
}

// A jobOrder is a run's place in its stage, and a job's in the run.
type jobOrder struct{ run, index int }

const (
	// spinTime covers the gap between stages and between back-to-back frames.
	spinTime = 50 * time.Microsecond

	// maxSpins is how many times over a worker spins while others finish their
	// jobs, since more are likely to follow.
	maxSpins = 8

	// fanOut is how many helpers each worker wakes.
	fanOut = 4
)

func newPool(home *place, options Options) *pool {
	p := &pool{timed: options.Profile}
	if options.Workers <= runtime.GOMAXPROCS(0) {
		p.spin = spinTime
	}
	for i := range options.Workers {
		w := &worker{at: home, wake: make(chan struct{}, 1)}
		if i > 0 {
			w.at = newPlace(i, home.frame)
		}
		// Any worker may get the largest tile at any time, and must not allocate then.
		w.at.streams.reserve(soloRows)
		p.workers = append(p.workers, w)
	}
	for _, w := range p.workers[1:] {
		p.start(w)
	}
	return p
}

func (p *pool) start(w *worker) {
	p.exited.Go(func() {
		// A step that calls runtime.Goexit takes the goroutine with it.
		defer func() {
			if !p.closed.Load() {
				p.start(w)
			}
		}()
		for {
			p.await(w, func() bool { return w.called.Load() || p.closed.Load() })
			if p.closed.Load() {
				return
			}
			w.called.Store(false)
			p.work(w)
		}
	})
}

func (p *pool) close() {
	p.closed.Store(true)
	for _, w := range p.workers[1:] {
		w.rouse()
	}
	p.exited.Wait()
}

// reserve gives every worker room for so many jobs.
func (p *pool) reserve(jobs int) {
	if jobs <= p.room {
		return
	}
	p.room = jobs
	for _, w := range p.workers {
		w.jobs = make([]job, 0, jobs)
	}
}

func (p *pool) assign(worker int, j job) {
	w := p.workers[worker]
	w.jobs = append(w.jobs, j)
}

// runJobs does the jobs assigned to the first workers, and returns the failure
// of the earliest that failed.
func (p *pool) runJobs(workers int) *SystemError {
	team := p.workers[:workers]
	defer func() {
		for _, w := range p.workers[:workers] {
			w.jobs = w.jobs[:0]
		}
	}()
	for len(team) > 1 && len(team[len(team)-1].jobs) == 0 {
		team = team[:len(team)-1]
	}
	return p.run(len(team), func(i int) (first, end int) { return 0, len(team[i].jobs) })
}

// runChore is runJobs for the parts of a chore. Each worker gets adjacent ones.
func (p *pool) runChore(workers, parts int, chore func(part int)) *SystemError {
	p.chore = chore
	defer func() { p.chore = nil }()
	return p.run(workers, func(i int) (first, end int) { return i * parts / workers, (i + 1) * parts / workers })
}

// run offers each of the first workers its share of the jobs, and waits for them.
func (p *pool) run(workers int, share func(worker int) (first, end int)) *SystemError {
	total := 0
	var unfinished [len(p.unfinished)]uint64
	for i := range workers {
		if first, end := share(i); first < end {
			total += end - first
			unfinished[i/64] |= 1 << (i % 64)
		}
	}
	p.failure, p.running = nil, true
	defer func() { p.running = false }()
	p.pending.Store(int32(total))
	for word := range (workers + 63) / 64 {
		p.unfinished[word].Store(unfinished[word])
	}
	// A helper is called before the worker that has to wake it.
	for i := workers - 1; i >= 0; i-- {
		p.workers[i].offer(share(i))
	}
	p.join()
	return p.failure
}

// join works until no job is left, even if a step ends the goroutine.
func (p *pool) join() {
	home, returned := p.workers[0], false
	defer func() {
		if !returned {
			p.join()
		}
	}()
	p.work(home)
	p.await(home, func() bool { return p.pending.Load() == 0 })
	returned = true
}

// work wakes the helpers below w in the tree. It then does w's own jobs from
// the front, and the others' from the back.
func (p *pool) work(w *worker) {
	self, workers := w.at.index, len(p.workers)
	for _, helper := range p.workers[min(self*fanOut+1, workers):min((self+1)*fanOut+1, workers)] {
		if helper.called.Load() {
			helper.rouse()
		}
	}
	done := int32(0)
	defer func() {
		if done > 0 && p.pending.Add(-done) == 0 {
			p.workers[0].rouse()
		}
	}()
	p.drain(w, w, &done)
	// Each worker looks from its own place on, so they seldom meet.
	for i := p.nextUnfinished(self+1, workers); i < workers; i = p.nextUnfinished(i+1, workers) {
		p.drain(w, p.workers[i], &done)
	}
	for i := p.nextUnfinished(0, self); i < self; i = p.nextUnfinished(i+1, self) {
		p.drain(w, p.workers[i], &done)
	}
}

// nextUnfinished returns the first worker from i on that has unclaimed jobs. If
// none is before end, it returns end or more.
func (p *pool) nextUnfinished(i, end int) int {
	for ; i < end; i += 64 - i%64 {
		if rest := p.unfinished[i/64].Load() >> (i % 64); rest != 0 {
			return i + bits.TrailingZeros64(rest)
		}
	}
	return end
}

// drain has w do the owner's unclaimed jobs, and counts them in done.
func (p *pool) drain(w, owner *worker, done *int32) {
	for {
		index, left := owner.claim(w == owner)
		if left < 0 {
			return
		}
		if left == 0 {
			p.unfinished[owner.at.index/64].And(^(uint64(1) << (owner.at.index % 64)))
		}
		*done++
		p.attempt(w, owner, index)
	}
}

func (p *pool) attempt(w, owner *worker, index int) {
	if p.timed {
		defer w.busy.stop(now())
	}
	returned := false
	defer func() {
		switch {
		case returned:
		case p.chore != nil:
			p.fail(jobOrder{index: index}, recovered("", recover()))
		default:
			j := &owner.jobs[index]
			p.fail(jobOrder{j.run.order, j.index}, recovered(w.at.system.name, recover()))
		}
	}()
	if p.chore != nil {
		p.chore(index)
	} else {
		w.at.doTraced(&owner.jobs[index])
	}
	returned = true
}

// fail keeps the failure of the earliest run and rows, whoever met it first.
func (p *pool) fail(j jobOrder, err *SystemError) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.failure == nil || j.run < p.failed.run || j.run == p.failed.run && j.index < p.failed.index {
		p.failure, p.failed = err, j
	}
}

// await spins briefly and then sleeps until ready. Whoever makes it true must
// rouse w afterwards.
func (p *pool) await(w *worker, ready func() bool) {
	for !ready() {
		for range maxSpins {
			othersBusy := p.pending.Load() > 0
			if spin(p.spin, ready) {
				return
			}
			if !othersBusy {
				break
			}
		}
		w.sleep(ready)
	}
}

// spin reports whether ready becomes true within the time.
func spin(limit time.Duration, ready func() bool) bool {
	for deadline := now() + limit; now() < deadline; {
		for range 128 {
			if ready() {
				return true
			}
		}
	}
	return false
}
