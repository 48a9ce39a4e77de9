package spatial

import (
	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/store"
)

// findKeys notes the cell of each row from lo up to hi.
func (g *Grid[F]) findKeys(lo, hi int) {
	dim := g.position.Dim()
	shape := kernels.Lattice[F]{CellSize: g.axes[0].size}
	for i := range g.axes {
		shape.Origin[i], shape.Cells[i] = g.axes[i].origin, g.axes[i].cells
	}
	for r := range g.rowsBetween(lo, hi) {
		own := g.keys[r.first:][:len(r.entities)]
		if g.folded {
			g.foldedKeys(own, r.lanes)
		} else {
			kernels.CellKeys(own, r.lanes, dim, shape)
		}
	}
}

// foldedKeys is kernels.CellKeys for a grid that is folded.
func (g *Grid[F]) foldedKeys(keys []int32, lanes []F) {
	dim, x, y, z := g.position.Dim(), &g.axes[0], &g.axes[1], &g.axes[2]
	for row := range keys {
		p := lanes[row*dim:][:dim]
		key := int(y.step(p[1])) & (y.cells - 1)
		if dim == 3 {
			key += y.cells * (int(z.step(p[2])) & (z.cells - 1))
		}
		keys[row] = int32(key*x.cells + int(x.step(p[0]))&(x.cells-1))
	}
}

// findPlaces replaces each key with its place in a counting sort that keeps equal
// keys in order. Key k then has the places from starts[k] up to starts[k+1].
func findPlaces(keys, starts []int32) {
	// Key k counts in starts[k+1], so handing out its places turns that element
	// from its start into its end.
	clear(starts)
	next := starts[1:]
	for _, key := range keys {
		next[key]++
	}
	startsFromCounts(next)
	for i, key := range keys {
		keys[i] = next[key]
		next[key]++
	}
}

// startsFromCounts replaces each count with the sum of those before it.
func startsFromCounts(counts []int32) {
	var total int32
	for i, count := range counts {
		counts[i] = total
		total += count
	}
}

// pageSlots is a number of slots whose data fits the cache twice over. It is no
// power of two, or the pages would all compete for the same cache lines.
const pageSlots = 16_699

// A page is the scratch for putting the slots of one page in order.
type page[F kernels.Float] struct {
	points   []motion.Vec3[F]
	entities []store.Entity
}

// maxUnpaged slots fit a share of the last cache.
const maxUnpaged = 1 << 18

// place copies each row to its slot.
func (g *Grid[F]) place() {
	if len(g.keys) > maxUnpaged {
		g.placeByPages()
		return
	}
	dim, points, entities := g.position.Dim(), g.points, g.entities
	for _, r := range g.runs {
		for row, slot := range g.keys[r.first:][:len(r.entities)] {
			p, lanes := &points[slot], r.lanes[row*dim:]
			p.X, p.Y, entities[slot] = lanes[0], lanes[1], r.entities[row]
			if dim == 3 {
				p.Z = lanes[2]
			}
		}
	}
}

// placeByPages is for a grid so large that going straight to a slot would miss the cache
// on every row. The rows are first dealt out to their pages of slots, each of which
// fills from front to back, and then moved within them.
func (g *Grid[F]) placeByPages() {
	n, dim := len(g.keys), g.position.Dim()
	g.offsets, g.filled = core.Resize(g.offsets, n), core.Resize(g.filled, n/pageSlots+1)
	points, entities, offsets, filled, slots := g.points, g.entities[:n], g.offsets[:n], g.filled, g.keys
	for i := range filled {
		filled[i] = int32(i * pageSlots)
	}
	for _, r := range g.runs {
		for row, e := range r.entities {
			slot, lanes := uint32(slots[row]), r.lanes[row*dim:]
			i := filled[slot/pageSlots]
			filled[slot/pageSlots]++
			p := &points[i]
			if p.X, p.Y, entities[i], offsets[i] = lanes[0], lanes[1], e, uint16(slot%pageSlots); dim == 3 {
				p.Z = lanes[2]
			}
		}
		slots = slots[len(r.entities):]
	}
	for lo := 0; lo < n; lo += pageSlots {
		hi := min(lo+pageSlots, n)
		g.page.points = permute(points[lo:hi], g.page.points, offsets[lo:hi])
		g.page.entities = permute(entities[lo:hi], g.page.entities, offsets[lo:hi])
	}
}

// permute moves s[i] to s[to[i]] by way of scratch, which it returns for reuse.
func permute[T any](s, scratch []T, to []uint16) []T {
	scratch = append(scratch[:0], s...)
	for i, j := range to {
		s[j] = scratch[i]
	}
	return scratch
}
