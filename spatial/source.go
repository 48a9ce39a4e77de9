package spatial

import (
	"reflect"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
)

// A source is one component of the entities that a query selects. It tells by
// write stamps whether they have changed, so it costs the world's writers
// nothing and has nothing to release.
type source struct {
	world     *store.World
	component *store.Type
	query     *store.Query
	mark      store.Tick
	count     int // of entities at the mark, or -1 before the first
}

func newSource(c store.AnyComponent, terms []store.Term) source {
	t := c.Type()
	if t == nil {
		panic("spatial: zero handle; get one from store.Register")
	}
	w := (*store.World)((*core.Type)(t).World())
	return source{world: w, component: t, query: w.View().Query(append(slices.Clip(terms), store.With(t))...), count: -1}
}

// types returns the component and those that decide the query.
func (s *source) types() []*store.Type {
	var types []*store.Type
	for _, t := range (*core.Query)(s.query).Filter().Deciders() {
		types = appendNew(types, (*store.Type)(t))
	}
	return types
}

func appendNew(types []*store.Type, t *store.Type) []*store.Type {
	if slices.Contains(types, t) {
		return types
	}
	return append(types, t)
}

// stale reports whether anything may have changed since catchUp. A row that
// leaves stamps nothing, but it lowers the count unless another has come, and
// that one is stamped.
func (s *source) stale() bool {
	if s.query.Len() != s.count {
		return true
	}
	t, mark := (*core.Type)(s.component), core.Tick(s.mark)
	for _, table := range (*core.Query)(s.query).Tables() {
		for block := range (table.Len() + core.BlockRows - 1) / core.BlockRows {
			if (*core.Query)(s.query).ChangedSince(t, table, block, mark) {
				return true
			}
		}
	}
	return false
}

func (s *source) catchUp() { s.mark, s.count = s.world.Mark(), s.query.Len() }

// checkRead catches a forgotten Refresh, which would otherwise find nothing.
func (s *source) checkRead() {
	if s.count < 0 {
		panic("spatial: read before the first Refresh; in a system, declare the read with Setup.Consults")
	}
}

// crew returns what spreads chores over the workers of the frame in progress.
func (s *source) crew() *core.World { return (*core.World)(s.world) }

// cut returns the range of one of the equal parts of n things.
func cut(n, parts, part int) (lo, hi int) { return core.Share(part, parts, n) }

func bytesIn[T any](s []T) int64 { return int64(cap(s)) * int64(reflect.TypeFor[T]().Size()) }
