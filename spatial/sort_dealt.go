package spatial

import (
	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/store"
)

// nanosecondsToBuild is about half of what a row costs, since dealing adds work.
const nanosecondsToBuild = 5

// A dealer sorts a grid's rows by cell on several workers.
type dealer[F kernels.Float] struct {
	bands[card[F]]
	cards   []card[F] // of all the hands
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

// sortInBands fills starts, points and entities, as findPlaces and place do.
func (g *Grid[F]) sortInBands() {
	d, n := &g.dealer, len(g.points)
	d.layOut(g.parts, n, len(g.starts)-1)
	d.cards, d.highest = core.Resize(d.cards, n), core.Resize(d.highest, g.parts)
	g.starts[0] = 0
	g.crew().Spread(g.parts, g.chores.deal)
	g.crew().Spread(d.count, g.chores.sort)
}

func (g *Grid[F]) dealPart(part int) {
	d := &g.dealer
	lo, hi := cut(len(g.points), g.parts, part)
	g.findKeys(lo, hi)
	var buffer [maxBands]int32 // apart from other workers' counts
	next := buffer[:d.count]
	for _, cell := range g.keys[lo:hi] {
		next[d.of(cell)]++
	}
	d.layPiles(part, next)
	var highest uint32
	for r := range g.rowsBetween(lo, hi) {
		highest = max(highest, d.deal(d.cards[lo:hi], next, r, g.keys[r.first:], g.position.Dim()))
	}
	d.hands[part], d.highest[part] = d.cards[lo:hi], highest
}

// deal puts each row on the next card of its band, and returns the greatest index of their entities.
func (d *dealer[F]) deal(cards []card[F], next []int32, r run[F], cells []int32, dim int) (highest uint32) {
	for i, e := range r.entities {
		cell, lanes := cells[i], r.lanes[i*dim:]
		at := &next[d.of(cell)]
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
	d, next := &g.dealer, g.starts[1:]
	clear(d.own(band, next))
	for part := range g.parts {
		pile := d.pile(part, band)
		for i := range pile {
			next[pile[i].cell]++
		}
	}
	d.startsFromCounts(band, next)
	points, entities := g.points, g.entities
	for part := range g.parts {
		pile := d.pile(part, band)
		for i := range pile {
			c := &pile[i]
			slot := next[c.cell]
			next[c.cell] = slot + 1
			c.slot, points[slot], entities[slot] = slot, c.point, c.entity
		}
	}
}
