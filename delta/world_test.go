package delta_test

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/delta"
	"github.com/swath-ecs/swath/graph"
	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/lattice"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/relation"
)

type vec struct{ X, Y, Z float32 }

// stats has padding, and a number whose size depends on the platform.
type stats struct {
	Awake bool
	Level int
	Foe   store.Entity
}

type bag struct {
	Items []string
	Coins map[string]int32
	Spare *vec
}

func (b bag) String() string { return fmt.Sprint(b.Items, b.Items == nil, b.Coins, b.Spare) }

// A game is a world with every kind of type.
type game struct {
	*store.World
	position store.Component[vec]
	stats    store.Component[stats]
	name     store.Component[string]
	bag      store.Component[bag]
	boss     store.Component[struct{}]
	stunned  store.Component[uint8]
	burning  store.Component[struct{}]
	shout    store.Component[string]
	selected store.Component[int32]
	parent   *relation.OneToMany
	likes    *relation.ManyToMany
	roads    *graph.Graph[stats]
	wires    *graph.Graph[struct{}]
	score    store.Resource[int64]
	news     store.Resource[[]string]
	heat     *lattice.Field[uint16]
}

func newGame(t testing.TB) *game {
	w := store.NewWorld()
	heat, err := lattice.Register[uint16](w, "g.heat", lattice.Shape{Width: 9, Height: 8}, 0)
	check.OK(t, err)
	return &game{
		World:    w,
		position: store.Register[vec](w, "g.position"),
		stats:    store.Register[stats](w, "g.stats"),
		name:     store.Register[string](w, "g.name"),
		bag:      store.Register[bag](w, "g.bag"),
		boss:     store.Register[struct{}](w, "g.boss"),
		stunned:  store.Register[uint8](w, "g.stunned", store.Switchable()),
		burning:  store.Register[struct{}](w, "g.burning", store.Switchable()),
		shout:    store.Register[string](w, "g.shout", store.Switchable()),
		selected: store.Register[int32](w, "g.selected", store.Transient()),
		parent:   relation.NewOneToMany(w, "g.parent", relation.Cascade),
		likes:    relation.NewManyToMany(w, "g.likes", relation.Cascade),
		roads:    graph.NewDirected[stats](w, "g.roads"),
		wires:    graph.NewUndirected[struct{}](w, "g.wires"),
		score:    store.RegisterResource(w, "g.score", int64(0)),
		news:     store.RegisterResource(w, "g.news", []string(nil)),
		heat:     heat,
	}
}

func entitiesOf(w *store.World) []store.Entity {
	return slices.Collect(w.Query(store.IncludeDisabled()).Entities())
}

// A fact is a value of an entity, a link or a resource. Without a name, it is that the entity lives.
type fact struct {
	name           string
	entity, target store.Entity
}

// factsOf describes as much of a world as some types and entities make up, without the help of package delta.
func factsOf(w *store.World, sends func(*store.Type) bool, sees func(store.Entity) bool) map[fact]string {
	facts := make(map[fact]string)
	for _, e := range slices.DeleteFunc(entitiesOf(w), func(e store.Entity) bool { return !sees(e) }) {
		facts[fact{entity: e}] = fmt.Sprint("enabled ", w.Enabled(e))
		for _, t := range w.ComponentsOf(e) {
			if value, _ := t.Get(e); sends(t) && (t.Role() != store.RoleOneToMany || sees(value.(store.Entity))) {
				facts[fact{name: t.Name(), entity: e}] = fmt.Sprint(value)
			}
		}
	}
	for t := range w.AllTypes() {
		switch {
		case !sends(t) || t.Name() == "swath.replica":
		case t.Role() == store.RoleResource:
			value, _ := t.Get(0)
			facts[fact{name: t.Name()}] = fmt.Sprint(value)
		case t.Role() == store.RoleManyToMany:
			values, i := t.LinkValues(), 0
			for source, target := range t.Links() {
				if sees(source) && sees(target) {
					facts[fact{t.Name(), source, target}] = fmt.Sprint(values.At(i))
				}
				i++
			}
		}
	}
	return facts
}

func simulated(t *store.Type) bool { return !t.Transient() }

func everyEntity(store.Entity) bool { return true }

func sameFacts(t testing.TB, what string, got, want map[fact]string) {
	t.Helper()
	if maps.Equal(got, want) {
		return
	}
	all := maps.Clone(got)
	maps.Copy(all, want)
	for f := range all {
		g, has := got[f]
		if w, wanted := want[f]; g != w || has != wanted {
			t.Errorf("%s: %v is %q (%v), want %q (%v)", what, f, g, has, w, wanted)
		}
	}
	t.FailNow()
}

// A pipe joins one world to another.
type pipe struct {
	t        testing.TB
	from, to *store.World
	source   *delta.Source
	feed     *delta.Feed
	replica  *delta.Replica
}

func newPipe(t testing.TB, from, to *store.World, filter delta.Filter, options delta.Options) *pipe {
	source := delta.NewSource(from)
	return &pipe{t, from, to, source, source.NewFeed(filter), delta.NewReplica(to, options)}
}

// next returns the delta of a new capture.
func (p *pipe) next() []byte {
	p.t.Helper()
	p.source.Capture()
	data, err := p.feed.Append(nil)
	check.OK(p.t, err)
	return data
}

// sync delivers the next delta and its acknowledgement, and returns its size.
func (p *pipe) sync() int {
	p.t.Helper()
	data := p.next()
	check.OK(p.t, p.replica.Apply(data))
	check.OK(p.t, p.feed.Ack(p.replica.Version()))
	return len(data)
}

func (p *pipe) checkEqual() {
	p.t.Helper()
	sameFacts(p.t, "the replica", factsOf(p.to, simulated, everyEntity), factsOf(p.from, simulated, everyEntity))
}

func has[T any](t testing.TB, c store.Component[T], e store.Entity, want T) {
	t.Helper()
	if got, ok := c.Get(e); !ok || !reflect.DeepEqual(got, want) {
		t.Fatalf("%s of %v = %v, %v; want %v", c.Type().Name(), e, got, ok, want)
	}
}
