package graph_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/swath-ecs/swath/graph"
	"github.com/swath-ecs/swath/graph/internal/sums"
	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// weighed returns what sums.WeighSystem should make of each total.
func (x web) weighed() map[store.Entity]float32 {
	want, enabled := map[store.Entity]float32{}, x.w.Query()
	for _, e := range x.nodes {
		want[e], _ = x.total.Get(e)
		for i, other := range x.g.Neighbors(e) {
			if value, _ := x.active.Get(other); enabled.Contains(e) && enabled.Contains(other) {
				want[e] += float32(x.g.Values(e)[i] * value)
			}
		}
	}
	return want
}

func TestAKernelAddsUpItsNeighbours(t *testing.T) {
	defer func(l kernels.Level) { check.OK(t, kernels.Use(l)) }(kernels.Current())
	for _, level := range kernels.Levels() {
		check.OK(t, kernels.Use(level))
		for seed, workers := range []int{1, 7} {
			x := newWeb(t, uint64(seed))
			s, err := scheduler.New(x.w, scheduler.Options{Workers: workers, ForceParallel: true}, sums.WeighSystem(x.total, x.g, x.active))
			check.OK(t, err)
			for frame := range 3 {
				want := x.weighed()
				check.OK(t, s.Step(1))
				for _, e := range x.nodes {
					got, _ := x.total.Get(e)
					check.Equal(t, fmt.Sprintf("at %v in frame %d, the total of %v", level, frame, e), got, want[e])
				}
				x.active.Remove(x.nodes[frame])
				x.w.Destroy(x.nodes[20+frame])
				x.nodes = append(x.nodes, x.w.Spawn(x.total.Of(1), x.active.Of(2)))
				check.OK(t, x.g.Set(graph.Edge[float32]{From: x.nodes[1], To: x.nodes[len(x.nodes)-1], Value: 3}))
			}
			check.NoAllocs(t, "a frame", func() { check.OK(t, s.Step(1)) })
			s.Close()
		}
	}
}

func TestAStepCannotWriteWhatItReadsOfItsNeighbours(t *testing.T) {
	x := newWeb(t, 0)
	_, err := scheduler.New(x.w, scheduler.Options{}, sums.WeighSystem(x.total, x.g, x.total))
	check.Error(t, err, `"t.total"`, "second component")
}

// BenchmarkNeighbors adds up a million weighted edges among 100,000 nodes, in turn with compressed rows in plain Go.
func BenchmarkNeighbors(b *testing.B) {
	const n = 100_000
	w, random := store.NewWorld(), rand.New(rand.NewPCG(1, 2))
	g, value, total := newGraph[float32](w, false), store.Register[float32](w, "t.value"), store.Register[float32](w, "t.total")
	nodes, edges := w.SpawnBatch(n, value.Of(1), total.Of(0)).Entities(), make([]graph.Edge[float32], 10*n)
	for i := range edges {
		from := random.IntN(n)
		edges[i] = graph.Edge[float32]{From: nodes[from], To: nodes[(from+1+random.IntN(n-1))%n], Value: 1}
	}
	check.OK(b, g.SetAll(edges))
	starts, values, totals := []int32{0}, make([]float32, n), make([]float32, n)
	var ends []int32
	var weights []float32
	for i, e := range nodes {
		for _, other := range g.Neighbors(e) {
			ends = append(ends, int32(other.Index()-nodes[0].Index()))
		}
		starts, weights, values[i] = append(starts, int32(len(ends))), append(weights, g.Values(e)...), 1
	}
	plain := func() {
		for i, sum := range totals {
			own := weights[starts[i]:starts[i+1]]
			for k, end := range ends[starts[i]:starts[i+1]] {
				sum += own[k] * values[end]
			}
			totals[i] = sum
		}
	}
	s, err := scheduler.New(w, scheduler.Options{Workers: 1}, sums.WeighSystem(total, g, value))
	check.OK(b, err)
	defer s.Close()
	best := [2]float64{math.Inf(1), math.Inf(1)}
	for b.Loop() {
		for i, sweep := range [...]func(){func() { check.OK(b, s.Step(1)) }, plain} {
			begun := time.Now()
			sweep()
			best[i] = min(best[i], float64(time.Since(begun)))
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(best[0]/float64(len(ends)), "ns/edge")
	b.ReportMetric(best[1]/best[0], "plain/swath")
}
