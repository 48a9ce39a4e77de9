package kernels

import (
	"github.com/swath-ecs/swath/internal/isa"
	"github.com/swath-ecs/swath/kernels/asm"
	"github.com/swath-ecs/swath/kernels/fmath"
)

// Exp sets dst[i] to e to the power src[i], as [fmath.Exp] does.
func Exp[F Float](dst, src []F) {
	for i := startUnary("Exp", isa.Exp, dst, src); i < len(dst); i++ {
		dst[i] = fmath.Exp(src[i])
	}
}

// Log sets dst[i] to the natural logarithm of src[i], as [fmath.Log] does.
func Log[F Float](dst, src []F) {
	for i := startUnary("Log", isa.Log, dst, src); i < len(dst); i++ {
		dst[i] = fmath.Log(src[i])
	}
}

// SinCos sets sin[i] and cos[i] to the sine and cosine of src[i] radians, as
// [fmath.SinCos] does. Either may be src, but they must not overlap each other.
func SinCos[F Float](sin, cos, src []F) {
	checkPair("SinCos", "sin and src", sin, src)
	checkPair("SinCos", "cos and src", cos, src)
	checkApart("SinCos", "sin and cos", sin, cos)
	for i := asm.Run(routine[F](isa.SinCos), len(src), data(sin), data(cos), data(src), nil); i < len(src); i++ {
		sin[i], cos[i] = fmath.SinCos(src[i])
	}
}

// Go's compiler inlines the helpers of these functions only where it has read
// package fmath itself, so they are compiled here, for every caller.
var _ = [...]any{fmath.Exp[float32], fmath.Exp[float64], fmath.Log[float32], fmath.Log[float64], fmath.SinCos[float32], fmath.SinCos[float64]}
