// Package reach finds which members of a squad each of some points is near.
package reach

import (
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
)

//go:generate go run -C ../../../swathgen . ../spatial/internal/reach

// Squad is the number of members: the lanes of the widest vector.
const Squad = 16

func within[F kernels.Float](p *motion.Vec3[F], members *[Squad]motion.Vec3[F], limit F) (near uint32) {
	for i := range Squad / 2 {
		near |= bit(p, &members[i], limit, i)
	}
	// Two short loops are unrolled, where one long one is not.
	for i := Squad / 2; i < Squad; i++ {
		near |= bit(p, &members[i], limit, i)
	}
	return near
}

func bit[F kernels.Float](p, member *motion.Vec3[F], limit F, i int) uint32 {
	if x, y, z := p.X-member.X, p.Y-member.Y, p.Z-member.Z; x*x+y*y+z*z <= limit {
		return 1 << i
	}
	return 0
}

//swath:kernel
func find32(near *uint32, p *motion.Vec3[float32], members [Squad]motion.Vec3[float32], limit float32) {
	*near = within(p, &members, limit)
}

//swath:kernel
func find64(near *uint32, p *motion.Vec3[float64], members [Squad]motion.Vec3[float64], limit float64) {
	*near = within(p, &members, limit)
}
