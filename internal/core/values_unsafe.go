package core

import (
	"unsafe"

	"github.com/swath-ecs/swath/internal/gotype"
)

// Values are some values of a component or resource, or one field of each.
type Values struct {
	of    *Type // nil for a field
	elem  *gotype.Type
	array Array // its size is the distance between the values
	own   bool  // they are not in a world
}

// NewValues returns n zero values of t.
func (t *Type) NewValues(n int) Values {
	t.LiveWorld()
	return Values{t, t.layout.described, t.layout.NewArray(n), true}
}

func (t *Type) values(a Array) Values { return Values{t, t.layout.described, a, false} }

// ValuesIn returns t's values in some rows, or none if it is optional and absent.
func (t *Type) ValuesIn(r Rows) Values {
	if t.LiveWorld(); !r.present(t) {
		return t.values(Array{})
	}
	return t.ValuesAt(r.table, r.lo, r.hi)
}

// ValuesAt returns t's values in rows [lo, hi) of a table, or none if that lacks it.
func (t *Type) ValuesAt(table *Table, lo, hi int) Values {
	if table == nil || !t.In(table) {
		return t.values(Array{})
	}
	return t.values(t.Column(table).Slice(lo, hi))
}

// ValuesOf returns the one value of a resource, or e's of a component if it has one.
func (t *Type) ValuesOf(e Entity) Values {
	table, row := t.LiveWorld().TableOf(e)
	if t.Is(Resource) {
		return t.values(t.Value())
	}
	return t.ValuesAt(table, row, row+1)
}

// Type returns whose values they are, or nil if they are fields.
func (v Values) Type() *Type { return v.of }

// Elem describes each value.
func (v Values) Elem() *gotype.Type { return v.elem }

// Array returns the memory of the values.
func (v Values) Array() Array { return v.array }

// At returns value i.
func (v Values) At(i int) gotype.Value { return v.elem.At(v.array.Slice(i, i+1).base) }

// Slice returns values [lo, hi).
func (v Values) Slice(lo, hi int) Values { return Values{v.of, v.elem, v.array.Slice(lo, hi), v.own} }

// Field returns the part of each value that is at an offset.
func (v Values) Field(t *gotype.Type, offset uintptr) Values {
	if v.array.n > 0 && t.Size > 0 {
		v.array.base = unsafe.Add(v.array.base, offset)
	}
	return Values{nil, t, v.array, v.own}
}

// Own reports whether the values are outside any world.
func (v Values) Own() bool { return v.own }

// Resized returns n new values of t, which begin with these.
func (v Values) Resized(t *Type, n int) Values {
	resized := t.NewValues(n)
	t.layout.CopyArray(resized.array, v.array.Slice(0, min(n, v.array.n)))
	return resized
}

// Clear zeroes the values.
func (v Values) Clear() { v.of.layout.typed.zero(v.array.base, v.array.n) }

// AppendValues appends the values, whose Go type is T.
func AppendValues[T any](dst []T, v Values) []T {
	for i := range v.array.n {
		dst = append(dst, *(*T)(v.array.At(i)))
	}
	return dst
}
