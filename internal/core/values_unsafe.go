package core

import (
	"unsafe"

	"github.com/swath-ecs/swath/internal/gotype"
)

// Values are some values of a component or resource, or one field of each.
// They take four words, the most that Go keeps in registers.
type Values struct {
	of   *Type // nil for a field
	form *form
	base unsafe.Pointer
	n    int
}

// A form is what many Values have in common.
type form struct {
	elem   *gotype.Type
	stride uintptr
	own    bool // they are not in a world
}

// NewValues returns n zero values of t.
func (t *Type) NewValues(n int) Values {
	t.LiveWorld()
	return Values{t, t.layout.outside, t.layout.typed.allocate(n), n}
}

// ValuesIn returns t's values in some rows, or none if it is optional and absent.
func (t *Type) ValuesIn(r Rows) Values {
	if t.LiveWorld(); !r.present(t) {
		return t.ValuesAt(nil, 0, 0)
	}
	return t.ValuesAt(r.table, r.lo, r.hi)
}

// ValuesAt returns t's values in rows [lo, hi) of a table, or none if that lacks it.
func (t *Type) ValuesAt(table *Table, lo, hi int) Values {
	if table == nil || !t.In(table) {
		return Values{of: t, form: t.layout.inside}
	}
	return Values{t, t.layout.inside, t.Base(table.id), table.Len()}.Slice(lo, hi)
}

// ValuesFrom returns values of t that stand in for some of the world's.
func (t *Type) ValuesFrom(a Array) Values { return Values{t, t.layout.inside, a.base, a.n} }

// ValuesOf returns the one value of a resource, or e's of a component if it has one.
func (t *Type) ValuesOf(e Entity) Values {
	t.LiveWorld()
	v := Values{t, t.layout.inside, t.value, 1}
	if !t.Is(Resource) {
		if v.base = t.pointer(e); v.base == nil {
			v.n = 0
		}
	}
	return v
}

// Type returns whose values they are, or nil if they are fields or it has been registered anew.
func (v Values) Type() *Type {
	if v.of == nil || v.of.layout.described != v.form.elem {
		return nil
	}
	return v.of
}

// Elem describes each value. It is nil for the zero Values.
func (v Values) Elem() *gotype.Type {
	if v.form == nil {
		return nil
	}
	return v.form.elem
}

// Len returns the number of values.
func (v Values) Len() int { return v.n }

// Own reports whether the values are outside any world.
func (v Values) Own() bool { return v.form.own }

// Array returns the memory of the values.
func (v Values) Array() Array { return Array{v.base, v.form.stride, v.n} }

// Slice returns values [lo, hi).
func (v Values) Slice(lo, hi int) Values {
	if uint(hi) > uint(v.n) || uint(lo) > uint(hi) {
		panic("store: slice of a column is out of range")
	}
	if v.n = hi - lo; v.n > 0 {
		v.base = unsafe.Add(v.base, uintptr(lo)*v.form.stride)
	}
	return v
}

// A Part is a field of some type's values.
type Part struct {
	form   *form
	offset uintptr
}

// PartOf returns the part of a whole that is at an offset.
func PartOf(whole, part *gotype.Type, offset uintptr) Part {
	return Part{&form{elem: part, stride: whole.Size}, offset}
}

// Field returns a part of each value.
func (v Values) Field(p Part) Values {
	if v.n > 0 {
		v.base = unsafe.Add(v.base, p.offset)
	}
	return Values{nil, p.form, v.base, v.n}
}

// Resized returns n new values of t, which begin with these.
func (v Values) Resized(t *Type, n int) Values {
	resized := t.NewValues(n)
	t.layout.CopyArray(resized.Array(), v.Array().Slice(0, min(n, v.n)))
	return resized
}

// Clear zeroes the values.
func (v Values) Clear() { v.of.layout.typed.zero(v.base, v.n) }

// AppendValues appends the values, whose Go type is T.
func AppendValues[T any](dst []T, v Values) []T {
	for i := range v.n {
		dst = append(dst, *(*T)(v.Array().At(i)))
	}
	return dst
}
