package sweep

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/internal/suggest"
	"github.com/swath-ecs/swath/internal/tabular"
	"github.com/swath-ecs/swath/internal/textfile"
	"github.com/swath-ecs/swath/sweep/internal/journal"
	"github.com/swath-ecs/swath/sweep/internal/plan"
)

// A job is one call of [Study.Run].
type job[P, R any] struct {
	*Study[P, R]
	*call
	plan   *plan.Plan[P]
	format tabular.Format

	folder  string
	header  journal.Header
	damaged []string // the files that a warning has named
}

// prepare finds all that is wrong with the call, and touches no file.
func (s *Study[P, R]) prepare(args []string) (j *job[P, R], err error) {
	j = &job[P, R]{Study: s, format: tabular.CSV}
	if j.call, err = s.parse(args); err != nil {
		return nil, err
	}
	switch {
	case s.Parallel < 1 || s.Parallel > maxParallel:
		return nil, fmt.Errorf("-parallel is %d; it must be from 1 to %d", s.Parallel, maxParallel)
	case len(s.Points) == 0:
		return nil, errors.New("the list of points is empty")
	case s.Out != "":
		if j.format, err = tabular.FormatOf(s.Out); err != nil {
			return nil, fmt.Errorf("-out %w", err)
		}
		j.folder = strings.TrimSuffix(s.Out, filepath.Ext(s.Out)) + ".sweep"
	}
	if err := j.checkOmit(); err != nil {
		return nil, err
	}
	j.plan, err = plan.New(plan.Spec[P]{
		Fields: s.shape.params, Points: s.Points, Vary: s.Vary,
		Samples: s.Samples, Replicates: s.Replicates, Seed: s.Seed, Paired: s.Paired,
	})
	switch {
	case err != nil:
		return nil, err
	case j.alone >= j.plan.Len():
		return nil, fmt.Errorf("-trial is %d, but the plan has the trials 0 to %d; repeat the flags of the sweep", j.alone, j.plan.Len()-1)
	}
	return j, j.checkParams()
}

func (j *job[P, R]) checkOmit() error {
	var names []string
	for _, f := range j.shape.all() {
		if f.Name != failureField.Name {
			names = append(names, f.Name)
		}
	}
	for _, name := range j.Omit {
		if !slices.Contains(names, name) {
			return fmt.Errorf("there is no column %q to omit%s", name, suggest.Hint(name, names))
		}
	}
	if !slices.ContainsFunc(j.shape.results, func(f tabular.Field) bool { return !slices.Contains(j.Omit, f.Name) }) {
		return errors.New("every column of the results is omitted")
	}
	return nil
}

func (j *job[P, R]) checkParams() error {
	var params P
	for trial := 0; j.Check != nil && trial < j.plan.Len(); trial += j.Replicates {
		j.plan.At(trial, &params)
		if err := j.Check(params); err != nil {
			return fmt.Errorf("%w (at %s)", err, j.plan.Describe(&params))
		}
	}
	return nil
}

// describe names a trial with all that it is given.
func (j *job[P, R]) describe(trial int) string {
	var params P
	_, seed := j.plan.At(trial, &params)
	return fmt.Sprintf("trial %d (%s)", trial, strings.TrimSpace(fmt.Sprintf("%s seed=%d", j.plan.Describe(&params), seed)))
}

func program() string { return strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe") }

// notef prints one line.
func notef(w io.Writer, format string, args ...any) {
	fmt.Fprintf(w, "%s: %s\n", program(), textfile.Printable(fmt.Sprintf(format, args...)))
}
