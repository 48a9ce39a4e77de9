package graph

import (
	"github.com/swath-ecs/swath/internal/adjacency"
	"github.com/swath-ecs/swath/internal/core"
)

// This file is the graph's [core.LinkStore], through which the world checksums, saves and restores it.

// each calls f with every edge once and in order, and with its value in a slice of one.
func (g *Graph[V]) each(f func(core.Link, []V)) {
	for from := range g.out.Owners {
		values := g.out.Values(from)
		for i, to := range g.out.Members(from) {
			if !g.undirected || from.Index() < to.Index() {
				f(core.Link{Source: from, Target: to}, values[i:i+1])
			}
		}
	}
}

func (g *Graph[V]) export() ([]core.Link, core.Array) {
	links, values := make([]core.Link, 0, g.Len()), make([]V, 0, g.Len())
	g.each(func(l core.Link, value []V) { links, values = append(links, l), append(values, value...) })
	return links, core.ArrayOf(values)
}

func (g *Graph[V]) digest() (sum uint64) {
	salt := core.LinkSalt(g.typ.Name())
	g.each(func(l core.Link, value []V) { sum += g.typ.LinkDigest(salt, l, core.ArrayOf(value)) })
	return sum
}

func (g *Graph[V]) restore(l core.Link, linked bool, value []byte) {
	switch _, was := g.Get(l.Source, l.Target); {
	case !linked:
		g.remove(l.Source, l.Target)
	case len(value) > 0 || !was:
		g.passing = [1]V{}
		copy(core.ArrayOf(g.passing[:]).Bytes(), value)
		g.put(l.Source, l.Target, g.passing[0])
	}
}

func (g *Graph[V]) load(links []core.Link, values core.Array) {
	edges := make([]Edge[V], len(links))
	for i, value := range core.Elements[V](values) {
		edges[i] = Edge[V]{value, links[i].Source, links[i].Target}
	}
	g.setAll(edges)
}

func (g *Graph[V]) clear() {
	g.out.Clear()
	g.in.Clear()
}

func (g *Graph[V]) bytes() (used, reserved int64) {
	used, reserved = g.out.Bytes()
	inUsed, inReserved := g.in.Bytes()
	return used + inUsed, reserved + inReserved
}

func (g *Graph[V]) lent() []core.LentLinks { return []core.LentLinks{lend(&g.out), lend(&g.in)} }

func lend[V any](lists *adjacency.Lists[V]) core.LentLinks {
	ends, values := lists.Arrays()
	return core.LentLinks{Ends: ends, Values: core.ArrayOf(values), Owner: func(place int) core.Entity {
		for e := range lists.Owners {
			if lo, hi := lists.Span(e); int(lo) <= place && place < int(hi) {
				return e
			}
		}
		return 0
	}}
}
