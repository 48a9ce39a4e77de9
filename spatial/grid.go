package spatial

import (
	"fmt"
	"math"
	"sync/atomic"

	"github.com/swath-ecs/swath/internal/floats"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/store"
)

// GridOptions configure a [Grid]. The zero value is usable.
type GridOptions[F kernels.Float] struct {
	_ [0]func() // not comparable, so that any field can be added

	// CellSize is the edge of a cell, and is best near the usual radius of a
	// search. Zero fits it to the density of the points. It changes the order
	// of [Grid.Within], but never what is found.
	CellSize F

	// Period makes space repeat outside this box, on each axis where Max
	// exceeds Min. Positions need not lie inside it.
	Period Box[F]
}

// A Grid finds the entities near a point. It holds a copy of their positions
// from its last [Grid.Refresh], without those that are NaN or infinite, and
// takes memory in proportion to their number wherever they lie.
type Grid[F kernels.Float] struct {
	source
	position store.Lanes[F]
	cellSize F
	builds   uint64

	axes     [3]axis[F]
	folded   bool
	starts   []int32          // cell c has the slots from starts[c] up to starts[c+1]
	points   []motion.Vec3[F] // by slot
	entities []store.Entity   // by slot

	keys []int32 // by row: its cell while Refresh runs, and then its slot

	crowded bool    // the cells part the points much worse than cubes of edge pitch would
	pitch   F       // the size of a cell, unless crowded
	crowd   float64 // points in the cell of an average point, if crowded

	// Searches build these when they need them.
	hashed hashed[F]
	tree   pointTree[F]
	wasted atomic.Int64 // by Nearest since the last build, for want of the tree

	// For Sums, as of the build numbered indexed.
	indexed uint64
	rowAt   []int32    // by slot
	rows    []rowEntry // by entity index
	stamp   uint32

	// Scratch for Refresh.
	runs    []run[F]
	tidied  run[F]
	offsets []uint16
	filled  []int32
	page    page[F]
}

// A run is consecutive rows on their way into a grid.
type run[F kernels.Float] struct {
	lanes    []F
	entities []store.Entity
}

// NewGrid returns a grid of the entities that have position and satisfy the
// terms. It panics unless position is two or three floats of type F, or if an
// option is negative or not finite. A grid needs no closing.
func NewGrid[F kernels.Float](position store.AnyComponent, options GridOptions[F], terms ...store.Term) *Grid[F] {
	g := &Grid[F]{source: newSource(position, terms), position: store.LanesOf[F](position), cellSize: options.CellSize}
	dim := g.position.Dim()
	if dim != 2 && dim != 3 {
		panic(fmt.Sprintf("spatial: a position is 2 or 3 floats, but %q is %d", position.Type().Name(), dim))
	}
	if g.cellSize < 0 || !floats.Finite(g.cellSize) {
		panic(fmt.Sprintf("spatial: CellSize is %v; it must be finite and not negative", g.cellSize))
	}
	lo, hi := lanesOf(options.Period.Min), lanesOf(options.Period.Max)
	for i := range g.axes {
		g.axes[i] = axis[F]{half: F(math.Inf(1)), size: 1, cells: 1}
		switch period := hi[i] - lo[i]; {
		case period < 0 || !floats.Finite(period):
			panic(fmt.Sprintf("spatial: Period is %v; it must be finite, with Min at most Max", options.Period))
		case period > 0 && i < dim:
			g.axes[i].setPeriod(lo[i], hi[i])
		}
	}
	return g
}

// DerivesFrom returns the components that the grid derives from.
func (g *Grid[F]) DerivesFrom() []*store.Type { return g.types() }

// Len returns the number of entities in the grid.
func (g *Grid[F]) Len() int {
	g.checkRead()
	return len(g.points)
}

// Refresh rebuilds the grid, in linear time, if its entities or their positions
// may have changed. It reuses its memory, so once warm it allocates nothing.
func (g *Grid[F]) Refresh() {
	if !g.stale() {
		return
	}
	g.catchUp()
	g.builds++
	g.runs = g.runs[:0]
	for rows := range g.query.Tables() {
		g.runs = append(g.runs, run[F]{g.position.Read(rows), rows.Entities()})
	}
	n := g.count
	if !g.measure() {
		n = g.tidy()
		g.measure()
	}
	g.points, g.entities, g.keys = resize(g.points, n), resize(g.entities, n), resize(g.keys, n)
	g.crowded = false
	g.wasted.Store(0)
	if n > 0 {
		g.layOut()
		g.findKeys()
		findPlaces(g.keys, g.starts)
		g.place()
		g.measureCrowd()
	}
	clear(g.runs) // so as not to keep old columns alive
}

// measure sets the bounds of the axes that do not repeat. It reports false if
// some position is not finite or is outside the period.
func (g *Grid[F]) measure() bool {
	bounds := nowhere[F]()
	lo, hi := lanesOf(bounds.Min), lanesOf(bounds.Max)
	for _, r := range g.runs {
		least, greatest := kernels.Bounds(r.lanes, g.position.Dim())
		for i := range lo {
			lo[i], hi[i] = min(lo[i], least[i]), max(hi[i], greatest[i])
		}
	}
	for i := range g.axes {
		a := &g.axes[i]
		if !floats.Finite(lo[i]) || !floats.Finite(hi[i]) || !a.holds(lo[i]) || !a.holds(hi[i]) {
			return false
		}
		if a.period == 0 {
			a.lo, a.hi = lo[i], hi[i]
		}
	}
	return true
}

// tidy replaces the runs with a wrapped copy of their finite positions, and
// returns the number of those.
func (g *Grid[F]) tidy() int {
	dim, n := g.position.Dim(), 0
	lanes, entities := resize(g.tidied.lanes, g.count*dim), resize(g.tidied.entities, g.count)
	for _, r := range g.runs {
	rows:
		for row, e := range r.entities {
			for i, x := range r.lanes[row*dim:][:dim] {
				if !floats.Finite(x) {
					continue rows
				}
				if a := &g.axes[i]; !a.holds(x) {
					x = a.wrap(x)
				}
				lanes[n*dim+i] = x
			}
			entities[n] = e
			n++
		}
	}
	clear(g.runs)
	g.tidied = run[F]{lanes[:n*dim], entities[:n]}
	g.runs = append(g.runs[:0], g.tidied)
	return n
}
