package core

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

// Value is a component's type with one value of it.
type Value struct {
	typ    *Type
	ptr    unsafe.Pointer // nil if the value is inline
	inline inlineValue
}

// inlineValue is as large as leaves a Value in registers.
type inlineValue = bytes16

// inlineOf returns the bytes of a small value. It loads no wider words than the
// value's fields, which have just been stored and which the CPU could not forward.
func inlineOf[T any](value T) inlineValue {
	if unsafe.Alignof(value) == 8 || cpu.IsBigEndian {
		var wide inlineValue
		*(*T)(unsafe.Pointer(&wide)) = value
		return wide
	}
	var narrow struct{ a, b, c, d uint32 }
	*(*T)(unsafe.Pointer(&narrow)) = value
	return inlineValue{uint64(narrow.a) + uint64(narrow.b)<<32, uint64(narrow.c) + uint64(narrow.d)<<32}
}

func (v *Value) address() unsafe.Pointer {
	if v.ptr == nil {
		return unsafe.Pointer(&v.inline)
	}
	return v.ptr
}

// never is false, which the compiler cannot know.
var (
	never bool
	sink  any //nolint:unused // assigned for the sake of escape analysis
)

// ValueOf pairs t with a copy of value. A small pointer-free one travels inside
// the result. Any other stays on the caller's stack only if this is inlined.
func ValueOf[T any](t *Type, value T) Value {
	return Inline(func() Value {
		if unsafe.Sizeof(value) <= unsafe.Sizeof(inlineValue{}) && t.layout.shape != shapePointers {
			return Value{typ: t, inline: inlineOf(value)}
		}
		outside := value
		if never {
			// Whatever the value points to must move to the heap; see unescaped.
			sink = value
		}
		return Value{typ: t, ptr: unsafe.Pointer(&outside)}
	})
}

// ValueAt pairs t with a value on the heap.
func ValueAt(t *Type, p unsafe.Pointer) Value { return Value{typ: t, ptr: p} }

// Open returns the parts of v. The pointer must not outlive v, nor the call
// that v was passed to.
func Open(v *Value) (*Type, unsafe.Pointer) {
	hidden := unescaped(v)
	return hidden.typ, hidden.address()
}

// SetValue is World.Set for a known Go type, with a short cut for a type that
// nobody watches.
func SetValue[T any](t *Type, e Entity, value T) bool {
	w := t.LiveWorld()
	p := Find[T](t, e)
	if p == nil || w.has(frozen|journaling) || len(t.watchers) > 0 || unsafe.Sizeof(value) == 0 {
		return w.Set(e, ValueOf(t, value))
	}
	s := &w.slots.List[e.Index()]
	t.place(s.Table).column.stamps[s.Row/BlockRows], *p = w.Now(), value
	return true
}

func unescapedValues(values []Value) []Value { return *unescaped(&values) }

// Inline calls f. Go inlines a function literal that is called once at ten times the
// size of any other function, and counts little of it against the function that holds it.
func Inline[T any](f func() T) T { return f() }

// Find returns the address of e's value of t, or nil if it has none. T is the Go type of t.
func Find[T any](t *Type, e Entity) *T {
	return Inline(func() *T {
		if i := uint(uint32(e)); i < uint(len(t.slots.List)) {
			s := t.slots.List[i]
			if s.Generation == uint32(e>>32) && uint(s.Table) < uint(len(t.direct)) && t.direct[s.Table] != nil {
				return (*T)(unsafe.Add(t.direct[s.Table], uintptr(s.Row)*unsafe.Sizeof(*(*T)(nil))))
			}
			if t.switched || t.far != nil {
				return (*T)(t.pointer(e))
			}
		}
		return nil
	})
}

// pointer is Find for an unknown Go type.
func (t *Type) pointer(e Entity) unsafe.Pointer {
	if s := t.world.slots.Find(e); s != nil && t.place(s.Table).has(int(s.Row)) {
		return t.layout.at(t.Base(s.Table), int(s.Row))
	}
	return nil
}

// Has reports whether e is alive and has the type.
func (t *Type) Has(e Entity) bool { return Find[struct{}](t, e) != nil }

// Slice returns n elements of a column from element first on, or nil if the
// table lacks the type. T is the column's Go type or the type of its lanes.
func Slice[T any](t *Type, table uint32, first, n int) []T {
	if base := t.Base(table); base != nil {
		return elements[T](base, first, n)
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
