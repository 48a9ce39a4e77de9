package graph

import (
	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// Neighbors are the entities that one entity's edges lead to, each with its value of a component
// of type T. Where every node has something to add up, that is much faster than messages.
// A kernel takes a pointer to them:
//
//	//swath:kernel
//	func excite(input *float32, near *graph.Neighbors[float32, float32]) {
//		for weight, output := range near.All {
//			*input += weight * output
//		}
//	}
//
// Its system then takes the graph and that component, which the step cannot also write.
type Neighbors[V, T any] struct {
	// Generated code knows this layout, and what All does with it.
	ends   []store.Entity
	edges  []V
	values []T // by an entity's index
}

// All yields the value of each edge and that of its far end, in the order of [Graph.Neighbors].
// The latter is zero if that entity lacks the component or is disabled.
func (n *Neighbors[V, T]) All(yield func(edge V, value T) bool) {
	for i, end := range n.ends {
		if !yield(n.edges[i], n.values[end.Index()]) {
			return
		}
	}
}

// Port gives each row its neighbours in g. It counts as consulting g, and as [scheduler.LooksUp] of c.
func (*Neighbors[V, T]) Port(s *scheduler.Setup, g *Graph[V], c store.Readable[T]) scheduler.Port[Neighbors[V, T]] {
	s.Consults(g)
	copied := &byIndex[T]{world: g.world, reader: scheduler.LooksUp(s, c), query: s.Query(store.With(c))}
	s.Consults(copied)
	return scheduler.NewPort(s, func(t scheduler.Tile, rows []Neighbors[V, T]) {
		ends, edges := g.out.Arrays()
		for i, e := range t.Entities() {
			n := &rows[i]
			lo, hi := g.out.SpanOfLiving(e)
			n.ends, n.edges, n.values = ends[lo:hi], edges[lo:hi], copied.values
		}
	}, nil)
}

// byIndex is a copy of a component in which an entity is found without its slot.
type byIndex[T any] struct {
	world  *core.World
	reader store.Reader[T]
	query  *store.Query
	values []T
}

// DerivesFrom has nothing to add to the reader's declaration.
func (*byIndex[T]) DerivesFrom() []*store.Type { return nil }

func (b *byIndex[T]) Refresh() {
	values := core.Resize(b.values, len(b.world.Slots().List))
	clear(values)
	for rows := range b.query.Tables() {
		column := b.reader.Read(rows)
		for i, e := range rows.Entities() {
			values[e.Index()] = column[i]
		}
	}
	b.values = values
}
