package kernels

import (
	"fmt"
	"reflect"
	"strings"
	"unsafe"
)

// A Field moves one field of a struct S between a slice of S and packed lanes
// of F, so that kernels can work on components that are not all floats. Make
// one with [FieldOf], once, and share it freely.
type Field[S any, F Float] struct {
	// FieldOf guarantees that every S holds dim adjacent values of F's
	// underlying type at this offset. They are not pointers, so writing them
	// needs no barrier.
	offset uintptr
	dim    int
}

// FieldOf returns the field of S with the given name, which may be a dotted
// path such as "Body.Velocity". The field must be exported and be a float of
// F's size, or an array or struct made only of those. FieldOf panics otherwise.
func FieldOf[S any, F Float](name string) Field[S, F] {
	var f Field[S, F]
	t := reflect.TypeFor[S]()
	for part := range strings.SplitSeq(name, ".") {
		offset, next, why := findField(t, part)
		if why != "" {
			panic(misuse("FieldOf", "%s", why))
		}
		f.offset, t = f.offset+offset, next
	}
	lane := reflect.TypeFor[F]()
	if !madeOf(t, lane.Kind()) {
		panic(misuse("FieldOf", "field %s of %v has type %v, which is not made of %v alone", name, reflect.TypeFor[S](), t, lane.Kind()))
	}
	f.dim = int(t.Size() / lane.Size())
	return f
}

// findField locates a field, promoted or not, or says why it cannot.
func findField(t reflect.Type, name string) (offset uintptr, fieldType reflect.Type, why string) {
	if t.Kind() != reflect.Struct {
		return 0, nil, fmt.Sprintf("%v is not a struct, so it has no field %q", t, name)
	}
	field, ok := t.FieldByName(name)
	if !ok || !field.IsExported() {
		return 0, nil, fmt.Sprintf("%v has no exported field %q", t, name)
	}
	for _, i := range field.Index {
		if t.Kind() != reflect.Struct {
			return 0, nil, fmt.Sprintf("field %q lies behind the pointer %v", name, t)
		}
		offset, t = offset+t.Field(i).Offset, t.Field(i).Type
	}
	return offset, t, ""
}

// madeOf reports whether t consists of values of one kind. Empty parts are
// refused because they can bring padding.
func madeOf(t reflect.Type, kind reflect.Kind) bool {
	switch t.Kind() {
	case reflect.Array:
		return t.Len() > 0 && madeOf(t.Elem(), kind)
	case reflect.Struct:
		for field := range t.Fields() {
			if !madeOf(field.Type, kind) {
				return false
			}
		}
		return t.NumField() > 0
	}
	return t.Kind() == kind
}

// Dim returns the number of lanes in the field.
func (f Field[S, F]) Dim() int { return f.dim }

// Gather copies the field of each element of src to a row of dst, which must
// have Dim lanes per element and must not share memory with src.
func (f Field[S, F]) Gather(dst []F, src []S) {
	f.check("Field.Gather", dst, src)
	switch f.dim {
	case 1:
		gather(dst, src, f.offset)
	case 2:
		gather(asRows[[2]F](dst, len(src)), src, f.offset)
	case 3:
		gather(asRows[[3]F](dst, len(src)), src, f.offset)
	default:
		for i := range src {
			copy(dst[i*f.dim:], f.lanes(&src[i]))
		}
	}
}

// Scatter is the inverse of Gather. It leaves the other fields alone.
func (f Field[S, F]) Scatter(dst []S, src []F) {
	f.check("Field.Scatter", src, dst)
	switch f.dim {
	case 1:
		scatter(dst, src, f.offset)
	case 2:
		scatter(dst, asRows[[2]F](src, len(dst)), f.offset)
	case 3:
		scatter(dst, asRows[[3]F](src, len(dst)), f.offset)
	default:
		for i := range dst {
			copy(f.lanes(&dst[i]), src[i*f.dim:])
		}
	}
}

func (f Field[S, F]) check(fn string, lanes []F, structs []S) {
	if f.dim == 0 {
		panic(misuse(fn, "the Field is zero; make it with FieldOf"))
	}
	if len(lanes) != f.dim*len(structs) {
		panic(misuse(fn, "there are %d lanes; %d structs need %d", len(lanes), len(structs), f.dim*len(structs)))
	}
	if overlap(lanes, structs) {
		panic(misuse(fn, "dst and src overlap; pass separate slices"))
	}
}

func (f Field[S, F]) lanes(s *S) []F { return unsafe.Slice((*F)(unsafe.Add(addr(s), f.offset)), f.dim) }

// asRows views lanes as n arrays, which the compiler copies without a call.
func asRows[Row any, F Float](lanes []F, n int) []Row { return unsafe.Slice((*Row)(data(lanes)), n) }

func gather[Row, S any](dst []Row, src []S, offset uintptr) {
	dst = dst[:len(src)]
	for i := range src {
		dst[i] = *(*Row)(unsafe.Add(unsafe.Pointer(&src[i]), offset))
	}
}

func scatter[Row, S any](dst []S, src []Row, offset uintptr) {
	src = src[:len(dst)]
	for i := range dst {
		*(*Row)(unsafe.Add(unsafe.Pointer(&dst[i]), offset)) = src[i]
	}
}
