package spatial

import (
	"math"

	"github.com/swath-ecs/swath/internal/floats"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/kernels/fmath"
	"github.com/swath-ecs/swath/motion"
)

// A Box is the space from Min to Max on each axis, faces included. It may be
// flat or infinite. It is empty if Min exceeds Max on some axis, or if either
// has a NaN.
type Box[F kernels.Float] struct{ Min, Max motion.Vec3[F] }

func (b *Box[F]) empty() bool {
	ordered := b.Min.X <= b.Max.X && b.Min.Y <= b.Max.Y && b.Min.Z <= b.Max.Z
	return !ordered
}

// nowhere returns the empty box that adds nothing to a union.
func nowhere[F kernels.Float]() Box[F] {
	inf := F(math.Inf(1))
	return Box[F]{motion.Vec3[F]{X: inf, Y: inf, Z: inf}, motion.Vec3[F]{X: -inf, Y: -inf, Z: -inf}}
}

func (b *Box[F]) include(c *Box[F]) {
	b.Min = motion.Vec3[F]{X: min(b.Min.X, c.Min.X), Y: min(b.Min.Y, c.Min.Y), Z: min(b.Min.Z, c.Min.Z)}
	b.Max = motion.Vec3[F]{X: max(b.Max.X, c.Max.X), Y: max(b.Max.Y, c.Max.Y), Z: max(b.Max.Z, c.Max.Z)}
}

// meets reports whether two boxes that are not empty share a point.
func (b *Box[F]) meets(c *Box[F]) bool {
	return b.Min.X <= c.Max.X && c.Min.X <= b.Max.X &&
		b.Min.Y <= c.Max.Y && c.Min.Y <= b.Max.Y &&
		b.Min.Z <= c.Max.Z && c.Min.Z <= b.Max.Z
}

func (b *Box[F]) girth() F {
	return (b.Max.X - b.Min.X) + (b.Max.Y - b.Min.Y) + (b.Max.Z - b.Min.Z)
}

// mul returns a product that no platform fuses with the addition that follows.
func mul[F kernels.Float](a, b F) F {
	return F(a * b) //nolint:unconvert // the conversion is what rounds it
}

func dot[F kernels.Float](a, b motion.Vec3[F]) F {
	return mul(a.X, b.X) + mul(a.Y, b.Y) + mul(a.Z, b.Z)
}

func cross[F kernels.Float](a, b motion.Vec3[F]) motion.Vec3[F] {
	return motion.Vec3[F]{X: mul(a.Y, b.Z) - mul(a.Z, b.Y), Y: mul(a.Z, b.X) - mul(a.X, b.Z), Z: mul(a.X, b.Y) - mul(a.Y, b.X)}
}

func sub[F kernels.Float](a, b motion.Vec3[F]) motion.Vec3[F] {
	return motion.Vec3[F]{X: a.X - b.X, Y: a.Y - b.Y, Z: a.Z - b.Z}
}

func div[F kernels.Float](v motion.Vec3[F], by F) motion.Vec3[F] {
	return motion.Vec3[F]{X: v.X / by, Y: v.Y / by, Z: v.Z / by}
}

// longest returns the greatest magnitude on any axis.
func longest[F kernels.Float](v motion.Vec3[F]) F {
	return max(fmath.Abs(v.X), fmath.Abs(v.Y), fmath.Abs(v.Z))
}

func lanesOf[F kernels.Float](v motion.Vec3[F]) [3]F { return [3]F{v.X, v.Y, v.Z} }

func allFinite[F kernels.Float](v [3]F) bool {
	return floats.Finite(v[0]) && floats.Finite(v[1]) && floats.Finite(v[2])
}
