package kernels

import (
	"github.com/swath-ecs/swath/internal/isa"
	"github.com/swath-ecs/swath/kernels/asm"
	"github.com/swath-ecs/swath/kernels/fmath"
	"github.com/swath-ecs/swath/kernels/internal/item"
)

// byDim names the routine for rows of dim lanes, where dim is 2 or 3.
func byDim[F Float](dim int, two, three isa.Kernel) isa.Routine {
	if dim == 2 {
		return routine[F](two)
	}
	return routine[F](three)
}

// Dot sets dst[i] to the dot product of row i of a and row i of b. Rows have
// dim lanes, 2 or 3, and their products are added from left to right.
func Dot[F Float](dst, a, b []F, dim int) {
	checkLen("Dot", "a and b", len(a), len(b))
	checkRows("Dot", "dst", len(dst), countRows("Dot", "a", len(a), dim))
	checkApart("Dot", "dst and a", dst, a)
	checkApart("Dot", "dst and b", dst, b)
	n := asm.Run(byDim[F](dim, isa.Dot2, isa.Dot3), len(dst), data(dst), data(a), data(b), nil)
	for i := n; i < len(dst); i++ {
		dst[i] = dotGeneric(a, b, i*dim, dim)
	}
}

// dotGeneric multiplies the rows that start at lane i.
func dotGeneric[F Float](a, b []F, i, dim int) F {
	sum := mul(a[i], b[i]) + mul(a[i+1], b[i+1])
	if dim == 3 {
		sum += mul(a[i+2], b[i+2])
	}
	return sum
}

// Length sets dst[i] to the length of row i of src, which is the square root
// of its [Dot] with itself. It is right even where that overflows or underflows.
func Length[F Float](dst, src []F, dim int) {
	checkRows("Length", "dst", len(dst), countRows("Length", "src", len(src), dim))
	checkApart("Length", "dst and src", dst, src)
	n := asm.Run(byDim[F](dim, isa.QuickLength2, isa.QuickLength3), len(dst), data(dst), data(src), nil, nil)
	if n < len(dst) {
		n += asm.Run(byDim[F](dim, isa.Length2, isa.Length3), len(dst)-n, data(dst[n:]), data(src[n*dim:]), nil, nil)
	}
	for i := n; i < len(dst); i++ {
		if sum := dotGeneric(src, src, i*dim, dim); !item.OutOfRange(sum) {
			dst[i] = fmath.Sqrt(sum)
		} else if dim == 2 {
			item.Length(&dst[i], (*[2]F)(src[2*i:]))
		} else {
			item.Length(&dst[i], (*[3]F)(src[3*i:]))
		}
	}
}

// Normalize sets each row of dst to that row of src times the reciprocal of
// its [Length]. A row of length zero gives zeros, not NaN.
func Normalize[F Float](dst, src []F, dim int) {
	checkPair("Normalize", "dst and src", dst, src)
	rows := countRows("Normalize", "src", len(src), dim)
	n := asm.Run(byDim[F](dim, isa.QuickNormalize2, isa.QuickNormalize3), rows, data(dst), data(src), nil, nil)
	if n < rows {
		n += asm.Run(byDim[F](dim, isa.Normalize2, isa.Normalize3), rows-n, data(dst[n*dim:]), data(src[n*dim:]), nil, nil)
	}
	for i := n * dim; i < len(src); i += dim {
		if sum := dotGeneric(src, src, i, dim); !item.OutOfRange(sum) {
			mulRowGeneric(dst, src, i, dim, 1/fmath.Sqrt(sum))
		} else if dim == 2 {
			item.Normalize[F]((*[2]F)(dst[i:]), (*[2]F)(src[i:]))
		} else {
			item.Normalize[F]((*[3]F)(dst[i:]), (*[3]F)(src[i:]))
		}
	}
}

// ClampLength copies the rows of src to dst, multiplying by limit/length each
// one whose [Length] exceeds limit. A negative limit counts as zero.
func ClampLength[F Float](dst, src []F, dim int, limit F) {
	checkPair("ClampLength", "dst and src", dst, src)
	rows := countRows("ClampLength", "src", len(src), dim)
	limit = max(limit, 0)
	n := asm.Run(byDim[F](dim, isa.QuickClampLength2, isa.QuickClampLength3), rows, data(dst), data(src), addr(&[1]F{limit}), nil)
	if n < rows {
		n += asm.Run(byDim[F](dim, isa.ClampLength2, isa.ClampLength3), rows-n, data(dst[n*dim:]), data(src[n*dim:]), addr(&[1]F{limit}), nil)
	}
	for i := n * dim; i < len(src); i += dim {
		if sum := dotGeneric(src, src, i, dim); !item.OutOfRange(sum) {
			factor := F(1)
			if length := fmath.Sqrt(sum); length > limit {
				factor = limit / length
			}
			mulRowGeneric(dst, src, i, dim, factor)
		} else if dim == 2 {
			item.ClampLength((*[2]F)(dst[i:]), (*[2]F)(src[i:]), limit)
		} else {
			item.ClampLength((*[3]F)(dst[i:]), (*[3]F)(src[i:]), limit)
		}
	}
}

// MulRows sets row i of dst to row i of src times factors[i]. Rows have dim
// lanes, 2 or 3.
func MulRows[F Float](dst, src, factors []F, dim int) {
	checkPair("MulRows", "dst and src", dst, src)
	checkRows("MulRows", "factors", len(factors), countRows("MulRows", "src", len(src), dim))
	checkApart("MulRows", "dst and factors", dst, factors)
	n := asm.Run(byDim[F](dim, isa.MulRows2, isa.MulRows3), len(factors), data(dst), data(src), data(factors), nil)
	for i := n; i < len(factors); i++ {
		mulRowGeneric(dst, src, i*dim, dim, factors[i])
	}
}

// mulRowGeneric scales the row that starts at lane i.
func mulRowGeneric[F Float](dst, src []F, i, dim int, factor F) {
	dst[i], dst[i+1] = src[i]*factor, src[i+1]*factor
	if dim == 3 {
		dst[i+2] = src[i+2] * factor
	}
}

// DivRows sets row i of dst to row i of src divided by divisors[i]. Rows have
// dim lanes, 2 or 3.
func DivRows[F Float](dst, src, divisors []F, dim int) {
	checkPair("DivRows", "dst and src", dst, src)
	checkRows("DivRows", "divisors", len(divisors), countRows("DivRows", "src", len(src), dim))
	checkApart("DivRows", "dst and divisors", dst, divisors)
	n := asm.Run(byDim[F](dim, isa.DivRows2, isa.DivRows3), len(divisors), data(dst), data(src), data(divisors), nil)
	for i := n; i < len(divisors); i++ {
		for lane := i * dim; lane < (i+1)*dim; lane++ {
			dst[lane] = src[lane] / divisors[i]
		}
	}
}
