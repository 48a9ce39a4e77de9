package tabular

import (
	"encoding/binary"
	"io"
	"math"
	"reflect"
	"strconv"

	"github.com/swath-ecs/swath/internal/csvcell"
)

type csvEncoder struct {
	w      io.Writer
	text   []byte   // whole rows, not yet written
	unread [][]byte // the rest of each vector's data
}

func newCSVEncoder(w io.Writer, columns []Column) *csvEncoder {
	e := &csvEncoder{w: w, unread: make([][]byte, len(columns))}
	for _, c := range columns {
		e.text = append(appendText(e.text, []byte(c.Name)), ',')
	}
	e.text[len(e.text)-1] = '\n'
	return e
}

func (e *csvEncoder) add(batch []Vector) error {
	for i := range batch {
		e.unread[i] = batch[i].data
	}
	b := e.text
	for row := range batch[0].present {
		for i := range batch {
			if c := &batch[i]; c.present[row] == 1 {
				b, e.unread[i] = appendCell(b, c.Kind, e.unread[i])
			}
			b = append(b, ',')
		}
		b[len(b)-1] = '\n'
	}
	e.text = b
	return e.flush()
}

func (e *csvEncoder) flush() (err error) {
	if len(e.text) > 0 {
		_, err = e.w.Write(e.text)
		e.text = e.text[:0]
	}
	return err
}

func (e *csvEncoder) close() error { return e.flush() }

// appendCell prints the first value of a vector's data, and returns the others too.
func appendCell(b []byte, kind reflect.Kind, data []byte) (text, rest []byte) {
	order := binary.LittleEndian
	switch kind {
	case reflect.Bool:
		return strconv.AppendBool(b, data[0] == 1), data[1:]
	case reflect.String:
		end := 4 + order.Uint32(data)
		return appendText(b, data[4:end]), data[end:]
	case reflect.Float32:
		return AppendFloat(b, float64(math.Float32frombits(order.Uint32(data))), 32), data[4:]
	case reflect.Float64:
		return AppendFloat(b, math.Float64frombits(order.Uint64(data)), 64), data[8:]
	case reflect.Int64:
		return strconv.AppendInt(b, int64(order.Uint64(data)), 10), data[8:]
	case reflect.Uint64:
		return strconv.AppendUint(b, order.Uint64(data), 10), data[8:]
	case reflect.Uint32:
		return strconv.AppendUint(b, uint64(order.Uint32(data)), 10), data[4:]
	}
	return strconv.AppendInt(b, int64(int32(order.Uint32(data))), 10), data[4:]
}

func appendText(b, text []byte) []byte {
	if len(text) == 0 {
		return append(b, `""`...) // an empty cell is a null
	}
	return csvcell.Append(b, text, csvcell.LooksLikeFormula(text))
}

// AppendFloat appends the shortest number that reads back as f. A whole number gets
// a point, or readers would take its column for one of integers.
func AppendFloat(b []byte, f float64, bits int) []byte {
	switch {
	case math.IsInf(f, 1):
		return append(b, "inf"...)
	case math.IsInf(f, -1):
		return append(b, "-inf"...)
	case f == math.Trunc(f) && math.Abs(f) < 1e15:
		return append(strconv.AppendFloat(b, f, 'f', -1, bits), ".0"...)
	}
	return strconv.AppendFloat(b, f, 'g', -1, bits)
}
