package plugin_test

import (
	"errors"
	"path/filepath"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/plugin"
	"github.com/swath-ecs/swath/snapshot"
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

func TestAFailedInstallLeavesRowsInOrder(t *testing.T) {
	switchable := []store.Option{store.Switchable()}
	for _, kept := range [][2][]store.Option{{switchable, nil}, {nil, switchable}} {
		for owners := range 16 {
			saved := store.NewWorld()
			num, status := store.Register[int](saved, "host.num"), store.Register[int](saved, "a.p.status", kept[0]...)
			for i, e := range slices.Clone(saved.SpawnBatch(4, num.Of(0)).Entities()) {
				if owners>>i&1 == 1 {
					status.Add(e, i)
				}
			}
			path, w := filepath.Join(t.TempDir(), "world.swath"), store.NewWorld()
			check.OK(t, snapshot.SaveFile(path, saved))
			engine, err := plugin.NewEngine(w, plugin.Options{})
			check.OK(t, err)
			check.OK(t, snapshot.LoadFile(path, w))
			before := w.Checksum()
			check.Error(t, engine.Install(&plugin.Plugin{ID: "a.p", API: plugin.APIVersion(), Install: func(*plugin.Scope) error {
				store.Register[int](w, "a.p.status", kept[1]...)
				return errors.New("no licence")
			}}), "no licence")
			check.Equal(t, "checksum", w.Checksum(), before)
		}
	}
}
