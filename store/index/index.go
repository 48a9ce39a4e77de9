// Package index finds entities by the values of their components.
//
// An [Index] answers by equal keys and a [Sorted] by ranges too. Both follow
// every change to the world by themselves, writes in place included, and give
// entities in order of their index, whatever history led there.
//
// Inside a query loop, a read may miss what was written through a slice or
// pointer that is older than the previous read; the end of the loop makes up
// for it. Outside a loop, take the slice or pointer anew after each read.
//
// An index pays for each key that changes. For keys that all change every frame,
// such as the cells of moving entities, use a grid from package spatial.
//
// A key function must depend on its argument alone. A key that does not equal
// itself, such as NaN, is left out.
//
// A loop over results may change the world. It goes on after the last result,
// so it also meets an entity that the change has put further ahead.
//
// Any number of goroutines may read an index while none writes to the world.
// The sequences that it returns are live: each loop over one sees the world as
// it is then. A system declares that it reads an index with Setup.Consults of
// package scheduler.
package index

import (
	"iter"

	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/internal/ordered"
)

// An Option changes what an index holds or allows.
type Option struct {
	terms  []store.Term
	unique bool
}

// Where limits an index to the entities that satisfy the terms. Like a query,
// an index leaves disabled entities out unless [store.IncludeDisabled] is given.
func Where(terms ...store.Term) Option { return Option{terms: terms} }

// Unique makes a transaction fail with a [*DuplicateError] if it ends with an
// entity that it changed sharing a key. Direct writes are never refused: the
// index lists all holders of the key, and Check reports them.
func Unique() Option { return Option{unique: true} }

// An Index finds the entities that have a key.
type Index[K comparable] struct {
	follower follower[K]
	entries  ordered.Map[K]
}

// ByValue indexes entities by their value of c.
func ByValue[T comparable](c store.Readable[T], options ...Option) *Index[T] {
	return ByKey(c, func(value T) T { return value }, options...)
}

// ByKey indexes entities by a key computed from their value of c.
func ByKey[T any, K comparable](c store.Readable[T], key func(T) K, options ...Option) *Index[K] {
	x := new(Index[K])
	x.follower.start(c, &x.entries, keysOf(c, single(key)), options)
	return x
}

// ByKeys indexes each entity under any number of keys, which appendKeys
// appends to the slice that it is given. A repeated key counts once.
func ByKeys[T any, K comparable](c store.Readable[T], appendKeys func([]K, T) []K, options ...Option) *Index[K] {
	x := new(Index[K])
	x.follower.several = true
	x.follower.start(c, &x.entries, keysOf(c, appendKeys), options)
	return x
}

func single[T, K any](key func(T) K) func([]K, T) []K {
	return func(keys []K, value T) []K { return append(keys, key(value)) }
}

func keysOf[T, K any](c store.Readable[T], appendKeys func([]K, T) []K) func([]K, store.Entity) []K {
	return func(keys []K, e store.Entity) []K {
		if value, ok := c.Get(e); ok {
			return appendKeys(keys, value)
		}
		return keys
	}
}

// Lookup yields the entities that have the key.
func (x *Index[K]) Lookup(key K) iter.Seq[store.Entity] {
	return func(yield func(store.Entity) bool) {
		x.Refresh()
		x.entries.Walk(key, yield)
	}
}

// First returns the first entity that has the key, and whether there is one.
func (x *Index[K]) First(key K) (store.Entity, bool) {
	x.Refresh()
	e := x.entries.After(key, 0)
	return e, e != 0
}

// Count returns the number of entities that have the key.
func (x *Index[K]) Count(key K) int {
	x.Refresh()
	return x.entries.Count(key)
}

// Len returns the number of pairs of key and entity.
func (x *Index[K]) Len() int {
	x.Refresh()
	return x.entries.Len()
}

// Check returns a [*DuplicateError] if two entities share a key. It takes time
// in proportion to the size of the index.
func (x *Index[K]) Check() error { return x.follower.check() }

// DerivesFrom returns the components that the index derives from.
func (x *Index[K]) DerivesFrom() []*store.Type { return x.follower.sourceTypes() }

// Refresh catches up with writes in place, after which reads take no lock and
// change nothing. Every read does it if need be.
func (x *Index[K]) Refresh() { x.follower.refresh() }

// Close ends the upkeep of the index and frees its memory. Reading it
// afterwards panics.
func (x *Index[K]) Close() {
	x.follower.close()
	x.entries = ordered.Map[K]{}
}
