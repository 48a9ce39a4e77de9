// Package ordered keeps entities under keys, in an order that does not depend
// on how they got there. It is the storage of indexes and relations.
//
// Reads change nothing, so they may run at once. A walk survives changes made
// by its own callback: it goes on after the last pair it yielded.
package ordered

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
)

// chunkSize bounds the pairs that one change moves.
const chunkSize = 256

// A rank is an entity with its halves exchanged, so that ranks compare as
// [core.CompareEntities] does.
type rank uint64

func rankOf(e core.Entity) rank    { return rank(bits.RotateLeft64(uint64(e), 32)) }
func (r rank) entity() core.Entity { return core.Entity(bits.RotateLeft64(uint64(r), 32)) }

type pair[K cmp.Ordered] struct {
	key  K
	rank rank
}

func (p pair[K]) less(q pair[K]) bool { return p.key < q.key || p.key == q.key && p.rank < q.rank }

// A Set holds pairs of key and entity, ordered by key, then entity. Keys must
// not be NaN. The zero Set is empty.
type Set[K cmp.Ordered] struct {
	chunks  [][]pair[K] // in order; none is empty
	spare   [][]pair[K]
	len     int
	version uint64 // changes with the contents
}

// A position is a chunk and an offset in it. The end is {len(chunks), 0}.
type position struct{ chunk, i int }

// Len returns the number of pairs.
func (s *Set[K]) Len() int { return s.len }

// seek returns the position of the first pair that is not less than p.
func (s *Set[K]) seek(p pair[K]) position {
	c, end := 0, len(s.chunks)
	for c < end {
		mid := int(uint(c+end) / 2)
		if chunk := s.chunks[mid]; chunk[len(chunk)-1].less(p) {
			c = mid + 1
		} else {
			end = mid
		}
	}
	if c == len(s.chunks) {
		return position{c, 0}
	}
	chunk := s.chunks[c]
	i, end := 0, len(chunk)
	for i < end {
		if mid := int(uint(i+end) / 2); chunk[mid].less(p) {
			i = mid + 1
		} else {
			end = mid
		}
	}
	return position{c, i}
}

func (s *Set[K]) find(p pair[K]) (at position, found bool) {
	at = s.seek(p)
	return at, at.chunk < len(s.chunks) && s.chunks[at.chunk][at.i] == p
}

func (s *Set[K]) next(at position) position {
	if at.i+1 < len(s.chunks[at.chunk]) {
		return position{at.chunk, at.i + 1}
	}
	return position{at.chunk + 1, 0}
}

// Add adds a pair and reports whether it is new.
func (s *Set[K]) Add(key K, e core.Entity) bool {
	p := pair[K]{key, rankOf(e)}
	at, found := s.find(p)
	if found {
		return false
	}
	c, i := at.chunk, at.i
	switch {
	case i == 0 && c > 0 && len(s.chunks[c-1]) < chunkSize:
		c, i = c-1, len(s.chunks[c-1])
	case c == len(s.chunks):
		s.insertChunk(c)
	case len(s.chunks[c]) == chunkSize:
		const half = chunkSize / 2
		s.insertChunk(c + 1)
		s.chunks[c+1] = append(s.chunks[c+1], s.chunks[c][half:]...)
		s.chunks[c] = slices.Delete(s.chunks[c], half, chunkSize)
		if i > half {
			c, i = c+1, i-half
		}
	}
	s.chunks[c] = slices.Insert(s.chunks[c], i, p)
	s.len++
	s.version++
	return true
}

func (s *Set[K]) insertChunk(c int) {
	var chunk []pair[K]
	if last := len(s.spare) - 1; last >= 0 {
		chunk, s.spare = s.spare[last], s.spare[:last]
	} else {
		chunk = make([]pair[K], 0, chunkSize)
	}
	s.chunks = slices.Insert(s.chunks, c, chunk)
}

func (s *Set[K]) dropChunk(c int) {
	clear(s.chunks[c])
	s.spare = append(s.spare, s.chunks[c][:0])
	s.chunks = slices.Delete(s.chunks, c, c+1)
}

func (s *Set[K]) clear() {
	for len(s.chunks) > 0 {
		s.dropChunk(len(s.chunks) - 1)
	}
	s.len = 0
	s.version++
}

// Remove removes a pair and reports whether it was there.
func (s *Set[K]) Remove(key K, e core.Entity) bool {
	at, found := s.find(pair[K]{key, rankOf(e)})
	if !found {
		return false
	}
	c := at.chunk
	s.chunks[c] = slices.Delete(s.chunks[c], at.i, at.i+1)
	if len(s.chunks[c]) == 0 {
		s.dropChunk(c)
	} else {
		s.join(c)
		s.join(c - 1)
	}
	s.len--
	s.version++
	return true
}

// join merges chunk c with the next if both are sparse.
func (s *Set[K]) join(c int) {
	if c >= 0 && c+1 < len(s.chunks) && len(s.chunks[c])+len(s.chunks[c+1]) <= chunkSize/2 {
		s.chunks[c] = append(s.chunks[c], s.chunks[c+1]...)
		s.dropChunk(c + 1)
	}
}

// All yields every pair in order.
func (s *Set[K]) All(yield func(K, core.Entity) bool) { s.ascend(position{}, yield) }

// From yields in order the pairs whose key is at least key.
func (s *Set[K]) From(key K, yield func(K, core.Entity) bool) {
	s.ascend(s.seek(pair[K]{key: key}), yield)
}

// Walk yields in order the entities under key.
func (s *Set[K]) Walk(key K, yield func(core.Entity) bool) {
	s.From(key, func(k K, e core.Entity) bool { return k == key && yield(e) })
}

func (s *Set[K]) ascend(at position, yield func(K, core.Entity) bool) {
	for at.chunk < len(s.chunks) {
		p, version := s.chunks[at.chunk][at.i], s.version
		if !yield(p.key, p.rank.entity()) {
			return
		}
		if s.version == version {
			at = s.next(at)
		} else {
			at = s.seek(pair[K]{p.key, p.rank + 1})
		}
	}
}

// Backward yields every pair in reverse order.
func (s *Set[K]) Backward(yield func(K, core.Entity) bool) {
	for at := (position{len(s.chunks), 0}); at != (position{}); {
		if at.i == 0 {
			at = position{at.chunk - 1, len(s.chunks[at.chunk-1])}
		}
		at.i--
		p, version := s.chunks[at.chunk][at.i], s.version
		if !yield(p.key, p.rank.entity()) {
			return
		}
		if s.version != version {
			at = s.seek(p)
		}
	}
}

// Other returns the first entity under key that is not e, or zero.
func (s *Set[K]) Other(key K, e core.Entity) (other core.Entity) {
	s.Walk(key, func(found core.Entity) bool {
		if found != e {
			other = found
		}
		return other == 0
	})
	return other
}
