package spatial_test

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"syscall"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/spatial"
)

// limitMemory leaves the process so many more bytes of addresses until the test ends.
func limitMemory(t *testing.T, room uint64) {
	if check.Instrumented() {
		t.Skip("an instrumented build takes addresses of its own")
	}
	statm, err := os.ReadFile("/proc/self/statm")
	check.OK(t, err)
	var pages uint64
	_, err = fmt.Sscan(string(statm), &pages)
	check.OK(t, err)
	var old, now syscall.Rlimit
	check.OK(t, syscall.Getrlimit(syscall.RLIMIT_AS, &old))
	check.OK(t, syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: pages*uint64(os.Getpagesize()) + room, Max: old.Max}))
	t.Cleanup(func() { check.OK(t, syscall.Setrlimit(syscall.RLIMIT_AS, &old)) })
	if check.OK(t, syscall.Getrlimit(syscall.RLIMIT_AS, &now)); now == old {
		t.Skip("this emulator ignores limits on memory")
	}
}

func TestListsTooLargeForMemoryAreAnError(t *testing.T) {
	for name, test := range map[string]struct{ first, more, ballast int }{
		"at once":             {first: 100_000},
		"little by little":    {first: 2000, more: 400},
		"beside other things": {first: 4000, more: 400, ballast: 280 << 20},
	} {
		t.Run(name, func(t *testing.T) {
			g := newGas(1, 2, spatial.PairOptions[float32]{Radius: 1, Skin: 1})
			s := g.schedule(t, 1, scheduler.System{Name: "idle", Create: func(s *scheduler.Setup) scheduler.Step {
				spatial.NeighborsIn[float32, struct{}](s, g.pairs, nil)
				return s.EachTile(func(scheduler.Tile) {})
			}})
			limitMemory(t, 400<<20)
			ballast := make([]byte, test.ballast) // never touched
			var err error
			for n := test.first; err == nil; n = test.more {
				g.w.SpawnBatch(n, g.flat.Of([2]float32{}))
				err = s.Step(1)
			}
			runtime.KeepAlive(ballast)
			check.Error(t, err, `"test.pairs"`, "MiB", "Radius")
			check.Equal(t, "the error is ErrTooLarge", errors.Is(err, spatial.ErrTooLarge), true)

			s.AcceptPartialFrame()
			g.w.Clear()
			g.spawn(50)
			check.OK(t, s.Add(g.recorder("record", g.met)))
			check.OK(t, s.Step(1))
			g.verify(t, "after the error", false, g.met)
		})
	}
}
