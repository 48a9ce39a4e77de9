// Package rules has compiled stencils for the tests of package lattice.
package rules

import (
	"github.com/swath-ecs/swath/lattice"
	"github.com/swath-ecs/swath/scheduler"
)

//go:generate go run -C ../../../swathgen . ../lattice/internal/rules

// The systems of the kernels.
var (
	BlurSystem   = blurSystem
	LifeSystem   = lifeSystem
	ClimbSystem  = climbSystem
	SparkSystem  = sparkSystem
	GrazeSystem  = grazeSystem
	StrideSystem = strideSystem
	NumberSystem = numberSystem
	GrowSystem   = growSystem
	RoamSystem   = roamSystem
)

//swath:kernel
func number(n *int32, here *lattice.Here) { *n += int32(here.Cell) }

//swath:kernel
func grow(n *int32, _ *lattice.Here) { *n += 2 }

// roam claims the first empty cell along a diagonal.
//
//swath:kernel
func roam(home, claim *lattice.Cell, shape lattice.Shape, vacancies lattice.Vacancies) {
	*claim = lattice.Nowhere
	for d := 3; d > 0; d-- {
		if c := shape.Cell(shape.Point(*home).Add(lattice.Point{X: d, Y: -d})); vacancies.Empty(c) {
			*claim = c
		}
	}
}

// blur weighs each neighbour by its offset, so any mistake in those shows.
//
//swath:kernel
func blur(t *float32, near *lattice.Near[float32], dt float32) {
	for offset, other := range near.VonNeumann(2) {
		*t += dt * float32(offset.X+3*offset.Y) * other
	}
	*t -= opposite(near, 1, 2)
}

func opposite(near *lattice.Near[float32], dx, dy int) float32 { return near.At(-dx, -dy) }

//swath:kernel
func life(alive *bool, near *lattice.Near[bool]) {
	count := int32(0)
	for _, other := range near.Moore3(1) {
		if other {
			count++
		}
	}
	*alive = count%3 == 1 || *alive && count > 12
}

// Ground is a cell with fields of several sizes.
type Ground struct {
	Height float64
	Wet    bool
	Steps  int16
}

// climb finds the first dry neighbour that is higher, and leaves its loop in every way.
//
//swath:kernel
func climb(way *int32, own *Ground, near *lattice.Near[Ground]) {
	for offset, other := range near.VonNeumann3(1) {
		if other.Wet {
			continue
		}
		if other.Steps < 0 {
			return
		}
		if other.Height > own.Height {
			*way = int32(offset.X + 10*offset.Y + 100*offset.Z)
			break
		}
	}
	*way += 1000
}

//swath:kernel
func spark(heat *float32, near *lattice.Near[float32], dice *scheduler.Dice) {
	*heat = near.At(1, 0)/2 + dice.Float32()
}

// graze runs on entities, and reads a field as a table.
//
//swath:kernel
func graze(cell *lattice.Cell, food *float32, grass []float32) { *food += grass[*cell] }

//swath:kernel
func stride(cell *lattice.Cell, shape lattice.Shape, offset lattice.Point) {
	*cell = shape.Cell(shape.Point(*cell).Add(offset))
}
