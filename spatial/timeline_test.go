package spatial_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/snapshot"
)

func TestRefreshFollowsRewindsAndLoads(t *testing.T) {
	f := newFarm()
	ring, path := snapshot.NewRing(f.w, 4), filepath.Join(t.TempDir(), "farm.swath")
	for round := range trials(320) {
		f.change()
		point, err := ring.Checkpoint()
		check.OK(t, err)
		restore := func() error { return ring.Rewind(point) }
		if round%16 == 0 {
			check.OK(t, snapshot.SaveFile(path, f.w))
			restore = func() error { return snapshot.LoadFile(path, f.w) }
		}
		for range 1 + f.rng.IntN(3) {
			f.change()
		}
		f.check(t, fmt.Sprint("ahead in round ", round))
		check.OK(t, restore())
		f.check(t, fmt.Sprint("back in round ", round))
	}
}
