package spatial

import "math"

// maxFineHits bounds a search of the fine grid, which is repeated for each batch.
const maxFineHits = 16 * batch

// advanceFine is advance by way of the fine grid. It reports false, before the
// first batch, if so much is in range that the search had better walk its own cells.
func (s *search[F]) advanceFine() bool {
	if s.count = 0; s.floor == math.MaxUint64 {
		return true
	}
	var fine search[F]
	var ranks [batch + 1]uint64 // the least, in order, and one to spare
	g, hits, n := s.grid, 0, 0
	round := s.x.start+s.x.count > g.axes[0].cells || s.y.start+s.y.count > g.axes[1].cells || s.z.start+s.z.count > g.axes[2].cells
	for fine.start(g.fine, s.center, s.radius); fine.advance(); {
		if hits += fine.count; hits > maxFineHits {
			s.refined = false
			return false
		}
		for _, slot := range fine.found[:fine.count] {
			rank := uint64(g.slotOf[slot])
			if round {
				rank |= s.turn(slot) << 32
			}
			if rank < s.floor {
				continue
			}
			i := n
			for ; i > 0 && ranks[i-1] > rank; i-- {
				ranks[i] = ranks[i-1]
			}
			ranks[i], n = rank, min(n+1, batch)
		}
	}
	for i, rank := range ranks[:n] {
		s.found[i] = int32(uint32(rank))
	}
	s.count, s.floor = n, math.MaxUint64
	if n == batch {
		s.floor = ranks[batch-1] + 1
	}
	return true
}

// turn orders the points of the fine grid by when the search would reach their cells.
func (s *search[F]) turn(fineSlot int32) uint64 {
	at, starts := lanesOf(s.grid.fine.points[fineSlot]), [3]int{s.x.start, s.y.start, s.z.start}
	turn := 0
	for i := s.grid.position.Dim() - 1; i >= 0; i-- {
		a := &s.grid.axes[i]
		step := a.step(at[i])
		if s.grid.folded {
			step &= int64(a.cells - 1)
		}
		ahead := int(step) - starts[i]
		turn = turn*a.cells + ahead + a.cells*oneIf(ahead < 0)
	}
	return uint64(turn)
}
