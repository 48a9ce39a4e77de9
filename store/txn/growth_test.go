package txn_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/txn"
)

func TestObserversOfAllKindsAreToldInOrderOfSubscription(t *testing.T) {
	w := store.NewWorld()
	c, m := store.Register[int](w, "test.value"), txn.New(w, txn.Options{})
	a, b, idle := w.Spawn(c.Of(0)), w.Spawn(c.Of(0)), w.Spawn(c.Of(0))
	set := txn.Register(m, "set", func(_ *store.World, v int) error {
		c.Set(a, v)
		c.Set(b, v)
		return nil
	})
	var told string
	var stop func()
	m.OnEntity(b, func(store.View) { told += "b"; stop() })
	set.OnRun(func(store.View, int) { told += "r" })
	stop = m.OnEntity(a, func(store.View) { told += "stopped" })
	m.OnCommit(func(store.View, txn.Commit) { told += "c" })
	m.OnEntity(idle, func(store.View) { told += "idle" })
	m.OnEntity(a, func(store.View) { told += "a" })
	txn.OnComponent(m, c, func(store.View, []txn.Change[int]) { told += "v" })
	_, _ = set.Run(1), set.Run(2)
	check.Equal(t, "told", told, "brcavbrcav")
}

func TestTrackerForgetsALargeRollback(t *testing.T) {
	w := store.NewWorld()
	c, m := store.Register[int](w, "test.value"), txn.New(w, txn.Options{})
	var entities []store.Entity
	for range 3000 {
		entities = append(entities, w.Spawn(c.Of(0)))
	}
	tracker := c.Track()
	tracker.Drain()
	_ = txn.Register(m, "fail", func(w *store.World, _ int) error {
		for _, e := range entities {
			w.Destroy(e)
		}
		return fmt.Errorf("refused")
	}).Run(0)
	added, removed := tracker.Drain()
	check.Equal(t, "changes", len(added)+len(removed), 0)
}

func BenchmarkEntityObservers(b *testing.B) {
	for _, n := range []int{20_000, 200_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			w := store.NewWorld()
			c, m := store.Register[int](w, "test.value"), txn.New(w, txn.Options{})
			bump := txn.Register(m, "bump", func(_ *store.World, e store.Entity) error { *c.Ptr(e)++; return nil })
			entities, stops := make([]store.Entity, n), make([]func(), n)
			for i := range entities {
				entities[i] = w.Spawn(c.Of(0))
			}
			for b.Loop() {
				for i, e := range entities {
					stops[i] = m.OnEntity(e, func(store.View) {})
				}
				for _, e := range entities {
					_ = bump.Run(e)
				}
				for _, stop := range stops {
					stop()
				}
			}
		})
	}
}

func BenchmarkUndrainedTracker(b *testing.B) {
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	for _, n := range []int{200_000, 2_000_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			w := store.NewWorld()
			c, m := store.Register[int](w, "test.value"), txn.New(w, txn.Options{})
			churn := txn.Register(m, "churn", func(w *store.World, _ int) error { w.Destroy(w.Spawn(c.Of(0))); return nil })
			tracker, before := c.Track(), heap()
			for b.Loop() {
				for range n {
					_ = churn.Run(0)
				}
			}
			b.ReportMetric(heap()-before, "B-kept")
			tracker.Close()
		})
	}
}
