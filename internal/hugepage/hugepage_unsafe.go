// Package hugepage asks the system to back large arrays with huge pages.
package hugepage

import "unsafe"

// Advise asks so for the whole capacity of s, if that is large.
func Advise[T any](s []T) {
	advise(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(s))), uintptr(cap(s))*unsafe.Sizeof(*(*T)(nil))))
}
