package txn_test

import (
	"testing"
	"time"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/store"
)

func TestRollbackAndUndoBringBackTheSamePointers(t *testing.T) {
	type animal struct {
		Kind *int
		Born time.Time
	}
	w := newFixture(t, 1)
	wolf := animal{new(1), time.Now()}
	animals, favourite := store.Register[animal](w.World, "test.animal"), store.RegisterResource(w.World, "test.favourite", wolf)
	a, b := w.Spawn(animals.Of(wolf)), w.Spawn(animals.Of(wolf))
	want := w.Checksum()
	replace := func() {
		animals.Ptr(a).Kind = new(2)
		favourite.Set(animal{})
		w.Destroy(b)
	}
	for _, takeBack := range []func(){
		func() { check.Error(t, w.run(replace, errRefused), "refused") },
		func() { w.commit(replace); check.OK(t, w.Undo()) },
	} {
		takeBack()
		check.Equal(t, "checksum", w.Checksum(), want)
		check.Slice(t, "values", []animal{*animals.Ptr(a), *animals.Ptr(b), favourite.Get()}, wolf, wolf, wolf)
	}

	check.Error(t, w.run(func() { *animals.Ptr(a).Kind = 3 }, errRefused), "refused")
	check.Equal(t, "what was written through the pointer", *favourite.Get().Kind, 3)
}
