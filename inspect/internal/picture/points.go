package picture

import (
	"encoding/binary"
	"math"

	"github.com/swath-ecs/swath/store"
)

// A Rect is the least and greatest coordinates of a picture: across, up, across, up.
type Rect [4]float64

// A Request says what to draw.
type Request struct {
	Camera
	Colour  string // the ID of a choice, or empty
	Lattice string // likewise
	Rect    Rect   // zero for everything
	Limit   int    // about the most points
	Cells   int    // the most cells
	Stride  int    // of the last picture, which is kept if it still fits, so that the sample does not flicker
	MaxRows int    // the most entities to look at
	Mark    store.Entity
}

// Points are a sample of the entities within a rectangle.
type Points struct {
	Total  int        `json:"total"`  // entities that have the position, seen or not
	Stride int        `json:"stride"` // one in so many was looked at
	Count  int        `json:"count"`
	Min    [3]float64 `json:"min"` // the box around a sample of all positions
	Max    [3]float64 `json:"max"`
	Rect   Rect       `json:"rect"`
	Mark   []float64  `json:"mark,omitempty"`
	XY     []byte     `json:"xy"`     // two uint16 for each, across the rectangle
	Values []byte     `json:"values"` // a float32 for each

	shades shades
}

// pilotRows are enough to find the extent of a world, and the share of it that is in view.
const pilotRows = 4096

// MaxPoints bounds a picture, whatever the pilot has found.
const MaxPoints = 1 << 20

// Take fills p, and reuses its memory. That needs the world, unlike [Points.Develop], which must follow.
func (p *Points) Take(w store.View, r Request) (err error) {
	var colour Choice
	var terms []store.Term
	if r.Colour != "" {
		if colour, err = choose(w, "colour", r.Colour, coloursIn); err != nil {
			return err
		}
		terms = append(terms, store.Optional(colour.typ))
	}
	s, err := newScan(w, r.Camera, terms...)
	if err != nil {
		return err
	}
	*p = Points{Total: s.total(), Rect: r.Rect, Mark: s.locate(r.Mark), XY: p.XY[:0], Values: p.Values[:0], shades: p.shades}
	p.shades.reset(colour.measure)
	p.Stride = r.strideFor(p.Total, p.survey(s))
	s.each(p.Stride, func(rows store.Rows) {
		if seen := p.plot(s); len(seen) > 0 && colour.typ != nil {
			p.shades.addRows(colour.typ, rows, seen)
		}
	})
	return nil
}

// survey finds the box, and the rectangle if there is none. It returns the share of entities in that.
func (p *Points) survey(s *scan) float64 {
	inf := math.Inf(1)
	low, high, around := [3]float64{inf, inf, inf}, [3]float64{-inf, -inf, -inf}, Rect{inf, inf, -inf, -inf}
	var looked, drawn, inside int
	s.each(max(p.Total/pilotRows, 1), func(store.Rows) {
		looked += len(s.rows)
		for i := range s.rows {
			u, v := s.u[i], s.v[i]
			if !drawable(u, v) || !drawable(s.xyz[2][i], 0) {
				continue
			}
			drawn++
			for axis := range low {
				low[axis], high[axis] = min(low[axis], s.xyz[axis][i]), max(high[axis], s.xyz[axis][i])
			}
			around = Rect{min(around[0], u), min(around[1], v), max(around[2], u), max(around[3], v)}
			if p.Rect[0] <= u && u <= p.Rect[2] && p.Rect[1] <= v && v <= p.Rect[3] {
				inside++
			}
		}
	})
	if drawn == 0 {
		low, high, around = [3]float64{}, [3]float64{}, Rect{}
	}
	p.Min, p.Max = low, high
	if p.Rect == (Rect{}) {
		p.Rect, inside = around.padded(), drawn
	}
	return float64(inside+1) / float64(looked+1)
}

// padded leaves room for what a sample has missed, and gives a point or a line an area.
func (r Rect) padded() Rect {
	pad := max(r[2]-r[0], r[3]-r[1]) / 50
	if pad == 0 {
		pad = max(math.Abs(r[0]), math.Abs(r[1]), 1)
	}
	return Rect{r[0] - pad, r[1] - pad, r[2] + pad, r[3] + pad}
}

func (r Request) strideFor(total int, inView float64) int {
	ideal := max(float64(total)*inView/float64(r.Limit), float64(total)/float64(r.MaxRows))
	if last := float64(r.Stride); ideal > 1 && 0.8*ideal <= last && last <= 1.5*ideal {
		return r.Stride
	}
	return max(int(math.Ceil(ideal)), 1)
}

// plot adds the points of a batch that are in the rectangle, and returns their rows.
func (p *Points) plot(s *scan) (seen []int32) {
	const steps = 1 << 16
	left, bottom := p.Rect[0], p.Rect[1]
	across, up := steps/(p.Rect[2]-left), steps/(p.Rect[3]-bottom)
	seen, xy := s.rows[:0], p.XY
	for i, row := range s.rows[:min(len(s.rows), MaxPoints-p.Count)] {
		if x, y := (s.u[i]-left)*across, (s.v[i]-bottom)*up; x >= 0 && x < steps && y >= 0 && y < steps {
			seen, xy = append(seen, row), binary.LittleEndian.AppendUint32(xy, uint32(x)|uint32(y)<<16)
		}
	}
	p.XY = xy
	p.Count += len(seen)
	return seen
}

// Develop computes the values.
func (p *Points) Develop() { p.Values = p.shades.appendTo(p.Values[:0]) }
