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
			lists := newPlainLists(nodes, pairs)
			best := fastest(b,
				func() { check.OK(b, t.reset()) },
				func() { check.OK(b, t.outbreak(1, firstIll, func(int) {})) },
				func() { plain.outbreak((*plainNetwork).step, beta, 1) },
				func() { plain.outbreak((*plainNetwork).stepTuned, beta, 1) },
				func() { plain.outbreak(lists.step, beta, 1) })
			swath := best[0] + best[1]
			b.ReportMetric(swath/1e6, "ms/run")
			b.ReportMetric(best[0]/swath, "reset/run")
			b.ReportMetric(best[2]/swath, "plain/swath")
			b.ReportMetric(best[3]/swath, "tuned/swath")
			b.ReportMetric(best[4]/swath, "lists/swath")
		})
	}
}

// BenchmarkBuild makes a whole new world from the pairs, in turn with the plain versions.
func BenchmarkBuild(b *testing.B) {
	pairs, o := randomPairs(nodes, edges, 1), scheduler.Options{Workers: 1}
	var bytes int64
	best := fastest(b, func() {
		t, err := newTown(nodes, pairs, 0, o)
		check.OK(b, err)
		bytes = t.world.Stats().ReservedBytes
		t.scheduler.Close()
	}, runtime.GC, func() { newPlainLists(nodes, pairs) }, runtime.GC, func() { newPlainNetwork(nodes, pairs) }, runtime.GC)
	bytes -= start(b, nodes, nil, 0, o).world.Stats().ReservedBytes
	b.ReportMetric(best[0]/1e6, "ms/build")
	b.ReportMetric(float64(bytes)/edges, "B/edge")
	b.ReportMetric(best[2]/best[0], "lists/swath")
	b.ReportMetric(best[4]/best[0], "plain/swath")
}
