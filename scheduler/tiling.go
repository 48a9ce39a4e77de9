package scheduler

import (
	"cmp"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
)

// tiling is a run's choice of tile size.
type tiling struct {
	columns []*core.Type
	// Rows per tile, when the world fits in the cache and when it does not.
	cached, streamed int
	maxCached        int // entities
}

const (
	// cachedBytes is about a third of a first-level data cache, which leaves
	// room for the next tile to arrive and for what the steps look up.
	cachedBytes = 12 << 10
	// streamedBytes keeps each step so short that memory is never left idle.
	streamedBytes = 4608
	// cacheBytes is the share of the last-level cache that can be counted on.
	cacheBytes = 12 << 20

	// maxSharedRows bounds a tile whose rows are visited more than once.
	maxSharedRows = 8 * core.BlockRows
	// soloRows is the tile of a lone step, which gains nothing from small ones.
	soloRows = 64 * core.BlockRows
)

func (t *tiling) rows(entities int) int {
	if entities > t.maxCached {
		return t.streamed
	}
	return t.cached
}

func (s *Scheduler) largestTile() int    { return cmp.Or(s.options.TileRows, soloRows) }
func (s *Scheduler) maxScratchRows() int { return cmp.Or(s.options.TileRows, maxSharedRows) }

func chooseTiling(systems []*system, fixedRows int) tiling {
	var t tiling
	rowBytes, scratch := 0, 0
	for _, sys := range systems {
		scratch += sys.scratch
		for _, c := range sys.columns {
			if !slices.Contains(t.columns, c) {
				t.columns = append(t.columns, c)
				rowBytes += int(c.Layout().Size())
			}
		}
	}
	rowBytes = max(rowBytes, 1)
	fit := func(rows int) int {
		return min(max((rows+core.BlockRows/2)/core.BlockRows, 1)*core.BlockRows, maxSharedRows)
	}
	t.cached, t.maxCached = fit(cachedBytes/(rowBytes+scratch)), cacheBytes/rowBytes
	t.streamed = min(fit(streamedBytes/rowBytes), t.cached)
	if len(systems) == 1 && scratch == 0 {
		t.cached, t.streamed = soloRows, soloRows
	}
	if fixedRows > 0 {
		t.cached, t.streamed = fixedRows, fixedRows
	}
	return t
}

// hintBytes of each column are asked for ahead of a table. From there on the
// hardware and the kernels keep ahead by themselves.
const hintBytes = 640

// noteHints notes where each table starts, since tables lie all over the heap.
func (r *run) noteHints() {
	r.hints = r.hints[:0]
	for i := range r.tables {
		bound, first := &r.tables[i], len(r.hints)
		r.hints = bound.table.AppendHints(r.hints, r.tiling.columns, hintBytes)
		bound.hints = r.hints[first:]
	}
}
