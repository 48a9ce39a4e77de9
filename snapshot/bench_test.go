package snapshot_test

import (
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/snapshot"
	"github.com/swath-ecs/swath/store"
)

func particleWorld() (w *store.World, pos, vel store.Component[vec]) {
	w = store.NewWorld()
	return w, store.Register[vec](w, "t.position"), store.Register[vec](w, "t.velocity")
}

// eachWorld runs a benchmark on worlds whose rows are in the order of their
// slots, and on worlds in which births and deaths have shuffled them.
func eachWorld(b *testing.B, run func(b *testing.B, w *store.World, file []byte, path string)) {
	for _, millions := range []int{1, 10} {
		for _, order := range []string{"fresh", "shuffled"} {
			b.Run(fmt.Sprintf("%dM/%s", millions, order), func(b *testing.B) {
				w, pos, vel := particleWorld()
				spawn := func() store.Rows { return w.SpawnBatch(millions*1e6, pos.Of(vec{1, 2, 3}), vel.Of(vec{4, 5, 6})) }
				if rows := spawn(); order == "shuffled" {
					all := slices.Clone(rows.Entities())
					for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(len(all)) {
						w.Destroy(all[i])
					}
					spawn()
				}
				run(b, w, save(b, w), filepath.Join(b.TempDir(), "world.swath"))
			})
		}
	}
}

// A cost is the nanoseconds and the bytes of memory that something took.
type cost struct{ time, memory float64 }

func measure(f func() error) (cost, error) {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	start := time.Now()
	err := f()
	elapsed := time.Since(start)
	runtime.ReadMemStats(&after)
	return cost{float64(elapsed), float64(after.TotalAlloc - before.TotalAlloc)}, err
}

// compare runs a plain operation and the package's in turn, and reports the
// medians of the second's time and of the ratio. It also reports what the second
// allocates beyond the bytes of its result, as a share of the world's size.
func compare(b *testing.B, w *store.World, result int64, run func(plain bool) (cost, error)) {
	var times, ratios []float64
	var extra float64
	for b.Loop() {
		base, err := run(true)
		check.OK(b, err)
		own, err := run(false)
		check.OK(b, err)
		times, ratios = append(times, own.time), append(ratios, own.time/base.time)
		extra = max(extra, own.memory-float64(result))
	}
	slices.Sort(times)
	slices.Sort(ratios)
	b.ReportMetric(times[len(times)/2], "ns/op")
	b.ReportMetric(ratios[len(ratios)/2], "x-plain")
	b.ReportMetric(100*extra/float64(w.Stats().UsedBytes), "%-extra-memory")
}

// BenchmarkSave leaves syncing out on both sides, as the disk would hide the rest.
func BenchmarkSave(b *testing.B) {
	eachWorld(b, func(b *testing.B, w *store.World, file []byte, path string) {
		compare(b, w, 0, func(plain bool) (cost, error) {
			os.Remove(path)
			return measure(func() error {
				if plain {
					return os.WriteFile(path, file, 0o666)
				}
				f, err := os.Create(path)
				if err != nil {
					return err
				}
				defer f.Close()
				return snapshot.Save(f, w)
			})
		})
	})
}

// BenchmarkLoad runs each side in a new process. In this one, the plain read
// would inherit the huge pages that earlier worlds asked for.
func BenchmarkLoad(b *testing.B) {
	eachWorld(b, func(b *testing.B, w *store.World, file []byte, path string) {
		check.OK(b, os.WriteFile(path, file, 0o666))
		compare(b, w, w.Stats().UsedBytes, func(plain bool) (c cost, err error) {
			child := exec.Command(os.Args[0], path)
			child.Env, child.Stderr = append(os.Environ(), fmt.Sprint(plainVariable, "=", plain)), os.Stderr
			out, err := child.Output()
			if err == nil {
				_, err = fmt.Sscan(string(out), &c.time, &c.memory)
			}
			return c, err
		})
	})
}

const plainVariable = "SWATH_BENCH_PLAIN"

// TestMain is also the child process of BenchmarkLoad.
func TestMain(m *testing.M) {
	plain, isChild := os.LookupEnv(plainVariable)
	if !isChild {
		os.Exit(m.Run())
	}
	c, err := measure(func() error {
		if plain == "true" {
			_, err := os.ReadFile(os.Args[1])
			return err
		}
		w, _, _ := particleWorld()
		return snapshot.LoadFile(os.Args[1], w)
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.time, c.memory)
}

// BenchmarkRing times a checkpoint, and a rewind, after writes to a share of
// the blocks of one column.
func BenchmarkRing(b *testing.B) {
	for _, op := range []string{"checkpoint", "rewind"} {
		for _, percent := range []int{0, 1, 100} {
			b.Run(fmt.Sprintf("1M/%s/%d%%", op, percent), func(b *testing.B) {
				w, pos, vel := particleWorld()
				all := w.SpawnBatch(1e6, pos.Of(vec{}), vel.Of(vec{})).Entities()
				ring := snapshot.NewRing(w, 8)
				write := func() {
					for row := 0; percent > 0 && row < len(all); row += store.BlockRows * 100 / percent {
						pos.Ptr(all[row]).X++
					}
				}
				var last snapshot.Checkpoint
				for range 8 {
					write()
					last = checkpoint(b, ring)
				}
				b.ReportAllocs()
				var spent time.Duration
				for b.Loop() {
					write()
					start := time.Now()
					if op == "rewind" {
						check.OK(b, ring.Rewind(last))
					} else {
						checkpoint(b, ring)
					}
					spent += time.Since(start)
				}
				b.ReportMetric(float64(spent)/float64(b.N), "ns/op")
			})
		}
	}
}
