package scheduler

import (
	"slices"

	"github.com/swath-ecs/swath/internal/core"
)

// tiling is a run's choice of tile size.
type tiling struct {
	rows int
}

const (
	// tileBytes is about a third of a first-level data cache, which leaves room
	// for the next tile to arrive and for what the steps look up.
	tileBytes = 12 << 10
	// maxSharedRows bounds a tile whose rows are visited more than once.
	maxSharedRows = 8 * core.BlockRows
	// soloRows is the tile of a lone step, which gains nothing from small ones.
	soloRows = 64 * core.BlockRows
)

func (s *Scheduler) maxScratchRows() int {
	if s.options.TileRows > 0 {
		return s.options.TileRows
	}
	return maxSharedRows
}

func chooseTiling(systems []*system, fixedRows int) tiling {
	if fixedRows > 0 {
		return tiling{fixedRows}
	}
	var columns []*core.Type
	rowBytes, scratch := 1, 0
	for _, sys := range systems {
		scratch += sys.scratch
		for _, t := range sys.columns {
			if !slices.Contains(columns, t) {
				columns = append(columns, t)
				rowBytes += int(t.Layout().Size())
			}
		}
	}
	if len(systems) == 1 && scratch == 0 {
		return tiling{soloRows}
	}
	blocks := (tileBytes/(rowBytes+scratch) + core.BlockRows/2) / core.BlockRows
	return tiling{min(max(blocks, 1)*core.BlockRows, maxSharedRows)}
}
