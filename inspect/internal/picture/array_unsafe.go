package picture

import (
	"reflect"
	"unsafe"

	"github.com/swath-ecs/swath/internal/gotype"
)

// An array is values that lie one after another, in a column or a lattice.
// Reflection would take ten times as long to read them.
type array struct {
	first  unsafe.Pointer
	stride uintptr
	n      int
}

// arrayAt returns the n values that begin with first.
func arrayAt(first reflect.Value, n int) array {
	return array{first.Addr().UnsafePointer(), first.Type().Size(), n}
}

// gather reads a number from some of the values. It must come from a survey of their type.
func (a array) gather(dst []float64, of number, rows []int32) {
	a.first = unsafe.Add(a.first, of.offset)
	type form struct {
		kind gotype.Kind
		size uintptr
	}
	switch (form{of.Kind, of.Size}) {
	case form{gotype.Float, 4}:
		gather[float32](dst, a, rows)
	case form{gotype.Float, 8}:
		gather[float64](dst, a, rows)
	case form{gotype.Int, 1}:
		gather[int8](dst, a, rows)
	case form{gotype.Int, 2}:
		gather[int16](dst, a, rows)
	case form{gotype.Int, 4}:
		gather[int32](dst, a, rows)
	case form{gotype.Int, 8}:
		gather[int64](dst, a, rows)
	case form{gotype.Uint, 1}, form{gotype.Bool, 1}:
		gather[uint8](dst, a, rows)
	case form{gotype.Uint, 2}:
		gather[uint16](dst, a, rows)
	case form{gotype.Uint, 4}:
		gather[uint32](dst, a, rows)
	case form{gotype.Uint, 8}:
		gather[uint64](dst, a, rows)
	}
}

func gather[N int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float32 | float64](dst []float64, a array, rows []int32) {
	dst = dst[:len(rows)]
	for i, row := range rows {
		if uint(row) >= uint(a.n) {
			panic("picture: a row is out of range")
		}
		dst[i] = float64(*(*N)(unsafe.Add(a.first, uintptr(row)*a.stride)))
	}
}
