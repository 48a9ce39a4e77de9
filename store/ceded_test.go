package store_test

import (
	"slices"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/store"
)

func TestCededSlotsAreOnlyForSpawnAs(t *testing.T) {
	other, w := store.NewWorld(), store.NewWorld()
	other.Destroy(other.Spawn())
	foreign := slices.Clone(other.SpawnBatch(5).Entities())
	number := store.Register[int](w, "t.number")
	old := slices.Clone(w.SpawnBatch(6).Entities())
	for _, i := range []int{0, 5, 2} {
		w.Destroy(old[i])
	}
	check.Panics(t, "call Cede first", func() { w.SpawnAs(foreign[0]) })
	check.Panics(t, "Cede of -1", func() { w.Cede(-1) })
	w.Cede(4)
	check.Panics(t, "call Cede first", func() { w.SpawnAs(foreign[4]) })
	check.Panics(t, "call Cede first", func() { w.SpawnAs(0) })

	check.Equal(t, "SpawnAs in a slot that is taken", w.SpawnAs(foreign[1]), false)
	for range 2 {
		check.Equal(t, "SpawnAs", w.SpawnAs(foreign[0], number.Of(7)), true)
		check.Equal(t, "the slot's entity", w.InSlot(0), foreign[0])
		check.Equal(t, "the value", *number.Ptr(foreign[0]), 7)
		w.Destroy(foreign[0])
	}
	check.Slice(t, "empty slots", []store.Entity{w.InSlot(0), w.InSlot(1 << 31)}, 0, 0)

	w.Clear()
	var indexes []uint32
	for _, e := range w.SpawnBatch(3).Entities() {
		indexes = append(indexes, e.Index())
	}
	slices.Sort(indexes)
	check.Slice(t, "the indexes of its own entities", indexes, 4, 5, 6)
	w.Restart()
	check.Equal(t, "the first index after a restart", w.Spawn().Index(), 0)
}

func TestATableTellsWhichBlocksToCompare(t *testing.T) {
	w := store.NewWorld()
	number, lit := store.Register[int32](w, "t.number"), store.Register[bool](w, "t.lit", store.Switchable())
	check.Equal(t, "the types", len(slices.Collect(w.AllTypes())), 2)
	e := slices.Clone(w.SpawnBatch(200, number.Of(0)).Entities())
	table, since := slices.Collect(w.AllTables())[0], w.Mark()
	rows := func(stretches func(func(int, int) bool)) (bounds []int) {
		for lo, hi := range stretches {
			bounds = append(bounds, lo, hi)
		}
		return bounds
	}
	check.Equal(t, "the room for a switchable component", table.Read(lit.Type()).Len(), 0)
	number.Set(e[70], 1)
	lit.Add(e[1], true)
	w.Disable(e[199])
	check.Slice(t, "moved", rows(table.Moved(since)), 192, 200)
	check.Slice(t, "numbers changed", rows(table.Changed(number.Type(), since)), 64, 128, 192, 200)
	check.Slice(t, "lights changed", rows(table.Changed(lit.Type(), since)), 0, 64, 192, 200)
	check.Slice(t, "bits", []uint64{table.Holders(lit.Type(), 0), table.Holders(number.Type(), 3), table.Disabled(3)}, 2, 0xff, 0x80)
	check.Equal(t, "a value", table.Read(number.Type()).At(70).Int(), 1)

	since = w.Mark()
	lit.Remove(e[1])
	w.Shrink()
	check.Slice(t, "lights changed with their room gone", rows(table.Changed(lit.Type(), since)), 0, 200)
	check.Panics(t, "another world", func() { table.Read(store.Register[int32](store.NewWorld(), "t.number").Type()) })
}
