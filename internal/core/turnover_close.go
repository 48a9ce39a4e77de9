package core

import (
	"math"
	"slices"
)

// A closing removes those dying rows of a table that no newborn takes.
type closing struct {
	world         *World
	table         *Table
	freed         []Entity
	holes, movers []int32 // each mover fills a hole
	parts         int

	release, move func(part int)
}

// About what a worker takes for each entity, in nanoseconds.
const (
	releaseCost = 3
	moveCost    = 10
)

func (c *closing) init(w *World) { c.world, c.release, c.move = w, c.releasePart, c.movePart }

// Share returns the range of n things that falls to one of some parts.
func Share(part, parts, n int) (lo, hi int) {
	return int(int64(n) * int64(part) / int64(parts)), int(int64(n) * int64(part+1) / int64(parts))
}

func (c *closing) close(t *tableTurnover) {
	if t.deaths <= t.births {
		return
	}
	n := t.deaths - t.births
	length := t.length - n
	// Any of as many deaths may leave a hole next time.
	c.table, c.freed, c.holes, c.movers = t.table, Resize(c.freed, n)[:0], Resize(c.holes, n)[:0], Resize(c.movers, n)[:0]
	for row := range t.rows(t.births) {
		c.freed = append(c.freed, t.table.entities[row])
		if row < length {
			c.holes = append(c.holes, int32(row))
		}
	}
	for row := length; row < t.length; row++ {
		if t.dying[row/BlockRows]>>(row%BlockRows)&1 == 0 {
			c.movers = append(c.movers, int32(row))
		}
	}
	c.releaseAll()
	c.parts = c.world.Parts(moveCost * len(c.holes))
	c.world.Spread(c.parts, c.move)
	for i := 0; !t.table.Uniform() && i < len(c.holes); i++ {
		t.table.moveExtras(int(c.holes[i]), int(c.movers[i]))
	}
	t.table.truncate(length)
	c.table = nil
}

func (c *closing) releaseAll() {
	slots := &c.world.slots
	slots.Living -= len(c.freed)
	c.parts = c.world.Parts(releaseCost * len(c.freed))
	if c.parts == 1 || slices.ContainsFunc(c.freed, func(e Entity) bool { return e.Generation() == math.MaxUint32 }) {
		slots.releaseAll(c.freed)
		return
	}
	c.world.Spread(c.parts, c.release)
	slots.Free = c.freed[len(c.freed)-1].Index() + 1
}

// releasePart links some freed slots, each to the one before it.
func (c *closing) releasePart(part int) {
	lo, hi := Share(part, c.parts, len(c.freed))
	slots, next := c.world.slots.List, c.world.slots.Free
	if lo > 0 {
		next = c.freed[lo-1].Index() + 1
	}
	for _, e := range c.freed[lo:hi] {
		slots[e.Index()] = Slot{e.Generation(), NoTable, next}
		next = e.Index() + 1
	}
}

func (c *closing) movePart(part int) {
	lo, hi := Share(part, c.parts, len(c.holes))
	holes, movers := c.holes[lo:hi], c.movers[lo:hi]
	entities, slots := c.table.entities, c.world.slots.List
	for i, hole := range holes {
		entities[hole] = entities[movers[i]]
		slots[entities[hole].Index()].Row = uint32(hole)
	}
	for i := range c.table.columns {
		c.table.columns[i].moveRows(holes, movers)
	}
}
