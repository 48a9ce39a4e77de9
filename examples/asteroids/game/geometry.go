package game

import (
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
)

// A Vec is a point or a velocity on the field, where Z is always zero.
type Vec = motion.Vec3[float32]

var centre = Vec{X: Width / 2, Y: Height / 2}

// Direction returns the unit vector at an angle. Unlike math.Sincos, it gives
// the same bits on every CPU.
func Direction(angle float32) Vec {
	var sin, cos [1]float32
	kernels.SinCos(sin[:], cos[:], []float32{angle})
	return Vec{X: cos[0], Y: sin[0]}
}

// along returns p + d·k.
func along(p, d Vec, k float32) Vec {
	return Vec{X: p.X + float32(d.X*k), Y: p.Y + float32(d.Y*k)}
}

// within reports whether a and b are less than reach apart, by the shortest way
// over the edges of the field.
func within(a, b Vec, reach float32) bool {
	dx, dy := max(a.X-b.X, b.X-a.X), max(a.Y-b.Y, b.Y-a.Y)
	dx, dy = min(dx, Width-dx), min(dy, Height-dy)
	return float32(dx*dx)+float32(dy*dy) < reach*reach
}

// A cell is a square of the field. It is as wide as the longest reach, that of
// the ship to the largest rock, so things that touch are in neighbouring cells.
type cell struct{ column, row int }

const (
	cellSize      = 40
	columns, rows = Width / cellSize, Height / cellSize
)

func cellOf(p Vec) cell { return cell{int(p.X) / cellSize, int(p.Y) / cellSize} }

// neighbourhood returns c and the cells around it.
func (c cell) neighbourhood() (cells [9]cell) {
	for i := range cells {
		cells[i] = cell{(c.column + i%3 - 1 + columns) % columns, (c.row + i/3 - 1 + rows) % rows}
	}
	return cells
}
