package core

import (
	"fmt"
	"slices"
	"unsafe"

	"github.com/swath-ecs/swath/internal/prefetch"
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
		panic(fmt.Sprintf("store: Lineup of %q through a read-only query; query the World", t.name))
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

// WalkShuffled yields the ranks in the order of [Query.WalkShuffled], a few at a time, under the rules of a Tables loop.
func (l *Lineup[T]) WalkShuffled(seed uint64, yield func(ranks []int32) bool) {
	s := l.query.borrowShuffle()
	defer l.query.spareShuffle.Store(s)
	s.permute(l.ranks.n, seed)
	l.typ.world.Loop(func() {
		if l.typ.world.Looping() {
			l.typ.keepOpen()
		}
		var hints [lookAhead]uintptr
		for rest := s.order; len(rest) > 0; rest = batchesOn(rest, 1) {
			next := batchAt(rest, 1)
			for i, rank := range next {
				hints[i] = uintptr(unsafe.Pointer(l.At(int(rank))))
			}
			prefetch.Lines(hints[:len(next)])
			if !yield(batchAt(rest, 0)) {
				return
			}
		}
	})
}
