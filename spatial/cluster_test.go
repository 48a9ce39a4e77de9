package spatial_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/swath-ecs/swath/spatial"
	"github.com/swath-ecs/swath/store"
)

// newClusters returns a cloud in which a tenth of the points are moved along X.
func newClusters(n int, shift float32, options spatial.GridOptions[float32]) *cloud {
	c := newCloud(n)
	points := c.pos.Write(c.rows)
	for i := 0; i < n; i += 10 {
		points[i].X += shift
	}
	c.grid = spatial.NewGrid(c.pos, options)
	c.grid.Refresh()
	return c
}

// BenchmarkClusters reports the time on clusters far apart over that on one cloud.
func BenchmarkClusters(b *testing.B) {
	for _, n := range []int{20_000, 200_000} {
		for _, cell := range []float32{1, 0} {
			options := spatial.GridOptions[float32]{CellSize: cell}
			even, apart := newClusters(n, 0, options), newClusters(n, 1e6, options)
			for _, job := range []struct {
				name string
				on   func(*cloud) func()
			}{{"Sums", sumAll}, {"Within", searchSome}, {"Nearest", nearestSome}} {
				b.Run(fmt.Sprintf("%s/cell=%v/%d", job.name, cell, n), func(b *testing.B) {
					best := interleave(b, job.on(even), job.on(apart))
					b.ReportMetric(best[1]/1e6, "ms")
					b.ReportMetric(best[1]/best[0], "x-uniform")
				})
			}
		}
	}
}

func sumAll(c *cloud) func() {
	sums, weights := spatial.NewSums(c.grid, spatial.SumOptions[float32]{Radius: 1}), make([]float32, c.rows.Len())
	return func() {
		c.rebuild()
		sums.Refresh()
		sums.Gather(weights, nil, nil, c.rows.Entities())
	}
}

//go:noinline // or its copy would not have Within inlined
func searchSome(c *cloud) func() {
	return func() {
		for _, p := range c.pos.Read(c.rows)[:10_000] {
			for n := range c.grid.Within(p, 1) {
				_ = n
			}
		}
	}
}

func nearestSome(c *cloud) func() {
	dst := make([]spatial.Neighbor[float32], 8)
	return func() {
		for _, p := range c.pos.Read(c.rows)[:10_000] {
			c.grid.Nearest(dst, p, float32(math.Inf(1)))
		}
	}
}

func TestClustersAreSummedInTheOrderOfSlots(t *testing.T) {
	for _, cell := range []float32{1, 0} {
		c := newClusters(5000, 1e6, spatial.GridOptions[float32]{CellSize: cell})
		points, rng := c.pos.Read(c.rows), rand.New(rand.NewPCG(1, 1))
		for _, radius := range []float32{1, 2.5, 20} {
			sums := spatial.NewSums(c.grid, spatial.SumOptions[float32]{Radius: radius})
			sums.Refresh()
			for range 50 {
				row := rng.IntN(len(points))
				offsets, count := make([]vec32, c.grid.Len()), 0
				for n := range c.grid.Within(points[row], radius) {
					offsets[n.Slot] = n.Offset
					count++
				}
				var want vec32
				for _, d := range offsets {
					want = vec32{X: want.X + d.X, Y: want.Y + d.Y, Z: want.Z + d.Z}
				}
				near := 0
				for _, p := range points {
					x, y, z := p.X-points[row].X, p.Y-points[row].Y, p.Z-points[row].Z
					if float32(x*x)+float32(y*y)+float32(z*z) <= radius*radius {
						near++
					}
				}
				weight, got := make([]float32, 1), make([]float32, 3)
				sums.Gather(weight, got, nil, []store.Entity{c.rows.Entities()[row]})
				if count != near || int(weight[0]) != near || want != (vec32{X: got[0], Y: got[1], Z: got[2]}) {
					t.Fatalf("cell %v, radius %v: found %d, summed %v to %v; want %d and %v", cell, radius, count, weight, got, near, want)
				}
			}
		}
	}
}

func TestClustersAllocateNothingOnceWarm(t *testing.T) {
	c := newClusters(10_000, 1e6, spatial.GridOptions[float32]{CellSize: 1})
	for _, job := range []func(){sumAll(c), searchSome(c), nearestSome(c)} {
		if n := testing.AllocsPerRun(1, job); n != 0 {
			t.Errorf("%v allocations", n)
		}
	}
}
