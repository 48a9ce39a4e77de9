package core

import "unsafe"

// NewPlain returns n zero values that are aligned as a column's are, and in huge
// pages if they are many. T must be free of pointers, and the result not empty.
func NewPlain[T any](n int) []T {
	block := AlignedBytes(uintptr(n) * unsafe.Sizeof(*(*T)(nil)))
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(block))), n)
}
