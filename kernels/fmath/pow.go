package fmath

import (
	"math"

	"github.com/swath-ecs/swath/internal/floats"
)

// Pow returns x to the power y, with an error below 2 ulp. Its special cases
// are those of [math.Pow].
func Pow[F Float](x, y F) F {
	var result F
	if base := float64(Abs(x)); floats.Is32[F]() {
		result = F(Exp(mul(float64(y), Log(base))))
	} else {
		result = F(powPositive(base, float64(y)))
	}
	whole := Floor(y) == y
	switch {
	case y == 0, x == 1, x == -1 && Abs(y) == F(math.Inf(1)):
		return 1
	case !whole && x < 0 && x > F(math.Inf(-1)):
		return F(math.NaN())
	case whole && Floor(mul(y, 0.5)) != mul(y, 0.5) && (x < 0 || 1/x < 0):
		return -result
	}
	return result
}

// powPositive is exp(y·log x). The exponential magnifies the error of its
// argument several hundred times, so that is carried in two parts.
func powPositive(x, y float64) float64 {
	high, low := preciseLog(x)
	high = logOrLimit(x, high)
	// Beyond this the result is 0, 1 or +Inf anyway, and the parts could overflow.
	if Abs(y) > 0x1p70 {
		y = math.Copysign(0x1p70, y)
	}
	product, rest := exactProduct(y, high)
	if rest += mul(y, low); !(Abs(product) < 1000) {
		rest = 0
	}
	k, r := splitExponent(product)
	r += rest
	return scale(1+(r+expTail(r)), k)
}

// preciseLog returns two numbers whose sum is the logarithm to about 64 bits.
func preciseLog(x float64) (high, low float64) {
	e, f := splitFraction(x)
	divisor, divisorLow := exactSum(2, f)
	t := f / divisor
	back, backLow := exactProduct(t, divisor)
	tLow := (f - back - backLow - mul(t, divisorLow)) / divisor

	// log(1+f) = 2t + 2t³/3 + ..., of which the first two terms need both parts.
	z, zLow := exactProduct(t, t)
	cube, cubeLow := exactProduct(z, t)
	const twoThirdsLow = 2.0/3 - 0x1.5555555555555p-1
	term, termLow := exactProduct(cube, 2.0/3)
	rest := logRest(z) + mul(2.0/23, mul(mul(cube, cube), mul(mul(cube, cube), mul(cube, cube))))
	low = termLow + mul(cubeLow+mul(zLow, t), 2.0/3) + mul(cube, twoThirdsLow+mul(z, rest)) + mul(2*tLow, 1+z+mul(z, z))

	ln2High, ln2Low := ln2[float64]()
	high, first := exactSum(mul(e, ln2High), mul(t, 2))
	high, second := exactSum(high, term)
	return exactSum(high, low+first+second+mul(e, ln2Low))
}

// exactSum returns a+b and its rounding error. Unless it is zero, a must be the larger.
func exactSum(a, b float64) (sum, rest float64) {
	sum = a + b
	return sum, b - (sum - a)
}

// exactProduct returns a·b and its rounding error, by Dekker's method.
func exactProduct(a, b float64) (product, rest float64) {
	halves := func(x float64) (high, low float64) {
		spread := mul(x, 1<<27+1)
		high = spread - (spread - x)
		return high, x - high
	}
	aHigh, aLow := halves(a)
	bHigh, bLow := halves(b)
	product = mul(a, b)
	return product, mul(aHigh, bHigh) - product + mul(aHigh, bLow) + mul(aLow, bHigh) + mul(aLow, bLow)
}
