package picture

import (
	"math"
	"slices"

	"github.com/swath-ecs/swath/internal/mix"
	"github.com/swath-ecs/swath/store"
)

// A Camera says which entities are looked at, and from where.
type Camera struct {
	Position   string       // the ID of a choice
	Terms      []store.Term // narrow the entities
	Excluded   []string     // the components that those terms rule out
	Yaw, Pitch float64      // in radians. At zero, X runs across and Y up.
	Plane      int          // of a lattice or a board
}

// A scan projects the positions of a query's entities onto the plane of the picture, a batch at a time.
type scan struct {
	position   Choice
	query      *store.Query // nil if the position itself is ruled out
	plane      int
	across, up [3]float64

	rows []int32 // of the batch
	xyz  [3][batchRows]float64
	u, v [batchRows]float64
}

const batchRows = 512

func newScan(w store.View, c Camera, more ...store.Term) (*scan, error) {
	position, err := choose(w, "position", c.Position, positionsIn)
	if err != nil {
		return nil, err
	}
	sinYaw, cosYaw := math.Sincos(c.Yaw)
	sinPitch, cosPitch := math.Sincos(c.Pitch)
	s := &scan{
		position: position, plane: c.Plane, rows: make([]int32, 0, batchRows),
		across: [3]float64{cosYaw, 0, -sinYaw},
		up:     [3]float64{-sinPitch * sinYaw, cosPitch, -sinPitch * cosYaw},
	}
	if !slices.Contains(c.Excluded, position.typ.Name()) {
		s.query = w.Query(append(append(more, store.With(position.typ)), c.Terms...)...)
	}
	return s, nil
}

func (s *scan) total() int {
	if s.query == nil {
		return 0
	}
	return s.query.Len()
}

// each takes one entity from every stride, and calls visit for each batch of them. It is the same
// one in every frame, but not the first of each, or a world of alternating kinds could show only one.
func (s *scan) each(stride int, visit func(store.Rows)) {
	if s.query == nil {
		return
	}
	pick := func(stratum int64) int64 {
		return stratum*int64(stride) + int64(uint64(uint32(mix.Hash(uint64(stratum))))*uint64(stride)>>32)
	}
	var stratum, first int64
	next := pick(0)
	for rows := range s.query.Tables() {
		end := first + int64(rows.Len())
		for next < end {
			batch := s.rows[:0]
			for ; next < end && len(batch) < batchRows; next = pick(stratum) {
				batch = append(batch, int32(next-first))
				stratum++
			}
			s.rows = batch
			s.project(s.position.typ.Read(rows))
			visit(rows)
		}
		first = end
	}
}

// project fills in the coordinates of the batch. Those of an entity that is nowhere are not finite.
func (s *scan) project(column store.Column) {
	values := arrayAt(column.At(0), column.Len())
	for axis, part := range s.position.parts {
		values.gather(s.xyz[axis][:], part, s.rows)
	}
	if s.position.Shape != nil {
		s.locateCells()
	}
	across, up := s.across, s.up
	for i := range s.rows {
		x, y, z := s.xyz[0][i], s.xyz[1][i], s.xyz[2][i]
		s.u[i], s.v[i] = x*across[0]+z*across[2], x*up[0]+y*up[1]+z*up[2]
	}
}

// locateCells turns the numbers of cells into their middles.
func (s *scan) locateCells() {
	width, height, depth := s.position.Shape[0], s.position.Shape[1], s.position.Shape[2]
	before := min(s.plane, depth-1) * width * height
	for i := range s.rows {
		x, y := math.NaN(), math.NaN()
		if cell := int(s.xyz[0][i]) - before; cell >= 0 && cell < width*height {
			x, y = float64(uint32(cell)%uint32(width))+0.5, float64(uint32(cell)/uint32(width))+0.5
		}
		s.xyz[0][i], s.xyz[1][i] = x, y
	}
}

// locate returns where an entity is in the picture, or nil.
func (s *scan) locate(e store.Entity) []float64 {
	column := s.position.typ.ReadOne(e)
	if column.Len() == 0 {
		return nil
	}
	s.rows = append(s.rows[:0], 0)
	if s.project(column); !drawable(s.u[0], s.v[0]) {
		return nil
	}
	return []float64{s.u[0], s.v[0]}
}

// Far is the greatest coordinate that is drawn. Sums and differences of such stay finite.
const Far = 1e150

func drawable(u, v float64) bool { return math.Abs(u) <= Far && math.Abs(v) <= Far }

// Pick returns the entity that is nearest to a point of the picture, or zero if none is within the radius.
func Pick(w store.View, c Camera, u, v, radius float64) (nearest store.Entity, err error) {
	s, err := newScan(w, c)
	if err != nil {
		return 0, err
	}
	least := radius * radius
	s.each(1, func(rows store.Rows) {
		for i, row := range s.rows {
			if du, dv := s.u[i]-u, s.v[i]-v; du*du+dv*dv <= least {
				least, nearest = du*du+dv*dv, rows.Entities()[row]
			}
		}
	})
	return nearest, nil
}
