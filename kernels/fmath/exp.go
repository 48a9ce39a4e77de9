package fmath

import (
	"math"

	"github.com/swath-ecs/swath/internal/floats"
)

// The polynomials here are Taylor's, cut where the next term is below a tenth of an ulp.

// ln2 returns two parts of ln 2. The first is so short that its product with any exponent is exact.
func ln2[F Float]() (high, low F) {
	return floats.By[F](0x1.62ep-1, 0x1.62e42feep-1), floats.By[F](math.Ln2-0x1.62ep-1, math.Ln2-0x1.62e42feep-1)
}

// Exp returns e to the power x, with an error below 1.5 ulp. It overflows to
// +Inf and underflows gradually to 0.
func Exp[F Float](x F) F {
	k, r := splitExponent(x)
	return scale(1+(r+expTail(r)), k)
}

// splitExponent writes x as k·ln 2 + r, so that exp x = 2^k · exp r.
func splitExponent[F Float](x F) (k, r F) {
	x = max(min(x, floats.By[F](89, 710)), floats.By[F](-104, -746))
	high, low := ln2[F]()
	k = nearest(x, math.Log2E)
	return k, x - mul(k, high) - mul(k, low)
}

// expTail returns exp r − 1 − r.
func expTail[F Float](r F) F {
	y := F(1.0 / 5040)
	if !floats.Is32[F]() {
		y = horner(1.0/6227020800, r, 1.0/479001600)
		y = horner(y, r, 1.0/39916800)
		y = horner(y, r, 1.0/3628800)
		y = horner(y, r, 1.0/362880)
		y = horner(y, r, 1.0/40320)
		y = horner(y, r, 1.0/5040)
	}
	y = horner(y, r, 1.0/720)
	y = horner(y, r, 1.0/120)
	y = horner(y, r, 1.0/24)
	y = horner(y, r, 1.0/6)
	y = horner(y, r, 1.0/2)
	return mul(mul(r, r), y)
}

// scale returns y·2^k in two steps, because 2^k itself may be out of range.
func scale[F Float](y, k F) F {
	half := nearest(k, 0.5)
	return mul(mul(y, pow2(half)), pow2(k-half))
}

// pow2 returns 2^k, which must be a normal number.
func pow2[F Float](k F) F {
	if floats.Is32[F]() {
		return F(math.Float32frombits(math.Float32bits(float32(k+(0x1.8p23+127))) << 23))
	}
	return F(math.Float64frombits(math.Float64bits(float64(k)+(0x1.8p52+1023)) << 52))
}
