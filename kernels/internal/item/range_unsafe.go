package item

import (
	"math"
	"unsafe"

	"github.com/swath-ecs/swath/kernels/fmath"
)

// by chooses a constant by the precision.
func by[F fmath.Float](single, double float64) F {
	if unsafe.Sizeof(F(0)) == 4 {
		return F(single)
	}
	return F(double)
}

// outOfRange reports whether a sum of squares has left the normal numbers.
func outOfRange[F fmath.Float](sum F) bool {
	return sum < by[F](0x1p-126, 0x1p-1022) || sum > by[F](math.MaxFloat32, math.MaxFloat64)
}

// rescale multiplies a row with such a sum by a power of two that brings it back, and returns that and its inverse.
func rescale[F fmath.Float, R Row[F]](dst, src *R, sum F) (scale, inverse F) {
	scale, inverse = by[F](0x1p90, 0x1p600), by[F](0x1p-90, 0x1p-600)
	if sum > 1 {
		scale, inverse = inverse, scale
	}
	MulRows(dst, src, &scale)
	return scale, inverse
}
