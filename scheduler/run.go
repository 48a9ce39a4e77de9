package scheduler

import (
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/prefetch"
)

// A run is one task, or tile steps that are fused.
type run struct {
	systems  []*system
	tables   []boundTable // in walking order
	version  uint64       // of the world's tables, when they were bound
	bindings int          // the sum of its systems', at that time
	tileRows int          // in this frame
	direct   bool         // whether all its systems are direct, in this frame
	hints    []prefetch.Range
	// See bundle.go.
	forms       []*bundleForm
	columnBytes [][]byte
	bundleBytes int

	tiling   tiling
	anyOrder bool   // nothing records the order in which tiles are visited
	grain    int    // work is split at multiples of this many rows
	order    int    // in its stage
	label    string // for trace regions
}

// A boundTable is a table with the steps of a run that match it.
type boundTable struct {
	table   *core.Table
	steps   []*system
	hints   []prefetch.Range
	form    *bundleForm // nil unless its rows may be bundled
	columns [][]byte    // in the order of the form
}

func (r *run) isTask() bool { return r.systems[0].tile == nil }

// bind brings r.tables up to date with the world.
func (r *run) bind(version uint64) {
	r.version = version
	bindings := 0
	for _, sys := range r.systems {
		// A query replaces its list whenever that changes.
		if tables := sys.query.Tables(); len(tables) != len(sys.tables) || len(tables) > 0 && &tables[0] != &sys.tables[0] {
			sys.bind(tables)
		}
		bindings += sys.bindings
	}
	if bindings == r.bindings {
		return
	}
	r.bindings = bindings
	all := r.systems[0].tables
	for _, sys := range r.systems[1:] {
		if !slices.Equal(all, sys.tables) {
			all = core.MergeTables(all, sys.tables)
		}
	}
	r.tables = make([]boundTable, len(all))
	var steps, previous []*system
	for i, table := range all {
		steps = steps[:0]
		for _, sys := range r.systems {
			if sys.filter.MatchesTable(table) {
				steps = append(steps, sys)
			}
		}
		if !slices.Equal(steps, previous) {
			previous = slices.Clone(steps)
		}
		r.tables[i] = boundTable{table: table, steps: previous}
	}
}

func (s *system) bind(tables []*core.Table) {
	s.tables, s.stampedAt = tables, 0
	s.bindings++
	for i := range s.written {
		w := &s.written[i]
		w.tables = w.tables[:0]
		for _, table := range tables {
			// A step with a change filter stamps just the blocks that it visits.
			if s.changed == nil && (w.typ.In(table) || w.typ.Switched()) {
				w.tables = append(w.tables, table.ID())
			}
		}
	}
}

// stamp marks what the system is about to write. Ticks advance only when
// somebody reads stamps, so otherwise there is nothing to do.
func (s *system) stamp(now core.Tick) {
	if s.stampedAt == now {
		return
	}
	s.stampedAt = now
	for _, w := range s.written {
		w.typ.NoteView()
		w.typ.StampTables(w.tables)
	}
}

// A position is a row in one of a run's tables.
type position struct{ table, row int }

// A job is a run, or a range of its rows.
type job struct {
	run      *run
	index    int // among the run's jobs
	from, to position
}

func (r *run) whole() job { return job{run: r, to: position{table: len(r.tables)}} }

// do carries out the job.
func (at *place) do(j *job) {
	r := j.run
	at.job, at.dt, at.streams.used = j.index, at.frame.dt, 0
	at.mask, at.lead, at.bundled = nil, 0, false // a step may have failed
	at.bundle.clear()
	if r.isTask() {
		at.runTask(r.systems[0])
		return
	}
	if journey := r.systems[0].journey; journey != nil {
		at.travel(journey, j.from.row, j.to.row)
		return
	}
	at.direct = r.direct
	first, last := j.from.table, min(j.to.table, len(r.tables)-1)
	backward := r.anyOrder && at.frame.backward()
	bundles := r.direct && len(at.bundle.memory) >= r.bundleBytes
	i, direction := first, 1
	if backward {
		i, direction = last, -1
	}
	for ; first <= i && i <= last; i += direction {
		bound := &r.tables[i]
		lo, hi := 0, bound.table.Len()
		if i == j.from.table {
			lo = j.from.row
		}
		if i == j.to.table {
			hi = j.to.row
		}
		if lo == hi {
			continue
		}
		if n := bound.table.Len(); n <= core.TinyRows && bundles && bound.form != nil && bound.table.Uniform() {
			r.prefetchTable(i + tablesAhead*direction)
			at.gather(bound, n, min(bundleRows, r.tileRows))
			continue
		}
		at.runBundle()
		// Hardware prefetches best forward, so only whole stretches go backward.
		if hi-lo > minStretch && backward {
			for stretch := max(minStretch, (hi-lo)/32/minStretch*minStretch); hi-lo > stretch; {
				start := lo + (hi-lo-1)/stretch*stretch
				at.sweep(bound, start, hi, r.tileRows, nil)
				hi = start
			}
		}
		var next []prefetch.Range
		if k := i + direction; first <= k && k <= last {
			next = r.tables[k].hints
		}
		at.sweep(bound, lo, hi, r.tileRows, next)
	}
	at.runBundle()
}

const minStretch = 32 * core.BlockRows

func (at *place) runTask(sys *system) {
	if sys.skipped {
		return
	}
	at.system, at.streams.used = sys, 0
	if err := sys.task(Task{at}); err != nil {
		panic(abort{err})
	}
}

// sweep takes rows [lo, hi) of a table through its steps, a tile at a time,
// and asks for next before the last tile.
func (at *place) sweep(bound *boundTable, lo, hi, tileRows int, next []prefetch.Range) {
	at.table, at.tableID = bound.table, bound.table.ID()
	direct := at.direct && bound.table.Uniform()
	for ; lo < hi; lo += tileRows {
		rows := min(tileRows, hi-lo)
		if lo+rows == hi && next != nil {
			prefetch.Ranges(next)
		}
		if at.first, at.rows = lo, rows; direct {
			at.runSteps(bound.steps)
		} else {
			at.runStepsCarefully(bound.steps, lo, rows)
		}
	}
}

// runSteps is apart from sweep so that it has little to reload after each call.
//
//go:noinline
func (at *place) runSteps(steps []*system) {
	for _, sys := range steps {
		at.system = sys
		sys.tile(Tile{at})
	}
}

func (at *place) runStepsCarefully(steps []*system, lo, rows int) {
	for _, sys := range steps {
		at.system = sys
		if sys.direct && !sys.query.Sifts(at.table) {
			at.first, at.rows = lo, rows
			sys.tile(Tile{at})
		} else if !sys.skipped {
			at.sweepBlocks(sys, lo, lo+rows)
		}
	}
}

// sweepBlocks runs a step on those of the rows that pass its change filter.
func (at *place) sweepBlocks(sys *system, lo, hi int) {
	for lo < hi {
		end := lo
		if sys.changed == nil && !sys.reduces {
			end = hi
		}
		for end < hi && sys.visits(at.table, end/core.BlockRows) && (end == lo || !sys.reduces) {
			end = min(core.BlockEnd(end), hi)
		}
		if end == lo {
			lo = core.BlockEnd(lo)
			continue
		}
		at.sweepSelected(sys, lo, end)
		lo = end
	}
}

func (s *system) visits(table *core.Table, block int) bool {
	for _, t := range s.changed {
		if s.query.ChangedSince(t, table, block, s.since) {
			return true
		}
	}
	return s.changed == nil
}

func (at *place) sweepSelected(sys *system, lo, hi int) {
	if sys.changed != nil {
		for _, w := range sys.written {
			if w.typ.In(at.table) {
				w.typ.StampRows(at.table, lo, hi)
			}
		}
	}
	switch {
	case !sys.query.Sifts(at.table):
		at.first, at.rows = lo, hi-lo
		sys.tile(Tile{at})
	case sys.maskRoom != nil && !sys.query.Divides(at.table):
		at.sweepMasked(sys, lo, hi)
	default:
		sys.query.Runs(at.table, lo, hi, func(first, end int) bool {
			at.first, at.rows = first, end-first
			sys.tile(Tile{at})
			return true
		})
	}
}
