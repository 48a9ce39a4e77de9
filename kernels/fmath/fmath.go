// Package fmath has elementary functions that give the same bits on every
// machine, which those of package math do not. They are written in the language
// of swathgen, so kernels may call them as well as ordinary Go.
//
// The sign and payload of a NaN are not specified.
package fmath

import (
	"math"

	"github.com/swath-ecs/swath/internal/floats"
)

// Float is either precision.
type Float interface{ ~float32 | ~float64 }

// Abs returns the absolute value of x.
func Abs[F Float](x F) F {
	if floats.Is32[F]() {
		return F(math.Float32frombits(math.Float32bits(float32(x)) &^ (1 << 31)))
	}
	return F(math.Abs(float64(x)))
}

// Sqrt returns the correctly rounded square root of x.
func Sqrt[F Float](x F) F { return F(math.Sqrt(float64(x))) }

// Floor returns the greatest whole number not above x.
func Floor[F Float](x F) F { return F(math.Floor(float64(x))) }

// mul returns a product that Go's compiler may not fuse with a sum.
func mul[F Float](x, y F) F {
	return F(x * y) //nolint:unconvert // the conversion forces the rounding
}

// horner is one step in the evaluation of a polynomial.
func horner[F Float](y, x, term F) F { return mul(y, x) + term }

// rounder is the number whose addition rounds to an integer, and leaves that integer in the lowest bits.
func rounder[F Float]() F { return floats.By[F](0x1.8p23, 0x1.8p52) }

// nearest returns x*factor rounded to an integer.
func nearest[F Float](x, factor F) F { return mul(x, factor) + rounder[F]() - rounder[F]() }
