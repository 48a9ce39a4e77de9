package core

import (
	"fmt"
	"iter"
	"math/bits"
	"slices"
)

// This file decides which rows of a matching table a query selects, and where its runs end.
//
// All rows of a run agree on each component that its user may ask about. That is
// those which the filter names, and also the tacit ones: a type that is transient
// but was not registered as switchable, or any type if the filter names none.

// Sifts reports whether the query may take a table otherwise than whole.
func (q *Query) Sifts(table *Table) bool {
	return q.filter.byRow || table.special && q.siftsSpecial(table)
}

// ByRow reports whether switched types decide what the query selects.
func (q *Query) ByRow() bool { return q.filter.byRow }

// Uniform reports whether the table's rows are alike to any query that is not [Query.ByRow].
func (t *Table) Uniform() bool { return !t.special || !t.HasDisabled() && len(t.switches) == 0 }

func (q *Query) siftsSpecial(table *Table) bool {
	return table.HasDisabled() && !q.filter.includeDisabled || q.Divides(table)
}

// Divides reports whether selected rows that are neighbours may belong to different runs.
func (q *Query) Divides(table *Table) bool {
	return slices.ContainsFunc(table.switches, func(s *Switch) bool { return s.on.count > 0 && q.endsRunsAt(s.typ) })
}

func (q *Query) endsRunsAt(t *Type) bool {
	return q.filter.MayLack(t) || q.tacit(t) && (!q.filter.incurious || q.asked.Load())
}

func (q *Query) tacit(t *Type) bool { return !t.Is(Switchable) || q.filter.namesNone() }

// SetIncurious keeps tacit types from ending runs, until the query's user asks about one.
func (q *Query) SetIncurious() { q.filter.incurious = true }

// Selection returns a bit for each selected row in [lo, hi) of a matching table, counting from the first
// row of lo's block. The range must not be empty. The result is read-only, and may be in room.
func (q *Query) Selection(table *Table, lo, hi int, room []uint64) []uint64 {
	return q.filter.selection(table, lo, hi, room)
}

// Blocks yields each block that [lo, hi) reaches in a matching table, with a bit for each selected row.
func (q *Query) Blocks(table *Table, lo, hi int) iter.Seq2[int, uint64] {
	return func(yield func(int, uint64) bool) {
		var room [16]uint64
		for lo < hi {
			first := lo / BlockRows
			end := min((first+len(room))*BlockRows, hi)
			for i, word := range q.filter.selection(table, lo, end, room[:]) {
				if !yield(first+i, word) {
					return
				}
			}
			lo = end
		}
	}
}

// Runs yields each run of selected rows in [lo, hi) of a matching table, and reports whether it came to the end.
func (q *Query) Runs(table *Table, lo, hi int, yield func(lo, hi int) bool) bool {
	start, divides := -1, q.Divides(table)
	for b, selected := range q.Blocks(table, lo, hi) {
		edges := selected ^ selected<<1
		if start >= 0 {
			edges ^= 1
		}
		if divides {
			edges |= selected & q.differences(table, b)
		}
		for ; edges != 0; edges &= edges - 1 {
			i := bits.TrailingZeros64(edges)
			if start >= 0 && !yield(start, b*BlockRows+i) {
				return false
			}
			start = -1
			if selected>>i&1 != 0 {
				start = b*BlockRows + i
			}
		}
	}
	return start < 0 || yield(start, hi)
}

// differences returns a bit for each row of a block that cannot be in one run with the row before it.
func (q *Query) differences(table *Table, b int) (differ uint64) {
	for _, s := range table.switches {
		if q.endsRunsAt(s.typ) {
			before := s.on.block(b) << 1
			if b > 0 {
				before |= s.on.block(b-1) >> (BlockRows - 1)
			}
			differ |= s.on.block(b) ^ before
		}
	}
	return differ
}

// count returns the number of selected rows in a matching table.
func (q *Query) count(table *Table) (n int) {
	switch {
	case q.filter.byRow:
		for _, selected := range q.Blocks(table, 0, table.Len()) {
			n += bits.OnesCount64(selected)
		}
		return n
	case q.filter.includeDisabled:
		return table.Len()
	}
	return table.Len() - table.disabled.count
}

// Has reports whether the selected rows in [lo, hi), of which the first is one, have the type.
// It panics if they need not agree.
func (q *Query) Has(t *Type, table *Table, lo, hi int) bool {
	if t.switched && !q.filter.names(t) {
		q.checkTacit(t, table, lo, hi)
	}
	return t.At(table, lo)
}

func (q *Query) checkTacit(t *Type, table *Table, lo, hi int) {
	agree := q.tacit(t)
	if !q.asked.Load() {
		q.asked.Store(true)
	}
	if agree && q.filter.incurious {
		all := -(t.Block(table, lo/BlockRows) >> (lo % BlockRows) & 1)
		for b := lo / BlockRows; b*BlockRows < hi; b++ {
			agree = agree && (t.Block(table, b)^all)&Within(b, lo, hi) == 0
		}
	}
	if !agree {
		panic(fmt.Sprintf("store: rows that go together may differ in whether they have %q, which moves no row; "+
			"name it in the query's With, Without or Optional", t.name))
	}
}

// ChangedSince is [Type.ChangedSince], and also true if a row of the block may have come to be selected.
func (q *Query) ChangedSince(t *Type, table *Table, block int, tick Tick) bool {
	return t.ChangedSince(table, block, tick) || q.filter.byRow && t.In(table) && q.filter.flippedSince(table, block, tick)
}

// rowsIn yields the rows of a table that have the type.
func (t *Type) rowsIn(table *Table) iter.Seq[int] {
	return func(yield func(int) bool) {
		for b := range BlocksIn(table.Len()) {
			for word := t.Block(table, b) & Within(b, 0, table.Len()); word != 0; word &= word - 1 {
				if !yield(b*BlockRows + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}
