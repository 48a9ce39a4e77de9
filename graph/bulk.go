package graph

import (
	"fmt"

	"github.com/swath-ecs/swath/internal/adjacency"
	"github.com/swath-ecs/swath/internal/memory"
)

// Rebuilding the graph takes about as long for this many edges or slots as setting one edge does.
const rebuiltPerSet = 8

// SetAll is [Graph.Set] for each edge in turn, and several times as fast for a long list.
// After an error, which names the first edge at fault, nothing has changed. It
// fails with [ErrTooLarge] if the graph would not fit in memory.
func (g *Graph[V]) SetAll(edges []Edge[V]) error {
	g.checkWritable("SetAll")
	if err := g.checkRoom(len(edges)); err != nil {
		return fmt.Errorf("graph: %q: %w", g.typ.Name(), err)
	}
	if i := g.firstImpossible(edges); i >= 0 {
		return fmt.Errorf("graph: %q: at index %d: %w", g.typ.Name(), i, g.refusal(edges[i].From, edges[i].To))
	}
	g.setAll(edges)
	return nil
}

func (g *Graph[V]) firstImpossible(edges []Edge[V]) int {
	slots := g.world.Slots()
	for i := range edges {
		if e := &edges[i]; slots.Find(e.From) == nil || slots.Find(e.To) == nil || e.From == e.To && g.undirected {
			return i
		}
	}
	return -1
}

func (g *Graph[V]) rebuilds(added int) bool {
	return added > (g.Len()+len(g.world.Slots().List)/rebuiltPerSet)/rebuiltPerSet
}

func (g *Graph[V]) checkRoom(added int) error {
	const maxEdges = adjacency.MaxMembers / 2
	if added > maxEdges-g.Len() {
		return fmt.Errorf("%w: %d more would pass the limit of %d", ErrTooLarge, added, maxEdges)
	}
	if !g.rebuilds(added) {
		return nil
	}
	slots, edges := len(g.world.Slots().List), g.Len()+added
	need := adjacency.FillBytes[V](slots, 2*edges)
	if !g.undirected {
		need = adjacency.FillBytes[V](slots, edges) + adjacency.FillBytes[struct{}](slots, edges)
	}
	// Asking the system takes longer than building a small graph.
	const small = 1 << 20
	if need > small && need > memory.Usable() {
		return fmt.Errorf("%w: building %d needs %.0f MiB, which is more memory than this process can have", ErrTooLarge, edges, need/(1<<20))
	}
	return nil
}

func (g *Graph[V]) setAll(edges []Edge[V]) {
	if !g.rebuilds(len(edges)) {
		for _, e := range edges {
			g.put(e.From, e.To, e.Value)
		}
		return
	}
	var before []former[V]
	if g.world.LinksWatched() {
		before = g.formerOf(edges)
	}
	g.rebuild(edges)
	g.typ.NoteEdit()
	for i, f := range before {
		g.note(edges[i].From, edges[i].To, f.was, f.value)
	}
}

// A former is what an edge was before a rebuild.
type former[V any] struct {
	value V
	was   bool
}

// formerOf gives the same for each repeat of an edge, which is right in whatever order they are undone.
func (g *Graph[V]) formerOf(edges []Edge[V]) []former[V] {
	before := make([]former[V], len(edges))
	for i := range edges {
		before[i].value, before[i].was = g.out.Get(edges[i].From, edges[i].To)
	}
	return before
}

// rebuild makes all lists anew, from the edges that are there and then these.
func (g *Graph[V]) rebuild(edges []Edge[V]) {
	slots := g.world.Slots().List
	pile := adjacency.NewPile[V](len(slots))
	pile.CountLists(&g.out)
	for i := range edges {
		e := &edges[i]
		pile.Count(e.From, e.To)
		if g.undirected {
			pile.Count(e.To, e.From)
		}
	}
	pile.Arrange()
	pile.AddLists(&g.out)
	for i := range edges {
		e := &edges[i]
		pile.Add(e.From, e.To, e.Value)
		if g.undirected {
			pile.Add(e.To, e.From, e.Value)
		}
	}
	g.out.Fill(pile, slots)
	if !g.undirected {
		g.in.Fill(g.out.Reversed(len(slots)), slots)
	}
}
