package plugin_test

import (
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/plugin"
	"github.com/swath-ecs/swath/store"
)

func TestUninstallSparesWhatHasASwitchableComponent(t *testing.T) {
	w := store.NewWorld()
	poison := store.Register[int](w, "game.poison", store.Switchable())
	selected := store.Register[struct{}](w, "ui.selected", store.Transient())
	engine, err := plugin.NewEngine(w, plugin.Options{})
	check.OK(t, err)
	defer engine.Close()

	var poisoned, marked store.Entity
	check.OK(t, engine.Install(&plugin.Plugin{ID: "acme.wet", API: plugin.APIVersion(), Install: func(s *plugin.Scope) error {
		wet := store.Register[int](w, s.Name("wet"), store.Switchable())
		poisoned, marked = w.Spawn(wet.Of(1), poison.Of(2)), w.Spawn(wet.Of(3))
		return nil
	}}))
	selected.Add(marked, struct{}{})
	check.OK(t, engine.Uninstall("acme.wet"))
	if len(w.ComponentsOf(poisoned)) != 1 || w.Alive(marked) {
		t.Errorf("left %s and %s", w.Describe(poisoned), w.Describe(marked))
	}
}
