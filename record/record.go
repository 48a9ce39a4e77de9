package record

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/swath-ecs/swath/internal/tabular"
	"github.com/swath-ecs/swath/store"
)

// A Format is a kind of file.
type Format int

// The formats.
const (
	CSV Format = iota + 1 // numbered as in package tabular
	Parquet
)

// Options say when and whom to record.
type Options struct {
	_ [0]func()

	// Every leaves out the frames whose number is not a multiple of it. Zero means one.
	Every int

	// Where selects the entities, as a query does. Without any terms, they are
	// the enabled ones that have at least one of the recorded components.
	Where []store.Term
}

// A Recorder writes one table. It holds back about 16 MB of rows at most.
type Recorder struct {
	view  store.View
	every int64
	query *store.Query // nil if there is a row for each frame

	frame     int64
	calls     int64  // stands for the frame in a world without a clock
	perFrame  []feed // the first is the frame's
	entity    tabular.Field
	perEntity []feed

	columns []tabular.Column
	table   *tabular.Writer
	file    *os.File // nil if it is the caller's
}

// Create returns a recorder that replaces the file at path, whose name ends in .parquet
// or .csv. It fails, and leaves the file alone, if a source has no columns or two
// columns have one name.
func Create(path string, view store.View, o Options, sources ...Source) (*Recorder, error) {
	format, err := tabular.FormatOf(path)
	if err != nil {
		return nil, fmt.Errorf("record: %w", err)
	}
	r, err := prepare(view, o, sources)
	if err != nil {
		return nil, err
	}
	if r.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666); err != nil {
		return nil, err
	}
	r.table = tabular.NewWriter(r.file, format, r.columns, nil)
	return r, nil
}

// New is [Create] for any writer, which [Recorder.Close] leaves open.
func New(w io.Writer, format Format, view store.View, o Options, sources ...Source) (*Recorder, error) {
	if format != CSV && format != Parquet {
		panic(fmt.Sprintf("record: the format %d is neither CSV nor Parquet", format))
	}
	r, err := prepare(view, o, sources)
	if err != nil {
		return nil, err
	}
	// Hiding the writer's other methods keeps a failed table from truncating a file that is not its own.
	r.table = tabular.NewWriter(struct{ io.Writer }{w}, tabular.Format(format), r.columns, nil)
	return r, nil
}

func prepare(view store.View, o Options, sources []Source) (*Recorder, error) {
	if o.Every < 0 {
		return nil, fmt.Errorf("record: Every is %d; it must not be negative", o.Every)
	}
	r := &Recorder{view: view, every: int64(max(o.Every, 1)), entity: tabular.FieldOf[store.Entity]("entity")}
	var components []store.AnyComponent
	for _, s := range slices.Concat([]Source{Func("frame", func() int64 { return r.frame })}, sources) {
		fields, err := s.fields(view)
		if err != nil {
			return nil, err
		}
		if s.perEntity() {
			r.perEntity = append(r.perEntity, feed{Source: s, fields: fields})
			components = append(components, s.typ)
		} else {
			r.perFrame = append(r.perFrame, feed{Source: s, fields: fields})
		}
	}
	r.addColumns(r.perFrame)
	switch {
	case len(o.Where) > 0:
		r.query = view.Query(append(slices.Clip(o.Where), store.Optional(components...))...)
	case len(components) > 0:
		r.query = view.Query(store.AnyOf(components...))
	case len(sources) == 0:
		return nil, errors.New("record: there is nothing to record; give at least one source")
	}
	if r.query != nil {
		r.columns = append(r.columns, r.entity.Column)
		r.addColumns(r.perEntity)
	}
	if err := tabular.CheckColumns(r.columns); err != nil {
		return nil, fmt.Errorf("record: %w; choose other names with As, or fewer fields with Field", err)
	}
	return r, nil
}

func (r *Recorder) addColumns(feeds []feed) {
	for i := range feeds {
		feeds[i].first = len(r.columns)
		for _, f := range feeds[i].fields {
			r.columns = append(r.columns, f.Column)
		}
	}
}

// Flush writes the rows that a CSV recorder has held back. A Parquet file can be
// read only once it is closed.
func (r *Recorder) Flush() error { return wrap(r.table.Flush()) }

// Close completes the table. If the disk has filled up, a Parquet file that
// [Create] made keeps as many of its first rows as fit, and Close still fails.
func (r *Recorder) Close() error {
	err := r.table.Close()
	if r.file != nil {
		err = cmp.Or(err, r.file.Close())
		r.file = nil
	}
	return wrap(err)
}

func wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("record: %w", err)
}
