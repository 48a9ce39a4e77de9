package jsoncodec

import (
	"math"
	"reflect"
	"slices"

	"github.com/swath-ecs/swath/internal/jsonread"
)

// Decode reads a value into v. Fields whose keys are absent keep their values.
// It never writes to memory that v shared with another value.
func (c *Codec) Decode(r jsonread.Reader, v reflect.Value) {
	switch c.form {
	case float:
		v.SetFloat(r.Float(c.bits))
	case text:
		v.SetString(string(r.Text()))
	case boolean:
		v.SetBool(r.Bool())
	case signed:
		v.SetInt(readInt(r, c.bits))
	case unsigned:
		v.SetUint(ReadUint(r, c.bits))
	case array, vector:
		c.decodeFixed(r, v)
	case slice:
		v.SetZero()
		for i := 0; r.Element(i); i++ {
			v.Grow(1)
			v.SetLen(i + 1)
			c.elem.Decode(r, v.Index(i))
		}
	case object:
		c.DecodeAmong(r, v, nil)
	}
}

func readInt(r jsonread.Reader, bits int) int64 {
	at, limit := r.Offset(), uint64(1)<<(bits-1)
	n, negative := r.Integer()
	if n > limit || n == limit && !negative {
		jsonread.Fail(at, "expected a whole number from -%d to %d", limit, limit-1)
	}
	if negative {
		n = -n
	}
	return int64(n)
}

// ReadUint reads a whole number that fits in that many bits.
func ReadUint(r jsonread.Reader, bits int) uint64 {
	at, limit := r.Offset(), uint64(math.MaxUint64)>>(64-bits)
	n, negative := r.Integer()
	if negative {
		jsonread.Fail(at, "cannot be negative, found -%d", n)
	}
	if n > limit {
		jsonread.Fail(at, "expected a whole number from 0 to %d", limit)
	}
	return n
}

func (c *Codec) decodeFixed(r jsonread.Reader, v reflect.Value) {
	at, n := r.Offset(), 0
	for ; r.Element(n); n++ {
		if n < c.length {
			c.elem.Decode(r, c.at(v, n))
		} else {
			jsonread.Skip(r)
		}
	}
	if n != c.length {
		jsonread.Fail(at, "expected a list of %d, found one of %d", c.length, n)
	}
}

// DecodeAmong is Decode for an object that may also have the other keys,
// whose values it skips.
func (c *Codec) DecodeAmong(r jsonread.Reader, v reflect.Value, others []string) {
	at, keys := r.Offset(), jsonread.NewKeys(append(slices.Clip(c.keys), others...))
	for n := 0; r.Member(n); n++ {
		if i := keys.Next(r); i < len(c.fields) {
			c.fields[i].codec.Decode(r, v.Field(c.fields[i].index))
		} else {
			jsonread.Skip(r)
		}
	}
	for i, f := range c.fields {
		if f.required && !keys.Seen()[i] {
			jsonread.Missing(at, c.keys[i])
		}
	}
}
