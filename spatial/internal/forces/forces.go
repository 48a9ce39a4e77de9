// Package forces has compiled kernels over neighbours for the tests of package spatial.
package forces

import (
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/spatial"
	"github.com/swath-ecs/swath/store"
)

//go:generate go run -C ../../../swathgen . ../spatial/internal/forces

// The systems of the kernels.
var (
	Repel32System = repel32System
	Repel64System = repel64System
	AimSystem     = aimSystem
	GlanceSystem  = glanceSystem
	CountSystem   = countSystem
)

// The kernels as plain Go.
var (
	Repel32 = repel32
	Repel64 = repel64
	Aim     = aim
	Glance  = glance
	Count   = count
)

// repel is a sum whose bits depend on the order of the neighbours.
func repel[F kernels.Float](force *motion.Vec3[F], near *spatial.Neighbors[F, F]) {
	for other := range near.All {
		force.X -= other.Value * other.Offset.X / (1 + other.Dist2)
		force.Y -= other.Value * other.Offset.Y / (1 + other.Dist2)
		force.Z -= other.Value * other.Offset.Z / (1 + other.Dist2)
	}
}

//swath:kernel
func repel32(force *motion.Vec3[float32], near *spatial.Neighbors[float32, float32]) {
	repel(force, near)
}

//swath:kernel
func repel64(force *motion.Vec3[float64], near *spatial.Neighbors[float64, float64]) {
	repel(force, near)
}

// A Target is an enemy, which is a neighbour of another team.
type Target struct {
	Entity store.Entity
	Dist2  float32
	Team   uint8
}

// aim finds the nearest enemy.
//
//swath:kernel
func aim(target *Target, team *uint8, near *spatial.Neighbors[float32, uint8]) {
	*target = Target{Dist2: 1e30}
	for other := range near.All {
		if other.Value != *team && other.Dist2 < target.Dist2 {
			*target = Target{other.Entity, other.Dist2, other.Value}
		}
	}
}

// glance finds the first enemy.
//
//swath:kernel
func glance(target *Target, team *uint8, near *spatial.Neighbors[float32, uint8]) {
	for other := range near.All {
		if other.Value == *team {
			continue
		}
		*target = Target{other.Entity, other.Dist2, other.Value}
		break
	}
}

//swath:kernel
func count(n *int32, near *spatial.Neighbors[float32, struct{}]) {
	for range near.All {
		*n++
	}
}
