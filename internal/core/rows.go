package core

import "fmt"

// Rows is a run of one table's rows.
type Rows rowRun

// A rowRun takes four words, the most that Go keeps in registers.
type rowRun = struct {
	table  *Table
	query  *Query // nil for a spawned batch
	lo, hi int
}

// Len returns the number of rows.
func (r Rows) Len() int { return r.hi - r.lo }

// Entities returns the entity of each row.
func (r Rows) Entities() []Entity {
	r.checkFresh()
	return r.table.entities[r.lo:r.hi:r.hi]
}

func (r Rows) checkFresh() {
	if r.table == nil || r.hi > r.table.Len() {
		r.panicStale()
	}
}

//go:noinline
func (r Rows) panicStale() {
	if r.table != nil && r.table.id == NoTable {
		panic("store: stale Rows, because hooks or a relation's policy moved or destroyed the batch before SpawnBatch " +
			"returned, as happens with a dead target; find its entities with a query")
	}
	panic("store: stale Rows; they last until the next structural change")
}

// Has reports whether the rows have the type.
func (r Rows) Has(t *Type) bool {
	r.checkFresh()
	r.table.world.Own(t)
	switch {
	case !t.switched || r.Len() == 0:
		return t.In(r.table)
	case r.query == nil:
		return t.At(r.table, r.lo)
	}
	return r.query.Has(t, r.table, r.lo, r.hi)
}

// present is Has for a caller that needs the column unless it is optional.
func (r Rows) present(t *Type) bool {
	if r.Has(t) {
		return true
	}
	if r.query == nil || !r.query.filter.MayLack(t) {
		panic(fmt.Sprintf("store: these rows have no %q; name it in the query's With, Optional or AnyOf", t.name))
	}
	return false
}

func (r Rows) checkWritable(t *Type) {
	if r.query != nil && r.query.readOnly {
		panic(fmt.Sprintf("store: Write of %q through a read-only query; use Read, or query the World", t.name))
	}
}

// Changed yields the runs of r whose blocks of t were stamped after the tick.
func (r Rows) Changed(t *Type, tick Tick, yield func(Rows) bool) {
	if !r.present(t) {
		return
	}
	for lo := r.lo; lo < r.hi; {
		run := r
		run.lo, run.hi = lo, lo
		for run.hi < r.hi && r.changedSince(t, run.hi/BlockRows, tick) {
			run.hi = min(BlockEnd(run.hi), r.hi)
		}
		if run.Len() > 0 && !yield(run) {
			return
		}
		lo = BlockEnd(run.hi)
	}
}

func (r Rows) changedSince(t *Type, block int, tick Tick) bool {
	if r.query == nil {
		return t.ChangedSince(r.table, block, tick)
	}
	return r.query.ChangedSince(t, r.table, block, tick)
}

// BlockEnd returns the first row after the block that row is in.
func BlockEnd(row int) int { return (row | (BlockRows - 1)) + 1 }
