package spatial_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/spatial"
	"github.com/swath-ecs/swath/store"
)

// A survey is all that a grid and its followers tell.
type survey struct {
	neighbors []spatial.Neighbor[float32]
	carried   [][3]float32
	totals    []float32
}

func TestWorkersBuildTheSameGrid(t *testing.T) {
	periodic := spatial.GridOptions[float32]{CellSize: 1}
	periodic.Period.Max = vec32{X: 12, Y: 12}
	for name, test := range map[string]struct {
		rows    int
		options spatial.GridOptions[float32]
		shift   func(row int) float32
	}{
		"empty":    {rows: 0},
		"one":      {rows: 1},
		"even":     {rows: 1200},
		"one cell": {rows: 300, options: spatial.GridOptions[float32]{CellSize: 100}},
		"periodic": {rows: 1200, options: periodic},
		"wrapped":  {1200, periodic, func(row int) float32 { return float32(row%3) * 12 }},
		"clusters": {1200, spatial.GridOptions[float32]{}, func(row int) float32 { return float32(row%4) * 1e4 }},
		"folded":   {1200, spatial.GridOptions[float32]{CellSize: 1}, func(row int) float32 { return float32(row%4) * 1e4 }},
		"infinite": {1200, spatial.GridOptions[float32]{}, func(row int) float32 { return float32(math.Pow(1e3, float64(row%1000/999*100))) }},
	} {
		for _, dim := range []int{2, 3} {
			t.Run(fmt.Sprint(name, dim), func(t *testing.T) {
				var want survey
				for _, workers := range []int{1, 2, 7, 64, 200} {
					got := surveyWith(t, workers, dim, test.rows, test.options, test.shift)
					if workers == 1 {
						want = got
					}
					if !slices.Equal(got.neighbors, want.neighbors) || !slices.Equal(got.carried, want.carried) || !slices.Equal(got.totals, want.totals) {
						t.Errorf("%d workers differ from one", workers)
					}
				}
			})
		}
	}
}

// One worker sorts a grid that outgrows the cache in another way.
func TestWorkersBuildTheSameLargeGrid(t *testing.T) {
	if testing.Short() {
		t.Skip("the grid is large")
	}
	for _, dim := range []int{2, 3} {
		spread := func(row int) float32 { return float32(row / 100) }
		one, two := surveyWith(t, 1, dim, 270_000, spatial.GridOptions[float32]{CellSize: 1}, spread), surveyWith(t, 2, dim, 270_000, spatial.GridOptions[float32]{CellSize: 1}, spread)
		check.Equal(t, "the same neighbours", len(one.neighbors) > 0 && slices.Equal(one.neighbors, two.neighbors), true)
		check.Equal(t, "the same carried values", slices.Equal(one.carried, two.carried), true)
	}
}

// surveyWith refreshes a grid in frames. Some rows are disabled, and some lack a value.
func surveyWith(t *testing.T, workers, dim, rows int, options spatial.GridOptions[float32], shift func(int) float32) survey {
	w, rng := store.NewWorld(), rand.New(rand.NewPCG(1, 2))
	flat, solid := store.Register[[2]float32](w, "test.flat"), store.Register[[3]float32](w, "test.solid")
	value := store.Register[[3]float32](w, "test.value")
	mass := store.Register[float32](w, "test.mass")
	entities, points := make([]store.Entity, rows), make([][3]float32, rows)
	for i := range entities {
		p := [3]float32{12 * rng.Float32(), 12 * rng.Float32(), 12 * rng.Float32() * float32(dim-2)}
		if shift != nil {
			p[0], p[1] = p[0]+shift(i), p[1]+shift(i)
		}
		entities[i], points[i] = w.Spawn(flat.Of([2]float32(p[:])), solid.Of(p), mass.Of(rng.Float32())), p
		if i%5 != 0 {
			w.Add(entities[i], value.Of([3]float32{rng.Float32(), rng.Float32(), rng.Float32()}))
		}
		if i%97 == 50 {
			w.Disable(entities[i])
		}
	}
	grid := spatial.NewGrid([]store.AnyComponent{flat, solid}[dim-2], options)
	carried := spatial.Carry(grid, value)
	var sums []*spatial.Sums[float32] // of one, two and three lanes
	for _, values := range []store.AnyComponent{mass, flat, value} {
		sums = append(sums, spatial.NewSums(grid, spatial.SumOptions[float32]{Radius: 0.75, Falloff: 1, Values: values}))
	}
	s, err := scheduler.New(w, scheduler.Options{Workers: workers, ForceParallel: true}, scheduler.System{
		Name: "consult", Create: func(s *scheduler.Setup) scheduler.Step {
			for _, sum := range sums {
				s.Consults(sum)
			}
			s.Consults(carried)
			return s.Task(func(scheduler.Task) error { return nil })
		}})
	check.OK(t, err)
	defer s.Close()
	frame := func() {
		if rows > 0 {
			flat.Ptr(entities[0])
			solid.Ptr(entities[0])
		}
		check.OK(t, s.Step(1))
	}
	frame()
	if workers == 7 {
		check.NoAllocs(t, "a frame", frame)
	}
	found := survey{carried: carried.Values()}
	for i, sum := range sums {
		weights, offsets, values := make([]float32, rows), make([]float32, rows*dim), make([]float32, rows*(i+1))
		sum.Gather(weights, offsets, values, entities)
		found.totals = slices.Concat(found.totals, weights, offsets, values)
	}
	for i := 0; i < rows; i += 7 {
		found.neighbors = slices.AppendSeq(found.neighbors, grid.Within(vec32{X: points[i][0], Y: points[i][1], Z: points[i][2]}, 1))
	}
	return found
}
