package index_test

import (
	"fmt"

	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/index"
)

func Example() {
	type Animal struct {
		Name string
		Age  int
	}
	w := store.NewWorld()
	animal := store.Register[Animal](w, "farm.animal")
	byName := index.ByKey(animal, func(a Animal) string { return a.Name }, index.Unique())
	byAge := index.SortedBy(animal, func(a Animal) int { return a.Age })
	w.Spawn(animal.Of(Animal{"Major", 12}))
	w.Spawn(animal.Of(Animal{"Clover", 9}))
	w.Spawn(animal.Of(Animal{"Muriel", 4}))

	if e, ok := byName.First("Clover"); ok {
		animal.Ptr(e).Age++
	}
	for age, e := range byAge.From(10) {
		a, _ := animal.Get(e)
		fmt.Println(age, a.Name)
	}
	// Output:
	// 10 Clover
	// 12 Major
}
