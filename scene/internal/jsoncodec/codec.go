// Package jsoncodec maps Go values to JSON and back without loss.
//
// Unlike encoding/json it matches keys exactly, and refuses unknown and
// repeated keys, null, lists of the wrong length and types that it could not
// write in full.
package jsoncodec

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/store"
)

// A form is how a type is spelt in JSON.
type form uint8

const (
	boolean form = iota
	signed
	unsigned
	float
	text
	array  // a list of fixed length
	vector // a struct of X, Y and perhaps Z and W, as a list
	slice
	object
)

// A Codec reads and writes the values of one type. It never changes once made.
type Codec struct {
	form   form
	bits   int    // of a number
	length int    // of an array or vector
	elem   *Codec // of an array, vector or slice
	fields []field
	keys   []string // of the fields
	shares bool     // copies of a value share memory
}

type field struct {
	index    int
	required bool
	codec    *Codec
}

// For returns the codec of t, or says why it can have none.
func For(t reflect.Type) (*Codec, error) { return compiler{}.compile(t) }

// A compiler remembers its codecs, so that a type may contain itself.
type compiler map[reflect.Type]*Codec

func (known compiler) compile(t reflect.Type) (c *Codec, err error) {
	if c = known[t]; c != nil {
		return c, nil
	}
	c = new(Codec)
	known[t] = c
	switch zero, kind := reflect.Zero(t), t.Kind(); {
	case t == reflect.TypeFor[store.Entity]():
		err = errors.New("an entity handle means nothing in a file")
	case kind == reflect.Bool:
		c.form = boolean
	case kind == reflect.String:
		c.form = text
	case zero.CanInt():
		c.form, c.bits = signed, t.Bits()
	case zero.CanUint():
		c.form, c.bits = unsigned, t.Bits()
	case zero.CanFloat():
		c.form, c.bits = float, t.Bits()
	case kind == reflect.Slice:
		c.form, c.shares = slice, true
		c.elem, err = known.compile(t.Elem())
	case kind == reflect.Array:
		c.form, c.length = array, t.Len()
		c.elem, err = known.compile(t.Elem())
		c.shares = c.elem.shares
	case isVector(t):
		c.form, c.length = vector, t.NumField()
		c.elem, err = known.compile(t.Field(0).Type)
	case kind == reflect.Struct:
		c.form = object
		err = known.addFields(c, t)
	default:
		err = fmt.Errorf("%v has no form in a file", t)
	}
	return c, err
}

func isVector(t reflect.Type) bool {
	if t.Kind() != reflect.Struct || t.NumField() < 2 || t.NumField() > 4 {
		return false
	}
	for i := range t.NumField() {
		f := t.Field(i)
		if f.Name != "XYZW"[i:i+1] || f.Type != t.Field(0).Type || f.Tag.Get("scene") != "" {
			return false
		}
	}
	return reflect.Zero(t.Field(0).Type).CanFloat()
}

func (known compiler) addFields(c *Codec, t reflect.Type) error {
	for i := range t.NumField() {
		f := t.Field(i)
		key, option, _ := strings.Cut(f.Tag.Get("scene"), ",")
		if key == "-" || f.Name == "_" {
			continue
		}
		if key == "" {
			key = strings.ToLower(f.Name)
		}
		codec, err := known.compile(f.Type)
		switch {
		case !f.IsExported():
			return fmt.Errorf("field %s is not exported; export it or tag it `scene:\"-\"`", f.Name)
		case err != nil:
			return fmt.Errorf("field %s: %w", f.Name, err)
		case option != "" && option != "required":
			return fmt.Errorf("field %s: unknown tag option %q", f.Name, option)
		case slices.Contains(c.keys, key):
			return fmt.Errorf("field %s: the key %q is taken", f.Name, key)
		}
		c.keys = append(c.keys, key)
		c.fields = append(c.fields, field{i, option == "required", codec})
		c.shares = c.shares || codec.shares
	}
	return nil
}

// IsObject reports whether values are spelt as objects.
func (c *Codec) IsObject() bool { return c.form == object }

// Keys returns the keys of an object, which the caller must not change.
func (c *Codec) Keys() []string { return c.keys }

// Shares reports whether copies of a value share memory.
func (c *Codec) Shares() bool { return c.shares }

// IsText reports whether values are strings.
func (c *Codec) IsText() bool { return c.form == text }

// Width returns the number of floats in a value and their size in bits, if it
// is a float or a fixed list of floats. Otherwise both are zero.
func (c *Codec) Width() (lanes, bits int) {
	switch {
	case c.form == float:
		return 1, c.bits
	case c.length > 0 && c.elem.form == float:
		return c.length, c.elem.bits
	}
	return 0, 0
}

// Lane returns one of the floats that Width counts.
func (c *Codec) Lane(v reflect.Value, i int) reflect.Value {
	if c.form == float {
		return v
	}
	return c.at(v, i)
}

// Lanes returns all the floats that Width counts, and their size in bits.
func (c *Codec) Lanes(v reflect.Value) (lanes []float64, bits int) {
	n, bits := c.Width()
	for i := range n {
		lanes = append(lanes, c.Lane(v, i).Float())
	}
	return lanes, bits
}

// at returns element i of an array, vector or slice.
func (c *Codec) at(v reflect.Value, i int) reflect.Value {
	if c.form == vector {
		return v.Field(i)
	}
	return v.Index(i)
}
