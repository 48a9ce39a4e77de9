package sweep_test

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/internal/mix"
	"github.com/swath-ecs/swath/sweep"
)

var (
	trials = flag.Int("trials", 100_000, "the size of BenchmarkAgainstGoroutines")
	length = flag.Duration("length", time.Millisecond, "about how long each of its trials takes")
)

//go:noinline
func spin(seed uint64, rounds int) uint64 {
	for range rounds {
		seed = mix.Hash(seed + 1)
	}
	return seed
}

// BenchmarkAgainstGoroutines runs trials of about a millisecond as a sweep into a Parquet file, and on
// bare goroutines that fill a slice. Half of the bare trials run before the sweep, and half after.
func BenchmarkAgainstGoroutines(b *testing.B) {
	const probe = 20_000_000
	start := time.Now()
	spin(1, probe)
	rounds := int(probe * *length / time.Since(start))
	bare := func(n int) time.Duration {
		start, results := time.Now(), make([]uint64, n)
		var taken atomic.Int64
		var group sync.WaitGroup
		for range runtime.GOMAXPROCS(0) {
			group.Go(func() {
				for i := int(taken.Add(1) - 1); i < n; i = int(taken.Add(1) - 1) {
					results[i] = spin(uint64(i), rounds)
				}
			})
		}
		group.Wait()
		return time.Since(start)
	}
	var bareTime, sweepTime time.Duration
	var files []os.DirEntry
	for b.Loop() {
		p := newPlace(b)
		s := sweep.New(params{}, func(t *sweep.Trial, _ params) (uint64, error) { return spin(t.Seed, rounds), nil })
		s.Stderr = io.Discard
		bareTime += bare(*trials / 2)
		start := time.Now()
		err := s.Run(b.Context(), "-size=1:100", fmt.Sprint("-replicates=", *trials/100), "-out", filepath.Join(filepath.Dir(p.out), "r.parquet"))
		sweepTime += time.Since(start)
		check.OK(b, err)
		bareTime += bare(*trials / 2)
		files, err = os.ReadDir(p.folder)
		check.OK(b, err)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(bareTime.Seconds()/float64(b.N), "bare-s")
	b.ReportMetric(sweepTime.Seconds()/float64(b.N), "sweep-s")
	b.ReportMetric(float64(sweepTime)/float64(bareTime), "sweep/bare")
	b.ReportMetric(float64(len(files)), "files")
}
