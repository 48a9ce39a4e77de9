package store_test

import (
	"fmt"

	"github.com/swath-ecs/swath/store"
)

func Example() {
	type Point struct{ X, Y float32 }
	w := store.NewWorld()
	pos := store.Register[Point](w, "demo.position")
	vel := store.Register[Point](w, "demo.velocity")
	e := w.Spawn(pos.Of(Point{}), vel.Of(Point{X: 1, Y: 2}))

	for rows := range w.Query(store.With(pos, vel)).Tables() {
		p, v := pos.Write(rows), vel.Read(rows)
		for i := range p {
			p[i].X += v[i].X
			p[i].Y += v[i].Y
		}
	}
	fmt.Println(pos.Get(e))
	// Output: {1 2} true
}

func ExampleQuery_Entities() {
	w := store.NewWorld()
	health := store.Register[int](w, "demo.health")
	health.OnRemove(func(e store.Entity, left int) { fmt.Println(e, "dies with", left) })
	w.Spawn(health.Of(3))
	w.Spawn(health.Of(-2))

	for e := range w.Query(store.With(health)).Entities() {
		if left, _ := health.Get(e); left <= 0 {
			w.Destroy(e)
		}
	}
	fmt.Println(w.Len(), "alive")
	// Output:
	// 1v1 dies with -2
	// 1 alive
}
