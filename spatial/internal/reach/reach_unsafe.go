package reach

import (
	"unsafe"

	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
)

// Find sets a bit of each element of near for each member whose squared distance from that point is at most limit.
func Find[F kernels.Float](near []uint32, points []motion.Vec3[F], members *[Squad]motion.Vec3[F], limit F) {
	first := unsafe.Pointer(unsafe.SliceData(points))
	if unsafe.Sizeof(limit) == 4 {
		find32Rows(near, unsafe.Slice((*motion.Vec3[float32])(first), len(points)), *(*[Squad]motion.Vec3[float32])(unsafe.Pointer(members)), float32(limit))
	} else {
		find64Rows(near, unsafe.Slice((*motion.Vec3[float64])(first), len(points)), *(*[Squad]motion.Vec3[float64])(unsafe.Pointer(members)), float64(limit))
	}
}
