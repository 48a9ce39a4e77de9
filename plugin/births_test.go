package plugin_test

import (
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/plugin"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

func TestUninstallIsRefusedWhileNewbornsNeedAComponent(t *testing.T) {
	w := store.NewWorld()
	engine, err := plugin.NewEngine(w, plugin.Options{})
	check.OK(t, err)
	defer engine.Close()

	var wet store.Component[int]
	check.OK(t, engine.Install(&plugin.Plugin{ID: "acme.wet", API: plugin.APIVersion(), Install: func(s *plugin.Scope) error {
		wet = store.Register[int](w, s.Name("wet"))
		return nil
	}}))
	check.OK(t, engine.Scheduler().Add(scheduler.System{Name: "rain", Create: func(s *scheduler.Setup) scheduler.Step {
		drops := scheduler.Births[int](s, wet)
		return s.Task(func(t scheduler.Task) error { drops.In(t).Add(1); return nil })
	}}))
	check.Error(t, engine.Uninstall("acme.wet"), "in use", `system "rain" uses "acme.wet.wet"`)
	check.OK(t, engine.Scheduler().Step(1))
	check.OK(t, engine.Scheduler().Remove("rain"))
	check.OK(t, engine.Uninstall("acme.wet"))
}
