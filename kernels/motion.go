package kernels

import (
	"github.com/swath-ecs/swath/internal/floats"
	"github.com/swath-ecs/swath/internal/isa"
	"github.com/swath-ecs/swath/kernels/asm"
	"github.com/swath-ecs/swath/kernels/fmath"
)

// AddScaled sets dst[i] += src[i] * scale. The product is rounded before it
// is added.
func AddScaled[F Float](dst, src []F, scale F) {
	if !paired(dst, src) {
		panic(unpaired("AddScaled", "dst and src", len(dst), len(src)))
	}
	if len(src) < fewLanes {
		addScaledGeneric(dst, src, scale)
		return
	}
	x := scale // only the copy has to live in memory
	if n := asm.Run(routine[F](isa.AddScaled), len(src), data(dst), data(src), addr(&x), nil); n < len(src) {
		addScaledGeneric(dst[n:], src[n:], x)
	}
}

func addScaledGeneric[F Float](dst, src []F, scale F) {
	dst = dst[:len(src)]
	for i, s := range src {
		dst[i] += mul(s, scale)
	}
}

// Bounce keeps the rows of pos, which have dim lanes, 2 or 3, in the box from lo
// to hi. On each axis, a position outside the box moves to the wall, and its
// velocity, if it points outward, is multiplied by -restitution. A position that
// is on a wall or NaN is left alone. pos and vel must not overlap.
func Bounce[F Float](pos, vel []F, dim int, lo, hi [3]F, restitution F) {
	rows := len(pos) / 3
	if dim != 3 || 3*rows != len(pos) || len(pos) != len(vel) || overlap(pos, vel) {
		checkLen("Bounce", "pos and vel", len(pos), len(vel))
		checkApart("Bounce", "pos and vel", pos, vel)
		rows = countRows("Bounce", "pos", len(pos), dim)
	}
	// The assembly clamps, which comes to the same only if the box is upright.
	if len(pos) >= fewLanes && lo[0] <= hi[0] && lo[1] <= hi[1] && (lo[2] <= hi[2] || dim == 2) {
		var box [7]F
		box[0], box[1], box[2] = lo[0], lo[1], lo[2]
		box[3], box[4], box[5] = hi[0], hi[1], hi[2]
		box[6] = -restitution
		n := dim * asm.Run(byDim[F](dim, isa.Bounce2, isa.Bounce3), rows, data(pos), data(vel), addr(&box), nil)
		if n == len(pos) {
			return
		}
		pos, vel = pos[n:], vel[n:]
	}
	vel = vel[:len(pos)]
	if dim == 2 {
		for i := 1; i < len(pos); i += 2 {
			bounceGeneric(&pos[i-1], &vel[i-1], lo[0], hi[0], -restitution)
			bounceGeneric(&pos[i], &vel[i], lo[1], hi[1], -restitution)
		}
		return
	}
	for i := 2; i < len(pos); i += 3 {
		bounceGeneric(&pos[i-2], &vel[i-2], lo[0], hi[0], -restitution)
		bounceGeneric(&pos[i-1], &vel[i-1], lo[1], hi[1], -restitution)
		bounceGeneric(&pos[i], &vel[i], lo[2], hi[2], -restitution)
	}
}

func bounceGeneric[F Float](p, v *F, lo, hi, factor F) {
	if *p < lo {
		*p = lo
		if *v < 0 {
			*v *= factor
		}
	} else if *p > hi {
		*p = hi
		if *v > 0 {
			*v *= factor
		}
	}
}

// Wrap brings the rows of pos, which have dim lanes, 2 or 3, back into the box
// [lo, hi) from the opposite side, however far out they are. A lane that is
// inside or NaN keeps its bits. hi itself goes to lo, as do infinities and every
// lane of an axis with hi <= lo.
func Wrap[F Float](pos []F, dim int, lo, hi [3]F) {
	rows := countRows("Wrap", "pos", len(pos), dim)
	n := 0
	if !mayOverflow(&lo) {
		n = dim * asm.Run(byDim[F](dim, isa.Wrap2, isa.Wrap3), rows, data(pos), addr(&lo), addr(&hi), nil)
	}
	for i := n; i < len(pos); i += dim {
		for axis, p := range pos[i : i+dim] {
			if p < lo[axis] || p >= hi[axis] {
				pos[i+axis] = wrapGeneric(p, lo[axis], hi[axis])
			}
		}
	}
}

func wrapGeneric[F Float](p, lo, hi F) F {
	d, width := p-lo, hi-lo
	if (!floats.Finite(d) || !floats.Finite(width)) && floats.Finite(p) && floats.Finite(lo) && floats.Finite(hi) {
		p = 4 * wrapGeneric(mul(p, 0.25), mul(lo, 0.25), mul(hi, 0.25))
	} else {
		p = lo + (d - mul(fmath.Floor(d/width), width))
	}
	if p >= lo && p < hi {
		return p
	}
	return lo // rounding reached a wall, or the arithmetic gave NaN
}
