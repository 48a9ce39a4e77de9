package lattice

import (
	"fmt"
	"iter"
)

// Moore yields the cells other than c that are within radius of it along every
// axis, in the order of their offsets. It leaves out those beyond a bounded edge.
//
// It panics if the radius is below 1 or above the longest side, or if a periodic
// lattice is so small that a cell would come twice.
func (s Shape) Moore(c Cell, radius int) iter.Seq[Cell] {
	return func(yield func(Cell) bool) { s.neighbours(c, radius, false, yield) }
}

// VonNeumann is [Shape.Moore] for the cells that are within radius steps along the axes.
func (s Shape) VonNeumann(c Cell, radius int) iter.Seq[Cell] {
	return func(yield func(Cell) bool) { s.neighbours(c, radius, true, yield) }
}

func (s Shape) neighbours(c Cell, radius int, diamond bool, yield func(Cell) bool) {
	if err := s.checkRadius(radius); err != nil {
		panic(err.Error())
	}
	s.mustHave(c)
	centre := s.Point(c)
	eachOffset(radius, s.Depth > 0, diamond, func(offset Point) bool {
		neighbour := s.Cell(centre.Add(offset))
		return neighbour == Nowhere || yield(neighbour)
	})
}

func (s Shape) checkRadius(radius int) error {
	shortest := min(s.Width, s.Height)
	if s.Depth > 0 {
		shortest = min(shortest, s.Depth)
	}
	switch {
	case radius < 1:
		return fmt.Errorf("lattice: the radius is %d; it must be at least 1", radius)
	case radius > max(s.Width, s.Height, s.Depth):
		return fmt.Errorf("lattice: the radius is %d, which is more than any side of %v", radius, s)
	case s.Periodic && radius > (shortest-1)/2:
		return fmt.Errorf("lattice: the radius is %d, so a neighbourhood would overlap itself in %v", radius, s)
	}
	return nil
}

// eachOffset visits a neighbourhood without its centre, until visit returns false.
// Swathgen knows this function by name and unrolls it, in the same order.
func eachOffset(radius int, solid, diamond bool, visit func(Point) bool) {
	if radius < 1 {
		panic(fmt.Sprintf("lattice: the radius is %d; it must be at least 1", radius))
	}
	depth := 0
	if solid {
		depth = radius
	}
	for z := -depth; z <= depth; z++ {
		for y := -radius; y <= radius; y++ {
			width := radius
			if diamond {
				width -= abs(y) + abs(z)
			}
			for x := -width; x <= width; x++ {
				if x|y|z != 0 && !visit(Point{x, y, z}) {
					return
				}
			}
		}
	}
}

func abs(i int) int { return max(i, -i) }
