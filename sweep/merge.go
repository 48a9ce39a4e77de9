package sweep

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/internal/safefile"
	"github.com/swath-ecs/swath/sweep/internal/journal"
	"github.com/swath-ecs/swath/sweep/internal/slurm"
)

// A note tells where a table comes from. It is the file note.json among the trials, and
// a Parquet file has it under the key noteKey.
type note struct {
	Version int               `json:"version"`
	Plan    map[string]string `json:"plan"`
	Trials  int               `json:"trials"`
	Failed  int               `json:"failed"`
	Missing int               `json:"missing"`
	Builds  []noteBuild       `json:"builds"`
}

type noteBuild struct {
	journal.Build
	Trials int `json:"trials"`
}

const (
	noteKey     = "swath.sweep"
	noteVersion = 1
)

// writeResults merges the kept trials into the table, and hands them to Report.
func (j *job[P, R]) writeResults(ctx context.Context) error {
	index, err := j.scan()
	if err != nil {
		return err
	}
	defer index.Close()
	n := j.newNote(index)
	switch {
	case len(index.Files) == 0:
		return fmt.Errorf("%s has no trials to merge", j.folder)
	case n.Missing > 0 && !j.partial:
		return fmt.Errorf("%s; run them, or merge the others with -merge -partial", j.describeMissing(index, n.Missing))
	case n.Missing > 0:
		notef(j.Stderr, "warning: %s", j.describeMissing(index, n.Missing))
	}
	if len(index.Differ) > 0 {
		notef(j.Stderr, "warning: %d trials were run twice and gave other results, first %s; the table has the earlier ones",
			len(index.Differ), j.describe(index.Differ[0]))
	}
	if err := j.save(ctx, index, n); err != nil {
		return err
	}
	if j.Report != nil {
		if err := j.report(index); err != nil {
			return err
		}
	}
	if n.Failed > 0 {
		return fmt.Errorf("%d of %d trials failed, and the table's failure column says why; -trial N runs one alone", n.Failed, n.Trials)
	}
	return nil
}

func (j *job[P, R]) newNote(index *journal.Index) note {
	n := note{Version: noteVersion, Plan: j.header.Plan, Trials: j.plan.Len()}
	perFile := make(map[*journal.File]int)
	for trial := range n.Trials {
		switch index.State(trial) {
		case journal.Failed:
			n.Failed++
		case journal.Missing, journal.Started:
			n.Missing++
			continue
		}
		perFile[index.FileOf(trial)]++
	}
	perBuild := make(map[journal.Build]int)
	for file, trials := range perFile {
		perBuild[file.Build] += trials
	}
	for build, trials := range perBuild {
		n.Builds = append(n.Builds, noteBuild{build, trials})
	}
	slices.SortFunc(n.Builds, func(a, b noteBuild) int { return cmp.Compare(a.SHA256, b.SHA256) })
	return n
}

// describeMissing names the shards that lack trials, for each way in which the sweep has been split.
func (j *job[P, R]) describeMissing(index *journal.Index, missing int) string {
	counts := make(map[int]bool)
	for _, f := range index.Files {
		counts[f.Shard.Count] = true
	}
	delete(counts, journal.Whole.Count)
	var splits []string
	for _, count := range slices.Sorted(maps.Keys(counts)) {
		shards := j.shardsShortOf(journal.Failed, index, count)
		splits = append(splits, fmt.Sprintf("the shards %s of %d", slurm.Ranges(shards), count))
	}
	text := fmt.Sprintf("%s lacks %d of %d trials", j.folder, missing, j.plan.Len())
	if len(splits) > 0 {
		text += ", in " + strings.Join(splits, " or ")
	}
	return text
}

// shardsShortOf returns those of so many shards in which a trial has not reached the state.
func (j *job[P, R]) shardsShortOf(state journal.State, index *journal.Index, count int) []int {
	shards := make(map[int]bool)
	for trial := range j.plan.Len() {
		if index.State(trial) < state {
			shards[journal.ShardOf(trial, count)] = true
		}
	}
	return slices.Sorted(maps.Keys(shards))
}

func (j *job[P, R]) save(ctx context.Context, index *journal.Index, n note) error {
	text, err := json.MarshalIndent(n, "", "  ")
	if err != nil {
		return err
	}
	fill := func(w io.Writer) error { return j.writeTable(ctx, w, index, n.Failed > 0, string(text)) }
	if j.Out == "" {
		// A reader that stops early, as head does, kills the process. So the temporary
		// folder goes now, where the system lets its one file be read on.
		if _, err := index.Read(0); err != nil {
			return err
		}
		j.closeFolder()
		return fill(j.Stdout)
	}
	if err := safefile.Write(j.Out, fill); err != nil {
		return fmt.Errorf("%w; the trials are safe in %s", err, j.folder)
	}
	notef(j.Stderr, "wrote %d trials to %s", n.Trials-n.Missing, j.Out)
	return safefile.Write(filepath.Join(j.folder, "note.json"), func(w io.Writer) error {
		_, err := fmt.Fprintf(w, "%s\n", text)
		return err
	})
}

func (j *job[P, R]) writeTable(ctx context.Context, w io.Writer, index *journal.Index, failures bool, note string) error {
	checksums := false
	err := j.eachOutcome(index, func(_ int, state journal.State, outcome []byte) error {
		if checksums = state == journal.Done && hasChecksum(outcome); checksums {
			return errEnough
		}
		return nil
	})
	if err != nil {
		return err
	}
	t := j.newTable(w, j.format, checksums, failures, map[string]string{noteKey: note})
	err = j.eachOutcome(index, func(trial int, state journal.State, outcome []byte) error {
		switch {
		case ctx.Err() != nil && j.Out != "":
			return context.Cause(ctx)
		case state == journal.Failed:
			return t.addFailed(trial, string(outcome))
		}
		return t.addDone(trial, outcome)
	})
	if err != nil {
		return err
	}
	return t.Close()
}

func (j *job[P, R]) report(index *journal.Index) error {
	var readErr error
	err := j.Report(func(yield func(Result[P, R]) bool) {
		readErr = cmp.Or(readErr, j.eachOutcome(index, func(trial int, state journal.State, outcome []byte) error {
			if state != journal.Done {
				return nil
			}
			var r Result[P, R]
			j.identify(trial, &r)
			if _, err := j.shape.decode(outcome, &r.Value); err != nil || yield(r) {
				return err
			}
			return errEnough
		}))
	})
	return cmp.Or(readErr, err)
}

// errEnough ends eachOutcome without an error.
var errEnough = errors.New("enough")

// eachOutcome visits the trials that are done or have failed, in order.
func (j *job[P, R]) eachOutcome(index *journal.Index, visit func(trial int, state journal.State, outcome []byte) error) error {
	for trial := range j.plan.Len() {
		if index.State(trial) < journal.Failed {
			continue
		}
		outcome, err := index.Read(trial)
		if err == nil {
			err = visit(trial, index.State(trial), outcome)
		}
		if errors.Is(err, errEnough) {
			break
		}
		if err != nil {
			return err
		}
	}
	return nil
}
