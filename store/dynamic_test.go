package store_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/txn"
)

type unit struct {
	Pos    struct{ X, Y float32 }
	Slots  [2]uint8
	_      int32
	name   string
	Target store.Entity
}

func TestFieldsAreListedAndReadAsColumns(t *testing.T) {
	w := store.NewWorld()
	units := store.Register[unit](w, "t.unit")
	rows := w.SpawnBatch(3, units.Of(unit{name: "orc"}))
	for i := range 3 {
		units.Write(rows)[i].Pos.Y = float32(i)
	}
	typ := w.View().Lookup("t.unit")
	var listed []string
	for _, f := range typ.Fields() {
		listed = append(listed, fmt.Sprint(f.Path, " ", f.GoType.Kind()))
	}
	check.Slice(t, "fields", listed, "Pos.X float32", "Pos.Y float32", "Slots[0] uint8", "Slots[1] uint8", "name string", "Target uint64")

	heights := typ.Read(rows).Field(typ.Fields()[1])
	got, err := store.AppendColumn[float32](nil, heights.Slice(1, 3))
	check.OK(t, err)
	check.Slice(t, "heights", got, 1, 2)
	check.Equal(t, "an unexported field", typ.Read(rows).Field(typ.Fields()[4]).At(2).String(), "orc")

	_, err = store.AppendColumn[float64](nil, heights)
	check.Equal(t, "whether it is ErrWrongType", errors.Is(err, store.ErrWrongType), true)
	check.Error(t, err, "holds float32, not float64")
	check.Panics(t, "another type", func() { store.Register[int](w, "t.int").Type().Make(1).Field(typ.Fields()[1]) })
	check.Panics(t, "needs whole values", func() { heights.Value(0) })
	check.Panics(t, "holds pointers", func() { typ.Read(rows).Bytes() })
	check.Panics(t, "out of range", func() { heights.At(3) })
}

func TestValuesOfRunTimeTypesGoThroughHooks(t *testing.T) {
	w := store.NewWorld()
	health := store.Register[int32](w, "t.health")
	var heard []int32
	health.OnAdd(func(_ store.Entity, value int32) { heard = append(heard, value) })
	typ, e := w.Lookup("t.health"), w.Spawn()
	of := func(value int32) store.Value {
		v, err := typ.Of(value)
		check.OK(t, err)
		return v
	}
	check.Equal(t, "Set before Add", w.Set(e, of(1)), false)
	check.Equal(t, "Add", w.Add(e, of(2)), true)
	check.Equal(t, "Set", w.Set(e, of(3)), true)
	w.Spawn(of(4))
	got, _ := typ.Get(e)
	check.Equal[any](t, "Get", got, int32(3))
	check.Slice(t, "what the hook heard", heard, 2, 4)
	check.Equal(t, "Remove", w.Remove(e, typ), true)
	_, has := typ.Get(e)
	check.Equal(t, "Get after Remove", has || typ.Has(e), false)
	check.Equal(t, "Lookup of an unknown name", w.Lookup("t.none"), nil)
}

func TestAWrongTypeIsAClearError(t *testing.T) {
	w, other := store.NewWorld(), store.NewWorld()
	health, score := store.Register[int32](w, "t.health"), store.RegisterResource(w, "t.score", 7)
	for _, value := range []any{1, "one", nil} {
		_, err := health.Type().Of(value)
		check.Equal(t, "whether it is ErrWrongType", errors.Is(err, store.ErrWrongType), true)
		check.Error(t, err, `"t.health" holds int32, not `)
	}
	store.Register[float32](other, "t.health")
	_, err := other.RegisterLike(health.Type())
	check.Error(t, err, `"t.health" is a component of type float32 here, but a component of type int32 there`)

	e, nine := w.Spawn(), score.Type().Make(1)
	nine.At(0).SetInt(9)
	check.Panics(t, `"t.score" is a resource`, func() { w.Add(e, nine.Value(0)) })
	check.Panics(t, `"t.health" is a component`, func() { w.SetResource(health.Of(1)) })
	check.Panics(t, "another world", func() { other.Add(other.Spawn(), health.Of(1)) })
	check.Panics(t, "many-to-many", func() { w.SetLink(health.Type(), e, e, true) })
	check.Panics(t, `"t.score" is a resource`, func() { w.SetEach([]store.Entity{e}, nine) })
	check.Panics(t, `"t.score" is a resource`, func() { w.Remove(e, score.Type()) })
	check.Panics(t, "is the world's", func() { score.Type().ReadOne(e).Clear() })
	check.Panics(t, "a column of 0", func() { health.Type().ReadOne(e).At(0) })
	none := w.Lookup("t.none")
	for _, use := range []func(){
		func() { none.Has(e) }, func() { none.Get(e) }, func() { none.Fields() }, func() { none.Make(1) },
		func() { _, _ = none.Of(1) }, func() { _, _ = w.RegisterLike(none) },
	} {
		check.Panics(t, "Lookup", use)
	}
	_, err = nine.CopyAs(health.Type(), nil)
	check.Error(t, err, `"t.health" holds int32, not int`)
	_, err = store.Register[[]int](w, "t.list").Type().Of(nil)
	check.OK(t, err)
	w.SetResource(nine.Value(0))
	check.Equal(t, "score", score.Get(), 9)
}

func TestSetEachStopsAtAnEntityWithoutTheComponent(t *testing.T) {
	w := store.NewWorld()
	numbers := store.Register[int](w, "t.number")
	rows := w.SpawnBatch(50, numbers.Of(-1))
	entities, values := append([]store.Entity(nil), rows.Entities()...), numbers.Type().Make(50)
	for i := range 50 {
		values.At(i).SetInt(int64(i))
	}
	entities[30], entities[31], entities[40] = entities[31], entities[30], w.Spawn()
	before := w.Mark()
	check.Equal(t, "done", w.SetEach(entities, values), 40)
	check.Slice(t, "values", numbers.Read(rows)[29:33], 29, 31, 30, 32)
	check.Slice(t, "values at the stop", numbers.Read(rows)[39:42], 39, -1, -1)
	changed := 0
	for part := range rows.Changed(numbers, before) {
		changed += part.Len()
	}
	check.Equal(t, "changed rows", changed, 50)
	check.NoAllocs(t, "reading and writing by run-time type", func() {
		w.SetEach(entities[:20], values.Slice(20, 40))
		w.Set(entities[0], numbers.Type().ReadOne(entities[1]).Value(0))
	})
}

func TestSetEachOfScatteredRowsStopsAtADeadEntityAndIsRolledBack(t *testing.T) {
	w := store.NewWorld()
	names, tag := store.Register[string](w, "t.name"), store.Register[struct{}](w, "t.tag")
	entities, values := make([]store.Entity, 600), names.Type().Make(600)
	for i := range entities {
		entities[i] = w.Spawn(names.Of("old"))
		if i%2 == 0 {
			tag.Add(entities[i], struct{}{})
		}
		values.At(i).SetString("new")
	}
	w.Destroy(entities[500])
	before := w.Checksum()
	refusal := errors.New("no")
	rename := txn.Register(txn.New(w, txn.Options{}), "t.rename", func(*store.World, int) error {
		check.Equal(t, "done in a transaction", w.SetEach(entities, values), 500)
		return refusal
	})
	check.Equal(t, "refused", errors.Is(rename.Run(0), refusal), true)
	check.Equal(t, "the checksum after the rollback", w.Checksum(), before)

	check.Equal(t, "done", w.SetEach(entities, values), 500)
	last, _ := names.Get(entities[499])
	next, _ := names.Get(entities[501])
	check.Slice(t, "values at the stop", []string{last, next}, "new", "old")
}

func TestSetEachReadsAllValuesBeforeItWrites(t *testing.T) {
	for _, n := range []int{8, 32} {
		w := store.NewWorld()
		numbers := store.Register[int](w, "t.number")
		rows := w.SpawnBatch(n, numbers.Of(0))
		for i := range n {
			numbers.Write(rows)[i] = i
		}
		w.SetEach(rows.Entities()[1:], numbers.Type().Read(rows).Slice(0, n-1))
		check.Slice(t, "values", numbers.Read(rows)[:6], 0, 0, 1, 2, 3, 4)
	}
}

func TestDescribeGivesOneShortLine(t *testing.T) {
	type note struct {
		Text   string
		About  *store.Entity
		Counts map[int8][]uint8
		Do     func()
	}
	w := store.NewWorld()
	other := w.Spawn()
	e := w.Spawn(store.Register[note](w, "t.note").Of(note{"a\nb", &other, map[int8][]uint8{2: {1}, 1: nil}, nil}))
	check.Equal(t, "a note", w.Describe(e), `1v1 {t.note: {Text:"a\nb" About:0v1 Counts:map[1:nil 2:[1]] Do:nil}}`)

	cycle := map[string]any{}
	cycle["a"], cycle["b"] = cycle, cycle
	if line := w.Describe(w.Spawn(store.Register[any](w, "t.any").Of(cycle))); len(line) > 2000 || !strings.Contains(line, "...") {
		t.Errorf("a cycle is printed as %s", line)
	}
}

func TestCopiesKeepCycles(t *testing.T) {
	type ring struct{ Next *ring }
	byMap, bySlice, byPointer := map[string]any{}, make([]any, 1), &ring{}
	byMap["self"], bySlice[0], byPointer.Next = byMap, bySlice, byPointer
	w := store.NewWorld()
	typ := store.RegisterResource(w, "t.cycles", []any{byMap, bySlice, byPointer}).Type()
	copied, err := typ.ReadOne(0).CopyAs(typ, nil)
	check.OK(t, err)
	got, err := store.AppendColumn[[]any](nil, copied)
	check.OK(t, err)
	m, s, p := got[0][0].(map[string]any), got[0][1].([]any), got[0][2].(*ring)
	m["new"] = 1
	check.Equal(t, "entries of the original", len(byMap), 1)
	check.Equal(t, "entries within the copy", len(m["self"].(map[string]any)), 2)
	check.Equal(t, "whether the slice is a new cycle", &s[0].([]any)[0] == &s[0] && &s[0] != &bySlice[0], true)
	check.Equal(t, "whether the pointer is a new cycle", p.Next == p && p != byPointer, true)
}

func TestTheChecksumDoesNotAllocateForEachValue(t *testing.T) {
	w := store.NewWorld()
	w.SpawnBatch(1000, store.Register[any](w, "t.any").Of(1.5))
	counts := store.RegisterResource(w, "t.counts", map[int]int{})
	for i := range 1000 {
		counts.Get()[i] = i
	}
	if n := testing.AllocsPerRun(3, func() { w.Checksum() }); n > 50 {
		t.Errorf("%v allocations", n)
	}
}

func ExampleWorld_Describe() {
	w := store.NewWorld()
	pos := store.Register[struct{ X, Y float32 }](w, "demo.position")
	frozen := store.Register[struct{}](w, "demo.frozen")
	e := w.Spawn(pos.Of(struct{ X, Y float32 }{1, 2}), frozen.Of(struct{}{}))
	w.Disable(w.Spawn(frozen.Of(struct{}{})))

	fmt.Println(w.Describe(e))
	for _, table := range w.TableInfos() {
		fmt.Println(len(table.Components), "components,", table.Len, "entity,", table.Disabled, "disabled,", table.UsedBytes, "bytes")
	}
	// Output:
	// 0v1 {demo.frozen, demo.position: {X:1 Y:2}}
	// 1 components, 1 entity, 1 disabled, 8 bytes
	// 2 components, 1 entity, 0 disabled, 16 bytes
}
