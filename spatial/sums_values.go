package spatial

import (
	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/kernels"
)

// copyValues puts the values into the order of the slots.
func (s *Sums[F]) copyValues() {
	g := s.grid
	s.values = core.Resize(s.values, len(g.points)*s.dim)
	if g.dealt {
		s.copyInBands()
		return
	}
	clear(s.values)
	slots := g.keys
	for rows := range g.query.Tables() {
		var lanes []F
		if rows.Has(s.carried.component) {
			lanes = s.lanes.Read(rows)
		}
		if len(g.keys) == g.count {
			scatterRows(s.values, lanes, slots[:len(lanes)/s.width], s.dim, s.width)
			slots = slots[rows.Len():]
			continue
		}
		// Some positions were left out, so the rows must be looked up.
		for i, e := range rows.Entities()[:len(lanes)/s.width] {
			if row := g.seatOf(e); row < len(slots) {
				scatterRows(s.values, lanes[i*s.width:], slots[row:row+1], s.dim, s.width)
			}
		}
	}
}

func (s *Sums[F]) copyInBands() {
	g, first := s.grid, 0
	s.runs = s.runs[:0]
	for rows := range g.query.Tables() {
		r := run[F]{first: first, entities: rows.Entities()}
		if rows.Has(s.carried.component) {
			r.lanes = s.lanes.Read(rows)
		}
		s.runs = append(s.runs, r)
		first += rows.Len()
	}
	g.crew().Spread(g.dealer.count, s.chores.copy)
	clear(s.runs) // so as not to keep old columns alive
}

// copyBand copies the values of one band's rows, which come in ascending order.
func (s *Sums[F]) copyBand(band int) {
	r := &s.runs[0]
	for part := range s.grid.parts {
		for pile := s.grid.dealer.pile(part, band); len(pile) > 0; {
			if row := int(pile[0].row); row >= r.first+len(r.entities) {
				r = &s.runs[runOf(s.runs, row)]
			}
			pile = pile[copyCards(s.values, r, pile, s.dim, s.width):]
		}
	}
}

// copyCards copies to their slots the values of the first cards, as long as they
// are in the run, and returns their number.
func copyCards[F kernels.Float](dst []F, r *run[F], cards []card[F], dim, width int) int {
	src, first, rows := r.lanes, r.first, len(r.entities)
	if src == nil {
		width = 0
	}
	for i := range cards {
		row, to := int(cards[i].row)-first, int(cards[i].slot)*dim
		if row >= rows {
			return i
		}
		var x, y, z F
		switch from := row * width; width {
		case 1:
			x = src[from]
		case 2:
			x, y = src[from], src[from+1]
		case 3:
			x, y, z = src[from], src[from+1], src[from+2]
		}
		dst[to], dst[to+1] = x, y
		if dim == 3 {
			dst[to+2] = z
		}
	}
	return len(cards)
}

// scatterRows copies each row of src to its slot, which has dim lanes in dst.
func scatterRows[F kernels.Float](dst, src []F, slots []int32, dim, width int) {
	for i, slot := range slots {
		to, from := int(slot)*dim, i*width
		dst[to] = src[from]
		if width > 1 {
			dst[to+1] = src[from+1]
		}
		if width > 2 {
			dst[to+2] = src[from+2]
		}
	}
}
