package snapshot_test

import (
	"bytes"
	"math"
	"reflect"
	"testing"
	"unsafe"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/snapshot"
	"github.com/swath-ecs/swath/store"
)

func converts[Old, New any](t *testing.T, old Old, want New, options ...snapshot.Option) {
	t.Helper()
	got, err := loadValue[New](saveValue(t, old), options...)
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%+v loads as %+v, %v; want %+v", old, got, err, want)
	}
}

func survives[T any](t *testing.T, value T) {
	t.Helper()
	converts(t, value, value)
}

func TestValuesSurvive(t *testing.T) {
	type list []list
	type link *int
	n := 5
	survives(t, someNumbers(1))
	survives(t, someNode(3))
	survives(t, true)
	survives(t, "\xff\x00")
	survives(t, [2]string{"a", ""})
	survives(t, []bool{true, false})
	survives(t, list{{}, nil, {{}}})
	survives(t, link(&n))
	survives(t, map[vec]*vec{{X: 1}: nil, {Y: 1}: {Z: 2}})
	survives(t, map[struct{}]struct{}{{}: {}})
	survives(t, [300]numbers{299: someNumbers(3)})
	survives(t, struct {
		_ [0]func()
		_ int32
		A [0]int64
		B complex128
	}{B: 2i})
}

func TestFieldsMatchByName(t *testing.T) {
	type (
		oldInner struct{ A, B, Gone int32 }
		newInner struct{ Fresh, B, A int32 }
		old      struct {
			Gone  []string
			Inner oldInner
			List  []oldInner
			Table map[string]*oldInner
			Count int
		}
		current struct {
			Count int64
			Table map[string]*newInner
			Fresh string
			List  []newInner
			Inner newInner
		}
	)
	before, after := oldInner{1, 2, 3}, newInner{0, 2, 1}
	converts(t, before, after)
	converts(t, struct{}{}, newInner{})
	converts(t, before, struct{}{})
	converts(t, struct{ Gone, Kept bool }{true, true}, struct{ Kept, Fresh bool }{true, false})
	converts(t,
		old{[]string{"x"}, before, []oldInner{before}, map[string]*oldInner{"k": &before}, 9},
		current{9, map[string]*newInner{"k": &after}, "", []newInner{after}, after})
}

func TestAChangedTypeNeedsAMigration(t *testing.T) {
	type (
		v1 struct{ Stats []struct{ Health int32 } }
		v2 struct{ Stats []struct{ Health float64 } }
		v3 struct{ Stats float64 }
		v4 struct{ Total float64 }
	)
	first := v1{[]struct{ Health int32 }{{3}}}
	_, err := loadValue[v2](saveValue(t, first))
	check.Error(t, err, `component "t.value"`, "field Stats.Health", "int32", "float64", "Migrate")
	_, err = loadValue[[3]int](saveValue(t, [2]int{}))
	check.Error(t, err, "[2]int64", "[3]int64")

	from1 := snapshot.Migrate("t.value", func(old v1) v3 { return v3{float64(old.Stats[0].Health)} })
	from2 := snapshot.Migrate("t.value", func(old v2) v3 { return v3{-old.Stats[0].Health} })
	converts(t, first, v3{3}, from2, from1)
	converts(t, v2{[]struct{ Health float64 }{{4}}}, v3{-4}, from2, from1)
	converts(t, v3{5}, v3{5}, from2, from1)
	converts(t, struct {
		Stats []struct{ Health int32 }
		Extra bool
	}{Stats: first.Stats}, v3{3}, from2, from1)
	// Without the migration, a renamed field would load as zero.
	converts(t, v3{6}, v4{6}, snapshot.Migrate("t.value", func(old v3) v4 { return v4{old.Stats} }))

	_, err = loadValue[v2](saveValue(t, first), from1)
	check.Error(t, err, "migration", "registered type")
}

func TestIntsHave64Bits(t *testing.T) {
	got, err := loadValue[struct{ N int }](saveValue(t, struct{ N int64 }{1 << 40}))
	if math.MaxInt == math.MaxInt32 {
		check.Error(t, err, "field N", "does not fit")
	} else if err != nil || int64(got.N) != 1<<40 {
		t.Errorf("got %d, %v", got.N, err)
	}
}

func TestPaddingIsNotSaved(t *testing.T) {
	type padded struct {
		A uint8
		B uint32
	}
	w := store.NewWorld()
	c := store.Register[padded](w, "t.value")
	e := w.Spawn(c.Of(padded{1, 2}))
	clean := save(t, w)
	(*[8]byte)(unsafe.Pointer(c.Ptr(e)))[2] = 0xaa
	if !bytes.Equal(save(t, w), clean) {
		t.Error("padding changed the file")
	}
}

func refused[T any](t *testing.T, value T, parts ...string) {
	t.Helper()
	for kind, put := range map[string]func(*store.World, ...store.Option){
		"component": func(w *store.World, o ...store.Option) { w.Spawn(store.Register[T](w, "t.bad", o...).Of(value)) },
		"resource":  func(w *store.World, o ...store.Option) { store.RegisterResource(w, "t.bad", value, o...) },
	} {
		w, file := store.NewWorld(), new(bytes.Buffer)
		ring := snapshot.NewRing(w, 1)
		earlier := checkpoint(t, ring)
		put(w)
		parts := append([]string{kind + ` "t.bad"`, "Transient"}, parts...)
		if check.Error(t, snapshot.Save(file, w), parts...); file.Len() > 0 {
			t.Errorf("%d bytes were written", file.Len())
		}
		_, err := ring.Checkpoint()
		check.Error(t, err, parts...)
		check.OK(t, ring.Rewind(earlier))

		w = store.NewWorld()
		put(w, store.Transient())
		save(t, w)
		checkpoint(t, snapshot.NewRing(w, 1))
	}
}

func TestWhatCannotBeStoredIsRefused(t *testing.T) {
	refused(t, struct{ On struct{ Click func() } }{}, "field On.Click", "func()")
	refused(t, struct{ Inbox []chan int }{}, "field Inbox", "chan int")
	refused(t, struct{ Extra map[string]any }{}, "field Extra", "interface")
	loop := &node{}
	loop.Next = loop
	refused(t, *loop, "field Next:", "cycle")
	type web map[string]web
	tangle := web{}
	tangle["self"] = tangle
	refused(t, struct{ Web web }{tangle}, "field Web:", "cycle")
}

func TestTheLongestChainThatSavesLoads(t *testing.T) {
	type chain struct{ Next *chain }
	var c chain
	for range 10_000 {
		rest := c
		c = chain{&rest}
	}
	survives(t, c)
	refused(t, chain{&c}, "10000")
}
