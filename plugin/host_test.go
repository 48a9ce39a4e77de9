package plugin_test

import (
	"errors"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/plugin"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/txn"
)

func register(t *testing.T, e *plugin.Engine, f func(*plugin.Scope) error) (remove func() error) {
	t.Helper()
	remove, err := e.Register(f)
	check.OK(t, err)
	return remove
}

// logger registers an extension, a system and a cleanup that note their calls.
func logger(name string, log *[]string) func(*plugin.Scope) error {
	note := func(what string) { *log = append(*log, name+" "+what) }
	return func(s *plugin.Scope) error {
		s.OnUninstall(func() { note("cleanup") })
		return errors.Join(s.AddSystems(writing(name, health(s.World()))), s.AddExtension(plugin.Extension{
			ID:             name,
			Update:         func(*store.World, scheduler.Task) error { note("update"); return nil },
			WillUnregister: func(*store.World) { note("unregister") },
		}))
	}
}

func TestTheHostTakesBackOneRegistrationAtATime(t *testing.T) {
	e := newEngine(t)
	var log []string
	removeA, removeB := register(t, e, logger("a", &log)), register(t, e, logger("b", &log))
	check.OK(t, txn.Register(e.Transactions(), "game.birth", func(w *store.World, _ int) error { w.Spawn(); return nil }).Run(0))
	check.OK(t, removeA())
	check.OK(t, removeA())
	check.OK(t, e.Transactions().Undo())
	check.OK(t, e.Scheduler().Step(1))
	check.OK(t, removeB())
	check.OK(t, e.Scheduler().Step(1))
	check.Slice(t, "log", log, "a unregister", "a cleanup", "b update", "b unregister", "b cleanup")
	check.Equal(t, "what is left", len(e.Parts())+len(e.Scheduler().Plan().Systems), 0)
}

func TestAFailedRegistrationLeavesNothing(t *testing.T) {
	for message, spoil := range map[string]func(*plugin.Scope) error{
		"for the host: broken":      func(*plugin.Scope) error { return errBroken },
		"for the host: panic: boom": func(*plugin.Scope) error { panic("boom") },
		"broken":                    func(s *plugin.Scope) error { s.Check(func() error { return errBroken }); return nil }, //nolint:unparam // the map has the type
		`"a" of the host is registered already`: func(s *plugin.Scope) error { //nolint:unparam // likewise
			_ = s.AddExtension(plugin.Extension{ID: "a"})
			return nil
		},
		"a chunk needs a plugin's scope": func(s *plugin.Scope) error { return s.AddChunk(plugin.Chunk{}) },
	} {
		e := newEngine(t)
		var log []string
		before := state(e)
		_, err := e.Register(func(s *plugin.Scope) error { return errors.Join(logger("a", &log)(s), spoil(s)) })
		check.Error(t, err, message)
		check.Equal(t, "state after "+message, state(e), before)
		check.Slice(t, "log", log, "a cleanup")
	}
}

func TestWhatAPluginUsesOfTheHostsStays(t *testing.T) {
	for message, install := range map[string]func(*plugin.Scope) error{
		`acme.user uses "a"`: func(s *plugin.Scope) error { return s.Use("a") },
		`system "acme.user.late" uses "a"`: func(s *plugin.Scope) error {
			late := writing(s.Name("late"), health(s.World()))
			late.After = []string{"a"}
			return s.AddSystems(late)
		},
	} {
		e := newEngine(t)
		remove := register(t, e, logger("a", new([]string)))
		check.OK(t, e.Install(define("acme.user", install)))
		before, err := state(e), remove()
		check.Error(t, err, message)
		check.Equal(t, "ErrInUse", errors.Is(err, plugin.ErrInUse), true)
		check.Equal(t, "state", state(e), before)
		check.OK(t, e.Uninstall("acme.user"))
		check.OK(t, remove())
	}
}

func TestAClosedEngineTakesNothingMore(t *testing.T) {
	e := newEngine(t)
	var log []string
	remove := register(t, e, logger("a", &log))
	check.Error(t, e.Uninstall(""), "not installed")
	check.OK(t, errors.Join(e.Close(), e.Close(), remove()))
	check.Slice(t, "log", log, "a unregister", "a cleanup")
	_, err := e.Register(func(*plugin.Scope) error { return nil })
	check.Equal(t, "Register is refused", errors.Is(err, scheduler.ErrClosed), true)
	check.Equal(t, "Install is refused", errors.Is(e.Install(define("a.b", nil)), scheduler.ErrClosed), true)
}

func TestUninstallAfterTheHostRemovedASystem(t *testing.T) {
	e := newEngine(t)
	before := state(e)
	check.OK(t, e.Install(fire(new(int))))
	check.OK(t, e.Scheduler().Remove("acme.fire.burn"))
	check.OK(t, e.Uninstall("acme.fire"))
	check.Equal(t, "state", state(e), before)
}

func TestASystemBelongsToWhoeverAddedItLast(t *testing.T) {
	e := newEngine(t)
	add := func(s *plugin.Scope) error {
		return s.AddSystems(scheduler.System{Name: "a", Create: func(*scheduler.Setup) scheduler.Step { return nil }})
	}
	removeFirst, err := e.Register(add)
	check.OK(t, errors.Join(err, e.Scheduler().Remove("a")))
	removeSecond, err := e.Register(add)
	check.OK(t, errors.Join(err, removeFirst()))
	check.Equal(t, "systems without the first", len(e.Scheduler().Plan().Systems), 1)
	check.OK(t, removeSecond())
	check.Equal(t, "systems without both", len(e.Scheduler().Plan().Systems), 0)
}

func TestUninstallFreesTheFixedStepsOfAPluginsOwnScheduler(t *testing.T) {
	e := newEngine(t)
	fixed := writing("game.tick", health(e.World()))
	fixed.Fixed = true
	check.OK(t, e.Install(define("acme.own", func(s *plugin.Scope) error {
		_, err := scheduler.New(s.World(), scheduler.Options{Workers: 1}, scheduler.System{
			Name: s.Name("idle"), Fixed: true, Create: func(s *scheduler.Setup) scheduler.Step { return s.Task(func(scheduler.Task) error { return nil }) },
		})
		return err
	})))
	check.Error(t, e.Scheduler().Add(fixed), "another scheduler")
	check.OK(t, e.Uninstall("acme.own"))
	check.OK(t, e.Scheduler().Add(fixed))
}
