package store_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strconv"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/store"
)

type cargo struct {
	Slice []int
	Text  string
	Map   map[int]int
	Ptr   *int
	Func  func() int
}

// scribble overwrites the stack below its caller, and moves it.
func scribble(depth int) int {
	var junk [128]int
	for i := range junk {
		junk[i] = -depth
	}
	if depth == 0 {
		return 0
	}
	return scribble(depth-1) + junk[depth%len(junk)]
}

func TestScenarioComponentsThatHoldPointers(t *testing.T) {
	w := newFixture()
	c := store.Register[cargo](w.World, "test.cargo")
	fresh := w.Query(store.Without(w.num))
	// Each route builds its value in place, so that the parts would stay on
	// the stack if the store let them.
	routes := []func(n int) store.Entity{
		func(n int) store.Entity {
			return w.Spawn(c.Of(cargo{[]int{n}, strconv.Itoa(n), map[int]int{0: n}, &n, func() int { return n }}))
		},
		func(n int) store.Entity {
			return w.SpawnBatch(1, c.Of(cargo{[]int{n}, strconv.Itoa(n), map[int]int{0: n}, &n, func() int { return n }})).Entities()[0]
		},
		func(n int) store.Entity {
			e := w.Spawn()
			c.Add(e, cargo{[]int{n}, strconv.Itoa(n), map[int]int{0: n}, &n, func() int { return n }})
			return e
		},
		func(n int) store.Entity {
			e := w.Spawn(c.Of(cargo{}))
			c.Set(e, cargo{[]int{n}, strconv.Itoa(n), map[int]int{0: n}, &n, func() int { return n }})
			return e
		},
		func(n int) store.Entity {
			e := w.Spawn()
			c.AddAll(fresh, cargo{[]int{n}, strconv.Itoa(n), map[int]int{0: n}, &n, func() int { return n }})
			return e
		},
		func(n int) store.Entity {
			e := w.Spawn(c.Of(cargo{}))
			c.SetAll(fresh, cargo{[]int{n}, strconv.Itoa(n), map[int]int{0: n}, &n, func() int { return n }})
			return e
		},
		func(n int) store.Entity {
			e := w.Spawn(c.Of(cargo{}))
			*c.Ptr(e) = cargo{[]int{n}, strconv.Itoa(n), map[int]int{0: n}, &n, func() int { return n }}
			defer w.Destroy(e)
			return w.Clone(e)
		},
	}
	var entities []store.Entity
	for n := range 1400 {
		entities = append(entities, routes[n%len(routes)](n))
		w.num.Add(entities[n], n)
		w.tag.Add(entities[n/2], tag{})
		if scribble(n % 50); n%200 == 0 {
			w.tag.RemoveAll(w.Query())
			w.Shrink()
			runtime.GC()
		}
	}
	runtime.GC()
	for n, e := range entities {
		v := value(t, c, e)
		check.Slice(t, "contents", []int{v.Slice[0], v.Map[0], *v.Ptr, v.Func()}, n, n, n, n)
		check.Equal(t, "text", v.Text, strconv.Itoa(n))
	}
}

func TestScenarioOldHandlesAfterClear(t *testing.T) {
	w := newFixture()
	old := w.numbered(100)
	w.Clear()
	current := w.numbered(100)
	for _, e := range old {
		check.Equal(t, "old handle works", w.Alive(e) || w.num.Has(e) || w.num.Set(e, -1) || w.Destroy(e), false)
	}
	for i, e := range current {
		check.Equal(t, "value", value(t, w.num, e), i)
	}
}

func TestScenarioZeroSizeComponents(t *testing.T) {
	w := newFixture()
	none := store.Register[[0]uint64](w.World, "test.none")
	w.SpawnBatch(50, none.Of([0]uint64{}))
	entities := w.numbered(300)
	for i, e := range entities {
		if none.Add(e, [0]uint64{}); i%3 == 0 {
			w.tag.Add(e, tag{})
		}
		if i%2 == 0 {
			none.Remove(e)
		}
	}
	q, rowCount := w.Query(store.With(none)), 0
	for rows := range q.Tables() {
		rowCount += len(none.Write(rows))
	}
	check.Equal(t, "rows", rowCount, 200)
	check.Equal(t, "both", w.Query(store.With(none, w.tag)).Len(), 50)
	check.Equal(t, "RemoveAll", none.RemoveAll(q), 200)
	for i, e := range entities {
		check.Equal(t, "neighbour", value(t, w.num, e), i)
	}
}

func TestScenarioBatchThenScatteredRemovals(t *testing.T) {
	w, random := newFixture(), rand.New(rand.NewPCG(1, 2))
	want := map[store.Entity]int{w.Spawn(w.num.Of(-1), w.name.Of("")): -1}
	for range 3 {
		for i, e := range w.numbered(200, w.name.Of("")) {
			want[e] = i
			w.name.Set(e, e.String())
			if random.IntN(3) == 0 {
				w.name.Remove(e)
			}
		}
	}
	for e, n := range want {
		check.Equal(t, "num", value(t, w.num, e), n)
		if name, ok := w.name.Get(e); ok && n >= 0 {
			check.Equal(t, "name", name, e.String())
		}
	}
}

func TestScenarioObserverChangesWorld(t *testing.T) {
	w := newFixture()
	e := w.numbered(3)
	var reported []store.Entity
	w.num.OnRemove(func(dying store.Entity, _ int) {
		reported = append(reported, dying)
		novel := store.Register[bool](w.World, "test.novel")
		w.Defer(func() { novel.Add(e[2], true) })
		if dying == e[1] {
			w.Spawn(novel.Of(true))
		}
	})
	w.Destroy(e[0])
	check.Slice(t, "components", names(w.ComponentsOf(e[2])), "test.novel", "test.num")
	check.Panics(t, "Spawn inside a hook", func() { w.Destroy(e[1]) })
	check.Slice(t, "reported", reported, e[0], e[1])
	check.Equal(t, "Len", w.Len(), 1)
}

func flags(w *store.World, n int) []store.Component[int] {
	list := make([]store.Component[int], n)
	for i := range list {
		list[i] = store.Register[int](w, fmt.Sprint("flag.f", i))
	}
	return list
}

// valuesOf returns the flags that are set in mask.
func valuesOf(flags []store.Component[int], mask int) (values []store.Value) {
	for i, f := range flags {
		if mask>>i&1 != 0 {
			values = append(values, f.Of(i))
		}
	}
	return values
}

func TestScenarioQueryOlderThanItsArchetypes(t *testing.T) {
	w := store.NewWorld()
	f := flags(w, 5)
	for _, c := range []struct {
		terms []store.Term
		want  int
	}{
		{nil, 32},
		{[]store.Term{store.With(f[0], f[3])}, 8},
		{[]store.Term{store.Without(f[1])}, 16},
		{[]store.Term{store.AnyOf(f[1], f[2]), store.Optional(f[0])}, 24},
		{[]store.Term{store.With(f[4]), store.Without(f[0]), store.IncludeDisabled()}, 8},
	} {
		old, oldView := w.Query(c.terms...), w.View().Query(c.terms...)
		for i := range 32 {
			check.Slice(t, "through the view", inRowOrder(oldView), inRowOrder(old)...)
			w.Spawn(valuesOf(f, i*13%32)...)
			check.Slice(t, "entities", slices.Collect(old.Entities()), slices.Collect(w.Query(c.terms...).Entities())...)
		}
		check.Equal(t, "Len", old.Len(), c.want)
		w.Clear()
		w.Shrink()
	}
}

func TestScenarioMemoryAfterPeak(t *testing.T) {
	w := store.NewWorld()
	f := flags(w, 7)
	var peak store.Stats
	var heap int64
	for round := range 10 {
		for mask := range 128 {
			w.SpawnBatch(500, valuesOf(f, mask)...)
		}
		w.Clear()
		if round == 0 {
			peak, heap = w.Stats(), liveHeap()
		}
		// A query's time follows the number of tables, which Stats includes.
		check.Equal(t, "Stats", w.Stats(), peak)
	}
	if grown := liveHeap() - heap; grown > peak.ReservedBytes/20 {
		t.Errorf("the heap grew by %d bytes after the first round", grown)
	}
	w.Shrink()
	if freed := heap - liveHeap(); freed < peak.ReservedBytes/2 {
		t.Errorf("Shrink freed %d of %d bytes", freed, peak.ReservedBytes)
	}
	check.Equal(t, "Stats", w.Stats(), store.Stats{Slots: 64000, UsedBytes: 12 * 64000, ReservedBytes: 12 * 64000})
}
