package guard_test

import (
	"math"
	"testing"
	"time"

	"github.com/tetratelabs/wazero"

	"github.com/swath-ecs/swath/internal/modbuild"
	"github.com/swath-ecs/swath/wasm/internal/guard"
)

// guests are real programs, with exports that take an amount of work.
var guests = []struct {
	name    string
	build   func(testing.TB) []byte
	exports []string
}{
	{"C", func(tb testing.TB) []byte { return modbuild.C(tb, "testdata/loops.c") }, []string{"arithmetic", "floats", "calls"}},
	{"Go", func(tb testing.TB) []byte { return modbuild.Go(tb, "./testdata/goguest") }, []string{"arithmetic", "mixed"}},
}

// BenchmarkGuard runs plain code, metered code, wazero's own checks and metered
// code with matched NaNs in turn, and reports the ratios of their best times.
func BenchmarkGuard(b *testing.B) {
	const work = 1 << 20
	for _, g := range guests {
		b.Run(g.name, func(b *testing.B) {
			binary := g.build(b)
			closing := newHost(b, wazero.NewRuntimeConfig().WithCloseOnContextDone(true))
			if err := closing.load(binary); err != nil {
				b.Fatal(err)
			}
			matched := start(b, rewrite(b, binary, guard.Options{Meter: true, MatchNaNs: true}))
			hosts := [...]*host{start(b, binary), start(b, rewrite(b, binary, metered)), closing, matched}
			for _, export := range g.exports {
				b.Run(export, func(b *testing.B) {
					best := [...]float64{math.MaxFloat64, math.MaxFloat64, math.MaxFloat64, math.MaxFloat64}
					hosts[1].polls = 0
					for b.Loop() {
						for i, h := range hosts {
							began := time.Now()
							h.call(b, export, work)
							best[i] = min(best[i], float64(time.Since(began)))
						}
					}
					b.ReportMetric(best[0], "ns/op")
					b.ReportMetric(best[1]/best[0], "metered/plain")
					b.ReportMetric(best[2]/best[0], "closing/plain")
					b.ReportMetric(best[3]/best[1], "matched/metered")
					b.ReportMetric(best[1]/1e3*float64(b.N)/float64(hosts[1].polls), "µs/poll")
				})
			}
		})
	}
}
