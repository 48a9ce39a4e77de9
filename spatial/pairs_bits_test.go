package spatial_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/snapshot"
	"github.com/swath-ecs/swath/spatial"
)

// repulsion moves each entity by a sum whose bits depend on the order of its neighbours.
func (g *gas[F]) repulsion() scheduler.System {
	return scheduler.System{Name: "repel", Create: func(s *scheduler.Setup) scheduler.Step {
		neighbors, positions := spatial.NeighborsIn[F, F](s, g.pairs, g.charge), scheduler.WritesLanes[F](s, g.position)
		return s.EachTile(func(t scheduler.Tile) {
			near, lanes := neighbors.In(t), positions.In(t)
			for i := range near {
				p := lanes[i*g.dim:]
				for other := range near[i].All {
					push := other.Value / (1 + other.Dist2) / 40
					p[0] -= push * other.Offset.X
					p[1] -= push * other.Offset.Y
				}
			}
		})
	}}
}

// checksums returns that of the world after each of some frames.
func (g *gas[F]) checksums(t *testing.T, s *scheduler.Scheduler, frames int) (sums []uint64) {
	t.Helper()
	for range frames {
		check.OK(t, s.Step(1))
		sums = append(sums, g.w.Checksum())
	}
	return sums
}

func TestPairsGiveTheSameBitsOnAnyWorkersAndLevel(t *testing.T) {
	defer func(l kernels.Level) { check.OK(t, kernels.Use(l)) }(kernels.Current())
	eachGas(t, func(t *testing.T, fresh func() *gas[float32]) {
		var want []uint64
		for _, level := range kernels.Levels() {
			check.OK(t, kernels.Use(level))
			for _, workers := range []int{1, 2, 7, 64} {
				g := fresh()
				g.draw = rarely(uniform, nan, 1e9)
				g.spawn(700)
				s := g.schedule(t, workers, g.repulsion())
				got := g.checksums(t, s, 6)
				s.Close()
				if want == nil {
					want = got
				}
				check.Slice(t, fmt.Sprint(workers, " workers at ", level), got, want...)
			}
		}
	})
}

func TestPairsGiveTheSameBitsAfterARewindOrLoad(t *testing.T) {
	const frames = 14
	eachGas(t, func(t *testing.T, fresh func() *gas[float32]) {
		g, other, folder := fresh(), fresh(), t.TempDir()
		g.spawn(150)
		s, otherScheduler := g.schedule(t, 2, g.repulsion()), other.schedule(t, 1, other.repulsion())
		want := g.checksums(t, s, frames)

		g.w.Restart()
		g.rng = fresh().rng
		g.spawn(150)
		ring := snapshot.NewRing(g.w, 2)
		for frame := range frames / 2 {
			path := filepath.Join(folder, fmt.Sprint(frame, ".swath"))
			check.OK(t, snapshot.SaveFile(path, g.w))
			point, err := ring.Checkpoint()
			check.OK(t, err)
			for _, ahead := range []int{frames - frame, 1, 3} {
				check.Slice(t, fmt.Sprint("from frame ", frame), g.checksums(t, s, ahead), want[frame:][:ahead]...)
				check.OK(t, ring.Rewind(point))
			}
			check.OK(t, snapshot.LoadFile(path, other.w))
			check.Slice(t, fmt.Sprint("loaded at frame ", frame), other.checksums(t, otherScheduler, frames-frame), want[frame:]...)
			g.checksums(t, s, 1)
		}
	})
}

func TestPairsDoNotAllocate(t *testing.T) {
	eachGas(t, func(t *testing.T, fresh func() *gas[float32]) {
		for _, workers := range []int{1, 7} {
			g := fresh()
			g.spawn(300)
			s := g.schedule(t, workers, g.repulsion())
			check.NoAllocs(t, "frames, with rebuilds among them", func() {
				for range 5 {
					check.OK(t, s.Step(1))
				}
			})
		}
	})
}
