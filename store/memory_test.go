package store_test

import (
	"reflect"
	"runtime"
	"testing"
	"weak"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/store"
)

func TestColumnsAreAligned(t *testing.T) {
	w := newFixture()
	odd := store.Register[[3]byte](w.World, "test.odd")
	q := w.Query()
	for _, n := range []int{1, 7, 30, 100, 1000, 50_000} {
		w.SpawnBatch(n, w.pos.Of(vec{}), odd.Of([3]byte{}))
		for range 2 {
			for rows := range q.Tables() {
				check.Equal(t, "misalignment", (reflect.ValueOf(w.pos.Read(rows)).Pointer()|reflect.ValueOf(odd.Read(rows)).Pointer())%64, 0)
			}
			w.Shrink()
		}
	}
}

func checkNoAllocs[T any](t *testing.T, v T) {
	w := newFixture()
	c := store.Register[T](w.World, "test.value")
	q := w.Query(store.With(c))
	w.SpawnBatch(100, c.Of(v))
	check.NoAllocs(t, reflect.TypeFor[T]().String(), func() {
		e := w.Spawn(c.Of(v), w.pos.Of(vec{X: 1}))
		got, _ := c.Get(e)
		c.Set(e, got)
		*c.Ptr(e) = got
		c.Remove(e)
		c.Add(e, got)
		w.Disable(e)
		w.Destroy(w.Clone(e))
		for rows := range q.Tables() {
			c.Write(rows)[0] = c.Read(rows)[0]
		}
		for e := range q.Entities() {
			c.Set(e, got)
		}
		w.Destroy(e)
	})
}

func TestOperationsDoNotAllocate(t *testing.T) {
	type holder struct {
		Name  string
		Items []int
	}
	checkNoAllocs(t, vec{})
	checkNoAllocs(t, tag{})
	checkNoAllocs(t, [500]float64{})
	checkNoAllocs(t, holder{"a", []int{1}})
	checkNoAllocs(t, [40]holder{})
}

func TestBatchChurnDoesNotAllocate(t *testing.T) {
	w := newFixture()
	q := w.Query(store.With(w.pos))
	churn := func() {
		w.SpawnBatch(1000, w.pos.Of(vec{}))
		w.vel.AddAll(q, vec{})
		w.vel.RemoveAll(q)
		q.DestroyAll()
	}
	check.NoAllocs(t, "churn", churn)
	w.pos.OnRemove(func(store.Entity, vec) {})
	check.NoAllocs(t, "churn with a hook", churn)
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestReservedEntityTakesAtMost48Bytes(t *testing.T) {
	const n = 200_000
	before := liveHeap()
	w := newFixture()
	w.Reserve(n, w.pos, w.vel)
	for range n {
		w.Spawn(w.pos.Of(vec{}), w.vel.Of(vec{}))
	}
	if size := float64(liveHeap()-before) / n; size > 48 {
		t.Errorf("an entity takes %.1f bytes", size)
	}
	check.Equal(t, "Stats", w.Stats(), store.Stats{Entities: n, Slots: n, Tables: 1, UsedBytes: 44 * n, ReservedBytes: 44 * n})
}

func TestVacatedRowsHoldNoPointers(t *testing.T) {
	type payload = *[64]byte
	w := newFixture()
	c, q := store.Register[payload](w.World, "test.payload"), w.Query()
	for route, vacate := range map[string]func(store.Entity){
		"Destroy":    func(e store.Entity) { w.Destroy(e) },
		"Remove":     func(e store.Entity) { c.Remove(e) },
		"move":       func(e store.Entity) { w.tag.Add(e, tag{}); w.Destroy(e) },
		"RemoveAll":  func(store.Entity) { c.RemoveAll(q) },
		"AddAll":     func(store.Entity) { w.num.AddAll(q, 1); w.Clear() },
		"DestroyAll": func(store.Entity) { q.DestroyAll() },
	} {
		p := new([64]byte)
		ref := weak.Make(p)
		vacate(w.Spawn(c.Of(p)))
		runtime.GC()
		check.Equal(t, "value kept after "+route, ref.Value() != nil, false)
		w.Clear()
	}
}

func TestShrinkKeepsContents(t *testing.T) {
	w := newFixture()
	q := w.Query(store.With(w.num))
	gone := w.numbered(1000, w.name.Of("a"))
	kept := w.numbered(100)
	w.Disable(kept[70])
	w.Query(store.With(w.name)).DestroyAll()
	check.Equal(t, "Len", q.Len(), 99)
	check.Equal(t, "empty tables", w.Stats().EmptyTables, 1)
	before := w.Checksum()
	w.Shrink()
	stats := w.Stats()
	check.Equal(t, "Stats", stats, store.Stats{
		Entities: 100, Disabled: 1, Slots: 1100, Tables: 1, UsedBytes: stats.UsedBytes, ReservedBytes: stats.UsedBytes,
	})
	check.Equal(t, "checksum", w.Checksum(), before)
	w.name.Add(kept[3], "b")
	w.numbered(1000, w.name.Of("c"))
	check.Equal(t, "Len", q.Len(), 1099)
	check.Equal(t, "old handle alive", w.Alive(gone[0]), false)
	check.Equal(t, "value", value(t, w.num, kept[3]), 3)
}
