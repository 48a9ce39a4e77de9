package inspect

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// While frames run, each lane of requests gets one part in so many of the time.
	timeShare = 28
	// Time that was not used is saved up to this much, so that one slow request does not hold up the next.
	maxSaved = 10 * time.Millisecond
	// Frames are timed for so long after each request.
	watchedFor = 10 * time.Second
)

var (
	errClosed = failure{http.StatusServiceUnavailable, "the run has ended"}
	errNoTurn = failure{http.StatusServiceUnavailable, "the program has not called Step for some time, or its frame is still running"}
)

// A lane is the requests that share an allowance of time. Pictures use all of theirs, and must not hold up the rest.
type lane int

const (
	readingLane lane = iota
	drawingLane
	urgentLane // controls and edits, which never wait
)

// A queue carries work from the handlers to the goroutine that steps.
type queue struct {
	wake    chan struct{} // asks that goroutine for a turn
	alarm   *time.Timer   // does so later
	done    chan struct{}
	closed  atomic.Bool
	waiting atomic.Int32 // len(jobs), for a frame to test without the lock

	lastTurn time.Time // when a job last ran; zero if that is long ago. Only that goroutine uses it.

	mu     sync.Mutex // guards the rest
	jobs   []*job
	paidAt [urgentLane + 1]time.Time // when each lane's work so far will have been only its share of the time
}

type job struct {
	do     func() error
	lane   lane
	result chan error
}

func newQueue() *queue {
	q := &queue{wake: make(chan struct{}, 1), done: make(chan struct{})}
	q.alarm = time.AfterFunc(time.Hour, q.poke)
	q.alarm.Stop()
	return q
}

func (q *queue) poke() {
	select {
	case q.wake <- struct{}{}:
	default:
	}
}

func (q *queue) close() {
	q.closed.Store(true)
	close(q.done)
	q.poke()
}

// submit has do called between frames, and returns its error. If ctx ends first, it is never called.
func (q *queue) submit(ctx context.Context, l lane, do func() error) error {
	j := &job{do, l, make(chan error, 1)}
	q.mu.Lock()
	q.jobs = append(q.jobs, j)
	q.waiting.Add(1)
	q.mu.Unlock()
	q.poke()

	reason := errNoTurn
	select {
	case err := <-j.result:
		return err
	case <-q.done:
		reason = errClosed
	case <-ctx.Done():
	}
	if q.take(func(other *job) bool { return other == j }) == nil {
		return <-j.result // it has begun
	}
	return reason
}

// take removes the first job that is wanted, if there is one.
func (q *queue) take(wanted func(*job) bool) *job {
	q.mu.Lock()
	defer q.mu.Unlock()
	i := slices.IndexFunc(q.jobs, wanted)
	if i < 0 {
		return nil
	}
	j := q.jobs[i]
	q.jobs = slices.Delete(q.jobs, i, i+1)
	q.waiting.Add(-1)
	return j
}

// serve does the jobs that there is time for. Time in which the run is idle costs nothing.
func (q *queue) serve(idle func() bool) {
	for range q.waiting.Load() {
		start, free := time.Now(), idle()
		soonest := patience
		j := q.take(func(j *job) bool {
			soonest = min(soonest, q.paidAt[j.lane].Sub(start))
			return free || j.lane == urgentLane || soonest <= 0
		})
		if j == nil {
			q.alarm.Reset(soonest)
			return
		}
		err := guarded(j.do)
		q.lastTurn = start
		if !free {
			q.charge(j.lane, time.Since(start))
		}
		j.result <- err
	}
}

// charge counts work towards a lane's share of the time.
func (q *queue) charge(l lane, work time.Duration) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if earliest := time.Now().Add(-work - maxSaved*timeShare); q.paidAt[l].Before(earliest) {
		q.paidAt[l] = earliest
	}
	q.paidAt[l] = q.paidAt[l].Add(work * timeShare)
}

// watched reports whether there has been a request of late. It reads the clock only if so.
func (q *queue) watched() bool {
	if !q.lastTurn.IsZero() && time.Since(q.lastTurn) > watchedFor {
		q.lastTurn = time.Time{}
	}
	return !q.lastTurn.IsZero()
}

// guarded keeps a panic, such as that of a hook which an edit has set off, from ending the run.
func guarded(do func() error) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = failure{http.StatusInternalServerError, fmt.Sprint("panic: ", p)}
		}
	}()
	return do()
}
