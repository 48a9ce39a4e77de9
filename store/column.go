package store

import (
	"fmt"
	"reflect"

	"github.com/swath-ecs/swath/internal/core"
)

// A Column is a slice whose Go type is known only at run time: some values of a
// component or resource, or one field of each. One that a [Type] has read from
// the world must not be changed, and lasts until the next structural change.
type Column core.Values

func (c Column) core() core.Values { return core.Values(c) }

// Read is [Reader.Read] as a column, which is empty where that would be nil.
func (t *Type) Read(rows Rows) Column { return Column(t.core().ValuesIn(core.Rows(rows))) }

// ReadOne returns a column of e's value, which is empty if e is dead or lacks
// the component. For a resource, e does not matter.
func (t *Type) ReadOne(e Entity) Column { return Column(t.core().ValuesOf(e)) }

// Make returns a column of n zero values, to fill and then give to the world.
func (t *Type) Make(n int) Column { return Column(t.core().NewValues(n)) }

// Len returns the number of values.
func (c Column) Len() int { return c.core().Array().Len() }

// At returns value i in place. It is addressable and settable, even if it is an unexported field.
func (c Column) At(i int) reflect.Value { return c.core().At(i).Reflect() }

// Slice returns values [lo, hi), in place.
func (c Column) Slice(lo, hi int) Column { return Column(c.core().Slice(lo, hi)) }

// Field returns one field of each value, in place. It panics unless f is among the Fields of the column's type.
func (c Column) Field(f Field) Column {
	if f.of == nil || c.core().Elem() != f.of {
		panic(fmt.Sprintf("store: the field %q is of another type than the column's", f.Path))
	}
	return Column(c.core().Field(f.described, f.offset))
}

// Value returns value i, for [World.Spawn] and the like. It is read when it is used.
func (c Column) Value(i int) Value {
	return core.ValueAt(c.whole("Value").checkStorable(), c.core().Array().Slice(i, i+1).At(0))
}

// Bytes returns the memory of the values, padding included. It panics if they hold pointers.
func (c Column) Bytes() []byte {
	if t := c.whole("Bytes"); c.core().Elem().HasPointers {
		panic(fmt.Sprintf("store: Bytes of %q, which holds pointers; use At", t.Name()))
	}
	return c.core().Array().Bytes()
}

// Grow returns a column of at least n values that begins with those of c, and is c if that is long enough.
func (c Column) Grow(n int) Column {
	c.whole("Grow")
	return Column(c.core().Grown(n))
}

// Clear zeroes the values.
func (c Column) Clear() {
	c.whole("Clear")
	c.core().Clear()
}

// whole returns the type of the values, which must not be fields.
func (c Column) whole(op string) *Type {
	t := c.core().Type()
	if t == nil {
		panic("store: " + op + " of a column of fields, or of the zero Column; it needs whole values")
	}
	return (*Type)(t)
}

// AppendColumn appends the column's values to dst. It fails with [ErrWrongType] unless they are Ts.
func AppendColumn[T any](dst []T, c Column) ([]T, error) {
	if elem := c.core().Elem(); elem != nil && elem.Go != reflect.TypeFor[T]() {
		return dst, fmt.Errorf("%w: the column holds %v, not %v", ErrWrongType, elem.Go, reflect.TypeFor[T]())
	}
	return core.AppendValues(dst, c.core()), nil
}
