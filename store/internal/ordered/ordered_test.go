package ordered

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/internal/core"
)

// The sizes rise and fall, so that chunks split, join and empty.
func TestAgainstPlainMaps(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var set Set[int]
	var table Map[int]
	model := [4]map[core.Entity]bool{{}, {}, {}, {}}
	for round := range 30 {
		for range 2000 {
			key := random.IntN(len(model))
			e := core.MakeEntity(random.Uint32N(1<<(3*key)), 1+random.Uint32N(2))
			had := model[key][e]
			check.Equal(t, "Has", table.Has(key, e), had)
			if random.IntN(10) < []int{9, 9, 5, 0, 0, 0}[round%6] {
				check.Slice(t, "Add", []bool{set.Add(key, e), table.Add(key, e)}, !had, !had)
				model[key][e] = true
			} else {
				check.Slice(t, "Remove", []bool{set.Remove(key, e), table.Remove(key, e)}, had, had)
				delete(model[key], e)
			}
		}
		var all, backward []core.Entity
		for key := range model {
			want := slices.SortedFunc(maps.Keys(model[key]), core.CompareEntities)
			all = append(all, want...)
			for _, walk := range []func(int, func(core.Entity) bool){set.Walk, table.Walk} {
				var got []core.Entity
				walk(key, func(e core.Entity) bool {
					got = append(got, e)
					// Changes must not make the walk lose its place.
					return round%2 == 0 || set.Remove(key, e) && table.Remove(key, e) && set.Add(key, e) && table.Add(key, e)
				})
				check.Slice(t, "walk", got, want...)
			}
		}
		for key, e := range set.Backward {
			if backward = append(backward, e); round%2 == 1 {
				set.Remove(key, e)
				set.Add(key, e)
			}
		}
		slices.Reverse(backward)
		check.Slice(t, "Backward", backward, all...)
		check.Slice(t, "Len", []int{set.Len(), table.Len()}, len(all), len(all))
	}
}
