// Package contest defines the benchmark workloads and their Go contenders.
// The programs in bench/peers implement the same workloads.
package contest

import (
	"math"
	"strconv"
	"time"

	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

//go:generate go run -C ../../../swathgen . ../bench/internal/contest

// A Digest sums up a workload's state in a way that ignores the order of
// entities: their number, then two sums of magnitudes.
type Digest [3]float64

// Agrees allows for peers that fuse multiply-adds or compute in doubles.
func (d Digest) Agrees(other Digest) bool {
	for i := range d {
		if !(math.Abs(d[i]-other[i]) <= 1e-4*math.Abs(d[i])) {
			return false
		}
	}
	return d[0] == other[0]
}

// A Trial is one contender, set up on one workload.
type Trial struct {
	// Run does the work that many times and returns how long the part that
	// counts took.
	Run    func(frames int) time.Duration
	Digest func() Digest
	Close  func()
}

// A Contender sets a workload up for n entities.
type Contender struct {
	Name string
	New  func(n int) Trial
}

// A Workload is a job that every contender must do with the same result.
type Workload struct {
	Name, Title string
	Sizes       []int
	Contenders  []Contender
	Peers       []string
}

// The sizes, in entities.
const (
	Size1k   = 1 << 10
	Size16k  = 1 << 14
	Size256k = 1 << 18
	Size1M   = 1_000_000
	Size4M   = 1 << 22 // 2048 × 2048 cells
	Size10M  = 10_000_000
	SizeTiny = 55_000 // 10,000 tables of 1 to 10 rows
)

// SizeName returns a size as it is usually written.
func SizeName(n int) string {
	switch {
	case n%1_000_000 == 0:
		return strconv.Itoa(n/1_000_000) + "M"
	case n%1024 == 0:
		return strconv.Itoa(n/1024) + "k"
	}
	return strconv.Itoa(n)
}

// Workloads returns them all.
func Workloads() []Workload {
	all := []int{Size1k, Size16k, Size256k, Size1M, Size10M}
	ops := []int{Size16k, Size1M}
	peers, entt := []string{"c", "entt", "bitecs", "adobe"}, []string{"entt"}
	return []Workload{
		{"advance", "advance", all, advanceContenders(), peers},
		{"fountain", "fountain", all, fountainContenders(), append(peers, "pass")},
		{"archetypes", "fountain in 1,000 archetypes", []int{Size1M}, archetypeContenders(), peers},
		{"tiny", "fountain in 10,000 tiny tables", []int{SizeTiny}, tinyContenders(), peers},
		{"churn1", "fountain, 1% replaced", ops, churnContenders(1), peers},
		{"churn30", "fountain, 30% replaced", ops, churnContenders(30), peers},
		{"agents", "agent model", []int{Size16k, Size1M, Size10M}, agentContenders(), []string{"gcc", "ispc", "gcc-direct", "ispc-direct", "entt", "bitecs", "adobe"}},
		{"mandelbrot", "Mandelbrot", []int{Size16k}, mandelbrotContenders(), []string{"ispc"}},
		{"options", "Black-Scholes", []int{Size16k, Size1M}, optionContenders(), []string{"ispc"}},
		{"heat", "heat stencil", []int{Size4M}, heatContenders(), []string{"heat"}},
		{"steering", "steering", []int{Size16k}, steeringContenders(), nil},
		{"attract", "all-pairs attraction", []int{4096}, attractContenders(), nil},
		{"tasks", "empty task systems", []int{100}, taskContenders(), nil},
		{"create", "create", ops, operation(create), entt},
		{"destroy", "destroy", ops, operation(destroy), entt},
		{"get", "random get", ops, operation(get), entt},
		{"addremove", "add, then remove", ops, append(operation(addRemove), switching()), entt},
	}
}

// uniform is number k of entity i, between lo and hi. The peers have the same
// function.
func uniform(i, k int, lo, hi float32) float32 {
	return lo + float32(float32(hash(i, k)>>8)/(1<<24)*(hi-lo))
}

func hash(i, k int) uint32 {
	x := uint32(i*8+k+1) * 0x9e3779b1
	x = (x ^ x>>16) * 0x85ebca6b
	x = (x ^ x>>13) * 0xc2b2ae35
	return x ^ x>>16
}

const dt = 0.01

// looping returns the trial of a contender whose whole frame counts.
func looping(frame func(), digest func() Digest) Trial {
	return Trial{
		Run: func(frames int) time.Duration {
			start := time.Now()
			for range frames {
				frame()
			}
			return time.Since(start)
		},
		Digest: digest,
		Close:  func() {},
	}
}

// scheduled returns the trial that steps the systems.
func scheduled(w *store.World, options scheduler.Options, digest func() Digest, systems ...scheduler.System) Trial {
	s, err := scheduler.New(w, options, systems...)
	if err != nil {
		panic(err)
	}
	trial := looping(func() {
		if err := s.Step(dt); err != nil {
			panic(err)
		}
	}, digest)
	trial.Close = s.Close
	return trial
}

// scalar makes a contender run on the portable twins of its kernels.
func scalar(contender func(int) Trial) func(int) Trial {
	use := func(level kernels.Level) {
		if err := kernels.Use(level); err != nil {
			panic(err)
		}
	}
	return func(n int) Trial {
		trial := contender(n)
		run := trial.Run
		trial.Run = func(frames int) time.Duration {
			defer use(kernels.Current())
			use(kernels.Scalar)
			return run(frames)
		}
		return trial
	}
}

var (
	oneWorker  = scheduler.Options{Workers: 1}
	twoWorkers = scheduler.Options{Workers: 2}
	unfused    = scheduler.Options{Workers: 1, NoFusion: true}
)
