package inspect_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/swath-ecs/swath/inspect"
	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scene"
	"github.com/swath-ecs/swath/scheduler"
)

// A run is the example fountain with n entities, whose frames are as short as any.
type run struct {
	*scheduler.Scheduler
	b  *testing.B
	dt float64
}

func fountain(b *testing.B, n, workers int) run {
	text, err := os.ReadFile("../examples/scenes/fountain.json")
	check.OK(b, err)
	path := filepath.Join(b.TempDir(), "fountain.json")
	check.OK(b, os.WriteFile(path, bytes.Replace(text, []byte("1000000"), fmt.Append(nil, n), 1), 0o666))
	sc, err := scene.NewLoader(scene.Options{}).LoadFile(path)
	check.OK(b, err)
	s, err := scheduler.New(sc.World, scheduler.Options{Workers: workers}, sc.Systems...)
	check.OK(b, err)
	b.Cleanup(s.Close)
	return run{s, b, sc.Dt}
}

// frameTime returns the mean nanoseconds of the frames of a period. Two go first, untimed, since
// a closed inspector leaves at the next one, and they go in pairs, since every other runs backward.
func (r run) frameTime(period time.Duration) float64 {
	pair := func() {
		if err := errors.Join(r.Step(r.dt), r.Step(r.dt)); err != nil {
			r.b.Fatal(err)
		}
	}
	pair()
	start, frames := time.Now(), 0
	for ; time.Since(start) < period; frames += 2 {
		pair()
	}
	return float64(time.Since(start)) / float64(frames)
}

func reportMedian(b *testing.B, values []float64, unit string) {
	slices.Sort(values)
	b.ReportMetric(values[len(values)/2], unit)
	b.ReportMetric(0, "ns/op")
}

// BenchmarkUnwatched compares frames with and without an inspector that no browser has opened, in turns.
func BenchmarkUnwatched(b *testing.B) {
	for _, n := range []int{0, 10_000, 1_000_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			const turn = 300 * time.Microsecond
			r := fountain(b, n, 1)
			var ratios, added []float64
			for b.Loop() {
				in, err := inspect.New(r.Scheduler, inspect.Options{})
				check.OK(b, err)
				with := r.frameTime(turn)
				in.Close()
				plain := r.frameTime(turn)
				ratios, added = append(ratios, with/plain), append(added, with-plain)
			}
			reportMedian(b, added, "ns-added")
			reportMedian(b, ratios, "x-plain")
		})
	}
}

// pageCalls are what the page asks for while frames run and an entity is selected, and the least milliseconds between.
var pageCalls = map[string]time.Duration{
	"picture?position=motion.position&colour=motion.velocity+length()&yaw=0.6&pitch=0.35&x0=-99&x1=99&y0=-50&y1=150&limit=50000&mark=7v1": 33,
	"state": 200, "entity?entity=7v1": 200, "schedule": 300, "plots": 400, "world": 2000,
}

// browse makes the page's calls until ctx ends, and returns how many pictures it got.
func browse(ctx context.Context, page string) int64 {
	var pictures atomic.Int64
	var calls sync.WaitGroup
	for path, period := range pageCalls {
		calls.Go(func() {
			for ticks := time.Tick(period * time.Millisecond); ctx.Err() == nil; {
				if response, err := http.Get(page + "api/" + path); err == nil {
					n, _ := io.Copy(io.Discard, response.Body)
					response.Body.Close()
					pictures.Add(min(n/100_000, 1))
				}
				select {
				case <-ticks:
				case <-ctx.Done():
				}
			}
		})
	}
	calls.Wait()
	return pictures.Load()
}

// BenchmarkWatched makes the page's calls over loopback in every other turn. The caller shares the run's cores.
func BenchmarkWatched(b *testing.B) {
	for _, size := range [][2]int{{1_000_000, 1}, {1_000_000, 2}, {10_000_000, 1}} {
		b.Run(fmt.Sprintf("%d/workers=%d", size[0], size[1]), func(b *testing.B) {
			const turn = time.Second
			r := fountain(b, size[0], size[1])
			var ratios, rates []float64
			for b.Loop() {
				in, err := inspect.Serve(r.Scheduler, inspect.Options{Log: io.Discard})
				check.OK(b, err)
				ctx, cancel := context.WithCancel(b.Context())
				pictures := make(chan int64)
				go func() { pictures <- browse(ctx, in.URL()) }()
				r.frameTime(turn / 3) // uses up the time that an idle inspector has saved
				with := r.frameTime(turn)
				cancel()
				in.Close()
				rates = append(rates, float64(<-pictures)/(turn+turn/3).Seconds())
				ratios = append(ratios, with/r.frameTime(turn))
			}
			reportMedian(b, ratios, "x-plain")
			reportMedian(b, rates, "pictures/s")
		})
	}
}
