package scheduler

import (
	"encoding/binary"
	"math/bits"

	"github.com/swath-ecs/swath/internal/core"
)

// A Mask tells a tile step which rows of a tile are its own.
type Mask struct{ rows Buffer[bool] }

// Mask declares that a tile step passes over rows by itself. Otherwise a tile
// ends at each row that is disabled, or that a [store.Switchable] component
// rules out, which makes for tiny tiles where such rows are scattered.
//
// The step must leave those rows as they are, and its result must not depend on
// their values. Systems that swathgen writes have a mask.
func (s *Setup) Mask() Mask {
	s.system().masks = true
	return Mask{newBuffer[bool](s, 1, s.scheduler.largestTile())}
}

// In returns, for each row of the tile, whether it is the step's. It returns nil if all are.
func (m Mask) In(t Tile) []bool {
	at := placeOf(t, m.rows.owner)
	if !at.masked {
		return nil
	}
	mask := m.rows.In(t)
	spread := bytesOf(mask[:cap(mask)])
	for b := at.first / core.BlockRows; b*core.BlockRows < at.first+at.rows; b++ {
		word, block := at.system.query.Selected(at.table, b), (*[core.BlockRows]byte)(spread)
		for i := 0; i < core.BlockRows; i += 8 {
			binary.LittleEndian.PutUint64(block[i:], bitsAsBytes[uint8(word>>i)])
		}
		spread = spread[core.BlockRows:]
	}
	return mask
}

// bitsAsBytes has a byte for each bit of its index.
var bitsAsBytes = func() (table [256]uint64) {
	for i := range table {
		for bit := range 8 {
			table[i] |= uint64(i>>bit&1) << (8 * bit)
		}
	}
	return table
}()

// sweepMasked runs a step on each stretch of blocks in which it has rows. lo is the first row of a block.
func (at *place) sweepMasked(sys *system, lo, hi int) {
	for lo < hi {
		end, partial := lo, false
		for ; end < hi; end = min(core.BlockEnd(end), hi) {
			all := core.Within(end/core.BlockRows, end, hi)
			selected := sys.query.Selected(at.table, end/core.BlockRows) & all
			if selected == 0 {
				break
			}
			if end == lo {
				at.lead = bits.TrailingZeros64(selected)
			}
			partial = partial || selected != all
		}
		if end > lo {
			at.first, at.rows, at.masked = lo, end-lo, partial
			sys.tile(Tile{at})
			at.lead, at.masked = 0, false
		}
		lo = core.BlockEnd(end)
	}
}
