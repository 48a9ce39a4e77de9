package compare

import (
	"bytes"
	"unsafe"

	"github.com/swath-ecs/swath/internal/gotype"
)

// SameBytes reports whether the n elements of two arrays, from a and b on, have one type and
// the same memory. They are then equal, but equal values may differ in padding and addresses.
func SameBytes(a, b gotype.Value, n int) bool {
	size := uintptr(n) * a.Size
	return a.Go == b.Go && bytes.Equal(unsafe.Slice((*byte)(a.Address()), size), unsafe.Slice((*byte)(b.Address()), size))
}
