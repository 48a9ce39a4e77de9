package scheduler

import (
	"fmt"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/mix"
	"github.com/swath-ecs/swath/kernels"
)

// A stream is one of a system's independent sources of a number for each row.
type stream int

func (s *Setup) newStreams(n int) (first stream) {
	sys := s.system()
	sys.streams += n
	return stream(sys.streams - n)
}

func (s stream) key(t Tile) uint64 {
	return mix.Fold(^(t.at.frame.key ^ t.at.system.key), uint64(s))
}

// Noise gives a tile step random numbers for its rows, as lanes.
type Noise[F kernels.Float] struct {
	lanes, axis Buffer[F]
	first       stream
}

// Draws declares width random numbers for each row of a tile step, uniform in
// [0, 1). They are multiples of 2⁻²³ as float32 and of 2⁻⁵² as float64, so
// scaling one up to pick among n things favours some; use [Dice.IntN] for that.
// They come from [kernels.Random], several times as fast as from
// [Tile.Rand], and depend on the same things. Each declaration of a system has
// numbers of its own.
func Draws[F kernels.Float](s *Setup, width int) Noise[F] {
	if width < 1 {
		panic(fmt.Sprintf("scheduler: Draws of width %d; it must be at least 1", width))
	}
	n := Noise[F]{lanes: Scratch[F](s, width), first: s.newStreams(width)}
	if width > 1 {
		n.axis = Scratch[F](s, 1)
	}
	return n
}

// In returns the tile's numbers, row after row. The step may overwrite them.
// A second call draws the same numbers into the same memory.
func (n Noise[F]) In(t Tile) []F {
	lanes, width := n.lanes.In(t), n.lanes.width
	if width == 1 {
		kernels.Random(lanes, n.first.key(t), t.Entities())
		return lanes
	}
	axis := n.axis.In(t)
	for k := range width {
		kernels.Random(axis, (n.first + stream(k)).key(t), t.Entities())
		for i, x := range axis {
			lanes[i*width+k] = x
		}
	}
	return lanes
}

// A Sampler picks rows of a tile at random.
type Sampler struct {
	rows   Buffer[int32]
	stream stream
}

// Samples declares that a tile step picks rows at random, which is the fast way
// to let something happen to each entity with one chance. The picks depend on
// the same things as [Tile.Rand], and each declaration of a system has its own.
func (s *Setup) Samples() Sampler {
	// Few rows are picked as a rule, so this buffer is no reason for small tiles.
	return Sampler{newBuffer[int32](s, 1, s.scheduler.largestTile()), s.newStreams(1)}
}

// In returns the indexes of the tile's rows that are picked, as by
// [kernels.Sample]. A second call uses the same draws and the same memory.
// In a step with a [Mask], only its own rows are picked.
func (s Sampler) In(t Tile, chance float64) []int32 {
	picks, mask := kernels.Sample(s.rows.In(t), s.stream.key(t), t.Entities(), chance), t.at.mask
	if mask == nil {
		return picks
	}
	kept := 0
	for _, row := range picks {
		picks[kept] = row
		kept += int(mask[uint32(row)/core.BlockRows] >> (uint32(row) % core.BlockRows) & 1)
	}
	return picks[:kept]
}
