package sweep

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/swath-ecs/swath/internal/progress"
	"github.com/swath-ecs/swath/sweep/internal/journal"
)

// These keep a sweep in which everything fails from flooding its log.
const (
	maxNamed  = 20
	maxStacks = 3
)

// runMissing runs the shard's trials that are not done.
func (j *job[P, R]) runMissing(ctx context.Context) error {
	index, err := j.scan()
	if err != nil {
		return err
	}
	var todo []int
	all := 0
	for trial := j.shard.Index - 1; trial < j.plan.Len(); trial += j.shard.Count {
		all++
		if index.State(trial) != journal.Done {
			todo = append(todo, trial)
		}
	}
	if len(todo) < all {
		notef(j.Stderr, "%s has %d of %d trials already", j.folder, all-len(todo), all)
	}
	if len(todo) == 0 {
		return nil
	}
	r := &runner[P, R]{job: j, index: index}
	if r.log, err = journal.Create(j.folder, j.header); err != nil {
		return err
	}
	r.runAll(ctx, todo)
	ended, failed := int(r.ended.Load()), r.failed
	switch err := r.log.Close(); {
	case err != nil:
		return fmt.Errorf("cannot keep trials: %w; %s", err, j.howToGoOn())
	case ended < len(todo):
		return fmt.Errorf("interrupted (%w) with %d of %d trials done; %s", context.Cause(ctx), all-len(todo)+ended-failed, all, j.howToGoOn())
	case failed > 0 && j.sharded:
		return fmt.Errorf("%d of the shard's %d trials failed", failed, all)
	case j.sharded:
		notef(j.Stderr, "the shard's %d trials are in %s; when all shards are, -merge in place of -shard writes the table", all, j.folder)
	}
	return nil
}

func (j *job[P, R]) howToGoOn() string {
	if j.Out == "" {
		return "with -out, a sweep can go on where it stopped"
	}
	return "the same command goes on with the rest"
}

// A runner runs trials into one file of the journal.
type runner[P, R any] struct {
	*job[P, R]
	index *journal.Index
	log   *journal.Writer
	bar   *progress.Bar
	ended atomic.Int64

	mu     sync.Mutex // guards failed and Stderr
	failed int
}

func (r *runner[P, R]) runAll(ctx context.Context, todo []int) {
	r.bar = progress.Start(r.Stderr, "trial", int64(len(todo)))
	defer r.bar.Stop()
	// No one can recover from a trial that exhausts the stack or the memory. So those that
	// were running when a process died go last, and after a second death one at a time.
	slices.SortStableFunc(todo, func(a, b int) int { return cmp.Compare(r.index.Unended(a), r.index.Unended(b)) })
	suspects := slices.IndexFunc(todo, func(trial int) bool { return r.index.Unended(trial) > 1 })
	if suspects < 0 {
		suspects = len(todo)
	}
	r.spread(ctx, todo[:suspects], r.Parallel)
	for _, trial := range todo[suspects:] {
		if ctx.Err() == nil {
			notef(r.Stderr, "%s was running when the program died %d times; it now runs alone", r.describe(trial), r.index.Unended(trial))
			r.spread(ctx, []int{trial}, 1)
		}
	}
}

func (r *runner[P, R]) spread(ctx context.Context, trials []int, workers int) {
	var taken atomic.Int64
	next := func() int {
		if i := int(taken.Add(1)) - 1; i < len(trials) && ctx.Err() == nil {
			return trials[i]
		}
		return noTrial
	}
	var group sync.WaitGroup
	for range min(workers, len(trials)) {
		group.Go(func() { r.work(ctx, next) })
	}
	group.Wait()
}

// work runs trials until there are none, or the journal fails. One write tells of a trial's end and the next one's start.
func (r *runner[P, R]) work(ctx context.Context, next func() int) {
	var w worker[P, R]
	defer w.shelf.clear()
	var records []byte
	for {
		number := next()
		if number != noTrial {
			records = journal.AppendRecord(records, journal.Started, number, nil)
		}
		if r.log.Write(records) != nil || number == noTrial {
			return
		}
		t := &Trial{Number: number, ctx: ctx}
		err := w.attempt(r.job, t)
		switch {
		case t.heedful.Load() && ctx.Err() != nil:
			records = journal.AppendRecord(records[:0], journal.Missing, number, nil)
			continue
		case err != nil:
			r.reportFailure(number, err)
			records = journal.AppendRecord(records[:0], journal.Failed, number, []byte(err.Error()))
			w.shelf.clear()
		default:
			records = journal.AppendRecord(records[:0], journal.Done, number, w.outcome)
		}
		r.bar.Set(r.ended.Add(1))
	}
}

func (r *runner[P, R]) reportFailure(trial int, failure *failure) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.failed++
	switch {
	case r.failed <= maxNamed:
		notef(r.Stderr, "%s failed: %v", r.describe(trial), failure)
	case r.failed == maxNamed+1:
		notef(r.Stderr, "more trials have failed; the table's failure column will have them all")
	}
	if r.failed <= maxStacks {
		fmt.Fprintf(r.Stderr, "%s", failure.stack)
	}
}

// A worker runs one trial after another.
type worker[P, R any] struct {
	shelf   shelf
	params  P
	result  R
	outcome []byte // of the last trial
}

// attempt completes t and runs it.
func (w *worker[P, R]) attempt(j *job[P, R], t *Trial) *failure {
	t.Replicate, t.Seed = j.plan.At(t.Number, &w.params)
	t.shelf, w.shelf.taken = &w.shelf, 0
	return protect(func() (err error) {
		if w.result, err = j.trial(t, w.params); err == nil {
			w.outcome, err = j.shape.encode(w.outcome[:0], t.checksum(), &w.result)
		}
		return err
	})
}
