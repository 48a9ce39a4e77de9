package fmath

import (
	"math"

	"github.com/swath-ecs/swath/internal/floats"
)

// Log returns the natural logarithm of x, with an error below 1.5 ulp. Zero
// gives -Inf and a negative number gives NaN.
func Log[F Float](x F) F {
	// log(1+f) = 2·atanh t
	e, f := splitFraction(x)
	t := f / (f + 2)
	high, low := ln2[F]()
	small := mul(t, f-logTail(mul(t, t))) - mul(e, low)
	return logOrLimit(x, mul(e, high)+(f-small))
}

// logOrLimit returns y if x is positive and finite, and otherwise the logarithm of x.
func logOrLimit[F Float](x, y F) F {
	switch {
	case x < 0:
		return F(math.NaN())
	case x == 0:
		return F(math.Inf(-1))
	case x < F(math.Inf(1)):
		return y
	}
	return x
}

// splitFraction writes a positive x as 2^e · (1+f), with 1+f within √2 of 1.
func splitFraction[F Float](x F) (e, f F) {
	unit, bias := floats.By[F](0x1p23, 0x1p52), floats.By[F](127, 1023)
	if x < floats.By[F](0x1p-126, 0x1p-1022) {
		x, bias = mul(x, unit), floats.By[F](127+23, 1023+52)
	}
	var m F
	if floats.Is32[F]() {
		bits := math.Float32bits(float32(x))
		e, m = F(math.Float32frombits(bits>>23|(127+23)<<23)), F(math.Float32frombits(bits&(1<<23-1)|127<<23))
	} else {
		bits := math.Float64bits(float64(x))
		e, m = F(math.Float64frombits(bits>>52|(1023+52)<<52)), F(math.Float64frombits(bits&(1<<52-1)|1023<<52))
	}
	if e = e - unit - bias; m > math.Sqrt2 {
		e, m = e+1, mul(m, 0.5)
	}
	return e, m - 1
}

// logTail returns (2·atanh t − 2t)/t, given z = t².
func logTail[F Float](z F) F { return mul(z, horner(logRest(z), z, 2.0/3)) }

// logRest returns (logTail(z)/z − 2/3)/z.
func logRest[F Float](z F) F {
	y := F(2.0 / 9)
	if !floats.Is32[F]() {
		y = horner(2.0/21, z, 2.0/19)
		y = horner(y, z, 2.0/17)
		y = horner(y, z, 2.0/15)
		y = horner(y, z, 2.0/13)
		y = horner(y, z, 2.0/11)
		y = horner(y, z, 2.0/9)
	}
	return horner(horner(y, z, 2.0/7), z, 2.0/5)
}
