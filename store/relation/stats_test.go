package relation_test

import (
	"runtime"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/index"
	"github.com/swath-ecs/swath/store/relation"
)

func liveHeap() float64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc)
}

func TestStatsCountRelationsAndIndexes(t *testing.T) {
	w := store.NewWorld()
	numbers := store.Register[int](w, "t.number")
	entities := w.SpawnBatch(20_000, numbers.Of(0)).Entities()
	for i, e := range entities {
		numbers.Set(e, i)
	}
	for name, build := range map[string]func(){
		"a many-to-many relation": func() {
			r := relation.NewManyToMany(w, "t.knows", relation.Unlink)
			for i := range 5 * len(entities) {
				r.Link(entities[i/5], entities[i*7919%len(entities)])
			}
		},
		"an index":       func() { index.ByValue(numbers) },
		"a sorted index": func() { index.SortedBy(numbers, func(n int) int { return n }) },
	} {
		heap, reported := liveHeap(), w.Stats().ReservedBytes
		build()
		if ratio := float64(w.Stats().ReservedBytes-reported) / (liveHeap() - heap); ratio < 0.6 || ratio > 1.6 {
			t.Errorf("Stats gives %.2f times the memory of %s", ratio, name)
		}
	}
	runtime.KeepAlive(w)
}

func TestTheRowsOfABatchWithADeadTargetSayWhyTheyAreStale(t *testing.T) {
	w := store.NewWorld()
	numbers, parent := store.Register[int](w, "t.number"), relation.NewOneToMany(w, "t.parent", relation.Unlink)
	dead := w.Spawn()
	w.Destroy(dead)
	rows := w.SpawnBatch(3, numbers.Of(1), parent.To(dead))
	check.Panics(t, "dead target", func() { numbers.Write(rows) })
}
