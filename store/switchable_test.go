package store_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/store"
)

func TestSwitchingMovesNoRow(t *testing.T) {
	for _, option := range []store.Option{store.Switchable(), store.Transient()} {
		w := store.NewWorld()
		num, status := store.Register[int](w, "t.num"), store.Register[string](w, "t.status", option)
		entities := slices.Clone(w.SpawnBatch(3, num.Of(1)).Entities())
		before := w.Checksum()
		status.Add(entities[0], "hot")
		check.Equal(t, "whether the checksum counts it", w.Checksum() != before, !status.Type().Transient())
		check.Equal(t, "description", w.Describe(entities[0]), `0v1 {t.num: 1, t.status: "hot"}`)
		check.Equal(t, "tables", w.Stats().Tables, 1)
		status.Remove(entities[0])
		check.Equal(t, "checksum", w.Checksum(), before)

		check.NoAllocs(t, "switching", func() {
			status.Add(entities[1], "cold")
			w.Destroy(w.Spawn(num.Of(2), status.Of("brief")))
			status.Remove(entities[1])
		})
		reserved := w.Stats().ReservedBytes
		w.Shrink()
		check.Equal(t, "bytes after Shrink", w.TableInfos()[0].ReservedBytes < reserved && w.TableInfos()[0].UsedBytes <= 3*16, true)
	}
}

func TestRunsAgreeOnWhatTheirQueryNames(t *testing.T) {
	random, w := rand.New(rand.NewPCG(1, 2)), store.NewWorld()
	num := store.Register[int](w, "t.num")
	a, b := store.Register[int](w, "t.a", store.Switchable()), store.Register[int](w, "t.b", store.Switchable())
	entities := slices.Clone(w.SpawnBatch(2500, num.Of(0)).Entities())
	for i, e := range entities {
		if i/200%3 == 0 || i/200%3 == 1 && random.IntN(2) == 0 {
			a.Add(e, i)
		}
		if i/64%5 == 0 || random.IntN(40) == 0 {
			b.Add(e, -i)
		}
		if random.IntN(90) == 0 {
			w.Disable(e)
		}
	}
	for name, c := range map[string]struct {
		terms  []store.Term
		wanted func(hasA, hasB bool) bool
	}{
		"with":     {[]store.Term{store.With(a), store.Optional(b)}, func(a, _ bool) bool { return a }},
		"without":  {[]store.Term{store.Without(a), store.With(b)}, func(a, b bool) bool { return !a && b }},
		"any of":   {[]store.Term{store.AnyOf(a, b)}, func(a, b bool) bool { return a || b }},
		"or plain": {[]store.Term{store.AnyOf(a, num), store.Without(b)}, func(_, b bool) bool { return !b }},
		"nothing":  {nil, func(_, _ bool) bool { return true }},
	} {
		q := w.Query(c.terms...)
		want := slices.DeleteFunc(slices.Clone(entities), func(e store.Entity) bool { return !w.Enabled(e) || !c.wanted(a.Has(e), b.Has(e)) })
		var got []store.Entity
		for rows := range q.Tables() {
			for i, e := range rows.Entities() {
				check.Equal(t, name+": has", [2]bool{rows.Has(a), rows.Has(b)}, [2]bool{a.Has(e), b.Has(e)})
				check.Equal(t, name+": Contains", q.Contains(e), true)
				if value, ok := a.Get(e); ok {
					check.Equal(t, name+": value", a.Read(rows)[i], value)
				}
			}
			got = append(got, rows.Entities()...)
		}
		check.Slice(t, name, got, want...)
		check.Equal(t, name+": Len", q.Len(), len(want))
		slices.Reverse(want)
		check.Slice(t, name+": Entities", slices.Collect(q.Entities()), want...)
	}
}

func TestAskingAboutAComponentThatTheQueryDoesNotName(t *testing.T) {
	w := store.NewWorld()
	num := store.Register[int](w, "t.num")
	stunned, selected := store.Register[int](w, "t.stunned", store.Switchable()), store.Register[int](w, "t.selected", store.Transient())
	entities := w.SpawnBatch(4, num.Of(0)).Entities()
	stunned.Add(entities[2], 1)
	selected.Add(entities[1], 7)
	var seen string
	for rows := range w.Query(store.With(num)).Tables() {
		if seen += fmt.Sprint(" ", rows.Len()); rows.Has(selected) {
			seen += fmt.Sprint(selected.Read(rows))
		}
		check.Panics(t, "name it in the query", func() { rows.Has(stunned) })
	}
	check.Equal(t, "runs", seen, " 1 1[7] 2")
}

func TestChangedReportsRowsThatASwitchLetsIn(t *testing.T) {
	w := store.NewWorld()
	num, frozen := store.Register[int](w, "t.num"), store.Register[struct{}](w, "t.frozen", store.Switchable())
	e := w.SpawnBatch(200, num.Of(0)).Entities()[70]
	changed := func(since store.Tick, terms ...store.Term) (rows int) {
		for run := range w.Query(append(terms, store.With(num))...).Tables() {
			for part := range run.Changed(num, since) {
				rows += part.Len()
			}
		}
		return rows
	}
	frozen.Add(e, struct{}{})
	mark := w.Mark()
	frozen.Remove(e)
	check.Equal(t, "for a query that names it", changed(mark, store.Without(frozen)), store.BlockRows)
	check.Equal(t, "for another", changed(mark), 0)
	w.Shrink()
	check.Equal(t, "after Shrink", changed(mark, store.Without(frozen)) >= store.BlockRows, true)
}

func TestSwitchableMisuse(t *testing.T) {
	w := store.NewWorld()
	status := store.Register[int](w, "t.status", store.Switchable())
	w.Spawn(status.Of(1))
	check.Panics(t, "given twice", func() { w.Spawn(status.Of(1), status.Of(2)) })
	check.Panics(t, "already registered as a switchable component", func() { store.Register[int](w, "t.status") })
	check.Panics(t, "cannot be Switchable", func() { store.RegisterResource(w, "t.score", 0, store.Switchable()) })
	check.Equal(t, "entities", w.Len(), 1)
}

// manyTypes spawns twice as many entities as there are types, each with two at random.
func manyTypes(n int) (*store.World, []store.Component[int], map[store.Entity][2]int) {
	w, random := store.NewWorld(), rand.New(rand.NewPCG(1, 2))
	types, pairs := make([]store.Component[int], n), make(map[store.Entity][2]int)
	for i := range types {
		types[i] = store.Register[int](w, fmt.Sprint("t.c", i))
	}
	for range 2 * n {
		a := random.IntN(n)
		b := (a + 1 + random.IntN(n-1)) % n
		pairs[w.Spawn(types[a].Of(a), types[b].Of(b))] = [2]int{a, b}
	}
	return w, types, pairs
}

func TestThousandsOfTypes(t *testing.T) {
	w, types, pairs := manyTypes(2000)
	common := store.Register[int](w, "t.common")
	for round := range 2 {
		for e, pair := range pairs {
			common.Add(e, round)
			for _, i := range pair {
				value, ok := types[i].Get(e)
				check.Equal(t, "value", ok && value == i, true)
			}
			types[pair[0]].Remove(e)
			check.Equal(t, "has the removed one", types[pair[0]].Has(e), false)
			types[pair[0]].Add(e, pair[0])
		}
		check.Equal(t, "owners", w.Query(store.With(common)).Len(), len(pairs))
		w.Shrink()
	}
}

// The target is 50 MB for 5,000 types, and as much for each type at ten times that.
func BenchmarkManyTypes(b *testing.B) {
	heap := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	for _, n := range []int{5000, 50_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				before := heap()
				b.StartTimer()
				w, _, _ := manyTypes(n)
				b.StopTimer()
				b.ReportMetric((heap()-before)/1e6, "MB")
				runtime.KeepAlive(w)
				b.StartTimer()
			}
		})
	}
}
