package spatial

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/store"
)

// These tests look inside for work that is wasted, which no result would show.

func TestRefreshSkipsAnUnchangedWorld(t *testing.T) {
	w := store.NewWorld()
	m := motion.Register[float32](w)
	e := w.Spawn(m.Position.Of(motion.Vec3[float32]{}), m.Mass.Of(1))
	g := NewGrid(m.Position, GridOptions[float32]{})
	g.Refresh()
	m.Mass.Set(e, 2)
	w.Spawn(m.Mass.Of(3))
	g.Refresh()
	check.Equal(t, "builds", g.builds, 1)
	m.Position.Ptr(e).X++
	g.Refresh()
	g.Refresh()
	check.Equal(t, "builds", g.builds, 2)
}

func TestDistantPointsDoNotCrowdCells(t *testing.T) {
	for name, far := range map[string]func(i int) float64{
		"one outlier":  func(i int) float64 { return float64(oneIf(i == 7)) * 1e30 },
		"two clusters": func(i int) float64 { return float64(i%2) * 1e9 },
	} {
		w, rng := store.NewWorld(), rand.New(rand.NewPCG(1, 1))
		pos := store.Register[[3]float64](w, "test.position")
		for i := range 10_000 {
			w.Spawn(pos.Of([3]float64{rng.Float64()*100 + far(i), rng.Float64() + far(i), rng.Float64()*100 + far(i)}))
		}
		g := NewGrid(pos, GridOptions[float64]{CellSize: 1})
		g.Refresh()
		for c, end := range g.starts[1:] {
			if n := end - g.starts[c]; n > 50 {
				t.Fatalf("%s: a cell has %d points", name, n)
			}
		}
	}
}

func TestTreeIsRebuiltOnlyOnceItHasSwollen(t *testing.T) {
	w, rng := store.NewWorld(), rand.New(rand.NewPCG(1, 1))
	bounds := store.Register[Box[float64]](w, "test.bounds")
	rows := w.SpawnBatch(2000, bounds.Of(Box[float64]{}))
	tree := NewTree[float64](bounds)
	jump := func(n int) []int32 {
		for i := range n {
			p := motion.Vec3[float64]{X: rng.Float64(), Y: rng.Float64(), Z: rng.Float64()}
			bounds.Write(rows)[i] = Box[float64]{p, p}
		}
		tree.Refresh()
		return slices.Clone(tree.places)
	}
	shape := jump(2000)
	check.Equal(t, "same shape after one jump", slices.Equal(jump(1), shape), true)
	check.Equal(t, "same shape after all jump", slices.Equal(jump(2000), shape), false)
}
