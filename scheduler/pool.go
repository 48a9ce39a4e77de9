package scheduler

import (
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
	exited  sync.WaitGroup
	closed  atomic.Bool

	mu      sync.Mutex // guards failure and failed
	failure *SystemError
	failed  job

	_       [64]byte
	pending atomic.Int32 // jobs not finished
	_       [64]byte
}

type worker struct {
	at   *place
	wake chan struct{}
	next []job // being assigned; unseen by helpers
	_    [64]byte

	// unclaimed is a range of jobs: its start in the low half and its end in
	// the high. Claiming a job is what permits reading jobs.
	unclaimed atomic.Uint64
	asleep    atomic.Bool
	jobs      []job
	_         [64]byte
}

// spinTime covers the gap between stages and between back-to-back frames.
const spinTime = 50 * time.Microsecond

func newPool(home *place, workers int) *pool {
	p := &pool{}
	if workers <= runtime.GOMAXPROCS(0) {
		p.spin = spinTime
	}
	for i := range workers {
		w := &worker{at: home, wake: make(chan struct{}, 1)}
		w.next, w.jobs = make([]job, 0, 4*maxJobsPerWorker), make([]job, 0, 4*maxJobsPerWorker)
		if i > 0 {
			w.at = newPlace(i, home.frame)
		}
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
			p.await(w, func() bool { return w.hasJobs() || p.closed.Load() })
			if p.closed.Load() {
				return
			}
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

func (p *pool) assign(worker int, j job) {
	w := p.workers[worker%len(p.workers)]
	w.next = append(w.next, j)
}

// run does the assigned jobs, and returns the failure of the earliest that failed.
func (p *pool) run() *SystemError {
	total := 0
	for _, w := range p.workers {
		total += len(w.next)
	}
	p.failure = nil
	p.pending.Store(int32(total))
	for i := len(p.workers) - 1; i >= 0; i-- {
		if w := p.workers[i]; len(w.next) > 0 {
			w.jobs, w.next = w.next, w.jobs[:0]
			w.unclaimed.Store(uint64(len(w.jobs)) << 32)
			w.rouse()
		}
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

// work does w's own jobs from the front, then the others' from the back.
func (p *pool) work(w *worker) {
	done := int32(0)
	defer func() {
		if done > 0 && p.pending.Add(-done) == 0 {
			p.workers[0].rouse()
		}
	}()
	for i := range p.workers {
		owner := p.workers[(w.at.index+i)%len(p.workers)]
		for j := owner.claim(i == 0); j != nil; j = owner.claim(i == 0) {
			done++
			p.attempt(w.at, j)
		}
	}
}

func (p *pool) attempt(at *place, j *job) {
	returned := false
	defer func() {
		if !returned {
			name := ""
			if j.chore == nil {
				name = at.system.name
			}
			p.fail(j, recovered(name, recover()))
		}
	}()
	if j.chore != nil {
		j.chore(j.index)
	} else {
		at.doTraced(j)
	}
	returned = true
}

// fail keeps the failure of the earliest run and rows, whoever met it first.
func (p *pool) fail(j *job, err *SystemError) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.failure == nil || j.run == p.failed.run && j.index < p.failed.index || j.run != p.failed.run && j.run.order < p.failed.run.order {
		p.failure, p.failed = err, *j
	}
}

func (w *worker) hasJobs() bool {
	r := w.unclaimed.Load()
	return uint32(r) < uint32(r>>32)
}

func (w *worker) claim(front bool) *job {
	for {
		r := w.unclaimed.Load()
		first, end := uint32(r), uint32(r>>32)
		switch {
		case first >= end:
			return nil
		case front && w.unclaimed.CompareAndSwap(r, r+1):
			return &w.jobs[first]
		case !front && w.unclaimed.CompareAndSwap(r, r-1<<32):
			return &w.jobs[end-1]
		}
	}
}

// await spins briefly and then sleeps until ready. Whoever makes it true must
// rouse w afterwards.
func (p *pool) await(w *worker, ready func() bool) {
	for !ready() {
		for deadline := now() + p.spin; now() < deadline; {
			for range 128 {
				if ready() {
					return
				}
			}
		}
		w.asleep.Store(true)
		if !ready() || !w.asleep.CompareAndSwap(true, false) {
			<-w.wake
		}
	}
}

func (w *worker) rouse() {
	if w.asleep.Load() && w.asleep.CompareAndSwap(true, false) {
		w.wake <- struct{}{}
	}
}
