package tabular

import (
	"encoding/binary"
	"reflect"
	"slices"

	"github.com/swath-ecs/swath/internal/gotype"
)

// A Vector holds the rows of one column that are not yet written.
type Vector struct {
	Column
	present []byte // 1 or 0 for each row
	// data has the values that are present: a byte for a bool, four or eight
	// little-endian bytes for a number, and for a string its length in four and then its text.
	data []byte
}

// Append adds a row for the field of each value.
func (c *Vector) Append(f *Field, v Values) {
	if f.Leaf.Kind == gotype.Entity {
		c.appendEntities(f, v)
		return
	}
	c.present = appendRepeated(c.present, 1, v.n)
	switch f.Kind {
	case reflect.Bool:
		for i := range v.n {
			c.data = append(c.data, byte(f.In(v, i).Bits()))
		}
	case reflect.String:
		for i := range v.n {
			text := f.In(v, i).Text()
			c.data = append(binary.LittleEndian.AppendUint32(c.data, uint32(len(text))), text...)
		}
	case reflect.Int8:
		c.data = gather32[int8](c.data, v, f.offset)
	case reflect.Int16:
		c.data = gather32[int16](c.data, v, f.offset)
	case reflect.Uint8:
		c.data = gather32[uint8](c.data, v, f.offset)
	case reflect.Uint16:
		c.data = gather32[uint16](c.data, v, f.offset)
	case reflect.Int32, reflect.Uint32, reflect.Float32:
		c.data = gather32[uint32](c.data, v, f.offset)
	default:
		c.appendWide(f, v)
	}
}

// appendWide fills a column of 64 bits, though an int may have only 32.
func (c *Vector) appendWide(f *Field, v Values) {
	switch {
	case f.Leaf.Size == 8:
		c.data = gather64[uint64](c.data, v, f.offset)
	case f.Kind == reflect.Int64:
		c.data = gather64[int32](c.data, v, f.offset)
	default:
		c.data = gather64[uint32](c.data, v, f.offset)
	}
}

// appendEntities writes each handle less its first generation, so that a
// world's first entities count from zero. No entity is a null.
func (c *Vector) appendEntities(f *Field, v Values) {
	data, present := c.data, c.present
	for i := range v.n {
		if handle := f.In(v, i).Bits(); handle == 0 {
			present = append(present, 0)
		} else {
			present = append(present, 1)
			data = binary.LittleEndian.AppendUint64(data, handle-1<<32)
		}
	}
	c.data, c.present = data, present
}

// AppendNulls adds n rows without a value.
func (c *Vector) AppendNulls(n int) { c.present = appendRepeated(c.present, 0, n) }

func appendRepeated(b []byte, value byte, n int) []byte {
	b, added := extend(b, n)
	if n > 0 {
		added[0] = value
		for filled := 1; filled < n; filled *= 2 {
			copy(added[filled:], added[:filled])
		}
	}
	return b
}

// extend makes b longer by n bytes, which it returns too.
func extend(b []byte, n int) (whole, added []byte) {
	whole = slices.Grow(b, n)[:len(b)+n]
	return whole, whole[len(b):]
}

// FieldOf returns the field that is the whole of a T, a number, bool or string.
func FieldOf[T any](name string) Field {
	t := reflect.TypeFor[T]()
	return Field{Column: Column{name, kindOf(t.Kind())}, Leaf: gotype.Of(t)}
}
