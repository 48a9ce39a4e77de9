package spatial_test

import (
	"math/rand/v2"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/spatial"
)

// Two armies face each other, so the nearest enemy is always across the first cut of a tree.
func TestAFilterIsAskedAboutLittleMoreThanWhatIsNearer(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	points := make([]vec32, 40_000)
	for i := range points {
		points[i] = vec32{X: float32(i%2*2-1) * 120 * rng.Float32(), Y: 200 * rng.Float32()}
	}
	_, pos, _ := newPoints(points...)
	grid := spatial.NewGrid(pos, spatial.GridOptions[float32]{CellSize: 1})
	grid.Refresh()
	var room [1]spatial.Neighbor[float32]
	// The grid changes its ways once enough searches have been hard.
	for range 3000 {
		from, asked, nearer := vec32{X: -20 * rng.Float32(), Y: 200 * rng.Float32()}, 0, 0
		enemy := grid.NearestFunc(room[:], from, float32(inf), func(n spatial.Neighbor[float32]) bool {
			asked++
			return n.Entity.Index()%2 == 1
		})
		check.Equal(t, "enemies", len(enemy), 1)
		for n := range grid.Within(from, 25) {
			if n.Dist2 <= enemy[0].Dist2 {
				nearer++
			}
		}
		if asked > 200+6*nearer {
			t.Fatalf("from %v, the filter was asked %d times, with %d as near as the result", from, asked, nearer)
		}
	}
}
