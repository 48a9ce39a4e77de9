package gotype

import (
	"reflect"
	"unsafe"
)

// A Value is a variable of some type. Unlike a reflect.Value, it may be read and
// set even if it is an unexported field.
type Value struct {
	*Type
	address unsafe.Pointer
}

// At returns the variable at p, which must have the type.
func (t *Type) At(p unsafe.Pointer) Value { return Value{t, p} }

// VariableOf returns the variable of an addressable value.
func VariableOf(v reflect.Value) Value { return Value{Of(v.Type()), v.Addr().UnsafePointer()} }

// copyOf returns a new variable that holds v.
func (t *Type) copyOf(v reflect.Value) Value {
	p := reflect.New(t.Go)
	p.Elem().Set(v)
	return Value{t, p.UnsafePointer()}
}

func (t *Type) newArray(n int) unsafe.Pointer {
	return reflect.MakeSlice(reflect.SliceOf(t.Go), n, n).UnsafePointer()
}

// Address returns where v is.
func (v Value) Address() unsafe.Pointer { return v.address }

// next returns the variable i places after v in an array.
func (v Value) next(i int) Value { return Value{v.Type, unsafe.Add(v.address, uintptr(i)*v.Size)} }

// Reflect returns v as a settable value.
func (v Value) Reflect() reflect.Value { return reflect.NewAt(v.Go, v.address).Elem() }

// Bits returns a number's bits, extended with zeros.
func (v Value) Bits() uint64 {
	switch v.Size {
	case 1:
		return uint64(*(*uint8)(v.address))
	case 2:
		return uint64(*(*uint16)(v.address))
	case 4:
		return uint64(*(*uint32)(v.address))
	}
	return *(*uint64)(v.address)
}

// Int returns a signed integer.
func (v Value) Int() int64 { return int64(v.Bits()) << (64 - 8*v.Size) >> (64 - 8*v.Size) }

// Float returns a float.
func (v Value) Float() float64 {
	if v.Size == 4 {
		return float64(*(*float32)(v.address))
	}
	return *(*float64)(v.address)
}

// Text returns a string.
func (v Value) Text() string { return *(*string)(v.address) }

// Target returns the address that a slice, map or pointer refers to. It is nil
// just if the value is, for every kind that can be.
func (v Value) Target() unsafe.Pointer { return *(*unsafe.Pointer)(v.address) }

// Parts returns the number of fields, elements or entries.
func (v Value) Parts() int {
	switch v.Kind {
	case Slice:
		return len(*(*[]struct{})(v.address))
	case Map:
		return v.Reflect().Len()
	}
	return len(v.Fields) + v.Len
}

// Part returns a field of a struct, or an element of an array or slice.
func (v Value) Part(i int) Value {
	switch v.Kind {
	case Struct:
		return Value{v.Fields[i].Type, unsafe.Add(v.address, v.Fields[i].Offset)}
	case Slice:
		return Value{v.Elem, unsafe.Add(v.Target(), uintptr(i)*v.Elem.Size)}
	}
	return Value{v.Elem, unsafe.Add(v.address, uintptr(i)*v.Elem.Size)}
}

// Inner returns what a pointer points to, or a copy of what an interface holds. It must not be nil.
func (v Value) Inner() Value {
	if v.Kind == Pointer {
		return Value{v.Elem, v.Target()}
	}
	held := v.Reflect().Elem()
	return Of(held.Type()).copyOf(held)
}

// Spares are variables to copy interfaces' contents into, so that a long walk seldom allocates.
type Spares map[reflect.Type]Value

// Borrow returns a copy of what the interface v holds. The caller puts it back in s when it is done.
func (s Spares) Borrow(v Value) Value {
	held := v.Reflect().Elem()
	spare, ok := s[held.Type()]
	if !ok {
		return v.Inner()
	}
	delete(s, held.Type())
	spare.Reflect().Set(held)
	return spare
}

// Entries yields copies of a map's keys and values, in any order.
func (v Value) Entries(yield func(key, value Value) bool) {
	keys, values := v.Key.newArray(v.Parts()), v.Elem.newArray(v.Parts())
	for i, entry := uintptr(0), v.Reflect().MapRange(); entry.Next(); i++ {
		key, value := Value{v.Key, unsafe.Add(keys, i*v.Key.Size)}, Value{v.Elem, unsafe.Add(values, i*v.Elem.Size)}
		key.Reflect().SetIterKey(entry)
		if value.Reflect().SetIterValue(entry); !yield(key, value) {
			return
		}
	}
}
