package spatial

import (
	"unsafe"

	"github.com/swath-ecs/swath/internal/isa"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/kernels/asm"
	"github.com/swath-ecs/swath/motion"
)

// squadCapacity returns the most targets in a squad, which is whole vectors. A
// squad of fewer than eight would not repay the search for its cells.
func squadCapacity[F kernels.Float]() int {
	if kernels.Current() == kernels.AVX512 && unsafe.Sizeof(F(0)) == 4 {
		return maxTargets
	}
	return 8
}

// addVectors has the assembly add the queued runs, of which there must be some,
// and returns how many targets it served. The lanes past the squad's size hold
// leftovers, whose sums nothing reads.
func (q *squad[F]) addVectors() int {
	kernel := [2][2]isa.Kernel{{isa.Near2, isa.Near3}, {isa.NearValues2, isa.NearValues3}}[oneIf(q.width > 0)][q.dim-2]
	return asm.Run(isa.Routine{Kernel: kernel, LaneSize: uint8(unsafe.Sizeof(F(0)))}, q.capacity,
		unsafe.Pointer(&q.sums), unsafe.Pointer(&q.targets), unsafe.Pointer(&q.rule), unsafe.Pointer(&q.runs))
}

// slices returns the run's points, and its values, which have so many lanes each.
// Whoever queued the run has made sure that count of both lie behind its pointers.
func (r sourceRun[F]) slices(lanes int) ([]motion.Vec3[F], []F) {
	return unsafe.Slice(r.point, r.count), unsafe.Slice(r.value, r.count*lanes)
}
