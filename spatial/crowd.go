package spatial

import (
	"math"
	"slices"
	"sort"

	"github.com/swath-ecs/swath/internal/floats"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
)

// A grid's cells fix the order of its slots, and so the bits of every sum. They
// are laid out by the points' spread, so clusters far apart can crowd into few of
// them. Such a grid finds points by other means, and takes them in the same order.
// What is measured here decides only how long that takes.

const (
	minCrowded = 512 // points in a grid
	maxCrowd   = 12  // points in the cell of an average point
	samples    = 32  // of the slots
)

// measureCrowd decides whether hashed cells would part the points much better, and their size.
func (g *Grid[F]) measureCrowd() {
	g.crowded, g.pitch = false, g.axes[0].size
	if len(g.points) < minCrowded || !g.folded && g.cellSize != 0 {
		return
	}
	var cells [samples][]motion.Vec3[F]
	total := 0.0
	for i := range cells {
		slot := int32(g.sampleSlot(i))
		end := sort.Search(len(g.starts), func(c int) bool { return g.starts[c] > slot })
		cells[i] = g.points[g.starts[end-1]:g.starts[end]]
		total += float64(len(cells[i]))
	}
	if g.crowd = total / samples; g.crowd <= maxCrowd {
		return
	}
	pitch, near := g.cellSize, g.cellSize
	if pitch == 0 {
		near = g.spacing(&cells)
		pitch = 1.25 * near
	}
	parted := 0.0
	for i, cell := range cells {
		parted += countNear(cell, g.points[g.sampleSlot(i)], near)
	}
	if floats.Finite(2*pitch) && total >= 2.5*parted {
		g.crowded, g.pitch = true, pitch
	}
}

// hashedSize exceeds the pitch, since each line of hashed cells costs a cache miss.
func (g *Grid[F]) hashedSize() float64 { return 1.6 * float64(g.pitch) }

func (g *Grid[F]) sampleSlot(i int) int { return len(g.points) / (2 * samples) * (2*i + 1) }

// spacing returns half the edge of a cube that holds about 16 points, where cells
// are crowded. It is the usual distance to the nearest of every 23rd point.
func (g *Grid[F]) spacing(cells *[samples][]motion.Vec3[F]) F {
	gaps := make([]F, 0, samples)
	for i, cell := range cells {
		if len(cell) <= maxCrowd {
			continue
		}
		from, least := g.points[g.sampleSlot(i)], F(math.Inf(1))
		for j := 0; j < len(cell); j += 23 {
			if d := sub(cell[j], from); -least < d.X && d.X < least && d != (motion.Vec3[F]{}) {
				least = min(least, longest(d))
			}
		}
		gaps = append(gaps, least)
	}
	slices.Sort(gaps)
	return gaps[len(gaps)/2]
}

// countNear estimates how many of the points are within a distance of one of them on every axis.
func countNear[F kernels.Float](points []motion.Vec3[F], from motion.Vec3[F], distance F) float64 {
	count, stride := 0, len(points)/samples|1
	for i := 0; i < len(points); i += stride {
		count += oneIf(longest(sub(points[i], from)) <= distance)
	}
	return float64(count * stride)
}
