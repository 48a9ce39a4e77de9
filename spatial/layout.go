package spatial

import (
	"math"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/floats"
)

// layOut chooses the cells of a grid that has points. The choice depends on the
// present rows alone, so a world that is rewound or loaded gets the same one.
func (g *Grid[F]) layOut() {
	n, axes := len(g.points), g.axes[:g.position.Dim()]
	budget := 4*min(n, 1<<26) + 64
	size := g.cellSize
	if size == 0 {
		size = F(fittingSize(g.spread(), n))
		if size == 0 || !floats.Finite(size) {
			size = 1
		}
	}
	var steps [3]float64
	total := 1.0
	for i := range axes {
		steps[i] = math.Floor(float64((axes[i].hi-axes[i].lo)/size)) + 1
		total *= steps[i]
	}
	if g.folded = total > float64(budget); g.folded {
		g.fold(size, budget)
	} else {
		for i := range axes {
			a := &axes[i]
			a.origin, a.size, a.first, a.last, a.cells = a.lo, size, 0, int64(steps[i])-1, int(steps[i])
		}
	}
	// Reserving the whole budget means that points which spread out never allocate.
	g.starts = core.Resize(g.starts, budget+1)[:g.axes[0].cells*g.axes[1].cells*g.axes[2].cells+1]
}

// fold shares a budget of cells among the axes, by how far most points spread.
func (g *Grid[F]) fold(size F, budget int) {
	spread, cells := g.spread(), [3]int{1, 1, 1}
	for total := 2; total <= budget; total *= 2 {
		i := slices.Index(spread[:], max(spread[0], spread[1], spread[2]))
		if spread[i] <= float64(size)/2 {
			break
		}
		spread[i] /= 2
		cells[i] *= 2
	}
	for i := range g.position.Dim() {
		a := &g.axes[i]
		a.origin, a.size, a.first, a.last, a.cells = 0, size, -maxSteps, maxSteps, cells[i]
		if a.period != 0 {
			// The seam must fall where the cells go round.
			laps := max(1, int64(min(float64(a.period/size), maxSteps))/int64(a.cells))
			steps := laps * int64(a.cells)
			a.origin, a.size, a.first, a.last = a.lo, a.period/F(steps), 0, steps-1
		}
	}
}

// spread estimates from a sample how far the points extend on each axis,
// leaving out the few that lie farthest.
func (g *Grid[F]) spread() (spread [3]float64) {
	var buffer [128]F
	dim := g.position.Dim()
	stride := len(g.points)/len(buffer) + 1
	for i := range dim {
		sample, row := buffer[:0], 0
		for _, r := range g.runs {
			for ; row < len(r.entities); row += stride {
				sample = append(sample, r.lanes[row*dim+i])
			}
			row -= len(r.entities)
		}
		slices.Sort(sample)
		trim := len(sample) / 16
		spread[i] = min(float64(sample[len(sample)-1-trim])-float64(sample[trim]), math.MaxFloat64)
	}
	return spread
}

// fittingSize returns a cell size that puts a few of n points in each cell. It
// searches, because a cube root would differ between platforms.
func fittingSize(spread [3]float64, n int) float64 {
	size := max(spread[0], spread[1], spread[2])
	for size > 0 && max(1, spread[0]/size)*max(1, spread[1]/size)*max(1, spread[2]/size) < float64(n)/4 {
		smaller := size * 0.875
		if smaller == size {
			break
		}
		size = smaller
	}
	return size
}
