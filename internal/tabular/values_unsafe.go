package tabular

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"unicode/utf8"
	"unsafe"

	"github.com/swath-ecs/swath/internal/gotype"
)

// Values are Go values of one type, evenly spaced in memory. A [Field] that is
// used with them must be from that type.
type Values struct {
	base   unsafe.Pointer
	stride uintptr
	n      int
}

// One returns the value at p.
func One[T any](p *T) Values { return Values{unsafe.Pointer(p), 0, 1} }

// Each returns the elements of a slice.
func Each[T any](s []T) Values {
	return Values{unsafe.Pointer(unsafe.SliceData(s)), unsafe.Sizeof(s[0]), len(s)}
}

// From returns n elements of an array, of which the addressable first is the first.
func From(first reflect.Value, n int) Values {
	return Values{first.Addr().UnsafePointer(), first.Type().Size(), n}
}

// Len returns the number of values.
func (v Values) Len() int { return v.n }

// Repeat returns the first value n times.
func (v Values) Repeat(n int) Values { return Values{v.base, 0, n} }

// Slice returns values [lo, hi), which must be some.
func (v Values) Slice(lo, hi int) Values { return Values{v.at(lo, 0), v.stride, hi - lo} }

func (v Values) at(i int, offset uintptr) unsafe.Pointer {
	return unsafe.Add(v.base, uintptr(i)*v.stride+offset)
}

// In returns the field of value i.
func (f *Field) In(v Values, i int) gotype.Value { return f.Leaf.At(v.at(i, f.offset)) }

// SetBits sets the field of value i, a number or a bool, to the low part of bits.
func (f *Field) SetBits(v Values, i int, bits uint64) {
	switch p := v.at(i, f.offset); f.Leaf.Size {
	case 1:
		*(*uint8)(p) = uint8(bits)
	case 2:
		*(*uint16)(p) = uint16(bits)
	case 4:
		*(*uint32)(p) = uint32(bits)
	default:
		*(*uint64)(p) = bits
	}
}

// SetText sets the field of value i, which is a string.
func (f *Field) SetText(v Values, i int, text string) { *(*string)(v.at(i, f.offset)) = text }

// CheckText fails if the field is a string that is not UTF-8, for which readers would refuse the whole file.
func (f *Field) CheckText(v Values) error {
	if f.Kind != reflect.String {
		return nil
	}
	for i := range v.n {
		if text := f.In(v, i).Text(); !utf8.ValidString(text) {
			return fmt.Errorf("the column %q cannot hold %.40q, which is not UTF-8", f.Name, text)
		}
	}
	return nil
}

// gather32 appends the T at an offset in each value, in four bytes.
func gather32[T int8 | int16 | uint8 | uint16 | uint32](b []byte, v Values, offset uintptr) []byte {
	b, added := extend(b, 4*v.n)
	for i := range v.n {
		binary.LittleEndian.PutUint32(added[4*i:4*i+4], uint32(*(*T)(v.at(i, offset))))
	}
	return b
}

// gather64 is gather32 for eight bytes.
func gather64[T int32 | uint32 | uint64](b []byte, v Values, offset uintptr) []byte {
	b, added := extend(b, 8*v.n)
	for i := range v.n {
		binary.LittleEndian.PutUint64(added[8*i:8*i+8], uint64(*(*T)(v.at(i, offset))))
	}
	return b
}
