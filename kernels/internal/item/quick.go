package item

import "github.com/swath-ecs/swath/kernels/fmath"

// These serve rows whose square is in range, and are only for compiling. Where
// they would panic the assembly stops, and the caller goes on with the full form.

// QuickLength is [Length] for the usual row.
func QuickLength[F fmath.Float, R Row[F]](dst *F, src *R) { *dst = quickLength[F](src) }

// QuickNormalize is [Normalize] for the usual row.
func QuickNormalize[F fmath.Float, R Row[F]](dst, src *R) {
	factor := 1 / quickLength[F](src)
	MulRows(dst, src, &factor)
}

// QuickClampLength is [ClampLength] for the usual row.
func QuickClampLength[F fmath.Float, R Row[F]](dst, src *R, limit F) {
	factor := F(1)
	if length := quickLength[F](src); length > limit {
		factor = limit / length
	}
	MulRows(dst, src, &factor)
}

func quickLength[F fmath.Float, R Row[F]](src *R) F {
	sum := squares[F](src)
	if OutOfRange(sum) {
		panic("item: a square is out of range")
	}
	return fmath.Sqrt(sum)
}
