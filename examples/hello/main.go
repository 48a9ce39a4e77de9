// Hello is the program in the README: two kernels that move a million entities.
package main

import (
	"fmt"

	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

//go:generate go run -C ../../swathgen . ../examples/hello

type vec struct{ X, Y float32 }

//swath:kernel
func turn(pos, vel *vec) {
	if pos.X >= 10 {
		vel.X = -1
	}
}

//swath:kernel
func advance(pos, vel *vec, dt float32) {
	pos.X += vel.X * dt
	pos.Y += vel.Y * dt
}

func main() {
	w := store.NewWorld()
	pos := store.Register[vec](w, "demo.position")
	vel := store.Register[vec](w, "demo.velocity")
	w.SpawnBatch(1_000_000, pos.Of(vec{}), vel.Of(vec{X: 1}))
	probe := w.Spawn(pos.Of(vec{}), vel.Of(vec{X: 4, Y: 2}))

	systems := scheduler.Chain(turnSystem(pos, vel), advanceSystem(pos, vel, scheduler.Dt))
	s, err := scheduler.New(w, scheduler.Options{}, systems...)
	if err != nil {
		panic(err)
	}
	defer s.Close()
	for range 10 {
		if err := s.Step(0.5); err != nil {
			panic(err)
		}
	}
	fmt.Println(pos.Get(probe)) // {7.5 10} true
}
