package kernels

import (
	"math"

	"github.com/swath-ecs/swath/internal/floats"
	"github.com/swath-ecs/swath/kernels/fmath"
)

// A span is the least and greatest binary exponents of some numbers, zeros aside.
type span struct{ least, most int }

func spanOf[F Float](values []F) span {
	least, most := F(math.Inf(1)), F(0)
	for _, x := range values {
		if x = fmath.Abs(x); x > most {
			most = x
		}
		if x < least && x != 0 {
			least = x
		}
	}
	return span{exponent(least), exponent(most)}
}

// exponent is bounded, so that sums of a few do not overflow.
func exponent[F Float](x F) int { return min(max(math.Ilogb(float64(x)), -1<<12), 1<<12) }

// precision returns the exponents of F's normal numbers, and the bits of its fraction.
func precision[F Float]() (normal span, bits int) {
	if floats.Is32[F]() {
		return span{-126, 127}, 23
	}
	return span{-1022, 1023}, 52
}

func isNormal[F Float](x F) bool {
	normal, _ := precision[F]()
	return floats.Finite(x) && exponent(x) >= normal.least
}

// mayOverflow reports whether the offset of a finite number from one of these can be infinite.
func mayOverflow[F Float](origin *[3]F) bool {
	huge := floats.By[F](0x1p103, 0x1p970) // half a step of the greatest number
	return fmath.Abs(origin[0]) >= huge || fmath.Abs(origin[1]) >= huge || fmath.Abs(origin[2]) >= huge
}
