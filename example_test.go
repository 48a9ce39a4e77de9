package swath_test

import (
	"fmt"

	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

func Example() {
	type Vec struct{ X, Y float32 }

	w := store.NewWorld()
	pos := store.Register[Vec](w, "demo.position")
	vel := store.Register[Vec](w, "demo.velocity")
	w.SpawnBatch(1_000_000, pos.Of(Vec{}), vel.Of(Vec{X: 1}))
	probe := w.Spawn(pos.Of(Vec{}), vel.Of(Vec{X: 4, Y: 2}))

	// A plain Go loop.
	turn := scheduler.System{Name: "turn", Create: func(s *scheduler.Setup) scheduler.Step {
		p, v := scheduler.Reads(s, pos), scheduler.Writes(s, vel)
		return s.EachTile(func(t scheduler.Tile) {
			velocities := v.In(t)
			for i, position := range p.In(t) {
				if position.X >= 10 {
					velocities[i].X = -1
				}
			}
		})
	}}

	// A SIMD kernel, on the same columns seen as flat floats.
	advance := scheduler.System{Name: "advance", Create: func(s *scheduler.Setup) scheduler.Step {
		p, v := scheduler.WritesLanes[float32](s, pos), scheduler.ReadsLanes[float32](s, vel)
		return s.EachTile(func(t scheduler.Tile) {
			kernels.AddScaled(p.In(t), v.In(t), float32(t.Dt()))
		})
	}}

	s, err := scheduler.New(w, scheduler.Options{}, scheduler.Chain(turn, advance)...)
	if err != nil {
		panic(err)
	}
	defer s.Close()
	for range 10 {
		if err := s.Step(0.5); err != nil {
			panic(err)
		}
	}
	fmt.Println(pos.Get(probe))
	// Output: {7.5 10} true
}
