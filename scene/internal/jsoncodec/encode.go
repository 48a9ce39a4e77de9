package jsoncodec

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"unicode/utf8"
)

// Append appends v to b, on one line.
func (c *Codec) Append(b []byte, v reflect.Value) (_ []byte, err error) {
	switch c.form {
	case float:
		return AppendFloat(b, v.Float(), c.bits)
	case text:
		return AppendString(b, v.String())
	case boolean:
		return strconv.AppendBool(b, v.Bool()), nil
	case signed:
		return strconv.AppendInt(b, v.Int(), 10), nil
	case unsigned:
		return strconv.AppendUint(b, v.Uint(), 10), nil
	case object:
		return c.appendObject(b, v)
	}
	n := c.length
	if c.form == slice {
		n = v.Len()
	}
	b = append(b, '[')
	for i := range n {
		if i > 0 {
			b = append(b, ", "...)
		}
		if b, err = c.elem.Append(b, c.at(v, i)); err != nil {
			return nil, err
		}
	}
	return append(b, ']'), nil
}

func (c *Codec) appendObject(b []byte, v reflect.Value) (_ []byte, err error) {
	b = append(b, '{')
	for i, f := range c.fields {
		if i > 0 {
			b = append(b, ", "...)
		}
		if b, err = AppendString(b, c.keys[i]); err == nil {
			b, err = f.codec.Append(append(b, ": "...), v.Field(f.index))
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.keys[i], err)
		}
	}
	return append(b, '}'), nil
}

// AppendFloat appends the shortest number that reads back as f.
func AppendFloat(b []byte, f float64, bits int) ([]byte, error) {
	switch size := math.Abs(f); {
	case math.IsNaN(f) || math.IsInf(f, 0):
		return nil, fmt.Errorf("JSON cannot hold %v", f)
	case f == 0 && math.Signbit(f):
		// Most readers take -0 for an integer and lose its sign.
		return append(b, "-0.0"...), nil
	case f != 0 && (size < 1e-6 || size >= 1e15):
		return strconv.AppendFloat(b, f, 'e', -1, bits), nil
	}
	return strconv.AppendFloat(b, f, 'f', -1, bits), nil
}

// AppendString appends s in quotes. It escapes every control character, so
// that the result is safe to show on a terminal.
func AppendString(b []byte, s string) ([]byte, error) {
	if !utf8.ValidString(s) {
		return nil, fmt.Errorf("JSON cannot hold %.40q, which is not UTF-8", s)
	}
	b = append(b, '"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			b = append(b, '\\', byte(r))
		case r < ' ' || r >= 0x7f && r < 0xa0:
			b = fmt.Appendf(b, `\u%04x`, r)
		default:
			b = utf8.AppendRune(b, r)
		}
	}
	return append(b, '"'), nil
}
