package sweep

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"

	"github.com/swath-ecs/swath/inspect"
	"github.com/swath-ecs/swath/internal/tabular"
	"github.com/swath-ecs/swath/sweep/internal/journal"
)

// runAlone runs one trial, prints its rows, and compares them with those that are kept. It writes no file.
func (j *job[P, R]) runAlone(ctx context.Context) error {
	kept, err := j.keptOutcome()
	if err != nil {
		return err
	}
	var w worker[P, R]
	defer w.shelf.clear()
	t := &Trial{Number: j.alone, ctx: ctx}
	view := viewer{ctx: ctx, options: inspect.Options{
		Address: j.serve, History: j.history, Title: j.describe(j.alone), Log: j.Stderr, Paused: true,
	}}
	if j.serve != "" {
		t.show = view.show
	}
	failure := w.attempt(j, t)
	switch {
	case t.heedful.Load() && ctx.Err() != nil:
		err = fmt.Errorf("interrupted (%w)", context.Cause(ctx))
	case failure != nil:
		fmt.Fprintf(j.Stderr, "%s", failure.stack)
		err = fmt.Errorf("%s failed: %w", j.describe(j.alone), failure)
	default:
		err = j.printAlone(w.outcome, kept)
	}
	if j.serve == "" {
		return err
	}
	return cmp.Or(view.linger(err), err)
}

// keptOutcome returns what the sweep has for the trial, or nil.
func (j *job[P, R]) keptOutcome() ([]byte, error) {
	if j.Out == "" {
		return nil, nil
	}
	// A build with more to say about the trial is just what one would use here.
	j.header.Plan, j.mixBuilds = j.settings(), true
	if _, err := os.Stat(j.folder); err != nil {
		return nil, fmt.Errorf("there is no sweep to compare trial %d with; check -out: %w", j.alone, err)
	}
	index, err := j.scan()
	if err != nil {
		return nil, err
	}
	defer index.Close()
	if index.State(j.alone) != journal.Done {
		// A trial that has failed or was cut off is just what one would run alone.
		notef(j.Stderr, "%s has no result of trial %d to compare with", j.folder, j.alone)
		return nil, nil
	}
	return index.Read(j.alone)
}

func (j *job[P, R]) printAlone(outcome, kept []byte) error {
	t := j.newTable(j.Stdout, tabular.CSV, hasChecksum(outcome), false, nil)
	if err := cmp.Or(t.addDone(j.alone, outcome), t.Close()); err != nil || kept == nil {
		return err
	}
	if !bytes.Equal(outcome, kept) {
		return fmt.Errorf("%s gives other results than %s has; it may depend on an earlier trial, the time or a changed build", j.describe(j.alone), j.folder)
	}
	notef(j.Stderr, "%s gives the same results as %s has", j.describe(j.alone), j.folder)
	return nil
}
