package snapshot_test

import (
	"bytes"
	"fmt"
	"log"

	"github.com/swath-ecs/swath/snapshot"
	"github.com/swath-ecs/swath/store"
)

func Example() {
	type Bag struct{ Items []string }
	w := store.NewWorld()
	hero := w.Spawn(store.Register[Bag](w, "demo.bag").Of(Bag{Items: []string{"rope", "lamp"}}))
	var saved bytes.Buffer
	if err := snapshot.Save(&saved, w); err != nil {
		log.Fatal(err)
	}

	later := store.NewWorld()
	bag := store.Register[Bag](later, "demo.bag")
	file, err := snapshot.Open(bytes.NewReader(saved.Bytes()), int64(saved.Len()), snapshot.Limits{})
	if err != nil {
		log.Fatal(err)
	}
	if err := file.Load(later); err != nil {
		log.Fatal(err)
	}
	fmt.Println(file.Info().Components[0].Type)
	fmt.Println(bag.Get(hero))
	// Output:
	// struct{Items []string}
	// {[rope lamp]} true
}

func ExampleMigrate() {
	// The file's positions are float32, and this program wants float64.
	type Old struct{ X, Y, Z float32 }
	type Position struct{ X, Y, Z float64 }
	w := store.NewWorld()
	pos := store.Register[Position](w, "t.position")
	fmt.Println(snapshot.LoadFile("testdata/v1.swath", w))

	widen := snapshot.Migrate("t.position", func(p Old) Position {
		return Position{float64(p.X), float64(p.Y), float64(p.Z)}
	})
	if err := snapshot.LoadFile("testdata/v1.swath", w, widen); err != nil {
		log.Fatal(err)
	}
	for rows := range w.Query(store.With(pos)).Tables() {
		fmt.Println(pos.Read(rows))
	}
	// Output:
	// snapshot: testdata/v1.swath: component "t.position": field X: saved as float32, but now float64; load it with snapshot.Migrate
	// [{1 2 3}]
}

func ExampleRing() {
	w := store.NewWorld()
	health := store.Register[int](w, "demo.health")
	hero := w.Spawn(health.Of(10))
	ring := snapshot.NewRing(w, 8)

	confirmed, err := ring.Checkpoint()
	if err != nil {
		log.Fatal(err)
	}
	w.Destroy(hero) // a prediction that turns out wrong
	if err := ring.Rewind(confirmed); err != nil {
		log.Fatal(err)
	}
	fmt.Println(health.Get(hero))
	// Output: 10 true
}
