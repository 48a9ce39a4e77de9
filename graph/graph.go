// Package graph joins entities by edges that carry values, and lets steps send messages along them.
//
// Any entity can be a node. A graph is part of its world: it is checksummed, saved,
// rewound, and rolled back in transactions. An entity's edges go when it dies. Disabling
// it leaves them alone, and a clone has none.
//
// Edges are kept beside the tables, so they may be changed in loops and hooks.
// Any number of goroutines may read a graph while none writes to the world. A step
// declares that it does with [Sends] or [scheduler.Setup.Consults], and changes edges
// through its commands, or with [scheduler.Queues] of [Graph.Set].
package graph

import (
	"fmt"

	"github.com/swath-ecs/swath/internal/adjacency"
	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
)

// A Graph has at most one edge from one entity to another, with a value of type V.
// For edges without values, V is struct{}.
type Graph[V any] struct {
	world      *core.World
	typ        *core.Type
	undirected bool
	out        adjacency.Lists[V]        // an undirected edge is listed at both its ends
	in         adjacency.Lists[struct{}] // of a directed graph
	passing    [1]V                      // a value on its way to or from bytes
	senders    senders
}

// NewDirected registers a graph under a name of the form "namespace.name". It panics
// if the name is taken, or if V holds pointers, strings, slices or the like.
func NewDirected[V any](w *store.World, name string) *Graph[V] { return register[V](w, name, 0) }

// NewUndirected is [NewDirected] for a graph whose edges lead both ways, with one
// value. An edge cannot join an entity to itself.
func NewUndirected[V any](w *store.World, name string) *Graph[V] {
	return register[V](w, name, core.Undirected)
}

func register[V any](w *store.World, name string, traits core.Traits) *Graph[V] {
	world, layout := (*core.World)(w), core.LayoutOf[V]()
	if layout.HasPointers() {
		panic(fmt.Sprintf("graph: the edges of %q cannot have values of type %v, which holds pointers; "+
			"use numbers, or an entity that has such a component", name, layout.GoType()))
	}
	if world.Lookup(name) != nil {
		panic(fmt.Sprintf("graph: %q is already registered; keep the first handle, or pick another name", name))
	}
	g := &Graph[V]{world: world, undirected: traits == core.Undirected}
	g.typ = world.Register(name, layout, core.Managed|core.Linked|traits)
	g.typ.StoreLinksIn(core.LinkStore{
		All: g.export, Set: g.restore, Fill: g.load, Clear: g.clear, Detach: g.detach, Digest: g.digest, Bytes: g.bytes, Lent: g.lent,
	})
	return g
}

// Len returns the number of edges. An undirected one counts once.
func (g *Graph[V]) Len() int {
	if g.undirected {
		return g.out.Len() / 2
	}
	return g.out.Len()
}

// Neighbors returns the entities that e's edges lead to, in order of entity index. The slice
// is the graph's own, and must not be changed. It lasts until the graph next changes, as
// it may when an entity dies.
func (g *Graph[V]) Neighbors(e store.Entity) []store.Entity { return g.out.Members(e) }

// Values returns the values on the edges to e's [Graph.Neighbors], in the same order and on the same terms.
func (g *Graph[V]) Values(e store.Entity) []V { return g.out.Values(e) }

// Sources is [Graph.Neighbors] for the entities whose edges lead to e.
func (g *Graph[V]) Sources(e store.Entity) []store.Entity {
	if g.undirected {
		return g.out.Members(e)
	}
	return g.in.Members(e)
}

// Get returns the value of an edge, and whether there is one.
func (g *Graph[V]) Get(from, to store.Entity) (V, bool) { return g.out.Get(from, to) }

// DerivesFrom returns the type that stands for the graph, for a scheduler.
func (g *Graph[V]) DerivesFrom() []*store.Type { return []*store.Type{(*store.Type)(g.typ)} }

// Refresh is for a scheduler, which treats graphs and indexes alike. It does
// nothing, as a graph is always up to date.
func (g *Graph[V]) Refresh() {}
