package kernels

import (
	"github.com/swath-ecs/swath/kernels/asm"
	"github.com/swath-ecs/swath/kernels/internal/isa"
)

// Below these sizes a plain loop is done before assembly has started. Only
// the kernels that meet many tiny tables bother to ask.
const (
	fewRows  = 8
	fewLanes = 3 * fewRows
)

// AddVec sets dst[i] = src[i] + vec[i%len(vec)].
//
// Like every kernel whose name ends in Vec, it takes one to four values that
// repeat over the lanes, and len(src) must be a multiple of their number. One
// value makes it an operation with a scalar.
func AddVec[F Float](dst, src []F, vec ...F) {
	if !paired(dst, src) {
		panic(unpaired("AddVec", "dst and src", len(dst), len(src)))
	}
	if len(vec) != 3 || uint(len(src))%3 != 0 {
		v := repeat4("AddVec", len(src), vec)
		n := asm.Run(routine[F](isa.AddVec4), len(src), data(dst), data(src), addr(&v), nil)
		addVec4Generic(dst[n:], src[n:], &v)
		return
	}
	x, y, z := vec[0], vec[1], vec[2]
	if len(src) >= fewLanes {
		n := 3 * asm.Run(routine[F](isa.AddVec3), len(src)/3, data(dst), data(src), addr(&[3]F{x, y, z}), nil)
		dst, src = dst[n:], src[n:]
	}
	addVec3Generic(dst, src, x, y, z)
}

func addVec3Generic[F Float](dst, src []F, x, y, z F) {
	dst = dst[:len(src)]
	for i := 2; i < len(src); i += 3 {
		dst[i-2], dst[i-1], dst[i] = src[i-2]+x, src[i-1]+y, src[i]+z
	}
}

func addVec4Generic[F Float](dst, src []F, v *[4]F) {
	for i, s := range src {
		dst[i] = s + v[i&3]
	}
}

// MulVec sets dst[i] = src[i] * vec[i%len(vec)]. See [AddVec] for vec.
func MulVec[F Float](dst, src []F, vec ...F) {
	if !paired(dst, src) {
		panic(unpaired("MulVec", "dst and src", len(dst), len(src)))
	}
	switch {
	case len(vec) == 1 && len(src) < fewLanes:
		mulVec1Generic(dst, src, vec[0])
	case len(vec) == 3 && uint(len(src))%3 == 0:
		x, y, z := vec[0], vec[1], vec[2]
		if len(src) >= fewLanes {
			n := 3 * asm.Run(routine[F](isa.MulVec3), len(src)/3, data(dst), data(src), addr(&[3]F{x, y, z}), nil)
			dst, src = dst[n:], src[n:]
		}
		mulVec3Generic(dst, src, x, y, z)
	default:
		v := repeat4("MulVec", len(src), vec)
		n := asm.Run(routine[F](isa.MulVec4), len(src), data(dst), data(src), addr(&v), nil)
		mulVec4Generic(dst[n:], src[n:], &v)
	}
}

func mulVec1Generic[F Float](dst, src []F, x F) {
	dst = dst[:len(src)]
	for i, s := range src {
		dst[i] = s * x
	}
}

func mulVec3Generic[F Float](dst, src []F, x, y, z F) {
	dst = dst[:len(src)]
	for i := 2; i < len(src); i += 3 {
		dst[i-2], dst[i-1], dst[i] = src[i-2]*x, src[i-1]*y, src[i]*z
	}
}

func mulVec4Generic[F Float](dst, src []F, v *[4]F) {
	for i, s := range src {
		dst[i] = s * v[i&3]
	}
}

// SubFromVec sets dst[i] = vec[i%len(vec)] - src[i], which for positions is
// the way from each to the point vec. See [AddVec] for vec.
func SubFromVec[F Float](dst, src []F, vec ...F) {
	checkPair("SubFromVec", "dst and src", dst, src)
	if len(vec) == 3 && len(src)%3 == 0 {
		v := [3]F(vec)
		n := 3 * asm.Run(routine[F](isa.SubFromVec3), len(src)/3, data(dst), data(src), addr(&v), nil)
		for i := n; i < len(src); i += 3 {
			dst[i], dst[i+1], dst[i+2] = v[0]-src[i], v[1]-src[i+1], v[2]-src[i+2]
		}
		return
	}
	v := repeat4("SubFromVec", len(src), vec)
	n := asm.Run(routine[F](isa.SubFromVec4), len(src), data(dst), data(src), addr(&v), nil)
	for i := n; i < len(src); i++ {
		dst[i] = v[i&3] - src[i]
	}
}

// repeat4 repeats one, two or four values to make four, so that one routine
// serves all three cases. It panics unless vec suits a slice of length n.
// Callers deal with three values that do suit it.
func repeat4[F Float](fn string, n int, vec []F) [4]F {
	last := len(vec) - 1
	if last < 0 || last > 3 {
		panic(misuse(fn, "vec has %d values; it must have 1 to 4", len(vec)))
	}
	if last == 2 || n&last != 0 {
		panic(ragged(fn, "src", n, len(vec)))
	}
	return [4]F{vec[0], vec[1&last], vec[2&last], vec[last]}
}
