package kernels

import (
	"math"

	"github.com/swath-ecs/swath/internal/isa"
	"github.com/swath-ecs/swath/kernels/asm"
	"github.com/swath-ecs/swath/kernels/fmath"
)

// startBinary checks the arguments of kernel fn, lets the assembly do what it
// can, and returns the index at which the scalar loop takes over. On the
// scalar level that is 0.
func startBinary[F Float](fn string, k isa.Kernel, dst, a, b []F) int {
	checkPair(fn, "dst and a", dst, a)
	checkPair(fn, "dst and b", dst, b)
	return asm.Run(routine[F](k), len(dst), data(dst), data(a), data(b), nil)
}

// startUnary is startBinary for a kernel with one input.
func startUnary[F Float](fn string, k isa.Kernel, dst, src []F) int {
	checkPair(fn, "dst and src", dst, src)
	return asm.Run(routine[F](k), len(dst), data(dst), data(src), nil, nil)
}

// Add sets dst[i] = a[i] + b[i].
func Add[F Float](dst, a, b []F) {
	for i := startBinary("Add", isa.Add, dst, a, b); i < len(dst); i++ {
		dst[i] = a[i] + b[i]
	}
}

// Sub sets dst[i] = a[i] - b[i].
func Sub[F Float](dst, a, b []F) {
	for i := startBinary("Sub", isa.Sub, dst, a, b); i < len(dst); i++ {
		dst[i] = a[i] - b[i]
	}
}

// Mul sets dst[i] = a[i] * b[i].
func Mul[F Float](dst, a, b []F) {
	for i := startBinary("Mul", isa.Mul, dst, a, b); i < len(dst); i++ {
		dst[i] = a[i] * b[i]
	}
}

// Div sets dst[i] = a[i] / b[i].
func Div[F Float](dst, a, b []F) {
	for i := startBinary("Div", isa.Div, dst, a, b); i < len(dst); i++ {
		dst[i] = a[i] / b[i]
	}
}

// Min sets dst[i] = min(a[i], b[i]). As with the built-in, NaN wins and -0 is
// less than +0.
func Min[F Float](dst, a, b []F) {
	for i := startBinary("Min", isa.Min, dst, a, b); i < len(dst); i++ {
		dst[i] = min(a[i], b[i])
	}
}

// Max sets dst[i] = max(a[i], b[i]). As with the built-in, NaN wins and -0 is
// less than +0.
func Max[F Float](dst, a, b []F) {
	for i := startBinary("Max", isa.Max, dst, a, b); i < len(dst); i++ {
		dst[i] = max(a[i], b[i])
	}
}

// Clamp sets dst[i] to src[i] limited to [lo, hi]. A lane that is in that
// range or NaN keeps its bits. Either limit may be infinite. If they cross, lo
// wins.
func Clamp[F Float](dst, src []F, lo, hi F) {
	checkPair("Clamp", "dst and src", dst, src)
	n := asm.Run(routine[F](isa.Clamp), len(dst), data(dst), data(src), addr(&[2]F{lo, hi}), nil)
	for i := n; i < len(dst); i++ {
		x := src[i]
		if x > hi {
			x = hi
		}
		if x < lo {
			x = lo
		}
		dst[i] = x
	}
}

// Abs sets dst[i] to the absolute value of src[i].
func Abs[F Float](dst, src []F) {
	for i := startUnary("Abs", isa.Abs, dst, src); i < len(dst); i++ {
		dst[i] = F(math.Abs(float64(src[i])))
	}
}

// Sqrt sets dst[i] to the correctly rounded square root of src[i].
func Sqrt[F Float](dst, src []F) {
	for i := startUnary("Sqrt", isa.Sqrt, dst, src); i < len(dst); i++ {
		dst[i] = fmath.Sqrt(src[i])
	}
}

// Floor sets dst[i] to the greatest whole number not above src[i].
func Floor[F Float](dst, src []F) {
	for i := startUnary("Floor", isa.Floor, dst, src); i < len(dst); i++ {
		dst[i] = fmath.Floor(src[i])
	}
}

// mul returns a product that the compiler may not fuse with a sum, as it
// otherwise would on arm64 and with GOAMD64=v3.
func mul[F Float](x, y F) F {
	return F(x * y) //nolint:unconvert // the conversion forces the rounding
}
