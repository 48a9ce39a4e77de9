package main

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

const nodes, edges, firstIll = 200_000, 1_000_000, 100

// fastest calls the functions in turn for as long as b says, and returns the best time of each.
func fastest(b *testing.B, fs ...func()) []float64 {
	b.Helper()
	best := slices.Repeat([]float64{math.Inf(1)}, len(fs))
	for b.Loop() {
		for i, f := range fs {
			begun := time.Now()
			f()
			best[i] = min(best[i], float64(time.Since(begun)))
		}
	}
	b.ReportMetric(0, "ns/op")
	return best
}

// BenchmarkAgainstPlainGo runs whole outbreaks on one worker, in turn with the plain versions.
func BenchmarkAgainstPlainGo(b *testing.B) {
	pairs := randomPairs(nodes, edges, 1)
	for _, beta := range []float64{0.02, 0.05} {
		b.Run(fmt.Sprint("beta=", beta), func(b *testing.B) {
			t, plain := start(b, nodes, pairs, beta, scheduler.Options{Workers: 1}), newPlainNetwork(nodes, pairs)
			best := fastest(b,
				func() { check.OK(b, t.begin(1, firstIll)) },
				func() { check.OK(b, t.outbreak(func() {})) },
				func() { plain.outbreak((*plainNetwork).step, beta, 1, firstIll) },
				func() { plain.outbreak((*plainNetwork).stepTuned, beta, 1, firstIll) })
			swath := best[0] + best[1]
			b.ReportMetric(swath/1e6, "ms/run")
			b.ReportMetric(best[0]/swath, "begin/run")
			b.ReportMetric(best[2]/swath, "plain/swath")
			b.ReportMetric(best[3]/swath, "tuned/swath")
		})
	}
}

// BenchmarkBuild makes the nodes and edges of a new world, in turn with
// slices that grow by append and with slices that are counted first.
func BenchmarkBuild(b *testing.B) {
	pairs := randomPairs(nodes, edges, 1)
	list := edgesOf(store.NewWorld().SpawnBatch(nodes).Entities(), pairs)
	var bytes int64
	best := fastest(b, func() {
		w := store.NewWorld()
		n := newNetwork(w, 0)
		w.SpawnBatch(nodes, n.caught.Of(false))
		before := w.Stats().ReservedBytes
		check.OK(b, n.contacts.SetAll(list))
		bytes = w.Stats().ReservedBytes - before
	}, runtime.GC, func() {
		contacts := make([][]int32, nodes)
		for _, pair := range pairs {
			contacts[pair[0]] = append(contacts[pair[0]], pair[1])
			contacts[pair[1]] = append(contacts[pair[1]], pair[0])
		}
	}, runtime.GC, func() { newPlainNetwork(nodes, pairs) }, runtime.GC)
	b.ReportMetric(best[0]/1e6, "ms/build")
	b.ReportMetric(float64(bytes)/edges, "B/edge")
	b.ReportMetric(best[2]/best[0], "appended/swath")
	b.ReportMetric(best[4]/best[0], "counted/swath")
}
