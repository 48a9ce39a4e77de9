package scheduler

import (
	"fmt"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
)

// AddEach is [Accumulator.Add] for each entity and its part, and faster, since
// the cache misses overlap. It panics if the lengths differ.
func (a Accumulator[P]) AddEach(at Context, entities []store.Entity, parts []P) {
	if len(entities) != len(parts) {
		panic(fmt.Sprintf("scheduler: AddEach of %d entities and %d parts", len(entities), len(parts)))
	}
	log := a.to.logs.Log(placeOf(at, a.owner).job)
	var spots [64]core.Spot
	var addends [len(spots)]addend[P]
	for len(entities) > 0 {
		n, kept := min(len(entities), len(spots)), 0
		a.to.typ.Spots(spots[:n], entities[:n])
		for i, spot := range spots[:n] {
			if spot.Table != core.NoTable {
				addends[kept] = addend[P]{parts[i], spot}
				kept++
			}
		}
		log.Append(addends[:kept])
		entities, parts = entities[n:], parts[n:]
	}
}
