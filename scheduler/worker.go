package scheduler

import "sync/atomic"

// A worker is one goroutine of a pool, with its share of the jobs.
type worker struct {
	at   *place
	wake chan struct{}
	jobs []job
	_    [64]byte

	// unclaimed is a range of jobs: its start in the low half and its end in
	// the high. Claiming a job is what permits reading jobs.
	unclaimed atomic.Uint64
	called    atomic.Bool // stays set if others take the jobs, since it has helpers to wake
	asleep    atomic.Bool
	_         [64]byte

	busy timer // since the profile last looked
}

// offer calls w to the jobs from first up to end.
func (w *worker) offer(first, end int) {
	w.unclaimed.Store(uint64(first) | uint64(end)<<32)
	w.called.Store(true)
}

// claim takes a job, and returns how many are left, or -1 if there was none.
func (w *worker) claim(front bool) (index, left int) {
	for {
		r := w.unclaimed.Load()
		first, end := int(uint32(r)), int(r>>32)
		switch {
		case first >= end:
			return 0, -1
		case front && w.unclaimed.CompareAndSwap(r, r+1):
			return first, end - first - 1
		case !front && w.unclaimed.CompareAndSwap(r, r-1<<32):
			return end - 1, end - first - 1
		}
	}
}

// sleep waits for rouse, unless ready is true already.
func (w *worker) sleep(ready func() bool) {
	w.asleep.Store(true)
	if !ready() || !w.asleep.CompareAndSwap(true, false) {
		<-w.wake
	}
}

func (w *worker) rouse() {
	if w.asleep.Load() && w.asleep.CompareAndSwap(true, false) {
		w.wake <- struct{}{}
	}
}
