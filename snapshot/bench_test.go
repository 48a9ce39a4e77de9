package snapshot_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"
	"time"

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

// compare runs the two in turn, each after prepare, and reports the medians of
// own's time and of its ratio to plain's. It also reports what own allocates
// beyond what it needs for its result, as a share of the world's size.
func compare(b *testing.B, w *store.World, result int64, prepare func(), plain, own func() error) {
	measure := func(f func() error) (elapsed, allocated float64) {
		var before, after runtime.MemStats
		prepare()
		runtime.ReadMemStats(&before)
		start := time.Now()
		must(b, f())
		elapsed = float64(time.Since(start))
		runtime.ReadMemStats(&after)
		return elapsed, float64(after.TotalAlloc - before.TotalAlloc)
	}
	var times, ratios []float64
	var extra float64
	for b.Loop() {
		base, _ := measure(plain)
		elapsed, allocated := measure(own)
		times, ratios, extra = append(times, elapsed), append(ratios, elapsed/base), max(extra, allocated-float64(result))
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
		compare(b, w, 0, func() { os.Remove(path) },
			func() error { return os.WriteFile(path, file, 0o666) },
			func() error {
				f, err := os.Create(path)
				if err != nil {
					return err
				}
				defer f.Close()
				return snapshot.Save(f, w)
			})
	})
}

// BenchmarkLoad gives both sides fresh memory, as a program that starts has.
func BenchmarkLoad(b *testing.B) {
	eachWorld(b, func(b *testing.B, w *store.World, file []byte, path string) {
		must(b, os.WriteFile(path, file, 0o666))
		compare(b, w, w.Stats().UsedBytes, debug.FreeOSMemory,
			func() error {
				_, err := os.ReadFile(path)
				return err
			},
			func() error {
				into, _, _ := particleWorld()
				return snapshot.LoadFile(path, into)
			})
	})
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
						must(b, ring.Rewind(last))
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
