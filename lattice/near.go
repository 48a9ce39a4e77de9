package lattice

import (
	"iter"

	"github.com/swath-ecs/swath/scheduler"
)

// Near is the cells around one cell, as they were when the step began. A kernel
// that takes a *Near runs on the cells of a lattice instead of on entities. In a
// kernel, offsets and radii must be constants.
//
// Its methods panic if they reach beyond the step's radius.
type Near[T any] struct {
	lines  [][]T // by offset in Z and then in Y; each begins radius cells before X is zero
	centre int   // the cell's own line
	x      int   // the cell's place in each line
	radius int
	span   int // twice the radius, and one
}

const beyondRadius = "lattice: an offset is beyond the step's radius, or leaves a lattice that has no Depth"

// At returns the cell at an offset in the same plane.
func (n *Near[T]) At(dx, dy int) T {
	// Swathgen knows this method and At3 by name, and loads a shifted line instead.
	if max(uint(dx+n.radius), uint(dy+n.radius)) >= uint(n.span) {
		panic(beyondRadius)
	}
	return n.lines[n.centre+dy][n.x+dx]
}

// At3 returns the cell at an offset in three dimensions.
func (n *Near[T]) At3(dx, dy, dz int) T {
	line := uint(n.centre + dz*n.span + dy)
	if max(uint(dx+n.radius), uint(dy+n.radius)) >= uint(n.span) || line >= uint(len(n.lines)) {
		panic(beyondRadius)
	}
	return n.lines[line][n.x+dx]
}

// Moore yields the offset and value of each other cell of the plane that is within
// radius along both axes. X counts fastest.
func (n *Near[T]) Moore(radius int) iter.Seq2[Point, T] { return n.each(radius, false, false) }

// VonNeumann is [Near.Moore] for the cells that are within radius steps along the axes.
func (n *Near[T]) VonNeumann(radius int) iter.Seq2[Point, T] { return n.each(radius, false, true) }

// Moore3 is [Near.Moore] in three dimensions.
func (n *Near[T]) Moore3(radius int) iter.Seq2[Point, T] { return n.each(radius, true, false) }

// VonNeumann3 is [Near.VonNeumann] in three dimensions.
func (n *Near[T]) VonNeumann3(radius int) iter.Seq2[Point, T] { return n.each(radius, true, true) }

func (n *Near[T]) each(radius int, solid, diamond bool) iter.Seq2[Point, T] {
	return func(yield func(Point, T) bool) {
		eachOffset(radius, solid, diamond, func(offset Point) bool {
			return yield(offset, n.At3(offset.X, offset.Y, offset.Z))
		})
	}
}

// Stencil returns a system that calls rule for every cell of f, in plain Go and on
// all workers. The rule changes the cell, and may look as far as radius.
//
//go:noinline
func Stencil[T any](name string, f *Field[T], radius int, rule func(cell *T, near *Near[T])) scheduler.System {
	return scheduler.System{Name: name, Create: func(s *scheduler.Setup) scheduler.Step {
		sweep := NewSweep(s, f.shape)
		next, window := Writes(s, f), Surveys(sweep, f, radius)
		return sweep.EachLine(func(line *Line) {
			cells := next.In(line)
			for x := range cells {
				rule(&cells[x], window.Near(line, x))
			}
		})
	}}
}
