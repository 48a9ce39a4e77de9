package store_test

import (
	"fmt"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/store"
)

func TestChangeMakesNoTableInBetween(t *testing.T) {
	w := newFixture()
	e := w.Spawn(w.num.Of(1))
	check.Equal(t, "result", w.Change(e, []store.Value{w.name.Of("a"), w.tag.Of(tag{})}, w.num), true)
	check.Equal(t, "components", fmt.Sprint(w.num.Has(e), w.tag.Has(e), value(t, w.name, e)), "false truea")
	check.Equal(t, "tables", w.Stats().Tables, 2)
	w.Destroy(e)
	check.Equal(t, "result for the dead", w.Change(e, nil, w.name), false)
}

func TestChangeRunsHooksBeforeAndAfterTheWholeMove(t *testing.T) {
	w := store.NewWorld()
	var c [5]store.Component[int]
	var log []string
	note := func(sign string) func(store.Entity, int) {
		return func(e store.Entity, n int) { log = append(log, fmt.Sprint(sign, n, c[0].Has(e), c[3].Has(e))) }
	}
	for i := range c {
		c[i] = store.Register[int](w, fmt.Sprint("test.c", i))
	}
	e := w.Spawn(c[0].Of(0), c[1].Of(1), c[4].Of(4))
	for i := range c {
		c[i].OnAdd(note("+"))
		c[i].OnRemove(note("-"))
	}
	w.Change(e, []store.Value{c[4].Of(5), c[3].Of(3), c[2].Of(2)}, c[1], c[0])
	check.Slice(t, "log", log, "-0 true false", "-1 true false", "+2 false true", "+3 false true")
}

func TestChangeReadsValuesFromTheTableThatItLeaves(t *testing.T) {
	w := newFixture()
	first, last := w.Spawn(w.num.Of(1)), w.Spawn(w.num.Of(2))
	w.Change(first, []store.Value{w.num.Type().ReadOne(first).Value(0), w.tag.Of(tag{})})
	check.Slice(t, "values", []int{value(t, w.num, first), value(t, w.num, last)}, 1, 2)
}

func TestMisusedChangeChangesNothing(t *testing.T) {
	w, other := newFixture(), newFixture()
	e := w.Spawn(w.num.Of(1))
	before, name := w.Checksum(), w.name.Of("a")
	check.Panics(t, "twice", func() { w.Change(e, []store.Value{name, name}) })
	check.Panics(t, "twice", func() { w.Change(e, nil, w.num, w.num) })
	check.Panics(t, "both adds and removes", func() { w.Change(e, []store.Value{name}, w.num, w.name) })
	check.Panics(t, "another world", func() { w.Change(e, []store.Value{name, other.num.Of(2)}) })
	check.Panics(t, "another world", func() { w.Change(e, []store.Value{name}, other.num) })
	check.Panics(t, "zero handle", func() { w.Change(e, []store.Value{name, {}}) })
	check.Panics(t, "read-only", func() { w.Change(e, []store.Value{name}, w.num.Reader) })
	for range w.Query().Tables() {
		check.Panics(t, "Tables loop", func() { w.Change(e, []store.Value{name}) })
	}
	check.Equal(t, "checksum", w.Checksum(), before)
	check.Equal(t, "tables", w.Stats().Tables, 1)
}

func TestChangeAllocatesNothing(t *testing.T) {
	w := newFixture()
	large := store.Register[[40]byte](w.World, "test.large")
	status := store.Register[int](w.World, "test.status", store.Switchable())
	e := w.Spawn(w.num.Of(1))
	thereAndBack := func() {
		w.Change(e, []store.Value{large.Of([40]byte{1}), status.Of(2), w.name.Of("a")}, w.num)
		w.Change(e, []store.Value{w.num.Of(1)}, large, status, w.name)
	}
	check.NoAllocs(t, "Change", thereAndBack)
	w.num.OnAdd(func(store.Entity, int) {})
	check.NoAllocs(t, "Change with a hook", thereAndBack)
}
