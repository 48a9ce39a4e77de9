package kernels

import (
	"math"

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
	if is32[F]() {
		return span{-126, 127}, 23
	}
	return span{-1022, 1023}, 52
}

func isFinite[F Float](x F) bool { return !math.IsNaN(float64(x * 0)) }

func isNormal[F Float](x F) bool {
	normal, _ := precision[F]()
	return isFinite(x) && exponent(x) >= normal.least
}
