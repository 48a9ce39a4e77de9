package record

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/swath-ecs/swath/internal/tabular"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// A feed is a source as one recorder uses it.
type feed struct {
	Source
	fields []tabular.Field
	first  int            // the place of its first column in the table
	values tabular.Values // in the frame or the rows at hand; none if they lack the component
}

// Record adds the rows of the world as it is now, if this frame is due. Call it
// between frames, and before the first to keep the starting state. In a world
// without a scheduler, each call counts as a frame.
//
// If a string is not UTF-8, Record fails and adds nothing. If writing fails, so do all later calls.
func (r *Recorder) Record() error {
	r.frame = r.calls
	r.calls++
	if clock, ok := store.FindResource[scheduler.Clock](r.view, "swath.clock"); ok {
		r.frame = int64(clock.Frame)
	}
	if err := r.table.Err(); err != nil || r.frame%r.every != 0 {
		return wrap(err)
	}
	for i := range r.perFrame {
		r.perFrame[i].readOne()
	}
	if err := r.checkText(); err != nil {
		return fmt.Errorf("record: frame %d: %w", r.frame, err)
	}
	if r.query == nil {
		r.appendPerFrame(1)
		return wrap(r.table.EndRows())
	}
	for rows := range r.query.Tables() {
		if err := r.appendRows(rows); err != nil {
			return wrap(err)
		}
	}
	return nil
}

func (r *Recorder) checkText() error {
	for i := range r.perFrame {
		if err := r.perFrame[i].checkText(); err != nil {
			return err
		}
	}
	for i := range r.perEntity {
		f := &r.perEntity[i]
		if !slices.ContainsFunc(f.fields, func(f tabular.Field) bool { return f.Kind == reflect.String }) {
			continue
		}
		for rows := range r.query.Tables() {
			f.read(rows)
			if err := f.checkText(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *Recorder) appendPerFrame(n int) {
	for i := range r.perFrame {
		f := &r.perFrame[i]
		for k := range f.fields {
			r.table.Vectors[f.first+k].Append(&f.fields[k], f.values.Repeat(n))
		}
	}
}

func (r *Recorder) appendRows(rows store.Rows) error {
	for i := range r.perEntity {
		r.perEntity[i].read(rows)
	}
	last := &r.perFrame[len(r.perFrame)-1]
	entities := &r.table.Vectors[last.first+len(last.fields)]
	for lo := 0; lo < rows.Len(); lo += tabular.MaxAppend {
		hi := min(lo+tabular.MaxAppend, rows.Len())
		r.appendPerFrame(hi - lo)
		entities.Append(&r.entity, tabular.Each(rows.Entities()[lo:hi]))
		for i := range r.perEntity {
			r.perEntity[i].appendTo(r.table.Vectors, lo, hi)
		}
		if err := r.table.EndRows(); err != nil {
			return err
		}
	}
	return nil
}

func (f *feed) readOne() {
	if f.typ == nil {
		f.values = f.call()
	} else {
		f.values = f.valuesOf(f.typ.ReadOne(0))
	}
}

// truth holds the values of a tag.
var truth = map[bool]tabular.Values{false: tabular.One(new(false)), true: tabular.One(new(true))}

func (f *feed) read(rows store.Rows) {
	if f.isTag() {
		f.values = truth[rows.Has(f.typ)].Repeat(rows.Len())
	} else {
		f.values = f.valuesOf(f.typ.Read(rows))
	}
}

func (f *feed) valuesOf(c store.Column) tabular.Values {
	if c.Len() == 0 {
		return tabular.Values{}
	}
	first := c.At(0)
	if first.Type() != f.goType {
		panic(fmt.Sprintf("record: %q has been registered anew as a %v; make a new recorder", f.typ.Name(), first.Type()))
	}
	return tabular.From(first, c.Len())
}

func (f *feed) checkText() error {
	for k := range f.fields {
		if err := f.fields[k].CheckText(f.values); err != nil {
			return err
		}
	}
	return nil
}

func (f *feed) appendTo(vectors []tabular.Vector, lo, hi int) {
	for k := range f.fields {
		if column := &vectors[f.first+k]; f.values.Len() == 0 {
			column.AppendNulls(hi - lo)
		} else {
			column.Append(&f.fields[k], f.values.Slice(lo, hi))
		}
	}
}
