package spatial

import (
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/store"
)

// bands let several workers sort a grid's rows without writing near each other.
// A band is a range of cells. First each part of the rows is dealt into a pile
// for every band. Then each band sorts its piles, taking them in the order of
// the parts, so a cell's rows stay in order however many parts there are.
type bands[F kernels.Float] struct {
	count   int
	scale   uint64    // a cell times this, over 2³², is its band
	cards   []card[F] // by part, then band, then row
	bounds  []int32   // for each part, count+1 of them: where its piles start and end
	highest []uint32  // by part: the greatest index of an entity
}

// A card is a row in a pile.
type card[F kernels.Float] struct {
	entity store.Entity
	point  motion.Vec3[F]
	row    int32
	cell   int32
	slot   int32 // once its band is sorted
}

const (
	// nanosecondsToBuild is about half of what a row costs, since dealing adds work.
	nanosecondsToBuild = 5

	// The piles number parts times bands, and must not get too small.
	maxParts = 128
	maxBands = 1024

	rowsPerBand = 8192 // fit the cache
)

func (b *bands[F]) of(cell int32) int { return int(uint64(cell) * b.scale >> 32) }

// firstCell returns the least cell whose band is this one or later.
func (b *bands[F]) firstCell(band int) int { return int((uint64(band)<<32 + b.scale - 1) / b.scale) }

func (b *bands[F]) pile(part, band int) []card[F] {
	bounds := b.bounds[part*(b.count+1)+band:]
	return b.cards[bounds[0]:bounds[1]]
}

// sortInBands fills starts, points and entities, as findPlaces and place do.
func (g *Grid[F]) sortInBands() {
	b, n := &g.bands, len(g.points)
	b.count = min(g.parts*(n/(g.parts*rowsPerBand)+2), maxBands)
	b.scale = uint64(b.count) << 32 / uint64(len(g.starts)-1)
	b.cards, b.bounds, b.highest = resize(b.cards, n), resize(b.bounds, g.parts*(b.count+1)), resize(b.highest, g.parts)
	g.starts[0] = 0
	g.crew().Spread(g.parts, g.chores.deal)
	g.crew().Spread(b.count, g.chores.sort)
}

func (g *Grid[F]) dealPart(part int) {
	b, dim := &g.bands, g.position.Dim()
	lo, hi := cut(len(g.points), g.parts, part)
	g.findKeys(lo, hi)
	var buffer [maxBands]int32 // apart from other workers' counts
	next := buffer[:b.count]
	for _, cell := range g.keys[lo:hi] {
		next[b.of(cell)]++
	}
	startsFromCounts(next)
	cards, highest := b.cards[lo:hi], uint32(0)
	for r := range g.rowsBetween(lo, hi) {
		highest = max(highest, b.deal(cards, next, r, g.keys[r.first:], dim))
	}
	b.highest[part] = highest
	bounds := b.bounds[part*(b.count+1):]
	bounds[0] = int32(lo)
	for band, end := range next {
		bounds[band+1] = int32(lo) + end
	}
}

// deal puts each row on the next card of its band, and returns the greatest index of their entities.
func (b *bands[F]) deal(cards []card[F], next []int32, r run[F], cells []int32, dim int) (highest uint32) {
	for i, e := range r.entities {
		cell, lanes := cells[i], r.lanes[i*dim:]
		at := &next[b.of(cell)]
		c := &cards[*at]
		*at++
		c.entity, c.row, c.cell = e, int32(r.first+i), cell
		c.point.X, c.point.Y = lanes[0], lanes[1]
		if dim == 3 {
			c.point.Z = lanes[2]
		}
		highest = max(highest, e.Index())
	}
	return highest
}

func (g *Grid[F]) sortBand(band int) {
	b, next := &g.bands, g.starts[1:]
	own := next[min(b.firstCell(band), len(next)):min(b.firstCell(band+1), len(next))]
	clear(own)
	var slot int32 // the band's first, which is the number of cards in earlier bands
	for part := range g.parts {
		bounds := b.bounds[part*(b.count+1):]
		slot += bounds[band] - bounds[0]
	}
	for part := range g.parts {
		pile := b.pile(part, band)
		for i := range pile {
			next[pile[i].cell]++
		}
	}
	for i, count := range own {
		own[i] = slot
		slot += count
	}
	points, entities := g.points, g.entities
	for part := range g.parts {
		pile := b.pile(part, band)
		for i := range pile {
			c := &pile[i]
			slot := next[c.cell]
			next[c.cell] = slot + 1
			c.slot, points[slot], entities[slot] = slot, c.point, c.entity
		}
	}
}
