package relation_test

import (
	"fmt"

	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/relation"
)

func Example() {
	w := store.NewWorld()
	pig := store.Register[string](w, "farm.pig")
	livesOn := relation.NewOneToMany(w, "farm.lives_on", relation.Cascade)

	farm := w.Spawn()
	w.Spawn(pig.Of("Snowball"), livesOn.To(farm))
	w.SpawnBatch(20, livesOn.To(farm))

	for e := range livesOn.Select(farm, w.Query(store.With(pig))) {
		fmt.Println(pig.Get(e))
	}
	w.Destroy(farm)
	fmt.Println(w.Len(), "left")
	// Output:
	// Snowball true
	// 0 left
}
