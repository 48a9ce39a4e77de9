package graph

import (
	"errors"
	"fmt"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
)

// An Edge leads from one entity to another.
type Edge[V any] struct {
	Value    V // first, where it takes no room if it is empty
	From, To store.Entity
}

// The errors of [Graph.Set] and [Graph.SetAll] wrap one of these.
var (
	ErrEdge     = errors.New("invalid edge")
	ErrTooLarge = errors.New("too many edges")
)

func (g *Graph[V]) checkWritable(op string) {
	if g.world.Frozen() {
		panic(fmt.Sprintf("graph: %s on %q during a tile or task step; use the commands Link and Unlink, or scheduler.Queues of Set", op, g.typ.Name()))
	}
	g.world.Own(g.typ)
}

func (g *Graph[V]) possible(from, to store.Entity) bool {
	return g.world.Alive(from) && g.world.Alive(to) && (from != to || !g.undirected)
}

// refusal says why an edge is not possible.
func (g *Graph[V]) refusal(from, to store.Entity) error {
	why := "an undirected edge needs two entities"
	switch {
	case !g.world.Alive(from):
		why = from.String() + " is not alive"
	case !g.world.Alive(to):
		why = to.String() + " is not alive"
	}
	return fmt.Errorf("%w from %v to %v: %s", ErrEdge, from, to, why)
}

// Set adds an edge, or gives it a new value. It fails with [ErrEdge] if an end
// is dead, or if the edge is undirected and its ends are the same.
//
// Adding or removing an edge takes time in proportion to the edges at its ends.
func (g *Graph[V]) Set(edge Edge[V]) error {
	g.checkWritable("Set")
	if !g.possible(edge.From, edge.To) {
		return fmt.Errorf("graph: %q: %w", g.typ.Name(), g.refusal(edge.From, edge.To))
	}
	g.put(edge.From, edge.To, edge.Value)
	return nil
}

// Link adds an edge with the zero value, unless it is there. It reports false,
// and does nothing, where [Graph.Set] would fail.
func (g *Graph[V]) Link(from, to store.Entity) bool {
	g.checkWritable("Link")
	return g.typ.SetLink(core.Link{Source: from, Target: to}, true, nil)
}

// Unlink removes an edge and reports whether there was one.
func (g *Graph[V]) Unlink(from, to store.Entity) bool {
	g.checkWritable("Unlink")
	return g.remove(from, to)
}

func (g *Graph[V]) put(from, to store.Entity, value V) {
	old, was := g.out.Put(from, to, value)
	switch {
	case g.undirected:
		g.out.Put(to, from, value)
	case !was:
		g.in.Put(to, from, struct{}{})
	}
	g.note(from, to, was, old)
}

func (g *Graph[V]) remove(from, to store.Entity) bool {
	old, was := g.out.Remove(from, to)
	switch {
	case !was:
		return false
	case g.undirected:
		g.out.Remove(to, from)
	default:
		g.in.Remove(to, from)
	}
	g.note(from, to, true, old)
	return true
}

// note tells transactions and checkpoints what an edge was before it changed.
func (g *Graph[V]) note(from, to store.Entity, was bool, old V) {
	if g.world.Journaling() {
		g.record(from, to, was, old)
	}
	g.passing[0] = old
	g.typ.NoteLinked(core.Link{Source: from, Target: to}, was, core.ArrayOf(g.passing[:]).Bytes())
}

// record is apart from note, so that a large value goes to the heap only in a transaction.
func (g *Graph[V]) record(from, to store.Entity, was bool, old V) {
	g.world.RecordLink(from, to, func() {
		if was {
			g.put(from, to, old)
		} else {
			g.remove(from, to)
		}
	})
}

// detach removes the edges of an entity that is about to die.
func (g *Graph[V]) detach(e store.Entity) {
	for list := g.Neighbors(e); len(list) > 0; list = g.Neighbors(e) {
		g.remove(e, list[len(list)-1])
	}
	for list := g.Sources(e); len(list) > 0; list = g.Sources(e) {
		g.remove(list[len(list)-1], e)
	}
}
