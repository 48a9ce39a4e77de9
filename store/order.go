package store

import (
	"iter"

	"github.com/swath-ecs/swath/internal/core"
)

// At returns the i'th selected entity, in the order of [Query.Tables]. It panics
// unless i is below [Query.Len]. The first call after a structural change counts
// the rows of each table, and later ones take little time.
func (q *Query) At(i int) Entity { return q.core().Ranks().At(i) }

// A Chooser draws an integer in [0, n), as the scheduler's Dice and package rand do.
type Chooser interface{ IntN(n int) int }

// Random returns one of the selected entities, each as likely as any other. If
// there is none, it returns zero and draws nothing.
func (q *Query) Random(by Chooser) Entity {
	ranks := q.core().Ranks()
	if ranks.Len() == 0 {
		return 0
	}
	return ranks.At(by.IntN(ranks.Len()))
}

// Shuffled yields the entities that are selected now, in an order that depends on
// the seed and on that of their rows, and is the same on every machine. It
// fetches their needed components ahead. The loop may make any change; an entity
// that is no longer selected when its turn comes is passed over.
// A loop that only changes values is faster with [Lineup.Shuffled].
func (q *Query) Shuffled(seed uint64) iter.Seq[Entity] {
	return func(yield func(Entity) bool) { q.core().WalkShuffled(seed, yield) }
}

// A Lineup is one component of a query's entities, numbered as by [Query.At] and open for
// writing. It reaches a value without going through a handle, and lasts until the next structural change.
type Lineup[T any] core.Lineup[T]

// Lineup returns the values of the entities that q selects, which must name c in
// [With]. They all count as changed, on the terms of [Component.Write].
func (c Component[T]) Lineup(q *Query) Lineup[T] {
	return Lineup[T](core.NewLineup[T](c.Type().core(), q.core(), false))
}

func (l *Lineup[T]) core() *core.Lineup[T] { return (*core.Lineup[T])(l) }

// Len returns the number of values.
func (l *Lineup[T]) Len() int { return l.core().Ranks().Len() }

// At returns value i.
func (l *Lineup[T]) At(i int) *T { return l.core().At(i) }

// Shuffled yields each value with its number, in the order of [Query.Shuffled], and fetches them ahead.
func (l *Lineup[T]) Shuffled(seed uint64) iter.Seq2[int, *T] {
	// Nothing is deferred, so that all this and the loop's body inline into the caller.
	return func(yield func(int, *T) bool) {
		order, memory := l.core().Shuffle(seed)
		for more := true; more && len(order) > 0; {
			var batch []int32
			batch, order = l.core().Advance(order)
			for _, i := range batch {
				if !yield(int(i), l.At(int(i))) {
					more = false
					break
				}
			}
		}
		l.core().Recycle(memory)
	}
}

// SortBy sorts the rows of each of q's tables by a key of the component, such as
// the cell of a position, so that entities which meet lie together in memory.
// Rows with equal keys keep their order. A table is sorted whole, disabled rows
// included, or not at all if it lacks the component. The key must not change the value.
//
// Sorting is a structural change. It panics for a [Switchable] or [Transient] component.
func (c Component[T]) SortBy(q *Query, key func(*T) int64) {
	core.SortBy(c.Type().core(), q.core(), key)
}
