package diff

import (
	"math"
	"slices"

	"github.com/swath-ecs/swath/internal/compare"
	"github.com/swath-ecs/swath/internal/gotype"
	"github.com/swath-ecs/swath/lattice"
)

// compareCells reports the cells that differ, if both values are lattices of one shape, and returns whether they are.
func (d *differ) compareCells(at Difference, a, b gotype.Value) bool {
	shape, cellsA := asLattice(a)
	other, cellsB := asLattice(b)
	if cellsA.Type == nil || cellsB.Type == nil || shape != other {
		return false
	}
	var c compare.Comparer
	at.Kind = KindCell
	for i := range shape.Len() {
		if x, y := cellsA.Part(i), cellsB.Part(i); !compare.SameBytes(x, y, 1) {
			at.Cell = shape.Point(lattice.Cell(i))
			d.compareValues(&c, at, x, y)
		}
	}
	return true
}

// asLattice returns the shape and the slice of cells of a field's resource, or an absent slice.
// It goes by what a snapshot holds of one, since that need not be registered.
func asLattice(v gotype.Value) (shape lattice.Shape, cells gotype.Value) {
	if !hasFields(v, "Shape", "Cells") || !hasFields(v.Part(0), "Width", "Height", "Depth", "Periodic") {
		return lattice.Shape{}, gotype.Value{}
	}
	saved, cells := v.Part(0), v.Part(1)
	var sides [3]int
	for i := range sides {
		side := saved.Part(i)
		if side.Kind != gotype.Int || side.Int() < 0 || side.Int() > math.MaxInt32 {
			return lattice.Shape{}, gotype.Value{}
		}
		sides[i] = int(side.Int())
	}
	size := float64(sides[0]) * float64(sides[1]) * float64(max(sides[2], 1))
	if saved.Part(3).Kind != gotype.Bool || cells.Kind != gotype.Slice || size != float64(cells.Parts()) || size > math.MaxInt32 {
		return lattice.Shape{}, gotype.Value{}
	}
	return lattice.Shape{Width: sides[0], Height: sides[1], Depth: sides[2], Periodic: saved.Part(3).Bits() != 0}, cells
}

func hasFields(v gotype.Value, names ...string) bool {
	return v.Type != nil && slices.EqualFunc(v.Fields, names, func(f gotype.Field, name string) bool { return f.Name == name })
}
