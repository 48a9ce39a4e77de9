package core

import (
	"fmt"
	"math/bits"
	"sort"
)

// Ranks number the entities that a query selects, in the order of its runs.
type Ranks struct {
	spans []rankSpan
	n     int
}

// A rankSpan is a whole table, or the selected rows of one block.
type rankSpan struct {
	table *Table
	first int // the rank at which it begins
	block int
	rows  uint64 // zero for a whole table
}

// Ranks returns the query's ranks, which hold until the next structural change.
func (q *Query) Ranks() *Ranks {
	if q.rankedAt.Load() != q.world.reshapes {
		q.rank()
	}
	return &q.ranks
}

func (q *Query) rank() {
	w, tables := q.world, q.Tables()
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.rankedAt.Load() == w.reshapes {
		return
	}
	r := Ranks{spans: q.ranks.spans[:0]}
	for _, table := range tables {
		if n := q.count(table); n == table.Len() && n > 0 {
			r.spans, r.n = append(r.spans, rankSpan{table: table, first: r.n}), r.n+n
			continue
		}
		for b, rows := range q.Blocks(table, 0, table.Len()) {
			if rows != 0 {
				r.spans, r.n = append(r.spans, rankSpan{table, r.n, b, rows}), r.n+bits.OnesCount64(rows)
			}
		}
	}
	q.ranks = r
	// A hook runs in the middle of a change, which has passed its checks already.
	if !w.has(inHook) {
		q.rankedAt.Store(w.Epoch())
	}
}

// outdateRanks precedes a structural change.
func (w *World) outdateRanks() {
	if w.has(ranked) {
		w.state.And(^uint64(ranked))
		w.reshapes++
	}
}

// Len returns the number of entities.
func (r *Ranks) Len() int { return r.n }

// Whole returns the table whose rows are the ranks, if there is one.
func (r *Ranks) Whole() *Table {
	if len(r.spans) == 1 && r.spans[0].rows == 0 {
		return r.spans[0].table
	}
	return nil
}

// Locate returns the table and row of a rank.
func (r *Ranks) Locate(rank int) (*Table, int) {
	if uint(rank) >= uint(r.n) {
		panic(fmt.Sprintf("store: entity %d is out of range in a query of %d", rank, r.n))
	}
	s := &r.spans[sort.Search(len(r.spans)-1, func(i int) bool { return r.spans[i+1].first > rank })]
	if s.rows == 0 {
		return s.table, rank - s.first
	}
	return s.table, s.block*BlockRows + nthBit(s.rows, rank-s.first)
}

// nthBit returns the position of a set bit, by halving the word.
func nthBit(word uint64, n int) (position int) {
	for width := 32; width > 0; width /= 2 {
		if below := bits.OnesCount64(word & (1<<width - 1)); n >= below {
			word, n, position = word>>width, n-below, position+width
		}
	}
	return position
}

// At returns the entity of a rank.
func (r *Ranks) At(rank int) Entity {
	table, row := r.Locate(rank)
	return table.entities[row]
}

// Spot returns the row of a rank.
func (r *Ranks) Spot(rank int) Spot {
	table, row := r.Locate(rank)
	return Spot{table.id, uint32(row)}
}
