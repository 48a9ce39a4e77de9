package diff_test

import (
	"bytes"
	"testing"
	"time"

	"github.com/swath-ecs/swath/graph"
	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/lattice"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/snapshot"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/relation"
)

func TestMain(m *testing.M) { check.MainSeeded(m, 300) }

type (
	body struct {
		Pos   struct{ X, Y float32 }
		alive bool // with padding after it
		Slots [3]int16
		Foe   store.Entity
	}
	pack struct {
		Name  string
		List  []int32
		Bag   map[string]float64
		Since time.Time
		Chain *chain
	}
	chain struct {
		N    int
		Next *chain
	}
	soil struct {
		Water float32
		Seeds uint8
	}
)

// A fixture has some of all that a world can hold.
type fixture struct {
	*store.World
	body    store.Component[body]
	pack    store.Component[pack]
	stun    store.Component[int8]
	tag     store.Component[struct{}]
	picked  store.Component[int]
	score   store.Resource[[2]uint64]
	parent  *relation.OneToMany
	friends *relation.ManyToMany
	roads   *graph.Graph[float32]
	soil    *lattice.Field[soil]
	e       []store.Entity
}

func newFixture() *fixture {
	w := store.NewWorld()
	f := &fixture{
		World: w, body: store.Register[body](w, "t.body"), pack: store.Register[pack](w, "t.pack"),
		stun: store.Register[int8](w, "t.stun", store.Switchable()), tag: store.Register[struct{}](w, "t.tag"),
		picked: store.Register[int](w, "t.picked", store.Transient()), score: store.RegisterResource(w, "t.score", [2]uint64{}),
		parent: relation.NewOneToMany(w, "t.parent", relation.Unlink), friends: relation.NewManyToMany(w, "t.friends", relation.Unlink),
		roads: graph.NewUndirected[float32](w, "t.roads"),
	}
	scheduler.ClockOf(w)
	f.soil, _ = lattice.Register(w, "t.soil", lattice.Shape{Width: 5, Height: 4, Depth: 2}, soil{})
	for range 6 {
		f.e = append(f.e, w.Spawn(f.body.Of(body{}), f.pack.Of(pack{
			List: []int32{1, 2}, Bag: map[string]float64{"ore": 1}, Since: time.Unix(0, 0).UTC(), Chain: &chain{1, &chain{2, &chain{N: 3}}},
		})))
	}
	f.stun.Add(f.e[2], -1)
	f.friends.Link(f.e[0], f.e[1])
	_ = f.roads.Set(graph.Edge[float32]{From: f.e[1], To: f.e[2], Value: 7})
	return f
}

func saved(t interface{ Fatal(...any) }, w *store.World) []byte {
	var file bytes.Buffer
	if err := snapshot.Save(&file, w); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// stranger returns w as a program would load it that has none of its types.
func stranger(t interface{ Fatal(...any) }, w *store.World) *store.World {
	return loaded(t, saved(t, w))
}

func loaded(t interface{ Fatal(...any) }, data []byte) *store.World {
	w := store.NewWorld()
	f, err := snapshot.Open(bytes.NewReader(data), int64(len(data)), snapshot.Limits{})
	if err == nil {
		err = f.Load(w)
	}
	if err != nil {
		t.Fatal(err)
	}
	return w
}
