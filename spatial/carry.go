package spatial

import (
	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/store"
)

// Carried is a copy of one component in the order of a grid's slots. Neighbours'
// values lie together in it, so it is much faster to read than the world.
type Carried[F kernels.Float, T any] struct {
	source
	grid   *Grid[F]
	reader store.Readable[T]
	build  uint64 // of the grid, when values were copied
	values []T
	parts  int // that the slots are cut into
	chore  func(part int)
}

// Carry returns a copy of c that follows g. A system that consults it need not
// consult g as well.
func Carry[F kernels.Float, T any](g *Grid[F], c store.Readable[T]) *Carried[F, T] {
	carried := &Carried[F, T]{source: g.carry(c), grid: g, reader: c}
	carried.chore = carried.copyPart
	return carried
}

// DerivesFrom returns the carried component and what the grid derives from.
func (c *Carried[F, T]) DerivesFrom() []*store.Type {
	return appendNew(c.grid.DerivesFrom(), c.component)
}

// Refresh refreshes the grid, and copies the values again if they or the grid
// may have changed.
func (c *Carried[F, T]) Refresh() {
	c.grid.Refresh()
	if c.build == c.grid.builds && !c.stale() {
		return
	}
	c.catchUp()
	entities := c.grid.entities
	clear(c.values[min(len(entities), len(c.values)):])
	c.build, c.values = c.grid.builds, core.Resize(c.values, len(entities))
	c.parts = c.crew().Parts(len(entities) * nanosecondsToCarry)
	c.crew().Spread(c.parts, c.chore)
}

const nanosecondsToCarry = 5

func (c *Carried[F, T]) copyPart(part int) {
	lo, hi := cut(len(c.values), c.parts, part)
	values := c.values[lo:hi]
	for i, e := range c.grid.entities[lo:hi] {
		values[i], _ = c.reader.Get(e)
	}
}

// Values returns the value for each [Neighbor.Slot], which is zero if the entity
// lacks the component. The slice lasts until the next Refresh, and the caller
// must not change it. Values panics if the grid has been rebuilt since c was.
func (c *Carried[F, T]) Values() []T {
	c.checkRead()
	c.grid.checkFollower("carried values", c.build)
	return c.values
}
