// Package asm holds the generated AVX2, AVX-512 and NEON routines behind
// package kernels. It checks no argument and cannot be called from other
// modules.
//
// Each routine is described once, in the module in the gen directory.
package asm

//go:generate go run -C gen . -dir ..
