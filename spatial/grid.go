package spatial

import (
	"fmt"
	"iter"
	"math"
	"sort"
	"sync/atomic"

	"github.com/swath-ecs/swath/internal/core"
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

	keys   []int32   // by row: its cell while Refresh runs, and then its slot unless dealt
	dealt  bool      // several workers made the last build
	dealer dealer[F] // with which they did

	crowded bool    // the cells part the points much worse than cubes of edge pitch would
	pitch   F       // the size of a cell, unless crowded
	crowd   float64 // points in the cell of an average point, if crowded

	// Searches build these when they need them.
	hashed hashed[F]
	tree   pointTree[F]
	wasted atomic.Int64 // by Nearest since the last build, for want of the tree

	// For Sums, as of the build numbered indexed.
	indexed    uint64
	seatOfSlot []int32
	seats      []seat // by entity index
	stamp      uint32

	// Scratch for Refresh.
	runs    []run[F]
	parts   int         // that the rows are cut into
	extents []extent[F] // by part
	tidied  run[F]
	kept    []int // by part: how many of its rows tidy kept
	offsets []uint16
	filled  []int32
	page    page[F]

	// Methods as chores, made once so that Refresh does not allocate.
	chores struct{ measure, tidy, deal, sort, seat func(part int) }
}

// A run is consecutive rows on their way into a grid.
type run[F kernels.Float] struct {
	first    int // among the rows of all runs
	lanes    []F
	entities []store.Entity
}

// An extent is the least and greatest of some positions on each axis.
type extent[F kernels.Float] struct{ lo, hi [3]F }

func (e *extent[F]) include(lo, hi [3]F) {
	for i := range lo {
		e.lo[i], e.hi[i] = min(e.lo[i], lo[i]), max(e.hi[i], hi[i])
	}
}

// NewGrid returns a grid of the entities that have position and satisfy the
// terms. It panics unless position is two or three floats of type F, or if an
// option is negative or not finite. A grid needs no closing.
func NewGrid[F kernels.Float](position store.AnyComponent, options GridOptions[F], terms ...store.Term) *Grid[F] {
	g := &Grid[F]{source: newSource(position, terms), position: store.LanesOf[F](position), cellSize: options.CellSize}
	g.chores.measure, g.chores.tidy = g.measurePart, g.tidyPart
	g.chores.deal, g.chores.sort, g.chores.seat = g.dealPart, g.sortBand, g.seatPart
	dim := checkPosition(position, g.position)
	if g.cellSize < 0 || !floats.Finite(g.cellSize) {
		panic(fmt.Sprintf("spatial: CellSize is %v; it must be finite and not negative", g.cellSize))
	}
	g.axes = periodicAxes(options.Period, dim)
	return g
}

func checkPosition[F kernels.Float](position store.AnyComponent, lanes store.Lanes[F]) (dim int) {
	if dim = lanes.Dim(); dim != 2 && dim != 3 {
		panic(fmt.Sprintf("spatial: a position is 2 or 3 floats, but %q is %d", position.Type().Name(), dim))
	}
	return dim
}

func periodicAxes[F kernels.Float](box Box[F], dim int) (axes [3]axis[F]) {
	lo, hi := lanesOf(box.Min), lanesOf(box.Max)
	for i := range axes {
		axes[i] = axis[F]{half: F(math.Inf(1)), size: 1, cells: 1}
		switch period := hi[i] - lo[i]; {
		case period < 0 || !floats.Finite(period):
			panic(fmt.Sprintf("spatial: Period is %v; it must be finite, with Min at most Max", box))
		case period > 0 && i < dim:
			axes[i].setPeriod(lo[i], hi[i])
		}
	}
	return axes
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
// During a frame the scheduler's workers share the work, with the same result.
func (g *Grid[F]) Refresh() {
	if !g.stale() {
		return
	}
	g.catchUp()
	g.builds++
	g.runs = g.runs[:0]
	n := 0
	for rows := range g.query.Tables() {
		g.runs = append(g.runs, run[F]{n, g.position.Read(rows), rows.Entities()})
		n += rows.Len()
	}
	g.parts = min(g.crew().Parts(n*nanosecondsToBuild), maxParts)
	if !g.measure() {
		n = g.tidy()
		g.measure()
	}
	g.points, g.entities, g.keys = core.Resize(g.points, n), core.Resize(g.entities, n), core.Resize(g.keys, n)
	g.crowded, g.dealt = false, g.parts > 1 && n > 0 && n == g.count
	g.wasted.Store(0)
	if n > 0 {
		g.layOut()
		if g.dealt {
			g.sortInBands()
		} else {
			g.findKeys(0, n)
			findPlaces(g.keys, g.starts)
			g.place()
		}
		g.measureCrowd()
	}
	clear(g.runs) // so as not to keep old columns alive
}

// rowsBetween yields the pieces of the runs that hold the rows from lo up to hi.
func (g *Grid[F]) rowsBetween(lo, hi int) iter.Seq[run[F]] {
	return func(yield func(run[F]) bool) {
		dim := g.position.Dim()
		for _, r := range g.runs[runOf(g.runs, lo):] {
			from, to := max(lo-r.first, 0), min(hi-r.first, len(r.entities))
			if to < 0 || from < to && !yield(run[F]{r.first + from, r.lanes[from*dim : to*dim], r.entities[from:to]}) {
				return
			}
		}
	}
}

// runOf returns the index of the last run that starts at or before a row, or zero.
func runOf[F kernels.Float](runs []run[F], row int) int {
	return max(sort.Search(len(runs), func(i int) bool { return runs[i].first > row })-1, 0)
}

func (g *Grid[F]) measurePart(part int) {
	bounds := nowhere[F]()
	e := extent[F]{lanesOf(bounds.Min), lanesOf(bounds.Max)}
	for r := range g.rowsBetween(cut(g.count, g.parts, part)) {
		e.include(kernels.Bounds(r.lanes, g.position.Dim()))
	}
	g.extents[part] = e
}

// measure sets the bounds of the axes that do not repeat. It reports false if
// some position is not finite or is outside the period.
func (g *Grid[F]) measure() bool {
	g.extents = core.Resize(g.extents, g.parts)
	g.crew().Spread(g.parts, g.chores.measure)
	all := &g.extents[0]
	for _, e := range g.extents[1:] {
		all.include(e.lo, e.hi)
	}
	lo, hi := all.lo, all.hi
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
