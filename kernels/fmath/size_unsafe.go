package fmath

import "unsafe"

// is32 reports whether F is a float32. It is a constant once compiled.
func is32[F Float]() bool { return unsafe.Sizeof(F(0)) == 4 }
