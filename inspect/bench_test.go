package inspect_test

import (
	"bytes"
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

// fountain is the example scene with n entities, whose frames are as short as any.
func fountain(b *testing.B, n int) *scene.Scene {
	text, err := os.ReadFile("../examples/scenes/fountain.json")
	check.OK(b, err)
	path := filepath.Join(b.TempDir(), "fountain.json")
	check.OK(b, os.WriteFile(path, bytes.Replace(text, []byte("1000000"), fmt.Append(nil, n), 1), 0o666))
	sc, err := scene.NewLoader(scene.Options{}).LoadFile(path)
	check.OK(b, err)
	return sc
}

// pair returns two schedulers of one world, the second with an inspector, and a function that times either.
func pair(b *testing.B, n, workers int) (in *inspect.Inspector, timeFrames func(inspected bool, period time.Duration) float64) {
	sc := fountain(b, n)
	schedulers := make(map[bool]*scheduler.Scheduler)
	for _, inspected := range []bool{false, true} {
		s, err := scheduler.New(sc.World, scheduler.Options{Workers: workers}, sc.Systems...)
		check.OK(b, err)
		b.Cleanup(s.Close)
		schedulers[inspected] = s
	}
	in, err := inspect.Serve(schedulers[true], inspect.Options{Log: io.Discard})
	check.OK(b, err)
	return in, func(inspected bool, period time.Duration) float64 {
		s, start, frames := schedulers[inspected], time.Now(), 0
		for ; time.Since(start) < period; frames++ {
			if err := s.Step(sc.Dt); err != nil {
				b.Fatal(err)
			}
		}
		return float64(time.Since(start)) / float64(frames)
	}
}

func reportMedian(b *testing.B, values []float64, unit string) {
	slices.Sort(values)
	b.ReportMetric(values[len(values)/2], unit)
	b.ReportMetric(0, "ns/op")
}

// BenchmarkUnwatched compares frames with and without an inspector that no browser has opened, in turns.
// Two schedulers differ by more than an inspector costs, so the world without entities tells that cost best.
func BenchmarkUnwatched(b *testing.B) {
	for _, n := range []int{0, 10_000, 1_000_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			_, timeFrames := pair(b, n, 1)
			var ratios, added, frames []float64
			for b.Loop() {
				with, plain := timeFrames(true, 3*time.Millisecond), timeFrames(false, 3*time.Millisecond)
				ratios, added, frames = append(ratios, with/plain), append(added, with-plain), append(frames, plain)
			}
			reportMedian(b, added, "ns-added")
			reportMedian(b, frames, "ns/frame")
			reportMedian(b, ratios, "x-plain")
		})
	}
}

// pageCalls are what the page asks for while frames run and an entity is selected, and how often at most.
var pageCalls = map[string]time.Duration{
	"picture?position=motion.position&colour=motion.velocity+length()&yaw=0.6&pitch=0.35&x0=-99&x1=99&y0=-50&y1=150&limit=50000&mark=7v1": 33,
	"state": 200, "entity?id=7v1": 200, "schedule": 300, "plots": 400, "world": 2000,
}

// BenchmarkWatched makes the page's calls over loopback in every other turn.
func BenchmarkWatched(b *testing.B) {
	for _, size := range [][2]int{{1_000_000, 1}, {1_000_000, 2}, {10_000_000, 1}} {
		b.Run(fmt.Sprintf("%d/workers=%d", size[0], size[1]), func(b *testing.B) {
			const turn = 600 * time.Millisecond
			in, timeFrames := pair(b, size[0], size[1])
			var pictures atomic.Int64
			var browser sync.WaitGroup
			for path, period := range pageCalls {
				// A call waits while the other scheduler has its turn.
				browser.Go(func() {
					for range time.Tick(period * time.Millisecond) {
						response, err := http.Get(in.URL() + "api/" + path)
						if err != nil {
							return
						}
						n, _ := io.Copy(io.Discard, response.Body)
						if response.Body.Close(); n > 100_000 {
							pictures.Add(1)
						}
					}
				})
			}
			var ratios []float64
			for b.Loop() {
				ratios = append(ratios, timeFrames(true, turn)/timeFrames(false, turn))
			}
			in.Close()
			browser.Wait()
			reportMedian(b, ratios, "x-plain")
			b.ReportMetric(float64(pictures.Load())/(float64(len(ratios))*turn.Seconds()), "pictures/s")
		})
	}
}
