package spatial

import (
	"math"

	"github.com/swath-ecs/swath/internal/floats"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
)

// Squares leave the range of F long before lengths do. Where they would, lengths
// are first multiplied by a power of two, which rounds nothing that matters.

// squareRange returns the least length with a normal square, and the power of two
// that makes every lesser length's square normal. Its reciprocal serves for huge ones.
func squareRange[F kernels.Float]() (least, lift F) {
	return floats.By[F](0x1p-63, 0x1p-511), floats.By[F](0x1p90, 0x1p600)
}

// leastSquare returns the least normal number.
func leastSquare[F kernels.Float]() F { return floats.By[F](0x1p-126, 0x1p-1022) }

// A ball tells which offsets are within a radius.
type ball[F kernels.Float] struct {
	scale F // of lengths; 1 for all but extreme radii
	limit F // the square of the scaled radius
}

func newBall[F kernels.Float](radius F) ball[F] {
	least, lift := squareRange[F]()
	switch square := radius * radius; {
	case radius < least && !floats.Finite(1/square):
		return ball[F]{lift, (radius * lift) * (radius * lift)}
	case !floats.Finite(square) && floats.Finite(radius):
		return ball[F]{1 / lift, (radius / lift) * (radius / lift)}
	default:
		return ball[F]{1, square}
	}
}

func (b ball[F]) holds(d motion.Vec3[F]) bool { return scaledSquare(d, b.scale) <= b.limit }

func scaledSquare[F kernels.Float](d motion.Vec3[F], scale F) F {
	x, y, z := d.X*scale, d.Y*scale, d.Z*scale
	return mul(x, x) + mul(y, y) + mul(z, z)
}

// closeReach returns a distance that takes in whatever rounding lets pass for
// being within radius.
func closeReach[F kernels.Float](radius F) F {
	relative, _ := precision[F]()
	return radius + mul(radius, relative)
}

// reachOf is closeReach with a margin. Where cells go round, the window that it
// gives decides the order of a search.
func reachOf[F kernels.Float](radius F) F {
	if !floats.Finite(radius * radius) {
		return F(math.Inf(1))
	}
	_, tiny := precision[F]()
	return closeReach(radius) + tiny
}

// nearer orders neighbours by distance, and then by entity.
func nearer[F kernels.Float](a, b Neighbor[F]) bool {
	x, y := a.Dist2, b.Dist2
	switch _, lift := squareRange[F](); {
	case max(x, y) < leastSquare[F]():
		x, y = scaledSquare(a.Offset, lift), scaledSquare(b.Offset, lift)
	case x == y && !floats.Finite(x):
		x, y = scaledSquare(a.Offset, 1/lift), scaledSquare(b.Offset, 1/lift)
	}
	return x < y || x == y && a.Entity < b.Entity
}
