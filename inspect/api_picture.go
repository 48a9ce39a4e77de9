package inspect

import (
	"math"
	"sync"

	"github.com/swath-ecs/swath/inspect/internal/picture"
)

// A picture looks at no more entities than this, however few of them are in view: while
// frames run back to back, and while they wait for the rate. In a pause it may look at all.
const maxRowsRunning, maxRowsWaiting = 400_000, 1 << 20

// A film is the memory of a picture.
type film struct {
	points picture.Points
	cells  picture.Cells
}

var films = sync.Pool{New: func() any { return new(film) }}

type pictureAnswer struct {
	Frame    uint64          `json:"frame"`
	Revision uint64          `json:"revision"`
	Points   *picture.Points `json:"points,omitempty"`
	Cells    *picture.Cells  `json:"cells,omitempty"`

	film *film
}

// develop does what can be done without the world.
func (p *pictureAnswer) develop() {
	if p.Points != nil {
		p.Points.Develop()
	}
	if p.Cells != nil {
		p.Cells.Develop()
	}
}

func (c *call) camera(f filter) picture.Camera {
	const turns = 1000
	return picture.Camera{
		Position: c.text("position"), Excluded: f.without, Plane: integer(c, "plane", 0, 0, math.MaxInt32),
		Yaw: c.number("yaw", -turns, turns), Pitch: c.number("pitch", -turns, turns),
	}
}

func (c *call) coordinate(name string) float64 { return c.number(name, -picture.Far, picture.Far) }

func (in *Inspector) getPicture(c *call) (any, error) {
	filter := c.filter()
	r := picture.Request{
		Camera: c.camera(filter), Colour: c.text("colour"), Lattice: c.text("lattice"), Mark: c.entity("mark"),
		Rect:   picture.Rect{c.coordinate("x0"), c.coordinate("y0"), c.coordinate("x1"), c.coordinate("y1")},
		Limit:  integer(c, "limit", 50_000, 1, picture.MaxPoints/2),
		Cells:  integer(c, "cells", 1<<16, 1, picture.MaxPoints),
		Stride: integer(c, "stride", 0, 0, math.MaxInt32), MaxRows: maxRowsRunning,
	}
	if r.Rect != (picture.Rect{}) && (r.Rect[0] >= r.Rect[2] || r.Rect[1] >= r.Rect[3]) {
		c.failf("the rectangle %v is empty; expected x0 < x1 and y0 < y1", r.Rect)
	}
	if r.Position == "" && r.Lattice == "" {
		c.failf("a picture needs a position, a lattice or both")
	}
	return in.between(c, func() (_ any, err error) {
		if r.Terms, err = filter.terms(in); err != nil {
			return nil, err
		}
		if wait := in.untilNextFrame(); wait == forever {
			r.MaxRows = math.MaxInt32
		} else if wait > 0 {
			r.MaxRows = maxRowsWaiting
		}
		a := &pictureAnswer{Frame: in.frame(), Revision: in.revision, film: films.Get().(*film)}
		if r.Position != "" {
			a.Points = &a.film.points
			err = a.Points.Take(in.world.View(), r)
		}
		if r.Lattice != "" && err == nil {
			a.Cells = &a.film.cells
			err = a.Cells.Take(in.world.View(), r)
		}
		return a, err
	})
}

func (in *Inspector) getPick(c *call) (any, error) {
	c.require("position", "x", "y", "radius")
	filter := c.filter()
	camera := c.camera(filter)
	x, y, radius := c.coordinate("x"), c.coordinate("y"), c.number("radius", 0, picture.Far)
	return in.between(c, func() (_ any, err error) {
		if camera.Terms, err = filter.terms(in); err != nil {
			return nil, err
		}
		e, err := picture.Pick(in.world.View(), camera, x, y, radius)
		return map[string]string{"id": e.String()}, err
	})
}
