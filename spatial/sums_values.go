package spatial

import "github.com/swath-ecs/swath/kernels"

// copyValues puts the values into the order of the slots.
func (s *Sums[F]) copyValues() {
	g := s.grid
	s.values = resize(s.values, len(g.points)*s.dim)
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
	g.crew().Spread(g.bands.count, s.chores.copy)
	clear(s.runs) // so as not to keep old columns alive
}

// copyBand copies the values of one band's rows, which come in ascending order.
func (s *Sums[F]) copyBand(band int) {
	var r run[F]
	values, dim, width := s.values, s.dim, s.width
	for part := range s.grid.parts {
		pile := s.grid.bands.pile(part, band)
		for i := range pile {
			row := int(pile[i].row)
			if row >= r.first+len(r.entities) {
				r = s.runs[runOf(s.runs, row)]
			}
			var value [3]F
			if r.lanes != nil {
				from := r.lanes[(row-r.first)*width:]
				value[0] = from[0]
				if width > 1 {
					value[1] = from[1]
				}
				if width > 2 {
					value[2] = from[2]
				}
			}
			to := values[int(pile[i].slot)*dim:]
			to[0], to[1] = value[0], value[1]
			if dim > 2 {
				to[2] = value[2]
			}
		}
	}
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
