package core

import (
	"reflect"
	"unsafe"
)

// Value is a component's type with a pointer to one value of it.
type Value struct {
	typ *Type
	ptr unsafe.Pointer
}

// never is false, which the compiler cannot know.
var (
	never bool
	sink  any //nolint:unused // assigned for the sake of escape analysis
)

// ValueOf pairs t with the value at p, which may be on the stack.
func ValueOf[T any](t *Type, p *T) Value {
	if never {
		// Whatever the value points to must move to the heap; see unescaped.
		sink = *p
	}
	return Value{t, unsafe.Pointer(p)}
}

// ValueAt pairs t with a value on the heap.
func ValueAt(t *Type, p unsafe.Pointer) Value { return Value{t, p} }

// ValueFrom pairs t with an addressable value of its Go type.
func ValueFrom(t *Type, v reflect.Value) Value { return Value{t, v.Addr().UnsafePointer()} }

// Open returns the parts of v. The pointer must not outlive the call that v
// was passed to.
func Open(v *Value) (*Type, unsafe.Pointer) {
	hidden := unescaped(v)
	return hidden.typ, hidden.ptr
}

func unescapedValues(values []Value) []Value { return *unescaped(&values) }

// Find returns the address of e's value of t, or nil if it has none. T is the
// Go type of t.
func Find[T any](t *Type, e Entity) *T {
	if slots := t.world.slots; uint(uint32(e)) < uint(len(slots)) {
		if s := &slots[uint32(e)]; s.generation == uint32(e>>32) && uint(s.table) < uint(len(t.places)) {
			if base := t.places[s.table].base; base != nil {
				return (*T)(unsafe.Add(base, uintptr(s.row)*unsafe.Sizeof(*(*T)(nil))))
			}
		}
	}
	return nil
}

// pointer is Find for an unknown Go type.
func (t *Type) pointer(e Entity) unsafe.Pointer {
	if s := t.world.find(e); s != nil {
		if base := t.Base(s.table); base != nil {
			return t.layout.at(base, int(s.row))
		}
	}
	return nil
}

// Has reports whether e is alive and has the type.
func (t *Type) Has(e Entity) bool {
	s := t.world.find(e)
	return s != nil && t.Base(s.table) != nil
}

// Reflect returns e's value of t, for reading. The entity must have one.
func (t *Type) Reflect(e Entity) reflect.Value { return t.layout.reflectAt(t.pointer(e)) }

// Slice returns n elements of a column from element first on, or nil if the
// table lacks the type. T is the column's Go type or the type of its lanes.
func Slice[T any](t *Type, table uint32, first, n int) []T {
	if uint(table) < uint(len(t.places)) {
		if base := t.places[table].base; base != nil {
			return unsafe.Slice((*T)(unsafe.Add(base, uintptr(first)*unsafe.Sizeof(*(*T)(nil)))), n)
		}
	}
	return nil
}

// ResourceValue returns the address of a resource, whose Go type is T.
func ResourceValue[T any](t *Type) *T { return (*T)(t.value) }

// EffectValues returns the values before and after an effect on Go type T,
// each zero if there was none.
func EffectValues[T any](e Effect) (before, after T) {
	if e.Had {
		before = *(*T)(e.old)
	}
	if e.Has {
		after = *(*T)(e.now)
	}
	return before, after
}
