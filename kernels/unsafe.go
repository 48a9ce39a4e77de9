package kernels

import (
	"unsafe"

	"github.com/swath-ecs/swath/internal/isa"
)

// routine names kernel k for lanes of type F.
func routine[F Float](k isa.Kernel) isa.Routine {
	return isa.Routine{Kernel: k, LaneSize: uint8(unsafe.Sizeof(F(0)))}
}

// data and addr make arguments for asm.Run, which stays within the item count
// it is given and keeps no pointer.
func data[T any](s []T) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(s)) }
func addr[T any](p *T) unsafe.Pointer  { return unsafe.Pointer(p) }

// paired reports whether a and b have one length and are either the same
// slice or disjoint. It is small enough to inline.
func paired[F Float](a, b []F) bool {
	gap := uintptr(unsafe.Pointer(unsafe.SliceData(a))) - uintptr(unsafe.Pointer(unsafe.SliceData(b)))
	size := uintptr(len(a)) * unsafe.Sizeof(F(0))
	return len(a) == len(b) && (gap == 0 || gap >= size && -gap >= size)
}

// overlap reports whether a and b share memory.
func overlap[A, B any](a []A, b []B) bool {
	if len(a) == 0 || len(b) == 0 {
		return false
	}
	gap := uintptr(unsafe.Pointer(&a[0])) - uintptr(unsafe.Pointer(&b[0]))
	return gap < uintptr(len(b))*unsafe.Sizeof(b[0]) || -gap < uintptr(len(a))*unsafe.Sizeof(a[0])
}

// maskBytes views a mask as bytes, each 0 or 1. They are only read.
func maskBytes(mask []bool) []byte { return unsafe.Slice((*byte)(data(mask)), len(mask)) }
