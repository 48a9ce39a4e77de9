package spatial

import (
	"fmt"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
)

// A seat is where [Sums] keep an entity's totals. It is the entity's row, among all
// in the grid, so that the totals are read in order. In a grid that was dealt it
// is the slot, so that workers do not write to the same cache lines.
//
// A seat counts only while its stamp is the grid's, so that a small grid in a
// large world has nothing to clear.
type seat struct {
	number            int32
	generation, stamp uint32
}

// assignSeats readies seatOf and seatOfSlot for a grid that has just been refreshed.
// Only a grid that something follows pays for it.
func (g *Grid[F]) assignSeats() {
	if g.indexed == g.builds {
		return
	}
	g.indexed = g.builds
	g.seats, g.seatOfSlot = core.Resize(g.seats, int(g.highestIndex())+1), core.Resize(g.seatOfSlot, len(g.points))
	if g.stamp++; g.stamp == 0 {
		g.stamp = 1
		clear(g.seats[:cap(g.seats)])
	}
	if g.dealt {
		g.crew().Spread(g.parts, g.chores.seat)
		return
	}
	for row, slot := range g.keys {
		g.seatOfSlot[slot] = int32(row)
	}
	first := 0
	note := func(entities []store.Entity) {
		for i, e := range entities {
			g.seats[e.Index()] = seat{int32(first + i), e.Generation(), g.stamp}
		}
		first += len(entities)
	}
	if len(g.keys) < g.count {
		note(g.tidied.entities)
		return
	}
	for rows := range g.query.Tables() {
		note(rows.Entities())
	}
}

func (g *Grid[F]) highestIndex() (highest uint32) {
	if g.dealt {
		return slices.Max(g.dealer.highest)
	}
	for _, e := range g.entities {
		highest = max(highest, e.Index())
	}
	return highest
}

func (g *Grid[F]) seatPart(part int) {
	lo, hi := cut(len(g.points), g.parts, part)
	seats, stamp, cards, own := g.seats, g.stamp, g.dealer.cards[lo:hi], g.seatOfSlot[lo:hi]
	for i := range cards {
		c := &cards[i]
		seats[c.entity.Index()] = seat{c.slot, c.entity.Generation(), stamp}
		own[i] = int32(lo + i)
	}
}

// seatOf returns e's seat or, if it has none, a spare one after the last.
func (g *Grid[F]) seatOf(e store.Entity) int {
	if i := uint(e.Index()); i < uint(len(g.seats)) {
		if s := &g.seats[i]; s.stamp == g.stamp && s.generation == e.Generation() {
			return int(s.number)
		}
	}
	return len(g.points)
}

// carry returns the source of a component that is copied into the order of slots.
func (g *Grid[F]) carry(c store.AnyComponent) source {
	return newSource(c, []store.Term{store.With(g.component), store.IncludeDisabled()})
}

// checkFollower panics unless something that follows g has seen its last build.
func (g *Grid[F]) checkFollower(what string, build uint64) {
	g.checkRead()
	if build != g.builds {
		panic(fmt.Sprintf("spatial: %s are older than their grid; refresh or consult them, not just the grid", what))
	}
}
