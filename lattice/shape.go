package lattice

import (
	"errors"
	"fmt"
	"math"

	"github.com/swath-ecs/swath/internal/memory"
)

// A Cell is the number of a cell, and its index in a field's slice. X counts fastest, then Y, then Z.
type Cell int32

// Nowhere is no cell.
const Nowhere Cell = -1

// A Point is the coordinates of a cell, or the offset from one cell to another.
type Point struct{ X, Y, Z int }

// Add returns p moved by an offset.
func (p Point) Add(offset Point) Point { return Point{p.X + offset.X, p.Y + offset.Y, p.Z + offset.Z} }

// A Shape is the extent of a lattice.
type Shape struct {
	Width, Height int
	Depth         int  // zero in two dimensions
	Periodic      bool // each edge joins the opposite one
}

// ErrTooLarge is matched by the error for a lattice with too many cells, or one that the process has no memory for.
var ErrTooLarge = errors.New("lattice: too large")

// Len returns the number of cells.
func (s Shape) Len() int { return s.Width * s.Height * s.planes() }

func (s Shape) planes() int { return max(s.Depth, 1) }

// Cell returns the cell at p. Beyond an edge that is the cell which p wraps
// around to if the lattice is periodic, and [Nowhere] if it is not.
func (s Shape) Cell(p Point) Cell {
	// Kernels call this, and skip the rest unless some row is beyond an edge.
	if uint(p.X) < uint(s.Width) && uint(p.Y) < uint(s.Height) && uint(p.Z) < uint(s.planes()) {
		return (Cell(p.Z)*Cell(s.Height)+Cell(p.Y))*Cell(s.Width) + Cell(p.X)
	}
	return s.cellBeyond(p)
}

func (s Shape) cellBeyond(p Point) Cell {
	x, y, z := s.wrap(p.X, s.Width), s.wrap(p.Y, s.Height), s.wrap(p.Z, s.planes())
	if x|y|z < 0 {
		return Nowhere
	}
	return Cell((z*s.Height+y)*s.Width + x)
}

// wrap returns a coordinate below side, or -1 if i is beyond a bounded edge.
func (s Shape) wrap(i, side int) int {
	switch {
	case uint(i) < uint(side):
		return i
	case !s.Periodic:
		return -1
	case -side <= i && i < 0:
		return i + side
	case i > 0 && i-side < side:
		return i - side
	case i%side < 0:
		return i%side + side
	}
	return i % side
}

// Point returns the coordinates of c. It panics if the lattice has no such cell.
func (s Shape) Point(c Cell) Point {
	// Kernels call this, so the message is a constant and the divisions have 32 bits.
	if !s.has(c) {
		panic("lattice: Point of a cell that the lattice does not have")
	}
	line := int(int32(c) / int32(s.Width))
	z := int(int32(line) / int32(s.Height))
	return Point{int(c) - line*s.Width, line - z*s.Height, z}
}

func (s Shape) has(c Cell) bool { return uint(c) < uint(s.Len()) }

func (s Shape) mustHave(c Cell) {
	if !s.has(c) {
		panic(fmt.Sprintf("lattice: no cell %d in a lattice of %v", c, s))
	}
}

// String returns text such as "100 × 50, periodic".
func (s Shape) String() string {
	text := fmt.Sprintf("%d × %d", s.Width, s.Height)
	if s.Depth != 0 {
		text += fmt.Sprintf(" × %d", s.Depth)
	}
	if s.Periodic {
		text += ", periodic"
	}
	return text
}

// check refuses a shape that makes no sense, or has more cells than a Cell can number.
func (s Shape) check() error {
	switch {
	case s.Width < 1:
		return fmt.Errorf("lattice: Width is %d; it must be at least 1", s.Width)
	case s.Height < 1:
		return fmt.Errorf("lattice: Height is %d; it must be at least 1", s.Height)
	case s.Depth < 0:
		return fmt.Errorf("lattice: Depth is %d; it must be at least 1, or 0 for two dimensions", s.Depth)
	case float64(s.Width)*float64(s.Height)*float64(s.planes()) > math.MaxInt32:
		return fmt.Errorf("%w: %v is over %d cells", ErrTooLarge, s, math.MaxInt32)
	}
	return nil
}

// checkMemory refuses an allocation that would end the process.
func checkMemory(what string, bytes float64) error {
	if room := memory.Usable(); bytes > room {
		return fmt.Errorf("%w: %s needs %.0f bytes, and the process has room for %.0f", ErrTooLarge, what, bytes, room)
	}
	return nil
}
