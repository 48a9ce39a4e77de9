package snapshot_test

import (
	"math"

	"github.com/swath-ecs/swath/internal/snapfile"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/snapshot"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/relation"
)

// numbers has every kind of number, and padding.
type numbers struct {
	On   bool
	I64  int64
	I8   int8
	I16  int16
	I32  int32
	U8   uint8
	U16  uint16
	U32  uint32
	U64  uint64
	Int  int
	Uint uint
	F32  float32
	F64  float64
	C    complex64
	Pair [2]struct {
		A uint8
		B int32
	}
}

type node struct {
	Label    string
	weight   int8
	Friend   store.Entity
	Next     *node
	Children []node
	Stock    map[string][]float64
	Set      map[int16]struct{}
	Units    []struct{}
}

type settings struct {
	Title string
	Level int
}

// A sample is a world with one of everything that a file can hold.
type sample struct {
	*store.World
	pos      store.Component[vec]
	numbers  store.Component[numbers]
	node     store.Component[node]
	tag      store.Component[struct{}]
	settings store.Resource[settings]
	parent   *relation.OneToMany
	likes    *relation.ManyToMany
}

func newSample() *sample { return registerSample(store.NewWorld()) }

func registerSample(w *store.World) *sample {
	return &sample{
		World:    w,
		pos:      store.Register[vec](w, "t.position"),
		numbers:  store.Register[numbers](w, "t.numbers"),
		node:     store.Register[node](w, "t.node"),
		tag:      store.Register[struct{}](w, "t.tag"),
		settings: store.RegisterResource(w, "t.settings", settings{Title: "new"}),
		parent:   relation.NewOneToMany(w, "t.parent", relation.Unlink),
		likes:    relation.NewManyToMany(w, "t.likes", relation.Unlink),
	}
}

func someNumbers(n int) numbers {
	v := numbers{
		On: n%2 == 1, I64: math.MinInt64, I8: -1, I16: -2, I32: -3, U8: 255, U16: 65535, U32: math.MaxUint32,
		U64: math.MaxUint64, Int: -n, Uint: 4e9, F32: 0.1, F64: math.Inf(-1), C: complex(1, -2),
	}
	v.Pair[1].A, v.Pair[1].B = 7, -8
	return v
}

func someNode(friend store.Entity) node {
	return node{
		Label: "é", weight: -5, Friend: friend,
		Next:     &node{Children: []node{}},
		Children: []node{{Label: "child"}},
		Stock:    map[string][]float64{"b": {1, 2}, "a": nil, "c": {}},
		Set:      map[int16]struct{}{-1: {}, 1: {}, 256: {}},
		Units:    make([]struct{}, 2),
	}
}

var sampleChunks = []snapshot.Chunk{
	{Type: snapfile.SceneChunk, Data: []byte("scene")},
	{Type: snapshot.PluginChunk + 1, Plugin: "t.paint", Kind: 2, Version: 3, Data: []byte{0, 255}},
}

// fill gives the sample the contents of testdata/v1.swath, so it must not change.
func (s *sample) fill() *sample {
	s.SetSeed(7)
	scheduler.ClockOf(s.World).Set(scheduler.Clock{Frame: 12, Dt: 0.5})
	s.settings.Set(settings{"saved", -3})
	a := s.Spawn(s.pos.Of(vec{1, 2, 3}), s.tag.Of(struct{}{}))
	gone := []store.Entity{s.Spawn(), s.Spawn(), s.Spawn()}
	b := s.Spawn(s.numbers.Of(someNumbers(1)), s.node.Of(someNode(a)), s.parent.To(a))
	for _, e := range gone {
		s.Destroy(e)
	}
	c := s.Spawn(s.pos.Of(vec{4, 5, 6}), s.tag.Of(struct{}{}))
	s.Disable(c)
	s.likes.Link(c, a)
	s.likes.Link(a, b)
	return s
}
