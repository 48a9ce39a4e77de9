package sweep

import (
	"io"
	"slices"

	"github.com/swath-ecs/swath/internal/tabular"
)

// A table turns outcomes into rows.
type table[P, R any] struct {
	*job[P, R]
	*tabular.Writer
	cells []cell

	// These are of the trial at hand.
	result            Result[P, R]
	checksum, failure string
}

// A cell says where the values of a column come from.
type cell struct {
	field  tabular.Field
	values func(lo, hi int) tabular.Values // for some of the trial's rows; none stands for nulls
}

func (j *job[P, R]) newTable(w io.Writer, format tabular.Format, checksums, failures bool, notes map[string]string) *table[P, R] {
	t := &table[P, R]{job: j}
	var columns []tabular.Column
	add := func(values func(lo, hi int) tabular.Values, fields ...tabular.Field) {
		for _, f := range fields {
			if !slices.Contains(j.Omit, f.Name) || j.plan.Varies(f.Name) {
				t.cells = append(t.cells, cell{f, values})
				columns = append(columns, f.Column)
			}
		}
	}
	add(constant(&t.result.Trial), trialField)
	add(constant(&t.result.Params), j.shape.params...)
	add(constant(&t.result.Replicate), replicateField)
	add(constant(&t.result.Seed), seedField)
	add(t.resultRows, j.shape.results...)
	if checksums {
		add(unlessEmpty(&t.checksum), checksumField)
	}
	if failures {
		add(unlessEmpty(&t.failure), failureField)
	}
	t.Writer = tabular.NewWriter(w, format, columns, notes)
	return t
}

func constant[T any](p *T) func(lo, hi int) tabular.Values {
	return func(lo, hi int) tabular.Values { return tabular.One(p).Repeat(hi - lo) }
}

func unlessEmpty(text *string) func(lo, hi int) tabular.Values {
	return func(lo, hi int) tabular.Values {
		if *text == "" {
			return tabular.Values{}
		}
		return tabular.One(text).Repeat(hi - lo)
	}
}

func (t *table[P, R]) resultRows(lo, hi int) tabular.Values {
	if t.failure != "" {
		return tabular.Values{}
	}
	return t.shape.rowsOf(&t.result.Value).Slice(lo, hi)
}

// addDone adds the rows of a trial.
func (t *table[P, R]) addDone(trial int, outcome []byte) (err error) {
	t.failure = ""
	if t.checksum, err = t.shape.decode(outcome, &t.result.Value); err != nil {
		return err
	}
	return t.addRows(trial, t.shape.rowsOf(&t.result.Value).Len())
}

// addFailed adds one row without results, so that no analysis can overlook the trial.
func (t *table[P, R]) addFailed(trial int, message string) error {
	t.checksum, t.failure = "", message
	return t.addRows(trial, 1)
}

func (t *table[P, R]) addRows(trial, n int) error {
	t.identify(trial, &t.result)
	for lo := 0; lo < n; lo += tabular.MaxAppend {
		hi := min(lo+tabular.MaxAppend, n)
		for i := range t.cells {
			c := &t.cells[i]
			if values := c.values(lo, hi); values.Len() > 0 {
				t.Vectors[i].Append(&c.field, values)
			} else {
				t.Vectors[i].AppendNulls(hi - lo)
			}
		}
		if err := t.EndRows(); err != nil {
			return err
		}
	}
	return nil
}

// identify fills in what a trial is given.
func (j *job[P, R]) identify(trial int, r *Result[P, R]) {
	r.Trial = trial
	r.Replicate, r.Seed = j.plan.At(trial, &r.Params)
}
