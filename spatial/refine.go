package spatial

import (
	"math"
	"slices"
	"sort"
)

// A grid's cells fix the order of its slots, and so the bits of every sum. They
// are laid out by the points' spread, so clusters far apart can crowd into few of
// them. Such a grid keeps a second, fine one that is laid out by the space which
// the points occupy. Searches find points there, and take them in the first's order.

const (
	minRefined = 1024 // points
	maxCrowd   = 12   // points in the cell of an average point
)

// refine builds the fine grid, if it would part the points much better.
func (g *Grid[F]) refine() {
	n := len(g.points)
	if n < minRefined || !g.folded && g.cellSize != 0 || g.crowd() <= maxCrowd {
		return
	}
	extent, size := g.occupied(), g.cellSize
	if size == 0 {
		size = F(fittingSize(extent, n))
	}
	if size == 0 || !finite(size) {
		return
	}
	cells, gain := evenCells(extent, float64(size), cellBudget(n)), 1.0
	for i := range g.axes {
		a := &g.axes[i]
		gain *= cellsInUse(extent[i], float64(size), cells[i]) / cellsInUse(extent[i], float64(a.size), a.cells)
	}
	if gain < 3 {
		return
	}
	if g.fine == nil {
		g.fine = &Grid[F]{position: g.position, folded: true}
	}
	f := g.fine
	f.source, f.axes, f.runs = g.source, g.axes, g.runs
	f.points, f.entities, f.keys = resize(f.points, n), resize(f.entities, n), resize(f.keys, n)
	f.fold(size, cells)
	f.reserveCells()
	f.findKeys()
	f.findSlots()
	f.place()
	g.slotOf = resize(g.slotOf, n)
	for row, slot := range f.keys {
		g.slotOf[slot] = g.keys[row]
	}
	g.refined = true
}

// crowd estimates how many points are in the cell of an average point.
func (g *Grid[F]) crowd() int64 {
	const samples = 32
	var total int64
	for i := range samples {
		slot := int32(len(g.points) / (2 * samples) * (2*i + 1))
		end := sort.Search(len(g.starts), func(c int) bool { return g.starts[c] > slot })
		total += int64(g.starts[end] - g.starts[end-1])
	}
	return total / samples
}

// occupied estimates how far the points extend on each axis, less the voids between clusters.
func (g *Grid[F]) occupied() (extent [3]float64) {
	var buffer [sampleSize]F
	for i := range g.position.Dim() {
		sample, gaps := g.sample(&buffer, i), make([]float64, 0, sampleSize)
		for j, x := range sample[1:] {
			if x > sample[j] {
				gaps = append(gaps, float64(x)-float64(sample[j]))
			}
		}
		slices.Sort(gaps)
		widest := float64(g.cellSize)
		if len(gaps) >= 4 { // fewer may all be voids
			widest = max(widest, 8*gaps[len(gaps)/2])
		}
		for _, gap := range gaps {
			extent[i] = min(extent[i]+min(gap, widest), math.MaxFloat64)
		}
	}
	return extent
}

// evenCells doubles the cells of each axis in turn until they cover its extent
// twice, so that an extent which is much too great cannot starve the other axes.
func evenCells(extent [3]float64, size float64, budget int) [3]int {
	cells, total := [3]int{1, 1, 1}, 1
	for _, cover := range [...]float64{1, 2} {
		for before := 0; before < total; {
			before = total
			for i := range cells {
				if total <= budget/2 && float64(cells[i])*size < cover*extent[i] {
					cells[i] *= 2
					total *= 2
				}
			}
		}
	}
	return cells
}

func cellsInUse(extent, size float64, cells int) float64 {
	return min(max(extent/size, 1), float64(cells))
}
