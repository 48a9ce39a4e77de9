// Package item says what the plainer kernels do to one item. The generator in
// kernels/asm/gen compiles each function to assembly, as swathgen would.
//
// A function reads all that it needs before it writes, since its result may be one of its inputs.
package item

import "github.com/swath-ecs/swath/kernels/fmath"

// Add is a + b.
func Add[F fmath.Float](dst, a, b *F) { *dst = *a + *b }

// Sub is a - b.
func Sub[F fmath.Float](dst, a, b *F) { *dst = *a - *b }

// Mul is a * b.
func Mul[F fmath.Float](dst, a, b *F) { *dst = *a * *b }

// Div is a / b.
func Div[F fmath.Float](dst, a, b *F) { *dst = *a / *b }

// Min is min(a, b).
func Min[F fmath.Float](dst, a, b *F) { *dst = min(*a, *b) }

// Max is max(a, b).
func Max[F fmath.Float](dst, a, b *F) { *dst = max(*a, *b) }

// Less is a < b.
func Less[F fmath.Float](mask *bool, a, b *F) { *mask = *a < *b }

// LessEqual is a <= b.
func LessEqual[F fmath.Float](mask *bool, a, b *F) { *mask = *a <= *b }

// Equal is a == b.
func Equal[F fmath.Float](mask *bool, a, b *F) { *mask = *a == *b }

// Select is a if mask is true, else b.
func Select[F fmath.Float](dst *F, mask *bool, a, b *F) {
	if *mask {
		*dst = *a
	} else {
		*dst = *b
	}
}

// Clamp compares with the limits, so that NaN stays.
func Clamp[F fmath.Float](dst, src *F, limits [2]F) {
	x := *src
	if x > limits[1] {
		x = limits[1]
	}
	if x < limits[0] {
		x = limits[0]
	}
	*dst = x
}

// Abs is [fmath.Abs].
func Abs[F fmath.Float](dst, src *F) { *dst = fmath.Abs(*src) }

// Sqrt is [fmath.Sqrt].
func Sqrt[F fmath.Float](dst, src *F) { *dst = fmath.Sqrt(*src) }

// Floor is [fmath.Floor].
func Floor[F fmath.Float](dst, src *F) { *dst = fmath.Floor(*src) }

// Exp is [fmath.Exp].
func Exp[F fmath.Float](dst, src *F) { *dst = fmath.Exp(*src) }

// Log is [fmath.Log].
func Log[F fmath.Float](dst, src *F) { *dst = fmath.Log(*src) }

// SinCos is [fmath.SinCos].
func SinCos[F fmath.Float](sin, cos, src *F) { *sin, *cos = fmath.SinCos(*src) }
