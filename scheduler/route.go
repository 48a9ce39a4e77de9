package scheduler

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
)

// A Route leads a tile step to entities in an order of its own, such as neighbours
// together, parents before children, or just those that have something to do.
type Route interface {
	// DerivesFrom returns the components and resources that Stops reads.
	DerivesFrom() []*store.Type
	// Stops is called before each run of the step, while no other step runs.
	// An error fails the frame.
	Stops(Task) (Stops, error)
}

// Stops are where a [Route] leads.
type Stops struct {
	_ [0]func() // not comparable, so that any field can be added

	// Entities lists each at most once. Those that the step does not select are passed over.
	Entities []store.Entity

	// Ranks, unless nil, spare looking the entities up: Entities[i] must be Among.At(Ranks[i]).
	Among *store.Query
	Ranks []int32

	// Rounds, unless nil, has the index at which each round but the first begins.
	// All tiles of a round end before the next round begins.
	Rounds []int

	// Group, unless zero, is a power of two up to [store.BlockRows]. The entities of a round
	// are then taken in groups of that many, and no tile has more than one group.
	Group int

	// Version, unless zero, promises the same Entities as the last time that it had this value.
	Version uint64
}

// Follows declares that a tile step visits the entities of a route, and not the rows of
// tables. Its columns are then copies, which go back to their rows after each tile. The route
// is done with its components by then, so the step may write them.
//
// Such a step is [Setup.Blind] and is never fused. It has no optional columns and no
// change filter. What would come in the order of tables and rows comes in that of the route.
func (s *Setup) Follows(route Route) {
	sys := s.system()
	if sys.journey != nil {
		s.Fail(errors.New("follows two routes; a step can take its order from only one"))
	}
	s.Blind()
	for _, source := range route.DerivesFrom() {
		sys.declare(s.own(source).Name(), follow)
	}
	j := &journey{route: route, of: sys}
	sys.journey = j
	sys.hooks.grow = append(sys.hooks.grow, func(workers, _ int) { j.grow(workers) })
	sys.hooks.discard = append(sys.hooks.discard, func() { j.version = 0 })
}

// Stop returns the index of the tile's first entity among the [Stops] of the step's route.
func (t Tile) Stop() int {
	if t.at.system.journey == nil {
		panic("scheduler: Stop without Setup.Follows")
	}
	return t.at.stop
}

// A journey is one system's way along its route.
type journey struct {
	route Route
	of    *system
	form  *bundleForm
	rooms [][]core.Array // by worker and column

	Stops
	table    *core.Table // whose rows are the ranks, if there is one
	spots    []core.Spot // of the entities; zero for one that is not selected
	resolved bool        // spots is right already
	version  uint64      // of the stops, when it was
	epoch    uint64      // of the world, likewise

	// A leg is as many stops of a round as are taken in hand at once.
	legStops int
	rounds   []int         // of the last run
	spreads  []core.Spread // of the spots of each leg, at its first stop
	sameLegs bool          // as in the last run
	surveyed bool          // spreads is right already
}

func (j *journey) check() error {
	if j.of.changed != nil || slices.ContainsFunc(j.of.columns, j.of.filter.MayLack) {
		return errors.New("follows a route, so it can have no optional column and no change filter")
	}
	j.form = newBundleForm([]*system{j.of})
	return nil
}

func (j *journey) grow(workers int) {
	for len(j.rooms) < workers {
		room := make([]core.Array, len(j.form.columns))
		for i, c := range j.form.columns {
			room[i] = c.typ.Layout().NewArray(bundleRows)
		}
		j.rooms = append(j.rooms, room)
	}
}

// setOut asks the route for its stops.
func (j *journey) setOut(at *place, w *core.World, tileRows int) {
	stops, err := j.route.Stops(Task{at})
	if err != nil {
		panic(abort{err})
	}
	if g := stops.Group; g < 0 || g > core.BlockRows || bits.OnesCount(uint(g)) > 1 || !slices.IsSorted(stops.Rounds) ||
		len(stops.Rounds) > 0 && (stops.Rounds[0] < 0 || stops.Rounds[len(stops.Rounds)-1] > len(stops.Entities)) {
		panic(fmt.Sprintf("scheduler: the route has groups of %d, or rounds that are out of order or range", g))
	}
	j.table = nil
	if stops.Ranks != nil {
		if stops.Among == nil || len(stops.Ranks) != len(stops.Entities) {
			panic(fmt.Sprintf("scheduler: the route has %d ranks for %d entities, or no query for them", len(stops.Ranks), len(stops.Entities)))
		}
		j.table = (*core.Query)(stops.Among).Ranks().Whole()
	}
	epoch := w.Epoch()
	legStops := min(bundleRows, 1<<(bits.Len(uint(tileRows))-1)) // a power of two divides the span of a reduction
	sameStops := stops.Version != 0 && stops.Version == j.version && len(j.spots) == len(stops.Entities)
	j.sameLegs = sameStops && legStops == j.legStops && slices.Equal(stops.Rounds, j.rounds)
	j.resolved = sameStops && epoch == j.epoch
	j.surveyed = j.sameLegs && j.resolved
	j.rounds = append(j.rounds[:0], stops.Rounds...)
	j.Stops, j.version, j.epoch, j.legStops = stops, stops.Version, epoch, legStops
	j.spots, j.spreads = core.Resize(j.spots, len(stops.Entities)), core.Resize(j.spreads, len(stops.Entities))
}

// stampFew stamps just the blocks on the route if they are few, and reports whether they were.
func (j *journey) stampFew(w *core.World) bool {
	if len(j.spots) > core.BlocksIn(w.Len()) {
		return false
	}
	j.resolve(0, len(j.spots))
	j.resolved = true
	for _, written := range j.of.written {
		written.typ.NoteView()
		written.typ.StampSpots(j.spots)
	}
	return true
}

func (j *journey) resolve(lo, hi int) {
	switch {
	case j.resolved:
	case j.table != nil:
		j.of.query.SpotsIn(j.spots[lo:hi], j.table, j.Ranks[lo:hi])
	default:
		j.of.query.Spots(j.spots[lo:hi], j.Entities[lo:hi])
	}
}

// survey brings the spots and the spread of a leg up to date.
func (j *journey) survey(lo, hi int) {
	// Most structural changes are to other rows, and checking costs less than looking up.
	if j.sameLegs && j.spreads[lo] == core.Consecutive && j.of.query.SelectsFrom(j.spots[lo], j.Entities[lo:hi]) {
		return
	}
	j.resolve(lo, hi)
	j.spreads[lo] = core.SpreadOf(j.spots[lo:hi])
}

// round returns the stops of a round.
func (j *journey) round(i int) (lo, hi int) {
	if hi = len(j.Entities); i < len(j.Rounds) {
		hi = j.Rounds[i]
	}
	if i > 0 {
		lo = j.Rounds[i-1]
	}
	return lo, hi
}

// minStopsToShare in a round repay waking the workers for it.
const minStopsToShare = 2 * bundleRows

// runJourney takes the workers through the rounds.
func (s *Scheduler) runJourney(r *run, workers int) {
	j := r.systems[0].journey
	for i := range len(j.Rounds) + 1 {
		lo, hi := j.round(i)
		if lo == hi {
			continue
		}
		firstJob, jobs := 0, workers*maxJobsPerWorker/2
		if !r.anyOrder && workers > 1 {
			firstJob, jobs = j.jobsOf(lo, hi, workers*maxJobsPerWorker)
		}
		grain := max(r.grain, bundleRows)
		grains := (hi - lo + grain - 1) / grain
		jobs = min(jobs, grains)
		if workers == 1 || jobs <= 1 || hi-lo < minStopsToShare && !s.options.ForceParallel {
			s.home.doTraced(&job{r, firstJob, position{row: lo}, position{row: hi}})
			continue
		}
		for k := range jobs {
			first, end := core.Share(k, jobs, grains)
			part := job{r, firstJob + k, position{row: lo + first*grain}, position{row: min(lo+end*grain, hi)}}
			s.pool.assign(k*min(workers, jobs)/jobs, part)
		}
		s.runAssigned(workers)
	}
}

// jobsOf returns a round's share of all jobs. Logs are read in the order of their jobs,
// so a round never uses one that comes before those of an earlier round.
func (j *journey) jobsOf(lo, hi, all int) (first, count int) {
	at := func(stop int) int { return int(int64(stop) * int64(all) / int64(len(j.Entities))) }
	return at(lo), at(hi) - at(lo)
}

// travel takes the step along some stops of one round, the first of which begins a group.
func (at *place) travel(j *journey, from, to int) {
	at.system = j.of
	for lo := from; lo < to; lo += j.legStops {
		hi := min(lo+j.legStops, to)
		if !j.surveyed {
			j.survey(lo, hi)
		}
		spots := j.spots[lo:hi]
		at.spots, at.span = spots, from+(lo-from)/spanRows*spanRows
		if j.spreads[lo] == core.Consecutive {
			at.table, at.tableID = j.of.query.World().TablesByID()[spots[0].Table], spots[0].Table
			at.visit(j, lo, int(spots[0].Row), true)
			continue
		}
		room := j.rooms[at.index]
		for i, c := range j.form.columns {
			c.typ.GatherSpots(room[i], spots)
		}
		at.bundle.form, at.bundle.arrays, at.bundle.listed = j.form, room, j.Entities[lo:hi]
		at.table, at.tableID, at.bundled = nil, core.NoTable, true
		at.visit(j, lo, 0, j.spreads[lo] == core.Scattered)
		at.bundled = false
		for i, c := range j.form.columns {
			if c.written {
				c.typ.ScatterSpots(spots, room[i])
			}
		}
	}
}

// visit calls the step on the tiles among at.spots, which begin at a stop and at a row of the columns.
func (at *place) visit(j *journey, stop, row int, allSelected bool) {
	size := len(at.spots)
	if j.Group > 0 {
		size = j.Group
	} else if j.of.reduces {
		size = core.BlockRows
	}
	call := func(lo, hi int) {
		at.stop, at.first, at.rows, at.spotsFrom, at.streams.used = stop+lo, row+lo, hi-lo, lo, 0
		j.of.tile(Tile{at})
	}
	for lo := 0; lo < len(at.spots); lo += size {
		hi := min(lo+size, len(at.spots))
		switch {
		case allSelected:
			call(lo, hi)
		case j.of.maskRoom != nil:
			if at.maskSpots(at.spots[lo:hi]) {
				call(lo, hi)
			}
			at.mask = nil
		default:
			for first := lo; first < hi; first++ {
				end := first
				for end < hi && at.spots[end].Table != core.NoTable {
					end++
				}
				if end > first {
					call(first, end)
				}
				first = end
			}
		}
	}
}

// maskSpots sets the mask of a tile, and reports whether it has any row.
func (at *place) maskSpots(spots []core.Spot) (some bool) {
	at.mask = (*at.system.maskRoom)[at.index][wordsPerLine:][:core.BlocksIn(len(spots))]
	clear(at.mask)
	for i, spot := range spots {
		if spot.Table != core.NoTable {
			at.mask[i/core.BlockRows] |= 1 << (i % core.BlockRows)
			some = true
		}
	}
	return some
}
