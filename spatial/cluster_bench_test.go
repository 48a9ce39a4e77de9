package spatial_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/swath-ecs/swath/spatial"
	"github.com/swath-ecs/swath/store"
)

// A shape lays out points. In each, most have about 17 neighbours within a distance of one.
type shape struct {
	name  string
	place func(points [][3]float32, dim int, rng *rand.Rand)
}

func fillCube(points [][3]float32, dim int, rng *rand.Rand) {
	side := float32(math.Pow(float64(len(points))/[]float64{5.4, 4}[dim-2], 1/float64(dim)))
	for i := range points {
		for axis := range dim {
			points[i][axis] = rng.Float32() * side
		}
	}
}

func farCubes(count func(n int) int) func([][3]float32, int, *rand.Rand) {
	return func(points [][3]float32, dim int, rng *rand.Rand) {
		for n, each := len(points), len(points)/count(len(points)); n >= each; n -= each {
			cube := points[n-each : n]
			fillCube(cube, dim, rng)
			for axis := range dim {
				shift := rng.Float32()*2e5 - 1e5
				for i := range cube {
					cube[i][axis] += shift
				}
			}
		}
		rng.Shuffle(len(points), func(i, j int) { points[i], points[j] = points[j], points[i] })
	}
}

var shapes = []shape{
	{"tenth", func(points [][3]float32, dim int, rng *rand.Rand) {
		fillCube(points, dim, rng)
		for i := 0; i < len(points); i += 10 {
			points[i][0] += 1e6
		}
	}},
	{"eight", farCubes(func(int) int { return 8 })},
	{"many", farCubes(func(n int) int { return n / 500 })},
	{"outlier", func(points [][3]float32, dim int, rng *rand.Rand) {
		fillCube(points, dim, rng)
		points[7] = [3]float32{1e9, -1e9, 1e9}
	}},
	{"halo", func(points [][3]float32, dim int, rng *rand.Rand) {
		fillCube(points, dim, rng)
		for i := 0; i < len(points); i += 20 {
			points[i] = [3]float32{rng.Float32() * 1e5, rng.Float32() * 1e5, rng.Float32() * 1e5}
		}
	}},
	{"line", func(points [][3]float32, dim int, rng *rand.Rand) {
		for i := range points {
			x := rng.Float32() * float32(float64(len(points))/8.5/math.Sqrt(float64(dim)))
			points[i] = [3]float32{x, x, x}
		}
	}},
}

// A swarm is points in some shape, each with a small box around it.
type swarm struct {
	points [][3]float32
	rows   store.Rows
	touch  func()
	grid   *spatial.Grid[float32]
	bounds store.Component[spatial.Box[float32]]
}

func newSwarm(place func([][3]float32, int, *rand.Rand), n, dim int, options spatial.GridOptions[float32]) *swarm {
	w := store.NewWorld()
	flat, solid := store.Register[[2]float32](w, "test.flat"), store.Register[[3]float32](w, "test.solid")
	s := &swarm{points: make([][3]float32, n), bounds: store.Register[spatial.Box[float32]](w, "test.bounds")}
	place(s.points, dim, rand.New(rand.NewPCG(1, 2)))
	s.rows = w.SpawnBatch(n, flat.Of([2]float32{}), solid.Of([3]float32{}), s.bounds.Of(spatial.Box[float32]{}))
	flats, solids, boxes := flat.Write(s.rows), solid.Write(s.rows), s.bounds.Write(s.rows)
	for i := range s.points {
		p := &s.points[i]
		clear(p[dim:])
		flats[i], solids[i] = [2]float32(p[:2]), *p
		boxes[i] = spatial.Box[float32]{Min: vec(*p), Max: vec32{X: p[0] + 0.25, Y: p[1] + 0.25, Z: p[2] + 0.25}}
	}
	s.touch = func() {
		flat.Write(s.rows)
		solid.Write(s.rows)
	}
	s.grid = spatial.NewGrid([]store.AnyComponent{flat, solid}[dim-2], options)
	return s
}

func (s *swarm) rebuild() {
	s.touch()
	s.grid.Refresh()
}

// A job returns one frame's work on a swarm. It includes the rebuilding of the grid.
type job struct {
	name string
	on   func(*swarm) func()
}

var gridJobs = []job{
	{"Rebuild", func(s *swarm) func() { return s.rebuild }},
	{"Sums", func(s *swarm) func() {
		sums, weights := spatial.NewSums(s.grid, spatial.SumOptions[float32]{Radius: 1}), make([]float32, len(s.points))
		return func() {
			s.touch()
			sums.Refresh()
			sums.Gather(weights, nil, nil, s.rows.Entities())
		}
	}},
	{"Within", func(s *swarm) func() { return s.searchAll }},
	{"Nearest", func(s *swarm) func() {
		dst := make([]spatial.Neighbor[float32], 8)
		return func() {
			s.rebuild()
			for _, p := range s.points {
				s.grid.Nearest(dst, vec(p), float32(inf))
			}
		}
	}},
}

func (s *swarm) searchAll() {
	s.rebuild()
	for _, p := range s.points {
		for n := range s.grid.Within(vec(p), 1) {
			_ = n
		}
	}
}

var treeJobs = []job{
	{"Build", func(s *swarm) func() { return func() { spatial.NewTree[float32](s.bounds).Refresh() } }},
	{"Overlaps", func(s *swarm) func() {
		tree, found := spatial.NewTree[float32](s.bounds), []store.Entity{}
		return func() {
			tree.Refresh()
			for _, box := range s.bounds.Read(s.rows)[:10_000] {
				found = tree.Overlaps(found[:0], box)
			}
		}
	}},
	{"Pick", func(s *swarm) func() {
		picker := spatial.Picker[float32]{Tree: spatial.NewTree[float32](s.bounds)}
		return func() {
			picker.Tree.Refresh()
			for _, p := range s.points[:10_000] {
				origin := vec64{X: float64(p[0]) - 0.9, Y: float64(p[1]) + 2.1, Z: float64(p[2]) - 2.9}
				picker.Entity(spatial.Ray{Origin: origin, Direction: vec64{X: 1, Y: -2, Z: 3}})
			}
		}
	}},
}

// BenchmarkClusters reports the time on each shape over that on one even cloud,
// and the bytes that each point takes, at two sizes.
func BenchmarkClusters(b *testing.B) {
	for _, job := range gridJobs {
		for _, cell := range []float32{1, 0} {
			b.Run(fmt.Sprintf("%s/cell=%v", job.name, cell), func(b *testing.B) {
				compareShapes(b, job, spatial.GridOptions[float32]{CellSize: cell})
			})
		}
	}
}

func BenchmarkTreeClusters(b *testing.B) {
	for _, job := range treeJobs {
		b.Run(job.name, func(b *testing.B) { compareShapes(b, job, spatial.GridOptions[float32]{}) })
	}
}

func compareShapes(b *testing.B, job job, options spatial.GridOptions[float32]) {
	for dim := 2; dim <= 3; dim++ {
		for _, n := range []int{20_000, 200_000} {
			b.Run(fmt.Sprintf("%dD/%d", dim, n), func(b *testing.B) {
				frames, most := []func(){job.on(newSwarm(fillCube, n, dim, options))}, uint64(0)
				for _, shape := range shapes {
					frame := job.on(newSwarm(shape.place, n, dim, options))
					frames, most = append(frames, frame), max(most, allocatedBy(frame))
				}
				best := interleave(b, frames...)
				b.ReportMetric(best[0]/float64(n), "ns/even-point")
				b.ReportMetric(float64(most)/float64(n), "most-B/point")
				for i, shape := range shapes {
					b.ReportMetric(best[i+1]/best[0], shape.name)
				}
			})
		}
	}
}

func allocatedBy(f func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}
