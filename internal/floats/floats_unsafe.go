// Package floats helps code that serves both precisions. Is32 and By are in the
// language of swathgen, so kernels may call them.
package floats

import (
	"math"
	"unsafe"
)

// Float is either precision.
type Float interface{ ~float32 | ~float64 }

// Is32 reports whether F is a float32. It is a constant once compiled.
func Is32[F Float]() bool { return unsafe.Sizeof(F(0)) == 4 }

// By chooses a constant by the precision.
func By[F Float](single, double float64) F {
	if unsafe.Sizeof(F(0)) == 4 { // calling Is32 would make callers too costly to inline
		return F(single)
	}
	return F(double)
}

// Finite reports whether x is neither infinite nor NaN.
func Finite[F Float](x F) bool { return math.Abs(float64(x)) <= math.MaxFloat64 }
