package lattice

import "unsafe"

// bytesOf returns the memory of some booleans, each byte of which is 0 or 1.
func bytesOf(marks []bool) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(marks))), len(marks))
}
