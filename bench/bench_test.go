package bench

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/swath-ecs/swath/bench/internal/contest"
	"github.com/swath-ecs/swath/internal/memory"
	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

func BenchmarkWorkload(b *testing.B) {
	for _, w := range contest.Workloads() {
		for _, n := range w.Sizes {
			for _, c := range w.Contenders {
				b.Run(fmt.Sprintf("%s/%s/%s", w.Name, contest.SizeName(n), c.Name), func(b *testing.B) {
					trial := c.New(n)
					defer trial.Close()
					trial.Run(2)
					b.ReportAllocs()
					var total float64
					for b.Loop() {
						total += float64(trial.Run(1))
					}
					b.ReportMetric(total/float64(b.N), "ns/op")
					b.ReportMetric(total/float64(b.N)/float64(n), "ns/entity")
				})
			}
		}
	}
}

func TestContendersAgree(t *testing.T) {
	for _, w := range contest.Workloads() {
		var first contest.Digest
		for i, c := range w.Contenders {
			trial := c.New(min(w.Sizes[0], 2000))
			trial.Run(min(60, 100_000/w.Sizes[0]+2))
			if i == 0 {
				first = trial.Digest()
			}
			if got := trial.Digest(); c.Name != contest.Calm && !got.Agrees(first) {
				t.Errorf("%s: %s gives %v, and %s %v", w.Name, c.Name, got, w.Contenders[0].Name, first)
			}
			trial.Close()
		}
	}
}

type vec = motion.Vec3[float32]

func heapBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func BenchmarkMemoryPerEntity(b *testing.B) {
	const n = contest.Size1M
	for b.Loop() {
		before, w := heapBytes(), store.NewWorld()
		m := motion.Register[float32](w)
		w.Reserve(n, m.Position, m.Velocity)
		for range n {
			w.Spawn(m.Position.Of(vec{}), m.Velocity.Of(vec{}))
		}
		b.ReportMetric((heapBytes()-before)/float64(w.Len()), "B/entity")
	}
}

// BenchmarkSmallWorlds builds 10,000 worlds of 100 entities, and runs each for
// ten frames of five systems.
func BenchmarkSmallWorlds(b *testing.B) {
	schedulers := make([]*scheduler.Scheduler, 10_000)
	for b.Loop() {
		b.StopTimer()
		clear(schedulers)
		before := heapBytes()
		b.StartTimer()
		for i := range schedulers {
			schedulers[i] = runSmallWorld(b)
		}
		b.StopTimer()
		b.ReportMetric((heapBytes()-before)/1024/float64(len(schedulers)), "KB/world")
		for _, s := range schedulers {
			s.Close()
		}
		b.StartTimer()
	}
}

func runSmallWorld(b *testing.B) *scheduler.Scheduler {
	w := store.NewWorld()
	m := motion.Register[float32](w)
	for i := range 100 {
		w.Spawn(m.Position.Of(vec{Y: 5}), m.Velocity.Of(vec{X: 1}), m.Lifetime.Of(float32(i)/100))
	}
	s, err := scheduler.New(w, scheduler.Options{}, scheduler.Chain(
		m.Gravity(vec{Y: -9.81}), m.Drag(0.1), m.Advance(), m.Bounce(vec{}, vec{X: 9, Y: 9, Z: 9}, 0.8), m.Age())...)
	for frame := 0; err == nil && frame < 10; frame++ {
		err = s.Step(0.01)
	}
	if err != nil {
		b.Fatal(err)
	}
	return s
}

// BenchmarkCollectionDuringFrame compares a garbage collection made while
// frames of 10M entities run with the length of one such frame.
func BenchmarkCollectionDuringFrame(b *testing.B) {
	trial := contest.Workloads()[1].Contenders[0].New(contest.Size10M)
	defer trial.Close()
	frame := trial.Run(4) / 4
	var stop atomic.Bool
	var frames sync.WaitGroup
	frames.Go(func() {
		for !stop.Load() {
			trial.Run(1)
		}
	})
	for b.Loop() {
		runtime.GC()
	}
	stop.Store(true)
	frames.Wait()
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(frame), "frames/collection")
}

// BenchmarkSerialShare reports how much of a frame with 30% churn at 1M only one worker can do. The target is 5% at most.
func BenchmarkSerialShare(b *testing.B) {
	for _, workers := range []int{1, 2} {
		b.Run(fmt.Sprint("workers=", workers), func(b *testing.B) {
			s, err := contest.Churn(contest.Size1M, 30, scheduler.Options{Workers: workers, Profile: true})
			if err != nil {
				b.Fatal(err)
			}
			defer s.Close()
			var shares []float64
			for b.Loop() {
				if err := s.Step(0.01); err != nil {
					b.Fatal(err)
				}
				last, _ := s.FrameTimings()
				shares = append(shares, 100*last.SerialShare())
			}
			slices.Sort(shares)
			b.ReportMetric(shares[len(shares)/2], "%serial")
		})
	}
}

// BenchmarkQueryAmongArchetypes varies how many of 10,000 tables a query matches.
func BenchmarkQueryAmongArchetypes(b *testing.B) {
	for _, matched := range []int{10, 100, 1000, 10_000} {
		w := store.NewWorld()
		wanted := store.Register[int](w, "bench.wanted")
		for table := range 10_000 {
			var values []store.Value
			for bit := range 14 {
				if table>>bit&1 == 1 {
					values = append(values, store.Register[struct{}](w, fmt.Sprint("bench.tag", bit)).Of(struct{}{}))
				}
			}
			if table%(10_000/matched) == 0 {
				values = append(values, wanted.Of(1))
			}
			w.Spawn(values...)
		}
		kept := w.Query(store.With(wanted))
		for _, name := range []string{"kept", "new"} {
			b.Run(fmt.Sprintf("%s/%d", name, matched), func(b *testing.B) {
				for b.Loop() {
					q, sum := kept, 0
					if name == "new" {
						q = w.Query(store.With(wanted))
					}
					for rows := range q.Tables() {
						sum += wanted.Read(rows)[0]
					}
					if sum != matched {
						b.Fatalf("matched %d tables, want %d", sum, matched)
					}
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*matched), "ns/table")
			})
		}
	}
}

// BenchmarkHundredMillion reports what an entity of a 100M fountain costs over
// one of 10M. The target is 1.25 at most.
func BenchmarkHundredMillion(b *testing.B) {
	if memory.Ceiling() < 8<<30 {
		b.Skip("needs 8 GiB of memory")
	}
	workloads := contest.Workloads()
	fountain := workloads[slices.IndexFunc(workloads, func(w contest.Workload) bool { return w.Name == "fountain" })].Contenders[0]
	small, large := fountain.New(contest.Size10M), fountain.New(10*contest.Size10M)
	defer small.Close()
	defer large.Close()
	var ratios []float64
	for b.Loop() {
		for range 5 {
			ratios = append(ratios, float64(large.Run(2))/10/float64(small.Run(2)))
		}
	}
	slices.Sort(ratios)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ratios[len(ratios)/2], "ratio")
}
