package item

import (
	"math"

	"github.com/swath-ecs/swath/internal/floats"
	"github.com/swath-ecs/swath/kernels/fmath"
)

// OutOfRange reports whether a sum of squares is not a normal number. Adding one
// to the exponent turns the greatest negative, so that one comparison finds both ends.
func OutOfRange[F fmath.Float](sum F) bool {
	if floats.Is32[F]() {
		return int32(math.Float32bits(float32(sum)))+1<<23 < 2<<23
	}
	return int64(math.Float64bits(float64(sum)))+1<<52 < 2<<52
}

// rescale multiplies a row with such a sum by a power of two that brings it back,
// and returns that and its inverse.
func rescale[F fmath.Float, R Row[F]](dst, src *R, sum F) (scale, inverse F) {
	scale, inverse = floats.By[F](0x1p90, 0x1p600), floats.By[F](0x1p-90, 0x1p-600)
	if sum > 1 {
		scale, inverse = inverse, scale
	}
	MulRows(dst, src, &scale)
	return scale, inverse
}
