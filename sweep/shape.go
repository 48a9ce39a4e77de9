package sweep

import (
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/internal/tabular"
	"github.com/swath-ecs/swath/sweep/internal/journal"
)

// The columns that a sweep adds.
var (
	trialField     = tabular.FieldOf[int]("trial")
	replicateField = tabular.FieldOf[int]("replicate")
	seedField      = tabular.FieldOf[uint64]("seed")
	checksumField  = tabular.FieldOf[string]("checksum")
	failureField   = tabular.FieldOf[string]("failure")
)

// A shape is the columns of a study's parameters and results.
type shape[R any] struct {
	params, results []tabular.Field
	series          bool // R is a slice of rows
}

func newShape[P, R any]() (s *shape[R], err error) {
	params, row := reflect.TypeFor[P](), reflect.TypeFor[R]()
	if params.Kind() != reflect.Struct {
		return nil, fmt.Errorf("the parameters are a %v; they must be a struct", params)
	}
	s = &shape[R]{series: row.Kind() == reflect.Slice}
	if s.params, err = tabular.Flatten(params, tabular.Naming{}); err != nil {
		return nil, fmt.Errorf("the parameters: %w", err)
	}
	if s.series {
		row = row.Elem()
	}
	var naming tabular.Naming
	if row.Kind() != reflect.Struct {
		naming.Prefix = "result"
	}
	if s.results, err = tabular.Flatten(row, naming); err != nil {
		return nil, fmt.Errorf("the results: %w", err)
	}
	if len(s.results) == 0 {
		return nil, fmt.Errorf("the results are a %v, which has no field to record", row)
	}
	const hint = "rename the field, or give it a tag such as `column:\"other\"`"
	if err := tabular.CheckColumns(columnsOf(s.all())); err != nil {
		return nil, fmt.Errorf("%w among the parameters, the results and the sweep's own trial, replicate, seed, checksum and failure; %s", err, hint)
	}
	taken := new(Study[P, R]).commonFlags(new(call))
	for _, f := range s.params {
		if taken.Lookup(f.Name) != nil || strings.HasPrefix(f.Name, "-") || strings.Contains(f.Name, "=") {
			return nil, fmt.Errorf("the parameter %s cannot have the flag -%s; %s", f.Path, f.Name, hint)
		}
	}
	return s, nil
}

// all returns the fields in the order of the table.
func (s *shape[R]) all() []tabular.Field {
	return slices.Concat([]tabular.Field{trialField}, s.params, []tabular.Field{replicateField, seedField},
		s.results, []tabular.Field{checksumField, failureField})
}

func columnsOf(fields []tabular.Field) []tabular.Column {
	columns := make([]tabular.Column, len(fields))
	for i, f := range fields {
		columns[i] = f.Column
	}
	return columns
}

func (s *shape[R]) rowsOf(result *R) tabular.Values {
	if !s.series {
		return tabular.One(result)
	}
	if rows := reflect.ValueOf(result).Elem(); rows.Len() > 0 {
		return tabular.From(rows.Index(0), rows.Len())
	}
	return tabular.Values{}
}

// The outcome of a trial that is done is a text with the checksum, or an empty one; the number of
// rows; and each field of each row. A number is its bits as a varint, and a text is its
// length and then its bytes. The outcome of a trial that failed is just the message.

func (s *shape[R]) encode(b []byte, checksum string, result *R) ([]byte, error) {
	rows := s.rowsOf(result)
	for k := range s.results {
		if err := s.results[k].CheckText(rows); err != nil {
			return nil, err
		}
	}
	b = binary.AppendUvarint(appendText(b, checksum), uint64(rows.Len()))
	for i := range rows.Len() {
		for k := range s.results {
			switch f := &s.results[k]; f.Kind {
			case reflect.String:
				b = appendText(b, f.In(rows, i).Text())
			case reflect.Int64: // an int's sign must reach the top on every machine
				b = binary.AppendUvarint(b, uint64(f.In(rows, i).Int()))
			default:
				b = binary.AppendUvarint(b, f.In(rows, i).Bits())
			}
		}
		if len(b) > journal.MaxOutcome {
			return nil, fmt.Errorf("its rows take more than %d bytes", journal.MaxOutcome)
		}
	}
	return b, nil
}

func appendText(b []byte, text string) []byte {
	return append(binary.AppendUvarint(b, uint64(len(text))), text...)
}

var errMisshapen = errors.New("the kept rows do not fit the columns")

// decode sets result, and reuses its memory if it is a slice.
func (s *shape[R]) decode(outcome []byte, result *R) (checksum string, err error) {
	d := decoder{rest: outcome}
	checksum = d.text()
	n := d.count()
	if s.series {
		rows := reflect.ValueOf(result).Elem()
		rows.SetLen(0)
		rows.Grow(n)
		rows.SetLen(n)
	}
	rows := s.rowsOf(result)
	for i := range rows.Len() {
		for k := range s.results {
			if f := &s.results[k]; f.Kind == reflect.String {
				f.SetText(rows, i, d.text())
			} else {
				f.SetBits(rows, i, d.number())
			}
		}
	}
	if d.short || len(d.rest) > 0 {
		return "", errMisshapen
	}
	return checksum, nil
}

func hasChecksum(outcome []byte) bool { return (&decoder{rest: outcome}).count() > 0 }

type decoder struct {
	rest  []byte
	short bool
}

func (d *decoder) number() uint64 {
	x, size := binary.Uvarint(d.rest)
	d.short = d.short || size <= 0
	d.rest = d.rest[max(size, 0):]
	return x
}

// count reads the number of things that follow, each of at least a byte.
func (d *decoder) count() int {
	n := d.number()
	if n > uint64(len(d.rest)) {
		d.short = true
		return 0
	}
	return int(n)
}

func (d *decoder) text() string {
	n := d.count()
	text := string(d.rest[:n])
	d.rest = d.rest[n:]
	return text
}
