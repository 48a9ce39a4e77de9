package plugin_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/graph"
	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/plugin"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/index"
	"github.com/swath-ecs/swath/store/relation"
	"github.com/swath-ecs/swath/store/txn"
)

var (
	v1        = plugin.Version{Major: 1}
	errBroken = errors.New("broken")
)

func define(id string, install func(*plugin.Scope) error, extends ...string) *plugin.Plugin {
	p := &plugin.Plugin{ID: id, Version: v1, API: v1, Install: install}
	for _, base := range extends {
		p.Extends = append(p.Extends, plugin.Requirement{ID: base, Version: v1})
	}
	if install == nil {
		p.Install = func(*plugin.Scope) error { return nil }
	}
	return p
}

// newEngine has a few entities with the component "game.health".
func newEngine(t *testing.T) *plugin.Engine {
	w := store.NewWorld()
	w.SpawnBatch(5, health(w).Of(10))
	e, err := plugin.NewEngine(w, plugin.Options{Transactions: txn.Options{UndoLimit: 4}})
	check.OK(t, err)
	t.Cleanup(func() { check.OK(t, e.Close()) })
	return e
}

func health(w *store.World) store.Component[int] { return store.Register[int](w, "game.health") }

func state(e *plugin.Engine) string {
	w := e.World()
	return fmt.Sprint(w.Checksum(), len(w.Components()), len(w.Resources()), e.Parts(), e.Plugins(), e.Scheduler().Plan())
}

func writing(name string, c store.Component[int]) scheduler.System {
	return scheduler.System{Name: name, Create: func(s *scheduler.Setup) scheduler.Step {
		column := scheduler.Writes(s, c)
		return s.EachTile(func(t scheduler.Tile) { column.In(t)[0]++ })
	}}
}

// fire registers one of everything, and counts the calls of its callbacks.
func fire(calls *int) *plugin.Plugin {
	return define("acme.fire", func(s *plugin.Scope) error {
		w := s.World()
		heat := store.Register[int](w, s.Name("heat"))
		store.RegisterResource(w, s.Name("wind"), 3)
		index.ByValue(heat)
		litBy := relation.NewOneToMany(w, s.Name("litBy"), relation.Unlink)
		warms := relation.NewManyToMany(w, s.Name("warms"), relation.Unlink)
		w.OnCreate(func(store.Entity) { *calls++ })
		health(w).OnAdd(func(store.Entity, int) { *calls++ })
		s.Engine().Transactions().OnCommit(func(store.View, txn.Commit) { *calls++ })
		txn.Register(s.Engine().Transactions(), s.Name("douse"), func(*store.World, int) error { return nil })
		torch := w.Spawn(heat.Of(900))
		w.SpawnBatch(2, heat.Of(20), litBy.To(torch))
		for e := range w.Query(store.With(health(w))).Entities() {
			warms.Link(e, e)
		}
		return errors.Join(s.AddSystems(writing(s.Name("burn"), heat)), s.AddExtension(plugin.Extension{
			ID: s.Name("crackle"), Update: func(*store.World, scheduler.Task) error { *calls++; return nil },
		}))
	})
}

func TestUninstallLeavesNothingAThousandTimes(t *testing.T) {
	e, calls := newEngine(t), 0
	before := state(e)
	var after [2]store.Stats
	for i := range 1000 {
		check.OK(t, e.Install(fire(&calls)))
		check.OK(t, e.Scheduler().Step(1))
		check.OK(t, e.Uninstall("acme.fire"))
		after[min(i, 1)] = e.World().Stats()
	}
	check.Equal(t, "state", state(e), before)
	check.Equal(t, "statistics", after[1], after[0])

	calls = 0
	w := e.World()
	check.OK(t, txn.Register(e.Transactions(), "game.birth", func(*store.World, int) error { w.Spawn(health(w).Of(1)); return nil }).Run(0))
	check.OK(t, e.Scheduler().Step(1))
	check.Equal(t, "calls after uninstalling", calls, 0)
}

func TestUninstallStripsComponentsAndKillsHandles(t *testing.T) {
	e := newEngine(t)
	w := e.World()
	var heat store.Component[string]
	var released []string
	check.OK(t, e.Install(define("acme.fire", func(s *plugin.Scope) error {
		heat = store.Register[string](w, s.Name("heat"))
		heat.OnRemove(func(_ store.Entity, v string) { released = append(released, v) })
		return nil
	})))
	// A type registered later takes over the freed id.
	armour := store.Register[int](w, "game.armour")
	mixed, bare := w.Spawn(health(w).Of(7), armour.Of(8), heat.Of("mixed")), w.Spawn(heat.Of("bare"))
	check.OK(t, txn.Register(e.Transactions(), "game.hit", func(*store.World, int) error { armour.Set(mixed, 9); return nil }).Run(0))
	check.OK(t, e.Uninstall("acme.fire"))

	check.Slice(t, "released", slices.Sorted(slices.Values(released)), "bare", "mixed")
	check.Equal(t, "the host's entity lives", w.Alive(bare), true)
	check.Equal(t, "the mixed one", fmt.Sprint(armour.Get(mixed)), "9 true")
	check.Equal(t, "history", e.Transactions().Undo(), txn.ErrNoHistory)
	tag := store.Register[struct{}](w, "game.tag")
	w.Spawn(health(w).Of(1), tag.Of(struct{}{}))
	w.Spawn(health(w).Of(1), armour.Of(1))
	check.Equal(t, "armoured", w.Query(store.With(armour)).Len(), 2)
	check.Panics(t, "uninstalled", func() { w.Spawn(heat.Of("")) })
	check.Panics(t, "uninstalled", func() { w.Query(store.With(heat)) })
	for name, use := range map[string]func(){
		"Ptr": func() { heat.Ptr(mixed) }, "Set": func() { heat.Set(mixed, "") },
		"Add": func() { heat.Add(mixed, "") }, "Remove": func() { heat.Remove(mixed) },
	} {
		t.Run(name, func(t *testing.T) { check.Panics(t, "uninstalled", use) })
	}
	_, found := heat.Get(mixed)
	check.Equal(t, "whether Get or Has finds it", found || heat.Has(mixed), false)
}

func TestAPluginsCascadeSparesTheHostOnUninstall(t *testing.T) {
	e := newEngine(t)
	w := e.World()
	var guards *relation.ManyToMany
	var guard, hive store.Entity
	check.OK(t, e.Install(define("acme.bees", func(s *plugin.Scope) error {
		guards, hive = relation.NewManyToMany(w, s.Name("guards"), relation.Cascade), w.Spawn()
		return nil
	})))
	guard = w.Spawn(health(w).Of(1))
	guards.Link(guard, hive)
	check.OK(t, e.Uninstall("acme.bees"))
	check.Equal(t, "guard, hive and link", fmt.Sprint(w.Alive(guard), w.Alive(hive), guards.Has(guard, hive)), "true false false")
	check.Panics(t, "uninstalled", func() { guards.Link(guard, guard) })
}

func TestUninstallTakesAGraphAway(t *testing.T) {
	e := newEngine(t)
	w := e.World()
	a, b := w.Spawn(), w.Spawn()
	before := state(e)
	var roads *graph.Graph[float32]
	check.OK(t, e.Install(define("acme.map", func(s *plugin.Scope) error {
		roads = graph.NewUndirected[float32](w, s.Name("roads"))
		return roads.Set(graph.Edge[float32]{From: a, To: b, Value: 1})
	})))
	check.OK(t, e.Uninstall("acme.map"))
	check.Equal(t, "state", state(e), before)
	check.Equal(t, "edges", roads.Len(), 0)
	check.Panics(t, "uninstalled", func() { roads.Link(a, b) })
}

func TestUninstallIsRefusedWhileOthersUseThePlugin(t *testing.T) {
	type use = func(*plugin.Engine, store.Component[int]) (stop func() error)
	system := func(sys func(store.Component[int]) scheduler.System) use {
		return func(e *plugin.Engine, heat store.Component[int]) func() error {
			check.OK(t, e.Scheduler().Add(sys(heat)))
			return func() error { return e.Scheduler().Remove("host") }
		}
	}
	for message, use := range map[string]use{
		"acme.smoke 1.0.0 extends it": func(e *plugin.Engine, _ store.Component[int]) func() error {
			check.OK(t, e.Install(define("acme.smoke", nil, "acme.fire")))
			return func() error { return e.Uninstall("acme.smoke") }
		},
		`system "host" uses "acme.fire.heat"`: system(func(heat store.Component[int]) scheduler.System { return writing("host", heat) }),
		`"host" uses "acme.fire.heat"`: system(func(heat store.Component[int]) scheduler.System {
			return scheduler.System{Name: "host", Create: func(s *scheduler.Setup) scheduler.Step {
				s.Where(store.Without(heat))
				return s.EachTile(func(scheduler.Tile) {})
			}}
		}),
		`uses "acme.fire.burn"`: system(func(store.Component[int]) scheduler.System {
			return scheduler.System{Name: "host", After: []string{"acme.fire.burn"}, Create: func(*scheduler.Setup) scheduler.Step { return nil }}
		}),
		`has a hook, observer or index on "acme.fire.heat"`: func(e *plugin.Engine, heat store.Component[int]) func() error {
			stop := txn.OnComponent(e.Transactions(), heat, func(store.View, []txn.Change[int]) {})
			return func() error { stop(); return nil }
		},
		`observer or index on "acme.fire.heat"`: func(e *plugin.Engine, heat store.Component[int]) func() error {
			stop := e.Transactions().OnQuery(e.World().Query(store.Without(heat)), func(store.View, []store.Entity, []store.Entity) {})
			return func() error { stop(); return nil }
		},
		`the host uses "acme.fire.douse"`: func(e *plugin.Engine, _ store.Component[int]) func() error {
			return register(t, e, func(s *plugin.Scope) error { return s.Use("acme.fire.douse") })
		},
		`the host has a hook, observer or index on "acme.fire.heat"`: func(_ *plugin.Engine, heat store.Component[int]) func() error {
			byHeat := index.ByValue(heat)
			return func() error { byHeat.Close(); return nil }
		},
	} {
		e := newEngine(t)
		check.OK(t, e.Install(fire(new(int))))
		stop := use(e, store.Register[int](e.World(), "acme.fire.heat"))
		before, err := state(e), e.Uninstall("acme.fire")
		check.Error(t, err, message)
		check.Equal(t, "ErrInUse", errors.Is(err, plugin.ErrInUse), true)
		check.Equal(t, "state", state(e), before)
		check.OK(t, stop())
		check.OK(t, e.Uninstall("acme.fire"))
	}
	check.Error(t, newEngine(t).Uninstall("acme.fire"), "not installed")
}

func TestDependenciesInstallFirstAndOnce(t *testing.T) {
	e := newEngine(t)
	var order []string
	note := func(s *plugin.Scope) error { order = append(order, string(s.Owner())); return nil }
	base := define("z.base", note)
	check.OK(t, e.Install(define("a.top", note, "m.right", "n.left"), define("n.left", note, "z.base"), base, define("m.right", note, "z.base"), base))
	check.OK(t, e.Install(base, define("b.late", note, "z.base")))
	check.Equal(t, "order", fmt.Sprint(order), "[z.base m.right n.left a.top b.late]")
}

func TestARefusedInstallChangesNothing(t *testing.T) {
	with := func(p *plugin.Plugin, change func(*plugin.Plugin)) *plugin.Plugin { change(p); return p }
	doing := func(f func(*plugin.Scope), extends ...string) *plugin.Plugin {
		return define("zeta.bad", func(s *plugin.Scope) error { f(s); return nil }, extends...)
	}
	heat := func(s *plugin.Scope) store.Component[int] { return store.Register[int](s.World(), "acme.fire.heat") }
	for message, plugins := range map[string][]*plugin.Plugin{
		`a.b 1.0.0 extends "acme.fier", which is neither installed nor offered; did you mean "acme.fire"?`: {define("a.b", nil, "acme.fier")},
		"a.b -> c.d -> a.b": {define("a.b", nil, "c.d"), define("c.d", nil, "a.b")},
		"a.b 1.0.0 needs acme.fire 1.2.0 or a later minor version, but there is acme.fire 1.0.0": {
			with(define("a.b", nil, "acme.fire"), func(p *plugin.Plugin) { p.Extends[0].Version.Minor = 2 }),
		},
		"needs engine API 1.9.0, but this engine has 1.1.0": {with(define("a.b", nil), func(p *plugin.Plugin) { p.API.Minor = 9 })},
		"needs engine API 2.0.0":                            {with(define("a.b", nil), func(p *plugin.Plugin) { p.API.Major = 2 })},
		"acme.fire 1.0.0 and acme.fire 3.0.0 are different": {with(define("acme.fire", nil), func(p *plugin.Plugin) { p.Version.Major = 3 })},
		"not two words":               {define("water", nil)},
		"engine's own namespace":      {define("swath.water", nil)},
		"zeta.bad 1.0.0: broken":      {define("zeta.bad", func(*plugin.Scope) error { return errBroken })},
		"zeta.bad 1.0.0: panic: boom": {doing(func(*plugin.Scope) { panic("boom") })},
		`"other.thing" is outside`:    {doing(func(s *plugin.Scope) { store.Register[int](s.World(), "other.thing") })},
		`system "loose" is outside`: {doing(func(s *plugin.Scope) {
			_ = s.AddSystems(writing("loose", health(s.World())), writing("zeta.bad.x", health(s.World())))
		})},
		"which zeta.bad does not list":      {doing(func(s *plugin.Scope) { heat(s) })},
		"already registered as a component": {doing(func(s *plugin.Scope) { store.Register[string](s.World(), "acme.fire.heat") }, "acme.fire")},
		"list dependencies in Extends":      {doing(func(s *plugin.Scope) { _ = s.Engine().Install() })},
		"1.0.0: broken":                     {doing(func(s *plugin.Scope) { s.Check(func() error { return errBroken }) })},
		`"zeta.bad.x" of zeta.bad is registered already, by zeta.bad`: {doing(func(s *plugin.Scope) {
			_, _ = s.AddExtension(plugin.Extension{ID: s.Name("x")}), s.AddExtension(plugin.Extension{ID: s.Name("x")})
		})},
	} {
		e := newEngine(t)
		before := state(e)
		// The good plugin installs first, and must go too.
		check.Error(t, e.Install(append([]*plugin.Plugin{fire(new(int))}, plugins...)...), message)
		check.Equal(t, "state after "+message, state(e), before)
		check.OK(t, e.Install(fire(new(int))))
	}
}

func TestExtensionLifecycle(t *testing.T) {
	e := newEngine(t)
	var log []string
	logging := func(s *plugin.Scope) error {
		note := func(what string) { log = append(log, string(s.Owner())[2:]+" "+what) }
		s.OnUninstall(func() { note("cleanup") })
		return errors.Join(s.AddExtension(plugin.Extension{ID: s.Name("idle")}), s.AddExtension(plugin.Extension{
			ID:             s.Name("main"),
			FixedUpdate:    func(*store.World, scheduler.Task) error { note("fixed"); return nil },
			Update:         func(*store.World, scheduler.Task) error { note("update"); return nil },
			WillUnregister: func(*store.World) { note("unregister"); panic("sulking") },
		}))
	}
	check.OK(t, e.Scheduler().Add(scheduler.System{Name: "a", Create: func(s *scheduler.Setup) scheduler.Step {
		return s.Task(func(scheduler.Task) error { log = append(log, "system"); return nil })
	}}))
	before := state(e)
	check.OK(t, e.Install(define("x.addon", logging, "x.base"), define("x.base", logging)))
	check.OK(t, e.Scheduler().Step(2.0/60))
	check.Error(t, e.Uninstall("x.addon"), `extension "x.addon.main": panic: sulking`)
	check.Error(t, e.Uninstall("x.base"), "sulking")
	check.Equal(t, "log", strings.Join(log, ", "), "base fixed, addon fixed, base fixed, addon fixed, base update, addon update, system, "+
		"addon unregister, addon cleanup, base unregister, base cleanup")
	check.Equal(t, "state", state(e), before)
}

func TestExtensionFailuresNameIt(t *testing.T) {
	e := newEngine(t)
	var scope *plugin.Scope
	check.OK(t, e.Install(define("a.b", func(s *plugin.Scope) error {
		scope = s
		return s.AddExtension(plugin.Extension{ID: s.Name("x"), Update: func(*store.World, scheduler.Task) error { return e.Uninstall("a.b") }})
	})))
	check.Error(t, e.Scheduler().Step(1), `extension "a.b.x": panic: plugin: Uninstall called from a system`)
	check.Panics(t, "register everything during Install", func() { _ = scope.AddSystems() })
}
