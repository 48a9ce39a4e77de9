package kernels

import (
	"math"

	"github.com/swath-ecs/swath/internal/floats"
	"github.com/swath-ecs/swath/internal/isa"
	"github.com/swath-ecs/swath/kernels/asm"
)

// A Lattice divides space into equal squares or cubes. In two dimensions the
// third elements are ignored.
type Lattice[F Float] struct {
	Origin   [3]F   // the lowest corner
	CellSize F      // the edge of a cell; positive
	Cells    [3]int // cells on each axis; positive, with a product that fits an int32
}

// CellKeys sets keys[i] to the cell of l that holds row i of pos, numbered
// x + Cells[0]*(y + Cells[1]*z). Rows have dim lanes, 2 or 3. On each axis the
// coordinate is floor((p-Origin)/CellSize), clamped to the lattice, and 0 for NaN.
func CellKeys[F Float](keys []int32, pos []F, dim int, l Lattice[F]) {
	checkRows("CellKeys", "keys", len(keys), countRows("CellKeys", "pos", len(pos), dim))
	if l.CellSize <= 0 || math.IsNaN(float64(l.CellSize)) {
		panic(misuse("CellKeys", "cell size is %v; it must be positive", float64(l.CellSize)))
	}
	total := 1.0
	for _, count := range l.Cells[:dim] {
		if total *= float64(count); count < 1 || total > math.MaxInt32 {
			panic(misuse("CellKeys", "cell counts are %v; they must be positive and their product must fit an int32", l.Cells))
		}
	}
	n := 0
	if (!floats.Is32[F]() || total <= 1<<24) && !mayOverflow(&l.Origin) { // the assembly counts cells in floats
		grid := [7]F{l.Origin[0], l.Origin[1], l.Origin[2], F(l.Cells[0]), F(l.Cells[1]), F(l.Cells[2]), l.CellSize}
		n = asm.Run(byDim[F](dim, isa.CellKeys2, isa.CellKeys3), len(keys), data(keys), data(pos), addr(&grid), nil)
	}
	for i := n; i < len(keys); i++ {
		key := 0
		for axis := dim - 1; axis >= 0; axis-- {
			key = key*l.Cells[axis] + cellGeneric(cellsFrom(l.Origin[axis], pos[i*dim+axis], l.CellSize), l.Cells[axis])
		}
		keys[i] = int32(key)
	}
}

// cellsFrom returns (x-origin)/size, even if the difference overflows.
func cellsFrom[F Float](origin, x, size F) F {
	if d := x - origin; floats.Finite(d) {
		return d / size
	}
	return (mul(x, 0.5) - mul(origin, 0.5)) / size * 2
}

func cellGeneric[F Float](x F, count int) int {
	switch {
	case float64(x) >= float64(count):
		return count - 1
	case x > 0:
		return int(x)
	}
	return 0
}
