package spatial_test

import (
	"fmt"
	"log"

	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/spatial"
	"github.com/swath-ecs/swath/store"
)

// Each entity adds up the potential of the charges within two units of it.
func ExampleNeighborsIn() {
	type Position struct{ X, Y float32 }
	w := store.NewWorld()
	pos := store.Register[Position](w, "demo.position")
	charge, potential := store.Register[float32](w, "demo.charge"), store.Register[float32](w, "demo.potential")
	for _, x := range []float32{0, 1, 3, 9} {
		w.Spawn(pos.Of(Position{X: x}), charge.Of(10), potential.Of(0))
	}
	pairs := spatial.NewPairs("demo.pairs", pos, spatial.PairOptions[float32]{Radius: 2, Skin: 0.5})

	s, err := scheduler.New(w, scheduler.Options{}, scheduler.System{
		Name: "potential",
		Create: func(s *scheduler.Setup) scheduler.Step {
			neighbors, out := spatial.NeighborsIn(s, pairs, charge), scheduler.Writes(s, potential)
			return s.EachTile(func(t scheduler.Tile) {
				near, sums := neighbors.In(t), out.In(t)
				for i := range near {
					sums[i] = 0
					for other := range near[i].All {
						sums[i] += other.Value / (1 + other.Dist2)
					}
				}
			})
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	defer s.Close()
	fmt.Println(s.Step(1))
	for rows := range w.Query(store.With(potential)).Tables() {
		fmt.Println(potential.Read(rows))
	}
	// Output:
	// <nil>
	// [5 7 2 0]
}
