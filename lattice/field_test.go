package lattice_test

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"math"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/lattice"
	"github.com/swath-ecs/swath/plugin"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/snapshot"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/txn"
)

var small = lattice.Shape{Width: 3, Height: 2}

func TestSenselessFieldsAreRefused(t *testing.T) {
	w := store.NewWorld()
	for want, shape := range map[string]lattice.Shape{
		"Width is 0": {Height: 1}, "Height is -2": {Width: 1, Height: -2}, "Depth is -1": {Width: 1, Height: 1, Depth: -1},
		"is over 2147483647 cells": {Width: math.MaxInt, Height: math.MaxInt, Depth: 4},
	} {
		_, err := lattice.Register(w, "test.field", shape, 0)
		check.Error(t, err, want)
		_, err = lattice.NewBoard(store.Register[lattice.Cell](w, "test.cell"), shape)
		check.Error(t, err, want)
	}
	_, err := lattice.Register(w, "test.field", lattice.Shape{Width: 40_000, Height: 40_000}, [1 << 16]byte{})
	check.Error(t, err, `"test.field"`, "the process has room for")
	check.Equal(t, "it is ErrTooLarge", errors.Is(err, lattice.ErrTooLarge), true)
	_, err = lattice.Register(w, "test.field", small, "text")
	check.Error(t, err, "cannot be of type string")
	_, err = lattice.Register(w, "test.field", small, struct{}{})
	check.Error(t, err, "cannot be of type struct {}")
	check.Equal(t, "resources", len(w.Resources()), 0)

	register(t, w, "test.field", small, 0)
	_, err = lattice.Register(w, "test.field", lattice.Shape{Width: 2, Height: 3}, 0)
	check.Error(t, err, "holds 6 cells as 3 × 2, but is used as 2 × 3")
}

func TestCellsBeyondTheEdgeAreBlank(t *testing.T) {
	f := register(t, store.NewWorld(), "test.field", small, 7)
	check.Equal(t, "Set of no cell", f.Set(6, 1) || f.Set(lattice.Nowhere, 1), false)
	check.Equal(t, "Get of no cell", f.Get(small.Cell(lattice.Point{X: 3})), 7)
}

func load(t *testing.T, to, from *store.World) {
	t.Helper()
	check.OK(t, fileOf(t, from).Load(to))
}

func fileOf(t *testing.T, from *store.World) *snapshot.File {
	t.Helper()
	var saved bytes.Buffer
	check.OK(t, snapshot.Save(&saved, from))
	file, err := snapshot.Open(bytes.NewReader(saved.Bytes()), int64(saved.Len()), snapshot.Limits{})
	check.OK(t, err)
	return file
}

func TestAFieldIsSavedRewoundAndRestarted(t *testing.T) {
	start := func(w *store.World) (*lattice.Field[int], *scheduler.Scheduler) {
		f := register(t, w, "test.field", small, 1)
		return f, schedule(t, w, 2, lattice.Stencil("sum", f, 1, addNeighbours))
	}
	w := store.NewWorld()
	f, s := start(w)
	fresh := w.Checksum()
	f.Set(4, 9)
	check.Equal(t, "a cell counts in the checksum", w.Checksum() != fresh, true)
	ring := snapshot.NewRing(w, 2)
	checkpoint, err := ring.Checkpoint()
	check.OK(t, err)
	early, late := store.NewWorld(), store.NewWorld()
	_, earlyScheduler := start(early)
	load(t, early, w)
	load(t, late, w)
	_, lateScheduler := start(late)

	check.OK(t, errors.Join(s.Step(1), earlyScheduler.Step(1), lateScheduler.Step(1)))
	check.Slice(t, "cells", f.Read(), 17, 17, 17, 17, 17, 17)
	want := w.Checksum()
	check.Equal(t, "registered, then loaded", early.Checksum(), want)
	check.Equal(t, "loaded, then registered", late.Checksum(), want)
	check.OK(t, ring.Rewind(checkpoint))
	check.Slice(t, "rewound cells", f.Read(), 1, 1, 1, 1, 9, 1)
	check.OK(t, s.Step(1))
	check.Equal(t, "replayed", w.Checksum(), want)
	for _, w := range []*store.World{w, early, late} {
		w.Restart()
		check.Equal(t, "restarted", w.Checksum(), fresh)
	}
}

func TestASnapshotOfAnotherShapeIsAnError(t *testing.T) {
	saved, early, late := store.NewWorld(), store.NewWorld(), store.NewWorld()
	register(t, saved, "test.field", lattice.Shape{Width: 2, Height: 2}, 1)
	f := register(t, early, "test.field", small, 1)
	f.Set(1, 7)
	check.Error(t, fileOf(t, saved).Load(early), "holds 4 cells as 2 × 2, but is used as 3 × 2")
	check.Slice(t, "cells after the refusal", f.Read(), 1, 7, 1, 1, 1, 1)
	load(t, late, saved)
	_, err := lattice.Register(late, "test.field", small, 1)
	check.Error(t, err, "holds 4 cells as 2 × 2, but is used as 3 × 2")
}

func TestTransactionsTakeWritesBack(t *testing.T) {
	w := store.NewWorld()
	f, m := register(t, w, "test.field", small, 0), txn.New(w, txn.Options{UndoLimit: 9})
	fresh := w.Checksum()
	set := txn.Register(m, "test.set", func(_ *store.World, n int) error {
		f.Set(0, n)
		return nil
	})
	mixed := txn.Register(m, "test.mixed", func(_ *store.World, err error) error {
		f.Set(1, 2)
		f.Write()[2] = 3
		f.Set(1, 4)
		return err
	})
	check.OK(t, set.Run(1))
	check.Error(t, mixed.Run(errors.New("refused")), "refused")
	check.OK(t, mixed.Run(nil))
	for range 2 {
		check.Slice(t, "done", f.Read(), 1, 4, 3, 0, 0, 0)
		check.OK(t, m.Undo())
		check.Slice(t, "one undone", f.Read(), 1, 0, 0, 0, 0, 0)
		check.OK(t, m.Undo())
		check.Equal(t, "both undone", w.Checksum(), fresh)
		check.OK(t, errors.Join(m.Redo(), m.Redo()))
	}
	w.Restart()
	check.Equal(t, "restarted", w.Checksum(), fresh)
}

func TestUndeclaredWritesAreRefused(t *testing.T) {
	for op, write := range map[string]func(*lattice.Field[int]){"Set": func(f *lattice.Field[int]) { f.Set(0, 1) }, "Write": func(f *lattice.Field[int]) { f.Write() }} {
		w := store.NewWorld()
		f := register(t, w, "test.field", small, 0)
		s := schedule(t, w, 1, task("a", func(*scheduler.Setup) func(scheduler.Task) { return func(scheduler.Task) { write(f) } }))
		check.Error(t, s.Step(1), op+` of the field "test.field" during a step`, "lattice.Writes")
	}
}

func TestAPluginOwnsItsLatticeAndStatsCountsIt(t *testing.T) {
	w, shape := store.NewWorld(), lattice.Shape{Width: 800, Height: 100}
	engine, err := plugin.NewEngine(w, plugin.Options{})
	check.OK(t, err)
	defer func() { check.OK(t, engine.Close()) }()
	before := w.Stats().UsedBytes
	var f *lattice.Field[int64]
	var board *lattice.Board
	check.OK(t, engine.Install(&plugin.Plugin{ID: "test.land", API: plugin.APIVersion(), Install: func(s *plugin.Scope) (err error) {
		register(t, w, s.Name("field"), shape, int64(0)).Set(3, 3)
		f = register(t, w, s.Name("field"), shape, int64(0))
		board, err = lattice.NewBoard(store.Register[lattice.Cell](w, s.Name("cell")), shape)
		return err
	}}))
	check.Equal(t, "the cell that the first handle set", f.Get(3), 3)
	board.Refresh()
	check.Equal(t, "bytes", w.Stats().UsedBytes-before, 80_000*8+80_000*4+80_000/8+8)
	check.OK(t, engine.Uninstall("test.land"))
	check.Equal(t, "bytes afterwards", w.Stats().UsedBytes, before)
	check.Panics(t, "uninstalled", func() { f.Get(3) })
	check.Panics(t, "uninstalled", func() { board.Empty(3) })
}

func TestAToolFindsEveryField(t *testing.T) {
	w := store.NewWorld()
	register(t, w, "test.field", small, uint8(1)).Set(5, 9)
	store.RegisterResource(w, "test.list", []uint8{1})
	var found []string
	for _, typ := range slices.Concat(w.View().Resources(), []*store.Type{store.Register[int](w, "test.n").Type()}) {
		if shape, cells, ok := lattice.Inspect(typ); ok {
			found = append(found, typ.Name())
			check.Equal(t, "shape", shape, small)
			check.Equal(t, "the last cell", cells.Index(5).Uint(), 9)
		}
	}
	check.Slice(t, "fields", found, "test.field")
}

func TestDrawStretchesOnePlane(t *testing.T) {
	f := register(t, store.NewWorld(), "test.field", lattice.Shape{Width: 2, Height: 2, Depth: 2}, uint8(0))
	copy(f.Write(), []uint8{1, 2, 3, 4, 5, 6, 7, 8})
	picture, grey := image.NewGray(image.Rect(10, 10, 14, 12)), func(n uint8) color.Color { return color.Gray{n} }
	f.Draw(picture, 1, grey)
	check.Slice(t, "pixels", picture.Pix, 5, 5, 6, 6, 7, 7, 8, 8)
	check.Panics(t, "plane 2", func() { f.Draw(picture, 2, grey) })
}
