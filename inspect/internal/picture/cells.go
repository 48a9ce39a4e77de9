package picture

import (
	"math"

	"github.com/swath-ecs/swath/lattice"
	"github.com/swath-ecs/swath/store"
)

// Cells are a sample of one plane of a lattice: a grid, which takes one cell in every Stride along both axes.
type Cells struct {
	X      int    `json:"x"` // of the first cell
	Y      int    `json:"y"`
	Stride int    `json:"stride"`
	Width  int    `json:"width"` // of the grid
	Height int    `json:"height"`
	Values []byte `json:"values"` // a float32 for each, line by line

	shades shades
}

// Take fills c, and reuses its memory. That needs the world, unlike [Cells.Develop], which must follow.
func (c *Cells) Take(w store.View, r Request) error {
	layer, err := choose(w, "lattice", r.Lattice, layersIn)
	if err != nil {
		return err
	}
	width, height, depth := layer.Shape[0], layer.Shape[1], layer.Shape[2]
	if r.Rect == (Rect{}) {
		r.Rect = Rect{0, 0, float64(width), float64(height)}
	}
	within := func(x float64, side int) int { return int(min(max(x, 0), float64(side))) }
	left, right := within(r.Rect[0], width), within(math.Ceil(r.Rect[2]), width)
	top, bottom := within(r.Rect[1], height), within(math.Ceil(r.Rect[3]), height)
	for c.Stride = max(int(math.Sqrt(float64((right-left)*(bottom-top)/r.Cells))), 1); ; c.Stride++ {
		// The grid keeps to multiples of the stride, so that it does not shimmer in a pan.
		c.X, c.Y = left-left%c.Stride, top-top%c.Stride
		c.Width, c.Height = (right-c.X+c.Stride-1)/c.Stride, (bottom-c.Y+c.Stride-1)/c.Stride
		if c.Width*c.Height <= r.Cells {
			break
		}
	}
	columns := make([]int32, c.Width)
	for i := range columns {
		columns[i] = int32(c.X + i*c.Stride)
	}
	_, cells, _ := lattice.Inspect(layer.typ)
	c.shades.reset(layer.measure)
	for y := range c.Height {
		line := min(r.Plane, depth-1)*height + c.Y + y*c.Stride
		c.shades.add(arrayAt(cells.Index(line*width), width), columns)
	}
	return nil
}

// Develop computes the values.
func (c *Cells) Develop() { c.Values = c.shades.appendTo(c.Values[:0]) }
