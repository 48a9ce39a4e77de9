package core

import (
	"fmt"
	"slices"
)

// A Lineup is the values of one type on the entities of a query, by rank. T is the Go type.
type Lineup[T any] struct {
	whole []T // the values, if they are one column
	typ   *Type
	query *Query
	ranks *Ranks
}

// NewLineup opens the values for writing, as a declared writer if the world is frozen.
func NewLineup[T any](t *Type, q *Query, declared bool) Lineup[T] {
	if q.world.Own(t); !slices.Contains(q.filter.with, t) {
		panic(fmt.Sprintf("store: Lineup of %q on a query that does not need it; name it in With", t.name))
	}
	if q.readOnly && !declared {
		panic(fmt.Sprintf("store: Lineup of %q through a read-only query; query the World, or in a task use the Lineup method of Updates", t.name))
	}
	for _, table := range q.Tables() {
		if declared && t.world.Frozen() {
			t.StampRows(table, 0, table.Len())
			continue
		}
		q.Runs(table, 0, table.Len(), func(lo, hi int) bool {
			t.openRows("Lineup", table, lo, hi)
			return true
		})
	}
	t.NoteView()
	l := Lineup[T]{typ: t, query: q, ranks: q.Ranks()}
	if table := l.ranks.Whole(); table != nil {
		l.whole = Whole[T](t, table.id)
	}
	return l
}

// Ranks returns what numbers the values.
func (l *Lineup[T]) Ranks() *Ranks { return l.ranks }

// At returns the value of a rank.
func (l *Lineup[T]) At(rank int) *T {
	return Inline(func() *T {
		if uint(rank) < uint(len(l.whole)) {
			return &l.whole[rank]
		}
		return l.find(rank)
	})
}

func (l *Lineup[T]) find(rank int) *T {
	table, row := l.ranks.Locate(rank)
	return &Whole[T](l.typ, table.id)[row]
}

// Shuffle begins a visit of the ranks in the order of [Query.WalkShuffled].
func (l *Lineup[T]) Shuffle(seed uint64) (order []int32, memory *Shuffle) {
	s := l.query.borrowShuffle()
	s.permute(l.ranks.n, seed)
	return s.order, s
}

// Advance splits a few ranks off the order, and asks for the values of those that follow.
func (l *Lineup[T]) Advance(order []int32) (batch, rest []int32) {
	var pointers [lookAhead]*T
	next := batchAt(order, 1)
	if whole := l.whole; whole != nil {
		for i, rank := range next {
			pointers[i] = &whole[rank]
		}
	} else {
		for i, rank := range next {
			pointers[i] = l.find(int(rank))
		}
	}
	Prefetch(pointers[:len(next)])
	return batchAt(order, 0), batchesOn(order, 1)
}

// Recycle keeps the memory of a visit for the next.
func (l *Lineup[T]) Recycle(memory *Shuffle) { l.query.spareShuffle.Store(memory) }
