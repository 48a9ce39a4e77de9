package store_test

import (
	"math"
	"reflect"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/store"
)

func checksumOf[T any](v T, options ...store.Option) uint64 {
	w := store.NewWorld()
	w.Spawn(store.Register[T](w, "test.value", options...).Of(v))
	return w.Checksum()
}

func TestChecksumSeesEveryBit(t *testing.T) {
	w := newFixture()
	rows := w.SpawnBatch(5, w.pos.Of(vec{}))
	seen := map[uint64]bool{w.Checksum(): true}
	lanes := store.LanesOf[float32](w.pos).Write(rows)
	for i := range lanes {
		for bit := range 32 {
			lanes[i] = math.Float32frombits(1 << bit)
			seen[w.Checksum()] = true
		}
		lanes[i] = 0
	}
	check.Equal(t, "distinct checksums", len(seen), 1+len(lanes)*32)
}

func TestChecksumSeesStructure(t *testing.T) {
	w := newFixture()
	turn := store.RegisterResource(w.World, "test.turn", 0)
	e := w.numbered(2)[0]
	seen := map[uint64]bool{w.Checksum(): true}
	for i, change := range []func(){
		func() { w.tag.Add(e, tag{}) },
		func() { w.tag.Remove(e) }, // leaves the rows in another order
		func() { w.Disable(e) },
		func() { turn.Set(1) },
		func() { w.Spawn() },
	} {
		change()
		seen[w.Checksum()] = true
		check.Equal(t, "distinct checksums", len(seen), i+2)
	}
}

func TestChecksumIgnoresPadding(t *testing.T) {
	type padded struct {
		A uint8
		B uint32
	}
	w := store.NewWorld()
	c := store.Register[padded](w, "test.value")
	p := c.Ptr(w.Spawn(c.Of(padded{1, 2})))
	raw := reflect.NewAt(reflect.TypeFor[[8]byte](), reflect.ValueOf(p).UnsafePointer()).Elem()
	raw.Index(2).SetUint(0xff)
	check.Equal(t, "checksum", w.Checksum(), checksumOf(padded{1, 2}))
}

func TestChecksumIgnoresNaNPayloadsAndTransientData(t *testing.T) {
	check.Equal(t, "float32", checksumOf(math.Float32frombits(0x7fc00001)), checksumOf(math.Float32frombits(0xffc00200)))
	a, b := math.NaN(), math.Float64frombits(0xfff8000000000123)
	check.Equal(t, "float64", checksumOf(a), checksumOf(b))
	check.Equal(t, "in a slice", checksumOf([]float64{a}), checksumOf([]float64{b}))
	check.Equal(t, "transient", checksumOf(1, store.Transient()), checksumOf(2, store.Transient()))
}

func TestChecksumFollowsPointers(t *testing.T) {
	type node struct {
		Next  *node
		Links map[string]*node
		Any   any
	}
	ring := func(n int) *node {
		a := &node{Any: n}
		a.Next = &node{Next: a, Links: map[string]*node{"a": a, "b": {Next: a}, "c": nil}}
		return a
	}
	check.Equal(t, "equal contents", checksumOf(ring(1)), checksumOf(ring(1)))
	check.Equal(t, "other contents agree", checksumOf(ring(1)) == checksumOf(ring(2)), false)
}

// The constant holds every platform to the same result.
func TestChecksumIgnoresOrderOfRegistration(t *testing.T) {
	for _, order := range [][2]string{{"test.a", "test.b"}, {"test.b", "test.a"}} {
		w := store.NewWorld()
		for _, name := range order {
			w.Reserve(1, store.Register[int](w, name))
			store.RegisterResource(w, name+".resource", name)
		}
		a, b := store.Register[int](w, "test.a"), store.Register[int](w, "test.b")
		w.Spawn(b.Of(-1))
		w.Spawn(a.Of(2), b.Of(3))
		w.Spawn(a.Of(4))
		check.Equal(t, "checksum", w.Checksum(), 7354221444442337728)
	}
}
