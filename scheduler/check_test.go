package scheduler_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

type kit struct {
	Size  struct{ W, H int }
	Tools []int
	Bag   map[string]*int
}

func newKit() kit { return kit{Tools: []int{1, 2}, Bag: map[string]*int{"ore": new(3)}} }

// A scene has something of each kind to write to, and a victim.
type checkScene struct {
	*fixture
	kit      store.Component[kit]
	stun     store.Component[int]
	depot    store.Resource[kit]
	entities []store.Entity
	victim   store.Entity
}

func newCheckScene() *checkScene {
	f := &checkScene{fixture: newFixture()}
	f.kit, f.stun = store.Register[kit](f.World, "t.kit"), store.Register[int](f.World, "t.stun", store.Switchable())
	f.depot = store.RegisterResource(f.World, "t.depot", newKit())
	f.entities = slices.Concat(f.populate(100), f.populate(200, f.kit.Of(kit{})))
	for _, e := range f.entities[100:] {
		f.kit.Set(e, newKit())
	}
	f.victim = f.entities[250]
	f.stun.Add(f.victim, 1)
	return f
}

// atVictim returns a tile step that calls wrong on the victim's row, in the second frame.
func (f *checkScene) atVictim(s *scheduler.Setup, wrong func(t scheduler.Tile, row int)) scheduler.Step {
	return s.EachTile(func(t scheduler.Tile) {
		if row := slices.Index(t.Entities(), f.victim); row >= 0 && t.Frame() == 1 {
			wrong(t, row)
		}
	})
}

func secondTime(wrong func()) func(scheduler.Task) error {
	return func(t scheduler.Task) error {
		if t.Frame() == 1 {
			wrong()
		}
		return nil
	}
}

type misdeed = func(*checkScene, *scheduler.Setup) scheduler.Step

func throughReads[T any](of func(*checkScene) store.Component[T], wrong func(*T)) misdeed {
	return func(f *checkScene, s *scheduler.Setup) scheduler.Step {
		column := scheduler.Reads(s, of(f))
		return f.atVictim(s, func(t scheduler.Tile, row int) { wrong(&column.In(t)[row]) })
	}
}

func TestCheckNamesAWrongWrite(t *testing.T) {
	kits := func(f *checkScene) store.Component[kit] { return f.kit }
	numbers := func(f *checkScene) store.Component[float32] { return f.a }
	pings := scheduler.NewEvent[kit]("t.pings")
	const readOnly = " of entity 250v1, which it may only read: "
	for name, c := range map[string]struct {
		create misdeed
		want   string
	}{
		"column":  {throughReads(numbers, func(a *float32) { *a = -1 }), `the component "t.a"` + readOnly + "the value went from 152 to -1"},
		"field":   {throughReads(kits, func(k *kit) { k.Size.H++ }), `the component "t.kit"` + readOnly + "Size.H went from 0 to 1"},
		"slice":   {throughReads(kits, func(k *kit) { k.Tools[1]++ }), readOnly + "Tools[1] went from 2 to 3"},
		"pointer": {throughReads(kits, func(k *kit) { *k.Bag["ore"]++ }), readOnly + `Bag["ore"] went from 3 to 4`},
		"map":     {throughReads(kits, func(k *kit) { delete(k.Bag, "ore") }), readOnly + `Bag["ore"] went from &3 to absent`},
		"switchable": {throughReads(func(f *checkScene) store.Component[int] { return f.stun }, func(n *int) { *n = 0 }),
			`"t.stun"` + readOnly + "the value went from 1 to 0"},
		"route": {func(f *checkScene, s *scheduler.Setup) scheduler.Step {
			s.Follows(&fixedRoute{stops: scheduler.Stops{Entities: []store.Entity{f.entities[3], 0, f.victim, f.entities[1]}}})
			return throughReads(numbers, func(a *float32) { *a = -1 })(f, s)
		}, `"t.a"` + readOnly + "the value went from 152 to -1"},
		"beside an accumulator": {func(f *checkScene, s *scheduler.Setup) scheduler.Step {
			a, gifts := scheduler.Reads(s, f.a), scheduler.Accumulates(s, scheduler.Into(f.a, scheduler.Sum[float32]))
			return s.EachTile(func(t scheduler.Tile) {
				gifts.Add(t, f.entities[0], 1)
				if row := slices.Index(t.Entities(), f.victim); row >= 0 && t.Frame() == 1 {
					a.In(t)[row] = -1
				}
			})
		}, `"t.a"` + readOnly + "the value went from 152 to -1"},
		"handles": {func(f *checkScene, s *scheduler.Setup) scheduler.Step {
			return f.atVictim(s, func(t scheduler.Tile, row int) { t.Entities()[row]++ })
		}, "the list of a table's entities, which it may only read: the value went from 250v1 to 251v1"},
		"lookup": {func(f *checkScene, s *scheduler.Setup) scheduler.Step {
			reader := scheduler.LooksUp(s, f.kit)
			return s.Task(secondTime(func() { k, _ := reader.Get(f.victim); k.Tools[0] = 7 }))
		}, readOnly + "Tools[0] went from 1 to 7"},
		"resource": {func(f *checkScene, s *scheduler.Setup) scheduler.Step {
			depot := scheduler.ReadsResource(s, f.depot)
			return s.Task(secondTime(func() { depot.Tools[0] = 7 }))
		}, `the resource "t.depot", which it may only read: Tools[0] went from 1 to 7`},
		"undeclared": {func(f *checkScene, s *scheduler.Setup) scheduler.Step {
			return s.Task(secondTime(func() { f.depot.Get().Bag["gem"] = nil }))
		}, `the resource "t.depot", which it has not declared: Bag["gem"] went from absent to nil`},
		"event": {func(_ *checkScene, s *scheduler.Setup) scheduler.Step {
			inbox := scheduler.Receives(s, pings)
			return s.Task(secondTime(func() { inbox.Events()[0].Size.W = 5 }))
		}, `an event "t.pings", which it may only read: Size.W went from 0 to 5`},
		"exclusive": {func(f *checkScene, s *scheduler.Setup) scheduler.Step {
			q, wrong := s.Query(store.With(f.kit)), func(rows store.Rows) { f.b.Read(rows)[150] = 4 }
			return s.Exclusive(func(w *store.World, t scheduler.Task) error {
				f.b.Set(f.entities[100], 9)
				w.SpawnBatch(500, f.a.Of(0), f.b.Of(1), f.red.Of(struct{}{}))
				return secondTime(func() {
					for rows := range q.Tables() {
						wrong(rows)
					}
				})(t)
			})
		}, `the component "t.b" of entity 250v1 without opening it for writing: the value went from 0 to 4`},
		"exclusive resource": {func(f *checkScene, s *scheduler.Setup) scheduler.Step {
			depot := scheduler.ReadsResource(s, f.depot)
			return s.Exclusive(func(_ *store.World, t scheduler.Task) error { return secondTime(func() { depot.Size.W++ })(t) })
		}, `the resource "t.depot" without opening it for writing: Size.W went from 0 to 1`},
	} {
		for _, o := range ways[1:3] {
			f := newCheckScene()
			o.Check = true
			s := start(t, f.World, o, scheduler.Chain(
				mapping("before", f.a, increment),
				scheduler.System{Name: "ping", Create: func(s *scheduler.Setup) scheduler.Step {
					emitter := scheduler.Emits(s, pings)
					return s.Task(func(t scheduler.Task) error { emitter.Emit(t, kit{}); return nil })
				}},
				scheduler.System{Name: name, Create: func(s *scheduler.Setup) scheduler.Step { return c.create(f, s) }},
				mapping("later", f.a, func(a float32) float32 { return a }))...)
			step(t, s, 1)
			check.Error(t, s.Step(1), fmt.Sprintf("system %q: changed ", name), c.want)
		}
	}
}

func TestAWrongWriteIsAnErrorWithFieldsAndGetsItsStamp(t *testing.T) {
	f := newCheckScene()
	s := start(t, f.World, scheduler.Options{Check: true}, scheduler.System{Name: "typo", Create: func(s *scheduler.Setup) scheduler.Step {
		return throughReads(func(f *checkScene) store.Component[kit] { return f.kit }, func(k *kit) { k.Size.W = 2 })(f, s)
	}})
	step(t, s, 1)
	mark := f.Mark()
	write, ok := errors.AsType[*scheduler.WriteError](s.Drive(1, func(tier *scheduler.Tier) error { return tier.Run("typo") }))
	if !ok || write.Name != "t.kit" || write.Entity != f.victim || write.Field != "Size.W" || write.Old != "0" || write.New != "2" {
		t.Fatalf("the error is %+v", write)
	}
	stamped := false
	for rows := range f.Query(store.With(f.kit)).Tables() {
		for changed := range rows.Changed(f.kit, mark) {
			stamped = stamped || slices.Contains(changed.Entities(), f.victim)
		}
	}
	check.Equal(t, "the write is stamped, for a rewind to take back", stamped, true)
}

func TestCheckSeesAWriteInTinyTables(t *testing.T) {
	f := newCheckScene()
	for i := range 20 {
		f.victim = f.Spawn(f.c.Of(0), store.Register[struct{}](f.World, fmt.Sprint("t.tag", i)).Of(struct{}{}))
	}
	s := start(t, f.World, scheduler.Options{Check: true}, scheduler.System{Name: "typo", Create: func(s *scheduler.Setup) scheduler.Step {
		s.Blind()
		return throughReads(func(f *checkScene) store.Component[float32] { return f.c }, func(c *float32) { *c = 1 })(f, s)
	}})
	step(t, s, 1)
	check.Error(t, s.Step(1), `"t.c" of entity 319v1`)
}
