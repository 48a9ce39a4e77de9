package scheduler

import (
	"iter"
	"math/bits"

	"github.com/swath-ecs/swath/internal/core"
)

// A Mask tells a tile step which rows of a tile are its own.
type Mask struct{ owner *system }

// Mask declares that a tile step passes over rows by itself. Otherwise a tile
// ends at each row that is disabled, or that a [store.Switchable] component
// rules out, which makes for tiny tiles where such rows are scattered.
//
// The step must leave those rows as they are, and its result must not depend on
// their values. Systems that swathgen writes have a mask.
func (s *Setup) Mask() Mask {
	sys := s.system()
	if sys.maskRoom == nil {
		sys.maskRoom = newBuffer[uint64](s, 1, core.BlocksIn(s.scheduler.largestTile())+2*wordsPerLine).perWorker
	}
	return Mask{sys}
}

// wordsPerLine of padding keep workers' masks off each other's cache lines.
const wordsPerLine = 8

// In returns nil if all the tile's rows are the step's. Otherwise row i is
// if bit i%64 of word i/64 is set. The step must not change the words.
func (m Mask) In(t Tile) []uint64 { return placeOf(t, m.owner).mask }

// Rows yields the index of each row of the tile that is the step's.
func (m Mask) Rows(t Tile) iter.Seq[int] {
	return func(yield func(int) bool) {
		mask, rows := m.In(t), t.Len()
		for b := range core.BlocksIn(rows) {
			word := core.Within(b, 0, rows)
			if mask != nil {
				word = mask[b]
			}
			for ; word != 0; word &= word - 1 {
				if !yield(b*core.BlockRows + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}

// sweepMasked runs a step on each stretch of blocks in which it has rows. lo is the first row of a block.
func (at *place) sweepMasked(sys *system, lo, hi int) {
	words := sys.query.Selection(at.table, lo, hi, (*sys.maskRoom)[at.index][wordsPerLine:])
	for first := 0; first < len(words); first++ {
		end, all := first, ^uint64(0)
		for ; end < len(words) && words[end] != 0; end++ {
			all &= words[end]
		}
		if end == first {
			continue
		}
		at.first = lo + first*core.BlockRows
		at.rows = min(lo+end*core.BlockRows, hi) - at.first
		if all != ^uint64(0) {
			at.mask, at.lead = words[first:end:end], bits.TrailingZeros64(words[first])
		}
		sys.tile(Tile{at})
		at.mask, at.lead, first = nil, 0, end
	}
}
