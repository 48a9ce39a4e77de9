package index

import (
	"cmp"
	"iter"

	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/internal/ordered"
)

// A Sorted is an index in order of key, and within a key of entity.
type Sorted[K cmp.Ordered] struct {
	follower follower[K]
	entries  ordered.Set[K]
}

// SortedBy indexes entities in order of a key computed from their value of c.
func SortedBy[T any, K cmp.Ordered](c store.Readable[T], key func(T) K, options ...Option) *Sorted[K] {
	x := new(Sorted[K])
	x.follower.start(c, &x.entries, keysOf(c, single(key)), options)
	return x
}

// Lookup yields the entities that have the key.
func (x *Sorted[K]) Lookup(key K) iter.Seq[store.Entity] {
	return func(yield func(store.Entity) bool) {
		x.Refresh()
		x.entries.Walk(key, yield)
	}
}

// Range yields the entities with lo <= key < hi, each after its key.
func (x *Sorted[K]) Range(lo, hi K) iter.Seq2[K, store.Entity] {
	return func(yield func(K, store.Entity) bool) {
		x.Refresh()
		x.entries.From(lo, func(key K, e store.Entity) bool { return key >= lo && key < hi && yield(key, e) })
	}
}

// From is [Sorted.Range] without an upper bound.
func (x *Sorted[K]) From(lo K) iter.Seq2[K, store.Entity] {
	return func(yield func(K, store.Entity) bool) {
		x.Refresh()
		x.entries.From(lo, func(key K, e store.Entity) bool { return key >= lo && yield(key, e) })
	}
}

// All yields every entity, from the lowest key up.
func (x *Sorted[K]) All() iter.Seq2[K, store.Entity] {
	return func(yield func(K, store.Entity) bool) {
		x.Refresh()
		x.entries.All(yield)
	}
}

// Backward is [Sorted.All] in reverse.
func (x *Sorted[K]) Backward() iter.Seq2[K, store.Entity] {
	return func(yield func(K, store.Entity) bool) {
		x.Refresh()
		x.entries.Backward(yield)
	}
}

// Len returns the number of entities.
func (x *Sorted[K]) Len() int {
	x.Refresh()
	return x.entries.Len()
}

// Check is [Index.Check].
func (x *Sorted[K]) Check() error { return x.follower.check() }

// DerivesFrom is [Index.DerivesFrom].
func (x *Sorted[K]) DerivesFrom() []*store.Type { return x.follower.sourceTypes() }

// Refresh is [Index.Refresh].
func (x *Sorted[K]) Refresh() { x.follower.refresh() }

// Close is [Index.Close].
func (x *Sorted[K]) Close() {
	x.follower.close()
	x.entries = ordered.Set[K]{}
}
