package store

import (
	"fmt"
	"reflect"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/gotype"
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
func (c Column) Len() int { return c.core().Len() }

// At returns value i in place. It is addressable, even if it is an unexported field.
// Set it only in a column that is the caller's own, or that a step may write.
func (c Column) At(i int) reflect.Value { return c.at(i).Reflect() }

func (c Column) at(i int) gotype.Value {
	if i < 0 || i >= c.Len() {
		panic(fmt.Sprintf("store: value %d is out of range in a column of %d", i, c.Len()))
	}
	return c.core().Elem().At(c.core().Array().At(i))
}

// Slice returns values [lo, hi), in place.
func (c Column) Slice(lo, hi int) Column { return Column(c.core().Slice(lo, hi)) }

// Field returns one field of each value, in place. It panics unless f is among the Fields of the column's type.
func (c Column) Field(f Field) Column {
	if c.core().Type() == nil || c.core().Elem() != f.of {
		panic(fmt.Sprintf("store: the field %q is of another type than the column's", f.Path))
	}
	return Column(c.core().Field(f.part))
}

// Value returns value i, for [World.Spawn] and the like. It is read when it is used.
func (c Column) Value(i int) Value {
	c.at(i)
	return core.ValueAt(c.whole("Value").checkStorable(), c.core().Array().At(i))
}

// Bytes returns the memory of the values, padding included. It panics if they hold pointers.
func (c Column) Bytes() []byte {
	if t := c.whole("Bytes"); c.core().Elem().HasPointers {
		panic(fmt.Sprintf("store: Bytes of %q, which holds pointers; use At", t.Name()))
	}
	return c.core().Array().Bytes()
}

// Decode returns the values as a new slice, copied as by assignment. Those of a type with
// [RoleUnregistered] get a Go type that is made from the snapshot's description, with the same
// names of fields, and an interface wherever it contains itself. Decode fails if Go cannot have that type.
func (c Column) Decode() (reflect.Value, error) {
	t, values := c.whole("Decode"), c.core().Array()
	if encoding := t.core().Encoding(); encoding != nil && t.GoType().Size() > 0 {
		decoded, err := encoding.Reflect(core.Elements[core.Opaque](values))
		if err != nil {
			return reflect.Value{}, fmt.Errorf("store: cannot decode %q: %w", t.Name(), err)
		}
		return decoded, nil
	}
	slice := reflect.MakeSlice(reflect.SliceOf(t.GoType()), c.Len(), c.Len())
	if c.Len() > 0 {
		reflect.Copy(slice, reflect.SliceAt(t.GoType(), values.At(0), c.Len()))
	}
	return slice, nil
}

// Resized returns a new column of n values, which begins with those of c.
func (c Column) Resized(n int) Column { return Column(c.core().Resized(c.whole("Resized").core(), n)) }

// CopyAs returns the values as those of t, which may be another world's. The copy
// shares no slice, map or pointer with c, but for handles such as files and time
// zones. What the values share with each other, their copies do too. If rename is
// not nil, it replaces each entity within the values. CopyAs fails with
// [ErrWrongType] unless the Go types are the same.
func (c Column) CopyAs(t *Type, rename func(Entity) Entity) (Column, error) {
	t.core().LiveWorld()
	if from := c.whole("CopyAs"); from.GoType() != t.GoType() {
		return Column{}, fmt.Errorf("%w: %q holds %v, not %v", ErrWrongType, t.Name(), t.GoType(), from.GoType())
	}
	var deep gotype.Copier
	if rename != nil {
		deep.Rename = func(e uint64) uint64 { return uint64(rename(Entity(e))) }
	}
	copied := Column(c.core().Resized(t.core(), c.Len()))
	if copied.Len() > 0 {
		deep.DetachAll(copied.at(0), copied.Len())
	}
	return copied, nil
}

// Clear zeroes the values. It panics if they are in a world.
func (c Column) Clear() {
	if t := c.whole("Clear"); !c.core().Own() {
		panic(fmt.Sprintf("store: Clear of a column of %q that is the world's; use SetEach", t.Name()))
	}
	c.core().Clear()
}

// whole returns the type of the values, which must not be fields.
func (c Column) whole(op string) *Type {
	t := c.core().Type()
	if t == nil {
		panic("store: " + op + " of a column of fields, or of no type; it needs whole values")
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
