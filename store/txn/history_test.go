package txn_test

import (
	"slices"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/txn"
)

func (w *fixture) expectHistory(wantUndo, wantRedo int) {
	w.t.Helper()
	undo, redo := w.History()
	check.Slice(w.t, "steps to undo and redo", []int{undo, redo}, wantUndo, wantRedo)
}

func TestUndoRestoresHandlesAcrossReusedSlots(t *testing.T) {
	w := newFixture(t, 10)
	old := w.Spawn(w.gold.Of(1))
	var heir store.Entity
	w.commit(func() { w.Destroy(old) })
	w.commit(func() { heir = w.Spawn(w.gold.Of(2)) })
	check.Equal(t, "reused index", heir.Index(), old.Index())
	for _, c := range []struct {
		step func() error
		want []int
	}{{w.Undo, []int{0, 0}}, {w.Undo, []int{1, 0}}, {w.Redo, []int{0, 0}}, {w.Redo, []int{0, 2}}, {w.Undo, []int{0, 0}}, {w.Undo, []int{1, 0}}} {
		check.OK(t, c.step())
		check.Slice(t, "gold", []int{w.goldOf(old), w.goldOf(heir)}, c.want...)
	}
	w.Destroy(old)
	check.Equal(t, "generation of the next handle", w.Spawn().Generation(), heir.Generation()+1)
}

func TestHistoryIsOptInAndBounded(t *testing.T) {
	for _, limit := range []int{0, 3} {
		w := newFixture(t, limit)
		for range 10 {
			w.commit(func() { *w.turn.Ptr()++ })
		}
		for range limit {
			check.OK(t, w.Undo())
		}
		check.Equal(t, "Undo", w.Undo(), txn.ErrNoHistory)
		check.Equal(t, "turn", w.turn.Get(), 10-limit)
		w.commit(func() { w.turn.Set(w.turn.Get()) })
		w.expectHistory(0, limit)
		w.commit(func() { w.turn.Set(-1) })
		w.expectHistory(min(limit, 1), 0)
	}
}

func TestCoalescing(t *testing.T) {
	w := newFixture(t, 10)
	a, b := w.Spawn(w.gold.Of(0)), w.Spawn(w.gold.Of(0))
	pay := txn.Register(w.Manager, "test.pay", func(_ *store.World, e store.Entity) error {
		*w.gold.Ptr(e)++
		if !w.name.Remove(e) {
			w.name.Add(e, "odd")
		}
		return nil
	}, txn.Coalesce(func(e store.Entity) store.Entity { return e }))
	first := w.Checksum()
	for _, e := range append(slices.Repeat([]store.Entity{a}, 101), b, b, a) {
		check.OK(t, pay.Run(e))
	}
	w.Seal()
	check.OK(t, pay.Run(a))
	w.expectHistory(4, 0)
	last := w.Checksum()
	for _, want := range []int{104, 103, 101, 0} {
		check.OK(t, w.Undo())
		check.Equal(t, "gold", w.goldOf(a)+w.goldOf(b), want)
	}
	check.Equal(t, "first checksum", w.Checksum(), first)
	for range 4 {
		check.OK(t, w.Redo())
	}
	check.Equal(t, "last checksum", w.Checksum(), last)
	check.OK(t, pay.Run(a))
	w.expectHistory(5, 0)
}

func TestOutsideChangesClearOnlyHistoryThatNeedsThem(t *testing.T) {
	type cast struct{ edited, killed, bystander store.Entity }
	for name, c := range map[string]struct {
		change func(*fixture, cast)
		steps  int
	}{
		"value":              {func(w *fixture, c cast) { w.gold.Set(c.edited, 5) }, 1},
		"bystander":          {func(w *fixture, c cast) { w.Destroy(c.bystander); w.Spawn() }, 1},
		"destroy":            {func(w *fixture, c cast) { w.Destroy(c.edited) }, 0},
		"remove":             {func(w *fixture, _ cast) { w.gold.RemoveAll(w.Query()) }, 0},
		"reuse of the slot":  {func(w *fixture, _ cast) { w.Spawn() }, 0},
		"reuse, rolled back": {func(w *fixture, _ cast) { w.fail(func() { w.Spawn() }) }, 1},
		"ClearHistory":       {func(w *fixture, _ cast) { w.ClearHistory() }, 0},
	} {
		for _, unrecorded := range []bool{false, true} {
			t.Run(name, func(t *testing.T) {
				w := newFixture(t, 10)
				e := cast{w.Spawn(w.gold.Of(1)), w.Spawn(w.name.Of("a")), w.Spawn(w.gold.Of(1))}
				w.commit(func() {
					for rows := range w.Query(store.With(w.gold)).Tables() {
						w.gold.Write(rows)[0] = 2
					}
					w.Destroy(e.killed)
				})
				w.Shrink()
				if unrecorded {
					aside := txn.Register(w.Manager, "test.aside", applyBody, txn.NoUndo())
					check.OK(t, aside.Run(func() error { c.change(w, e); return nil }))
				} else {
					c.change(w, e)
				}
				if w.expectHistory(c.steps, 0); c.steps > 0 {
					check.OK(t, w.Undo())
					check.Equal(t, "restored", w.goldOf(e.edited) == 1 && w.name.Has(e.killed), true)
				}
			})
		}
	}
}

func TestRestartClearsHistory(t *testing.T) {
	w := newFixture(t, 10)
	w.commit(func() { w.turn.Set(1) })
	w.Restart()
	w.expectHistory(0, 0)
}

func TestUndoFindsSlotsDeepInFreeList(t *testing.T) {
	w, n := newFixture(t, 1), check.Million()/10
	w.SpawnBatch(n, w.gold.Of(1))
	w.SpawnBatch(n, w.name.Of(""))
	rich := w.Query(store.With(w.gold))
	w.commit(func() { rich.DestroyAll() })
	w.Clear()
	check.OK(t, w.Undo())
	w.SpawnBatch(n)
	check.Equal(t, "restored", rich.Len(), n)
	check.Equal(t, "slots", w.Stats().Slots, 2*n)
}
