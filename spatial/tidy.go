package spatial

import (
	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/floats"
)

// tidy replaces the runs with a wrapped copy of their finite positions, and
// returns the number of those.
func (g *Grid[F]) tidy() int {
	dim, n := g.position.Dim(), 0
	lanes, entities := core.Resize(g.tidied.lanes, g.count*dim), core.Resize(g.tidied.entities, g.count)
	g.tidied, g.kept = run[F]{0, lanes, entities}, core.Resize(g.kept, g.parts)
	g.crew().Spread(g.parts, g.chores.tidy)
	for part, kept := range g.kept {
		if lo, _ := cut(g.count, g.parts, part); lo > n {
			copy(lanes[n*dim:], lanes[lo*dim:][:kept*dim])
			copy(entities[n:], entities[lo:][:kept])
		}
		n += kept
	}
	clear(g.runs)
	g.tidied = run[F]{0, lanes[:n*dim], entities[:n]}
	g.runs = append(g.runs[:0], g.tidied)
	return n
}

// tidyPart packs the rows that it keeps at the start of the part.
func (g *Grid[F]) tidyPart(part int) {
	lo, hi := cut(g.count, g.parts, part)
	n := lo
	for r := range g.rowsBetween(lo, hi) {
		n = g.tidyRun(r, n)
	}
	g.kept[part] = n - lo
}

// tidyRun copies the rows that it keeps from row n on, and returns where they end.
func (g *Grid[F]) tidyRun(r run[F], n int) int {
	dim, lanes, entities := g.position.Dim(), g.tidied.lanes, g.tidied.entities
rows:
	for row, e := range r.entities {
		for i, x := range r.lanes[row*dim:][:dim] {
			if !floats.Finite(x) {
				continue rows
			}
			if a := &g.axes[i]; !a.holds(x) {
				x = a.wrap(x)
			}
			lanes[n*dim+i] = x
		}
		entities[n] = e
		n++
	}
	return n
}
