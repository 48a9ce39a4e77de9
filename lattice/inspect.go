package lattice

import (
	"fmt"
	"image/color"
	"image/draw"
	"reflect"
	"sync"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
)

// anyContents is the contents of a field of any type.
type anyContents interface {
	inspect() (Shape, reflect.Value)
}

func (c contents[T]) inspect() (Shape, reflect.Value) { return c.Shape, reflect.ValueOf(c.Cells) }

// Inspect reports whether t is a field, such as one among [store.View.Resources].
// If so it returns the shape and the slice of cells, on the terms of [Field.Read].
func Inspect(t *store.Type) (shape Shape, cells reflect.Value, ok bool) {
	if t.Role() != store.RoleResource || !t.GoType().Implements(reflect.TypeFor[anyContents]()) {
		return Shape{}, reflect.Value{}, false
	}
	value, _ := t.Get(0)
	shape, cells = value.(anyContents).inspect()
	// A snapshot can hold any numbers.
	if shape.check() != nil || shape.Len() != cells.Len() {
		return Shape{}, reflect.Value{}, false
	}
	return shape, cells, true
}

// boardShapes has the shape of the latest board that was made for each component.
type boardShapes struct{ sync.Map }

// InspectBoard reports whether a [Board] has been made for the component t. If so it returns the latest one's shape.
func InspectBoard(t *store.Type) (shape Shape, ok bool) {
	c := (*core.Type)(t)
	known, _ := core.Attached[boardShapes](c.LiveWorld()).Load(c)
	shape, ok = known.(Shape)
	return shape, ok && t.GoType() == reflect.TypeFor[Cell]()
}

// Draw stretches the plane at depth z over the whole of dst, with Y running down.
// Each pixel takes the colour of one cell. It panics if there is no such plane.
func (f *Field[T]) Draw(dst draw.Image, z int, colourOf func(T) color.Color) {
	if z < 0 || z >= f.shape.planes() {
		panic(fmt.Sprintf("lattice: Draw of plane %d of a lattice of %v", z, f.shape))
	}
	cells, bounds := f.Read(), dst.Bounds()
	for y := range bounds.Dy() {
		line := cells[f.shape.Cell(Point{0, stretch(y, bounds.Dy(), f.shape.Height), z}):]
		for x := range bounds.Dx() {
			dst.Set(bounds.Min.X+x, bounds.Min.Y+y, colourOf(line[stretch(x, bounds.Dx(), f.shape.Width)]))
		}
	}
}

// stretch returns the cell under a pixel, along one axis.
func stretch(pixel, pixels, cells int) int { return int(int64(pixel) * int64(cells) / int64(pixels)) }
