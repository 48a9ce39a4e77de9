package core

import (
	"math/bits"

	"github.com/swath-ecs/swath/internal/mix"
)

// A Shuffle is the memory of one visit in random order.
type Shuffle struct {
	order    []int32
	entities []Entity
}

// lookAhead is how many entities a visit asks the memory for at a time. A CPU drops prefetches when it has many under way.
const lookAhead = 12

func (q *Query) borrowShuffle() *Shuffle {
	if s := q.spareShuffle.Swap(nil); s != nil {
		return s
	}
	return new(Shuffle)
}

// Resize returns n elements of any value, with room to grow if they are new.
func Resize[T any](s []T, n int) []T {
	if n <= cap(s) {
		return s[:n]
	}
	return make([]T, n, n+n/4)
}

// permute sets the order to the numbers below n, as the seed shuffles them. Users' results depend on how.
func (s *Shuffle) permute(n int, seed uint64) {
	s.order, seed = Resize(s.order, n), mix.Hash(seed)
	for order, i := s.order, 0; i < len(order); i++ {
		seed += mix.Gamma
		j, _ := bits.Mul64(mix.Hash(seed), uint64(i+1))
		order[i] = order[j]
		order[j] = int32(i)
	}
}

// WalkShuffled yields, in random order, those of the entities selected now that still are when their turn comes.
func (q *Query) WalkShuffled(seed uint64, yield func(Entity) bool) {
	s := q.borrowShuffle()
	defer q.spareShuffle.Store(s)
	ranks := q.Ranks()
	s.permute(ranks.n, seed)
	s.entities = Resize(s.entities, ranks.n)
	if table := ranks.Whole(); table != nil {
		for i, rank := range s.order {
			s.entities[i] = table.entities[rank]
		}
	} else {
		for i, rank := range s.order {
			s.entities[i] = ranks.At(int(rank))
		}
	}
	ranked := q.rankedAt.Load()
	for rest := s.entities; len(rest) > 0; rest = batchesOn(rest, 1) {
		q.world.prefetchSlots(batchAt(rest, 2))
		for _, t := range q.filter.with {
			t.prefetchValues(batchAt(rest, 1))
		}
		for _, e := range batchAt(rest, 0) {
			if (q.world.reshapes == ranked || q.filter.Matches(q.world, e)) && !yield(e) {
				return
			}
		}
	}
}

func batchesOn[T any](s []T, n int) []T { return s[min(n*lookAhead, len(s)):] }

func batchAt[T any](s []T, n int) []T {
	s = batchesOn(s, n)
	return s[:min(lookAhead, len(s))]
}
