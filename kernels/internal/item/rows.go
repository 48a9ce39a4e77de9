package item

import "github.com/swath-ecs/swath/kernels/fmath"

// A Row is a vector in two or three dimensions.
type Row[F fmath.Float] interface{ [2]F | [3]F }

// squares adds them from left to right.
//
//nolint:unconvert // the conversions keep Go from fusing products and sums
func squares[F fmath.Float, R Row[F]](src *R) F {
	sum := F((*src)[0] * (*src)[0])
	for i := 1; i < len(*src); i++ {
		sum += F((*src)[i] * (*src)[i])
	}
	return sum
}

// Length measures a row.
func Length[F fmath.Float, R Row[F]](dst *F, src *R) {
	sum := squares[F](src)
	length := fmath.Sqrt(sum)
	if OutOfRange(sum) {
		var row R
		_, unit := rescale(&row, src, sum)
		length = fmath.Sqrt(squares[F](&row)) * unit
	}
	*dst = length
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
	row, sum := *src, squares[F](src)
	factor := 1 / fmath.Sqrt(sum)
	if OutOfRange(sum) {
		rescale(&row, &row, sum)
		factor = 0
		if scaled := squares[F](&row); scaled != 0 {
			factor = 1 / fmath.Sqrt(scaled)
		}
	}
	MulRows(dst, &row, &factor)
}

// ClampLength shortens a row that is longer than the limit.
func ClampLength[F fmath.Float, R Row[F]](dst, src *R, limit F) {
	row, sum, factor := *src, squares[F](src), F(1)
	if length := fmath.Sqrt(sum); length > limit {
		factor = limit / length
	}
	if OutOfRange(sum) {
		var scaled R
		scale, _ := rescale(&scaled, &row, sum)
		factor = 1
		if length := fmath.Sqrt(squares[F](&scaled)); length > limit*scale {
			row, factor = scaled, limit/length
		}
	}
	MulRows(dst, &row, &factor)
}
