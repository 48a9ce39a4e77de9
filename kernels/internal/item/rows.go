package item

import "github.com/swath-ecs/swath/kernels/fmath"

// A Row is a vector in two or three dimensions.
type Row[F fmath.Float] interface{ [2]F | [3]F }

// Length adds the squares from left to right.
func Length[F fmath.Float, R Row[F]](dst *F, src *R) {
	sum := (*src)[0] * (*src)[0]
	for i := 1; i < len(*src); i++ {
		sum += (*src)[i] * (*src)[i]
	}
	*dst = fmath.Sqrt(sum)
}

// MulRows scales a row.
func MulRows[F fmath.Float, R Row[F]](dst, src *R, factor *F) {
	for i := range len(*dst) {
		(*dst)[i] = (*src)[i] * *factor
	}
}

// DivRows divides a row.
func DivRows[F fmath.Float, R Row[F]](dst, src *R, divisor *F) {
	for i := range len(*dst) {
		(*dst)[i] = (*src)[i] / *divisor
	}
}

// Normalize scales a row to length 1, unless it has none.
func Normalize[F fmath.Float, R Row[F]](dst, src *R) {
	var length, factor F
	if Length(&length, src); length != 0 {
		factor = 1 / length
	}
	MulRows(dst, src, &factor)
}

// ClampLength shortens a row that is longer than the limit.
func ClampLength[F fmath.Float, R Row[F]](dst, src *R, limit F) {
	length, factor := F(0), F(1)
	if Length(&length, src); length > limit {
		factor = limit / length
	}
	MulRows(dst, src, &factor)
}
