package store_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/store"
)

// crowd returns a world in which entity i has the number i, and every third is in a second table.
func crowd(n int) (*store.World, store.Component[int], []store.Entity) {
	w := store.NewWorld()
	num, odd := store.Register[int](w, "t.num"), store.Register[struct{}](w, "t.odd")
	var entities []store.Entity
	for i := range n {
		if entities = append(entities, w.Spawn(num.Of(i))); i%3 == 2 {
			odd.Add(entities[i], struct{}{})
		}
	}
	return w, num, entities
}

func TestAtAndRandomFollowChanges(t *testing.T) {
	w, num, entities := crowd(5)
	q, random := w.Query(store.With(num)), rand.New(rand.NewPCG(1, 2))
	check.Equal(t, "the last", q.At(4), entities[2])
	w.Disable(entities[0])
	check.Equal(t, "the first that is enabled", q.At(0), entities[1])
	check.Panics(t, "entity 4 is out of range in a query of 4", func() { q.At(4) })
	stop := w.OnDestroy(func(e store.Entity) { check.Equal(t, "within a hook", q.At(0), e) })
	w.Destroy(entities[1])
	stop()
	picks := make(map[store.Entity]int)
	for range 3000 {
		picks[q.Random(random)]++
	}
	for _, e := range entities[2:] {
		check.Equal(t, "about a third", math.Abs(float64(picks[e]-1000)) < 100, true)
	}
	check.NoAllocs(t, "Random", func() { q.Random(random) })
	w.Clear()
	check.Equal(t, "among none", q.Random(random), 0)
}

func TestEveryOrderIsAsLikely(t *testing.T) {
	w, num, _ := crowd(3)
	q, orders := w.Query(store.With(num)), make(map[string]int)
	for seed := range uint64(6000) {
		orders[fmt.Sprint(slices.Collect(q.Shuffled(seed)))]++
	}
	check.Equal(t, "orders", len(orders), 6)
	for order, n := range orders {
		check.Equal(t, order+" has about a sixth", math.Abs(float64(n-1000)) < 100, true)
	}
}

func TestAShuffledLoopMayChangeAnything(t *testing.T) {
	w, num, entities := crowd(200)
	q, visits := w.Query(store.With(num)), 0
	for e := range q.Shuffled(1) {
		n, ok := num.Get(e)
		check.Equal(t, "the entity is an old one that lives", ok && n >= 0, true)
		w.Destroy(entities[n^1])
		w.Spawn(num.Of(-1))
		visits++
	}
	check.Equal(t, "visits", visits, 100)
}

func TestALineupIsNumberedAndShuffledAsItsQuery(t *testing.T) {
	for _, n := range []int{0, 2, 300} {
		w, num, entities := crowd(n)
		if n > 100 {
			w.Disable(entities[100])
		}
		q, mark := w.Query(store.With(num)), w.Mark()
		all, want := num.Lineup(q), slices.Collect(q.Shuffled(9))
		check.Equal(t, "Len", all.Len(), len(want))
		var got []store.Entity
		for i, value := range all.Shuffled(9) {
			check.Equal(t, "value", value, all.At(i))
			check.Equal(t, "entity", q.At(i), entities[*value])
			got = append(got, entities[*value])
		}
		check.Slice(t, "order", got, want...)
		for rows := range q.Tables() {
			check.Slice(t, "changed rows", slices.Collect(rows.Changed(num, mark)), rows)
		}
		check.NoAllocs(t, "a visit", func() {
			all := num.Lineup(q)
			for _, value := range all.Shuffled(1) {
				*value += 0
			}
		})
		check.Panics(t, "name it in With", func() { num.Lineup(w.Query()) })
		check.Panics(t, "read-only", func() { num.Lineup(w.View().Query(store.With(num))) })
	}
}

func TestSortingIsStableAndTakesEverythingAlong(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, spread := range []int64{3, 5000, 1 << 40, math.MaxInt64} {
		w := store.NewWorld()
		key, name, wide := store.Register[int64](w, "t.key"), store.Register[string](w, "t.name"), store.Register[[5]int16](w, "t.wide")
		status := store.Register[int](w, "t.status", store.Switchable())
		var want []store.Entity
		described := make(map[store.Entity]string)
		for i := range 700 {
			e := w.Spawn(key.Of(random.Int64N(spread)*int64(i%2*2-1)), name.Of(fmt.Sprint(i)), wide.Of([5]int16{4: int16(i)}))
			if i%3 == 0 {
				status.Add(e, i)
			}
			if i%7 == 0 {
				w.Disable(e)
			}
			want, described[e] = append(want, e), w.Describe(e)
		}
		slices.SortStableFunc(want, func(a, b store.Entity) int { return cmp.Compare(*key.Ptr(a), *key.Ptr(b)) })
		all := w.Query(store.IncludeDisabled())
		key.SortBy(all, func(k *int64) int64 { return *k })
		for i, e := range want {
			check.Equal(t, "entity", all.At(i), e)
			check.Equal(t, "values", w.Describe(e), described[e])
		}
		sign := int64(1)
		check.NoAllocs(t, "sorting again", func() {
			sign = -sign
			key.SortBy(all, func(k *int64) int64 { return sign * *k })
		})
		check.Panics(t, "switchable", func() { status.SortBy(all, func(*int) int64 { return 0 }) })
		check.Panics(t, "inside a Tables loop", func() { key.SortBy(all, func(*int64) int64 { return int64(w.Spawn()) }) })
	}
}

func TestGetEachAtEveryLength(t *testing.T) {
	w, num, entities := crowd(130)
	w.Destroy(entities[40])
	num.Remove(entities[64])
	for n := range entities {
		values, found := slices.Repeat([]int{-1}, n), make([]bool, n)
		count := num.GetEach(entities[:n], values, found)
		for i, e := range entities[:n] {
			want, ok := num.Get(e)
			check.Equal(t, "value", values[i], want)
			if check.Equal(t, "found", found[i], ok); ok {
				count--
			}
		}
		check.Equal(t, "miscount", count, 0)
		check.NoAllocs(t, "GetEach", func() { num.GetEach(entities[:n], values, nil) })
	}
	check.Panics(t, "2 entities into 1 values", func() { num.GetEach(entities[:2], make([]int, 1), nil) })
}

func TestShrinkGivesBackTheMemoryOfASort(t *testing.T) {
	w, num, _ := crowd(3000)
	w.Shrink()
	before := w.Stats().ReservedBytes
	num.SortBy(w.Query(), func(n *int) int64 { return int64(-*n) })
	check.Equal(t, "the sort's memory is counted", w.Stats().ReservedBytes > before+24*2000, true)
	w.Shrink()
	check.Equal(t, "reserved bytes", w.Stats().ReservedBytes, before)
}
