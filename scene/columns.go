package scene

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/swath-ecs/swath/internal/jsonread"
	"github.com/swath-ecs/swath/scene/internal/csvtext"
	"github.com/swath-ecs/swath/scene/internal/jsoncodec"
	"github.com/swath-ecs/swath/store"
)

// A span is the columns of one component in a table: one for each float of a
// vector, and otherwise one for the whole value.
type span struct {
	*component
	names []string
	bits  int // of its floats, or zero if it is not made of floats
}

func (c *component) span() span {
	lanes, bits := c.codec.Width()
	s := span{c, []string{c.key}, bits}
	if lanes > 1 {
		prefix, short := map[string]string{"position": "", "velocity": "v"}[c.key]
		if !short {
			prefix = c.key + "_"
		}
		s.names = make([]string, lanes)
		for i := range s.names {
			if s.names[i] = prefix + strconv.Itoa(i); lanes <= 4 {
				s.names[i] = prefix + "xyzw"[i:i+1]
			}
		}
	}
	return s
}

// spans returns the columns of the scene's components, which must differ from
// each other and from the reserved ones.
func (s *Scene) spans(reserved ...string) ([]span, error) {
	spans := make([]span, len(s.components))
	for i := range spans {
		spans[i] = s.components[i].span()
		for _, name := range spans[i].names {
			folded, _ := csvtext.Fold(name)
			if folded == "" || slices.Contains(reserved, folded) {
				return nil, fmt.Errorf("the component %q cannot have the column %q; register it under another key", spans[i].typ.Name(), name)
			}
			reserved = append(reserved, folded)
		}
	}
	return spans, nil
}

// A rowWriter spells entities as rows of a table.
type rowWriter struct {
	spans     []span
	nonFinite bool // NaN and the infinities are written, not refused
	scratch   []byte
}

func (w *rowWriter) appendHeader(b []byte) []byte {
	for _, s := range w.spans {
		for _, name := range s.names {
			b = append(csvtext.AppendCell(b, []byte(name)), ',')
		}
	}
	return endRow(b)
}

// endRow makes the comma after the last cell a line break.
func endRow(b []byte) []byte { return append(b[:len(b)-1], '\n') }

// append appends the row of e. With an error it returns the key at fault.
func (w *rowWriter) append(b []byte, e store.Entity) (_ []byte, key string, err error) {
	for _, s := range w.spans {
		has := s.typ.Has(e)
		var v reflect.Value
		if has && !s.isTag() {
			v = s.typ.ReadOne(e).At(0)
		}
		for lane := range s.names {
			switch {
			case !has:
			case !v.IsValid():
				b = append(b, "true"...)
			case s.bits != 0:
				b, err = w.appendFloat(b, s.codec.Lane(v, lane).Float(), s.bits)
			default:
				b, err = w.appendValue(b, s.codec, v)
			}
			if err != nil {
				return nil, s.key, err
			}
			b = append(b, ',')
		}
	}
	return endRow(b), "", nil
}

func (w *rowWriter) appendFloat(b []byte, f float64, bits int) ([]byte, error) {
	// These are the spellings that pandas and DuckDB share.
	switch {
	case math.Abs(f) <= math.MaxFloat64:
		return jsoncodec.AppendFloat(b, f, bits)
	case !w.nonFinite:
		return nil, fmt.Errorf("a table that is to be read again cannot hold %v", f)
	case f > 0:
		return append(b, "inf"...), nil
	case f < 0:
		return append(b, "-inf"...), nil
	}
	return append(b, "NaN"...), nil
}

func (w *rowWriter) appendValue(b []byte, codec *jsoncodec.Codec, v reflect.Value) (_ []byte, err error) {
	if !codec.IsText() {
		w.scratch, err = codec.Append(w.scratch[:0], v)
		return csvtext.AppendCell(b, w.scratch), err
	}
	if w.scratch = append(w.scratch[:0], v.String()...); !utf8.Valid(w.scratch) {
		return nil, fmt.Errorf("a table cannot hold %s, which is not UTF-8", jsonread.Quote(w.scratch))
	}
	return csvtext.AppendText(b, w.scratch), nil
}
