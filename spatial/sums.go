package spatial

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/floats"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/store"
)

// SumOptions say what [Sums] adds up.
type SumOptions[F kernels.Float] struct {
	_ [0]func() // not comparable, so that any field can be added

	// Radius is how far an entity's neighbours may be. Zero means the grid's
	// CellSize.
	Radius F

	// Falloff, from 0 to 3, gives a neighbour at distance d the weight
	// (1 − d²/Radius²)^Falloff. With zero every neighbour weighs one, and with
	// more they fade towards the rim.
	Falloff int

	// Values, unless nil, is a component of one to three floats of type F. It
	// counts as zero for a neighbour that lacks it.
	Values store.AnyComponent
}

// Sums holds three totals for each entity in a grid: of its neighbours' weights,
// of their weighted offsets and of their weighted values. They make densities,
// centres, pressures and smoothed fields, several times faster than a loop over
// [Grid.Within] does.
//
// The neighbours are those that Within would yield, so an entity is its own,
// with weight one. They are added in the order of their slots. Beside memory for
// each entity, sums take 12 bytes for each index up to the highest in the grid.
// A Radius whose square overflows or underflows is served without SIMD.
type Sums[F kernels.Float] struct {
	grid    *Grid[F]
	radius  F
	ball    ball[F]
	falloff int
	build   uint64 // of the grid, at the last Refresh

	carried source // of the values, if width is not zero
	lanes   store.Lanes[F]
	width   int
	dim     int // of offsets and values in storage, which are padded alike
	values  []F // by slot
	totals  []F // by seat: the weight, the offset, and the value if there is one

	blocked bool // the points are found in blocks, and not in the grid's cells
	blocks  blocks

	runs   []run[F] // scratch: the values by row, without lanes where they are lacking
	shares int      // that the adding is cut into, if Refresh does it
	chores struct{ deal, list, copy, add func(part int) }

	// Unless Refresh has workers for the adding, the first readers after it share
	// that. Each holds adding for reading while it takes part.
	adding  sync.RWMutex
	claimed atomic.Int64 // slots, or entries of blocks
	added   atomic.Bool
}

// NewSums returns sums that follow g. A system that consults them need not
// consult g as well. NewSums panics if an option is out of its range.
//
// For any other formula, and for lists that last several frames, use [NewPairs].
func NewSums[F kernels.Float](g *Grid[F], options SumOptions[F]) *Sums[F] {
	s := &Sums[F]{grid: g, radius: options.Radius, falloff: options.Falloff, dim: g.position.Dim()}
	s.chores.deal, s.chores.list = s.dealListings, s.blocks.listBand
	s.chores.copy, s.chores.add = s.copyBand, s.addShare
	if s.radius == 0 {
		s.radius = g.cellSize
	}
	if s.radius <= 0 || !floats.Finite(s.radius) {
		panic(fmt.Sprintf("spatial: Radius is %v; it must be positive and finite", s.radius))
	}
	s.ball = newBall(s.radius)
	if s.falloff < 0 || s.falloff > 3 {
		panic(fmt.Sprintf("spatial: Falloff is %d; it must be from 0 to 3", s.falloff))
	}
	if c := options.Values; c != nil {
		s.carried, s.lanes = g.carry(c), store.LanesOf[F](c)
		if s.width = s.lanes.Dim(); s.width > 3 {
			panic(fmt.Sprintf("spatial: Values must be 1 to 3 floats, but %q is %d", c.Type().Name(), s.width))
		}
		s.dim = max(s.dim, s.width)
	}
	return s
}

// DerivesFrom returns the component of the values and what the grid derives from.
func (s *Sums[F]) DerivesFrom() []*store.Type {
	if s.width == 0 {
		return s.grid.DerivesFrom()
	}
	return appendNew(s.grid.DerivesFrom(), s.carried.component)
}

// Refresh refreshes the grid and, if it or the values may have changed, has the
// next [Sums.Gather] add everything up again, or does so at once if a frame's
// workers can share that. Once warm it allocates nothing.
func (s *Sums[F]) Refresh() {
	g := s.grid
	g.Refresh()
	if s.build == g.builds && (s.width == 0 || !s.carried.stale()) {
		return
	}
	g.assignSeats()
	if s.build != g.builds {
		if s.blocked = s.wantsBlocks(); s.blocked {
			s.fillBlocks()
		}
	}
	s.build, s.totals = g.builds, core.Resize(s.totals, (len(g.points)+1)*s.terms())
	clear(s.totals[len(g.points)*s.terms():])
	s.claimed.Store(0)
	s.added.Store(false)
	if s.width > 0 {
		s.carried.catchUp()
		s.copyValues()
	}
	if parts := g.crew().Parts(len(g.points) * nanosecondsToAdd); parts > 1 {
		// Crowds make some shares slow, so there are more of them than parts.
		s.shares = min(max(len(g.points)/shareOfSlots, parts), 4*parts)
		g.crew().Spread(s.shares, s.chores.add)
		s.added.Store(true)
	}
}

// terms returns the number of totals for each entity.
func (s *Sums[F]) terms() int { return 1 + s.dim + s.dim*oneIf(s.width > 0) }

// Gather fetches the totals of the entities, as lanes for package kernels. For
// each entity, weights gets one lane, offsets as many as a position has, and
// values as many as a value has. Any of the three may be nil. An entity that is
// not in the grid gets zeros.
//
// Gather panics if a length is wrong, or if the grid has been rebuilt since s
// was refreshed. Any number of goroutines may call it at once.
func (s *Sums[F]) Gather(weights, offsets, values []F, entities []store.Entity) {
	g := s.grid
	g.checkFollower("sums", s.build)
	dim, width, terms := g.position.Dim(), s.width, s.terms()
	checkLanes("weights", weights, len(entities))
	checkLanes("offsets", offsets, len(entities)*dim)
	checkLanes("values", values, len(entities)*width)
	if !s.added.Load() {
		s.add()
	}
	var buffer [128]int
	for at := 0; at < len(entities); at += len(buffer) {
		places := buffer[:min(len(buffer), len(entities)-at)]
		for i := range places {
			places[i] = g.seatOf(entities[at+i]) * terms
		}
		if len(weights) > 0 {
			fetchRows(weights[at:], s.totals, places, 1)
		}
		if len(offsets) > 0 {
			fetchRows(offsets[at*dim:], s.totals[1:], places, dim)
		}
		if len(values) > 0 {
			fetchRows(values[at*width:], s.totals[1+s.dim:], places, width)
		}
	}
}

// fetchRows packs the rows of src that start at the places.
func fetchRows[F kernels.Float](dst, src []F, places []int, width int) {
	switch width {
	case 1:
		for i, at := range places {
			dst[i] = src[at]
		}
	case 2:
		for i, at := range places {
			dst[2*i], dst[2*i+1] = src[at], src[at+1]
		}
	default:
		for i, at := range places {
			dst[3*i], dst[3*i+1], dst[3*i+2] = src[at], src[at+1], src[at+2]
		}
	}
}

func checkLanes[F kernels.Float](name string, lanes []F, want int) {
	if lanes != nil && len(lanes) != want {
		panic(fmt.Sprintf("spatial: %s has %d lanes; it must be nil or have %d", name, len(lanes), want))
	}
}

// How much a goroutine claims at a time.
const (
	shareOfSlots   = 1024
	shareOfEntries = 8 * shareOfSlots
)

// nanosecondsToAdd is about what a point with few neighbours costs.
const nanosecondsToAdd = 10

func (s *Sums[F]) addShare(share int) {
	if s.blocked {
		s.sweepBlocks(cut(len(s.blocks.entries), s.shares, share))
	} else {
		s.sweep(cut(len(s.grid.points), s.shares, share))
	}
}

// add returns once every slot has its totals.
func (s *Sums[F]) add() {
	n, share, sweep := int64(len(s.grid.points)), int64(shareOfSlots), s.sweep
	if s.blocked {
		n, share, sweep = int64(len(s.blocks.entries)), shareOfEntries, s.sweepBlocks
	}
	s.adding.RLock()
	for end := s.claimed.Add(share); end-share < n; end = s.claimed.Add(share) {
		sweep(int(end-share), int(min(end, n)))
	}
	s.adding.RUnlock()
	s.adding.Lock() // waits for the slots that others have claimed
	s.added.Store(true)
	s.adding.Unlock()
}
