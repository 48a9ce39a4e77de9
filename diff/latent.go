package diff

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/swath-ecs/swath/internal/compare"
	"github.com/swath-ecs/swath/internal/gotype"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

func latentDifferences(a, b *store.World) (all []Difference) {
	if a.Seed() != b.Seed() {
		all = append(all, Difference{Kind: KindSeed, A: fmt.Sprint(a.Seed()), B: fmt.Sprint(b.Seed())})
	}
	new(compare.Comparer).Each(clockOf(a), clockOf(b), func(site compare.Site) bool {
		all = append(all, withSite(Difference{Kind: KindClock}, site))
		return true
	})
	deadA, deadB := slices.Collect(a.DeadHandles()), slices.Collect(b.DeadHandles())
	for i := range max(len(deadA), len(deadB)) {
		if i >= min(len(deadA), len(deadB)) || deadA[i] != deadB[i] {
			return append(all, Difference{Kind: KindFreeSlots, Field: fmt.Sprintf("[%d]", i), A: handleAt(deadA, i), B: handleAt(deadB, i)})
		}
	}
	return all
}

// clockOf does not register a clock, as [scheduler.ClockOf] would. A world without one is at time zero.
func clockOf(w *store.World) gotype.Value {
	clock, _ := store.FindResource[scheduler.Clock](w.View(), "swath.clock")
	return variable(reflect.ValueOf(clock))
}

func handleAt(handles []store.Entity, i int) string {
	if i >= len(handles) {
		return Absent
	}
	return handles[i].String()
}
