package graph

import (
	"fmt"
	"math"
	"math/bits"

	"github.com/swath-ecs/swath/scheduler"
)

// Sample is [Sender.Send] for a random share of the edges: each is tried with the
// given chance. It skips the others at no cost, so it is the fast way to let a rare thing cross.
// It panics unless the chance is from 0 to 1.
func (s *Sender[S, V, P]) Sample(t scheduler.Tile, chance float64) {
	switch {
	case !(chance >= 0 && chance <= 1):
		panic(fmt.Sprintf("graph: Sample with a chance of %v; it must be from 0 to 1", chance))
	case chance == 0:
		return
	case chance == 1:
		s.Send(t)
		return
	}
	b := s.begin(t)
	b.gaps.prepare(chance)
	active := b.active[:0]
	for row := range s.mask.Rows(t) {
		active = append(active, int32(row))
		if len(active) == activeRows {
			s.sampleRows(t, b, active)
			active = active[:0]
		}
	}
	s.sampleRows(t, b, active)
	s.flush(t, b)
}

// activeRows are listed before their edges are looked up, so that those cache misses overlap.
const activeRows = 8 * wordBits

func (s *Sender[S, V, P]) sampleRows(t scheduler.Tile, b *batch[S, V, P], rows []int32) {
	for first := 0; first < len(rows); first += wordBits {
		for lucky := s.lucky(b, rows[first:min(first+wordBits, len(rows))]); lucky != 0; lucky &= lucky - 1 {
			s.sampleRow(t, b, int(rows[first+bits.TrailingZeros64(lucky)]))
		}
	}
}

// lucky returns a bit for each row whose first gap may end among its edges. It does not branch on chance.
func (s *Sender[S, V, P]) lucky(b *batch[S, V, P], rows []int32) (lucky uint64) {
	entities, out := b.entities, &s.graph.out
	var degrees [wordBits]uint32
	for i, row := range rows {
		lo, hi := out.SpanOfLiving(entities[row])
		degrees[i] = hi - lo
	}
	for i, row := range rows {
		luck := uint64(b.diceOf(entities[row]))
		lucky |= oneIf(luck >= b.gaps.reach[min(degrees[i], longestGap+1)]) << (i % wordBits)
	}
	return lucky
}

func (s *Sender[S, V, P]) sampleRow(t scheduler.Tile, b *batch[S, V, P], row int) {
	e := b.entities[row]
	lo, hi := s.graph.out.SpanOfLiving(e)
	_, values := s.graph.out.Arrays()
	// The dice are well mixed, so they serve as their own first draw.
	first := b.diceOf(e)
	dice, luck := first, uint64(first)
	for at := lo; luck >= b.gaps.reach[min(hi-at, longestGap+1)] && at < hi; luck = dice.Uint64() {
		gap := b.gaps.draw(luck)
		at += gap
		if gap == longestGap {
			continue
		}
		i := b.len
		b.from[i], b.values[i], b.places[i] = b.column[row], values[at], at
		b.dice[i] = first + scheduler.Dice(at-lo+1)*diceStride
		b.len++
		at++
		if b.len == batchSize {
			s.flush(t, b)
		}
	}
}

// gaps turns random bits into the number of edges to skip, which is geometric.
// It works in integers, so its bits are the same everywhere.
type gaps struct {
	chance float64
	// The gap is at least n if the bits are below reach[n]. The last is zero, for all longer gaps.
	reach [longestGap + 2]uint64
	// least is the shortest gap, by the top of the bits.
	least [1 << guideBits]uint8
}

const (
	// After a gap this long no edge is picked, and the next gap is drawn.
	longestGap = 64
	guideBits  = 10
)

func (g *gaps) prepare(chance float64) {
	if chance == g.chance {
		return
	}
	g.chance = chance
	miss := math.MaxUint64 - uint64(chance*(1<<63))<<1
	g.reach[0] = math.MaxUint64
	for n := range longestGap {
		g.reach[n+1], _ = bits.Mul64(g.reach[n], miss)
	}
	gap := longestGap
	for top := range g.least {
		highest := uint64(top+1)<<(64-guideBits) - 1
		for gap > 0 && highest >= g.reach[gap] {
			gap--
		}
		g.least[top] = uint8(gap)
	}
}

func (g *gaps) draw(luck uint64) uint32 {
	gap := uint32(g.least[luck>>(64-guideBits)])
	for luck < g.reach[gap+1] {
		gap++
	}
	return gap
}
