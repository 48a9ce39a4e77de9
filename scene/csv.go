package scene

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/internal/jsonread"
	"github.com/swath-ecs/swath/scene/internal/csvtext"
	"github.com/swath-ecs/swath/store"
)

// parseCSV makes a scene of one table, with the defaults for all else.
func (l *Loader) parseCSV(name string, data []byte) (*Scene, error) {
	d := l.newDecoder()
	if err := d.override(); err != nil {
		return nil, &Error{File: name, Err: err}
	}
	d.register()
	d.systemsOf(nil)
	if err := d.readTable(name, data); err != nil {
		return nil, err
	}
	return d.Scene, nil
}

// readTable adds the rows of a CSV file to the scene.
func (d *decoder) readTable(name string, data []byte) error {
	spans, err := d.spans()
	if err != nil {
		return &Error{File: name, Err: err}
	}
	slots := slotsOf(spans)
	t, fault := csvtext.Open(data, csvtext.Options{
		Known:      func(name string) bool { _, ok := slots[name]; return ok },
		MaxColumns: d.loader.maxColumns(),
		Decimal:    d.loader.options.Decimal,
		Encoding:   d.loader.options.Encoding,
	})
	r := tableReader{decoder: d, table: t, name: name}
	if fault != nil && errors.Is(fault.Err, csvtext.ErrNoHeader) {
		fault.Err = fmt.Errorf("%w; expected some of the columns %s, separated by commas, semicolons, tabs or spaces",
			fault.Err, strings.Join(columnNames(spans), ", "))
	}
	if fault == nil {
		r.bindings, fault = bind(t, spans, slots)
	}
	if fault != nil {
		return r.place(fault, "")
	}
	if err := r.readRows(); err != nil {
		return err
	}
	for _, warning := range t.Warnings {
		d.Source.Warnings = append(d.Source.Warnings, r.place(warning, ""))
	}
	return nil
}

// A tableReader turns the rows of one table into entities.
type tableReader struct {
	*decoder
	table    *csvtext.Table
	name     string
	bindings []binding
}

func (r *tableReader) place(fault *csvtext.Fault, column string) *Error {
	line, at := r.table.Place(fault.Offset)
	return &Error{r.name, line, at, column, fault.Err}
}

func (r *tableReader) readRows() error {
	left, fault := r.table.Count()
	if fault != nil {
		return r.place(fault, "")
	}
	if err := r.take(uint64(left), nil); err != nil {
		return r.place(&csvtext.Fault{Offset: r.table.Header[0].Offset, Err: err}, "")
	}
	var (
		values          []store.Value
		shape           = make([]bool, len(r.components))
		sizer           sizer
		bare, firstBare int
	)
	for ; left > 0; left-- {
		cells, _ := r.table.Next() // Count would have met any fault
		values = values[:0]
		for i := range r.bindings {
			b := &r.bindings[i]
			has, err := r.read(b, cells)
			if err != nil {
				return err
			}
			if shape[b.index] = has; has {
				values = append(values, b.cell.ref)
			}
		}
		if len(values) > 0 {
			if err := r.admitListed(shape); err != nil {
				return r.place(&csvtext.Fault{Offset: cells[0].Offset, Err: err}, "")
			}
			r.World.Spawn(values...)
			sizer.note(r.decoder, shape, left-1)
		} else if bare++; bare == 1 {
			firstBare = cells[0].Offset
		}
	}
	if bare > 0 {
		r.table.Warnings = append(r.table.Warnings,
			csvtext.Faultf(firstBare, "skipped %s with nothing in any known column", csvtext.Count(bare, "row")))
	}
	return nil
}

// read fills b.cell from a row, and reports whether the row has the component.
func (r *tableReader) read(b *binding, cells []csvtext.Cell) (bool, error) {
	full, empty := absent, absent
	for lane, column := range b.columns {
		if column == absent {
			continue
		}
		c := cells[column]
		if r.table.Missing(c, b.codec.IsText()) {
			empty = lane
			continue
		}
		full = lane
		if err := r.readCell(b, lane, c.Text); err != nil {
			return false, r.place(&csvtext.Fault{Offset: c.Offset, Err: r.explain(err, b, cells)}, b.names[lane])
		}
	}
	if full != absent && empty != absent {
		gap := cells[b.columns[empty]]
		return false, r.place(csvtext.Faultf(gap.Offset, "the cell is %s, but %s is not; give all of the %s or none",
			cmp.Or(string(gap.Text), "empty"), b.names[full], b.key), b.names[empty])
	}
	return full != absent, nil
}

func (r *tableReader) readCell(b *binding, lane int, text []byte) error {
	switch {
	case b.bits != 0:
		f, err := r.table.Float(text, b.bits)
		b.codec.Lane(b.cell.value, lane).SetFloat(f)
		return err
	case b.codec.IsText():
		b.cell.value.SetString(csvtext.Text(text))
		return nil
	case bytes.EqualFold(text, []byte("true")), bytes.EqualFold(text, []byte("false")):
		text = bytes.ToLower(text) // spreadsheets write TRUE
	}
	return jsonread.ReadValue(text, r.loader.maxDepth(), b.cell.read)
}

// explain adds to a cell's error if its whole row is out of place.
func (r *tableReader) explain(err error, b *binding, cells []csvtext.Cell) error {
	if slices.EqualFunc(cells, r.table.Header, func(a, b csvtext.Cell) bool { return bytes.Equal(a.Text, b.Text) }) {
		return errors.New("the header appears again; delete this row")
	}
	words := 0
	for i, c := range cells {
		if r.table.Numeric[i] && !r.table.Missing(c, false) {
			if bytes.ContainsAny(c.Text, "0123456789") {
				return err
			}
			words++
		}
	}
	if b.bits != 0 && words > 1 {
		return fmt.Errorf("%w; if this is a row of units or headings, delete it", err)
	}
	return err
}
