package fmath

import (
	"math"

	"github.com/swath-ecs/swath/internal/floats"
)

// Sin returns the sine of x radians, as [SinCos] does.
func Sin[F Float](x F) F {
	sin, _ := SinCos(x)
	return sin
}

// Cos returns the cosine of x radians, as [SinCos] does.
func Cos[F Float](x F) F {
	_, cos := SinCos(x)
	return cos
}

// SinCos returns the sine and cosine of x radians. Infinities give NaN.
//
// The error is below 2.5 ulp for angles up to 2^13 in float32 and 2^23 in
// float64. A larger angle is first reduced modulo the float64 nearest to 2π,
// which is much slower; the absolute error is then below 3 ulp of 1 plus
// 4e-17 times the angle.
func SinCos[F Float](x F) (sin, cos F) {
	a := Abs(x)
	if a > floats.By[F](1<<13, 1<<23) {
		a = F(modTurn(float64(a)))
	}
	// a = k·π/2 + r. The leading parts of π/2 are so short that their products with k are exact.
	const (
		single1, single2, single3 = 0x1.92p0, 0x1.fb4p-12, 0x1.444p-24
		double1, double2, double3 = 0x1.921fb54p0, 0x1.10b461p-30, 0x1.a62633p-58
	)
	k := nearest(a, 2/math.Pi)
	r := a - mul(k, floats.By[F](single1, double1)) - mul(k, floats.By[F](single2, double2)) - mul(k, floats.By[F](single3, double3)) -
		mul(k, floats.By[F](math.Pi/2-single1-single2-single3, math.Pi/2-double1-double2-double3))
	z := mul(r, r)
	return turn(r+mul(mul(r, z), sinTail(z)), 1+mul(z, cosTail(z)), k, x)
}

// turn turns a sine and cosine by k quarters, and mirrors them if x is negative.
func turn[F Float](sin, cos, k, x F) (F, F) {
	if floats.Is32[F]() {
		quarters := math.Float32bits(float32(k + rounder[F]()))
		if quarters&1 != 0 {
			sin, cos = cos, -sin
		}
		return F(flip32(float32(sin), quarters<<30^math.Float32bits(float32(x)))), F(flip32(float32(cos), quarters<<30))
	}
	quarters := math.Float64bits(float64(k + rounder[F]()))
	if quarters&1 != 0 {
		sin, cos = cos, -sin
	}
	return F(flip64(float64(sin), quarters<<62^math.Float64bits(float64(x)))), F(flip64(float64(cos), quarters<<62))
}

// These negate x if the top bit of sign is set.

func flip32(x float32, sign uint32) float32 {
	return math.Float32frombits(math.Float32bits(x) ^ sign&(1<<31))
}

func flip64(x float64, sign uint64) float64 {
	return math.Float64frombits(math.Float64bits(x) ^ sign&(1<<63))
}

// modTurn is math.Mod(a, 2π) for a positive a, in far less code. Each subtraction is exact.
func modTurn(a float64) float64 {
	const fraction = 1<<52 - 1
	a += mul(a, 0) // an infinity becomes NaN
	for a >= 2*math.Pi {
		turns := math.Float64bits(a)&^fraction | math.Float64bits(2*math.Pi)&fraction
		if math.Float64frombits(turns) > a {
			turns -= 1 << 52
		}
		a -= math.Float64frombits(turns)
	}
	return a
}

// sinTail returns (sin r − r)/r³, given z = r².
func sinTail[F Float](z F) F {
	y := F(1.0 / 362880)
	if !floats.Is32[F]() {
		y = horner(1.0/355687428096000, z, -1.0/1307674368000)
		y = horner(y, z, 1.0/6227020800)
		y = horner(y, z, -1.0/39916800)
		y = horner(y, z, 1.0/362880)
	}
	y = horner(y, z, -1.0/5040)
	y = horner(y, z, 1.0/120)
	return horner(y, z, -1.0/6)
}

// cosTail returns (cos r − 1)/r², given z = r².
func cosTail[F Float](z F) F {
	y := F(-1.0 / 3628800)
	if !floats.Is32[F]() {
		y = horner(1.0/20922789888000, z, -1.0/87178291200)
		y = horner(y, z, 1.0/479001600)
		y = horner(y, z, -1.0/3628800)
	}
	y = horner(y, z, 1.0/40320)
	y = horner(y, z, -1.0/720)
	y = horner(y, z, 1.0/24)
	return horner(y, z, -1.0/2)
}
