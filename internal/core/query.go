package core

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/swath-ecs/swath/internal/gotype"
)

// Query is a filter with its matching tables cached. The world does not know
// its queries: each catches up when it is used, so a dropped one costs nothing.
type Query struct {
	_        gotype.Machinery
	world    *World
	filter   Filter
	readOnly bool

	asked atomic.Bool // about a tacit type; see selection.go

	version   atomic.Uint64 // the world's, when tables was last right
	mu        sync.Mutex    // lets concurrent readers catch up once
	tables    []*Table      // in walking order; replaced, never edited
	droppedAt uint64        // the world's, at that time
	rarest    *Type         // a needed type whose tables are the only candidates, or nil
	scanned   int           // candidates looked at so far

	ranks        Ranks
	rankedAt     atomic.Uint64 // the world's reshapes, when ranks was right
	spareShuffle atomic.Pointer[Shuffle]
}

// NewQuery returns a query of w.
func (w *World) NewQuery(filter Filter, readOnly bool) *Query {
	return &Query{world: w, filter: filter, readOnly: readOnly}
}

// Filter returns the query's filter.
func (q *Query) Filter() *Filter { return &q.filter }

// World returns the queried world.
func (q *Query) World() *World { return q.world }

// TableVersion returns a number that changes when a table is made or dropped, or a column moves.
func (w *World) TableVersion() uint64 { return w.tables.version }

// Tables returns the matching tables in walking order, empty ones included.
func (q *Query) Tables() []*Table {
	if q.version.Load() != q.world.tables.version {
		q.catchUp()
	}
	return q.tables
}

func (q *Query) catchUp() {
	q.mu.Lock()
	defer q.mu.Unlock()
	w := q.world
	if q.version.Load() == w.tables.version {
		return
	}
	if q.droppedAt != w.tables.droppedAt {
		q.droppedAt, q.tables, q.scanned = w.tables.droppedAt, nil, 0
		for _, t := range q.filter.with {
			if !t.switched && (q.rarest == nil || len(t.tables) < len(q.rarest.tables)) {
				q.rarest = t
			}
		}
	}
	candidates := w.tables.all[NoTable+1:]
	if q.rarest != nil {
		candidates = q.rarest.tables
	}
	var found []*Table
	for _, table := range candidates[q.scanned:] {
		if q.filter.MatchesTable(table) {
			found = append(found, table)
		}
	}
	q.tables, q.scanned = MergeTables(q.tables, found), len(candidates)
	q.version.Store(w.tables.version)
}

// MergeTables returns the union of sorted and extra in walking order. It
// leaves sorted as it is.
func MergeTables(sorted, extra []*Table) []*Table {
	if len(extra) == 0 {
		return sorted
	}
	merged := make([]*Table, 0, len(sorted)+len(extra))
	for _, table := range slices.SortedFunc(slices.Values(extra), compareTables) {
		i, known := slices.BinarySearchFunc(sorted, table, compareTables)
		merged, sorted = append(merged, sorted[:i]...), sorted[i:]
		if !known {
			merged = append(merged, table)
		}
	}
	return append(merged, sorted...)
}

// Len returns the number of matching entities.
func (q *Query) Len() int {
	n := 0
	for _, table := range q.Tables() {
		n += q.count(table)
	}
	return n
}

// WalkRows yields each run of matching rows, refusing structural changes meanwhile.
func (q *Query) WalkRows(yield func(Rows) bool) {
	// A frozen world is locked already, and its workers should not contend here.
	if w := q.world; !w.Frozen() {
		w.state.Add(tableLoop)
		defer w.endLoop(tableLoop)
	}
	for _, table := range q.Tables() {
		n := len(table.entities)
		if n == 0 {
			continue
		}
		if q.filter.byRow || table.special && q.siftsSpecial(table) {
			if !q.Runs(table, 0, n, func(lo, hi int) bool { return yield(Rows{table, q, lo, hi}) }) {
				return
			}
		} else if !yield(Rows{table, q, 0, n}) {
			return
		}
	}
}

// Loop runs f under the rules of a Tables loop.
func (w *World) Loop(f func()) {
	if !w.Frozen() {
		w.state.Add(tableLoop)
		defer w.endLoop(tableLoop)
	}
	f()
}

func (w *World) endLoop(unit uint64) {
	w.state.Add(-unit)
	w.closeViews()
	w.settle()
}
