package scene_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scene"
	"github.com/swath-ecs/swath/snapshot"
	"github.com/swath-ecs/swath/store"
)

func statusLoader() *scene.Loader {
	l := scene.NewLoader(scene.Options{})
	scene.RegisterComponent[float32](l, "poison", "game.poison", store.Switchable())
	scene.RegisterComponent[struct{}](l, "lit", "game.lit", store.Transient())
	return l
}

const statuses = `{"entities": [{"name": "a"}, {"name": "b", "poison": 1}, {"name": "c", "lit": true},
	{"name": "d"}, {"name": "e", "poison": 2}]}`

// A death puts the last row first, so the rows are no longer in order of their handles.
func TestSwitchesKeepTheOrderOfRows(t *testing.T) {
	for _, format := range []scene.Format{scene.JSON, scene.CSV} {
		l := statusLoader()
		s := parseWith(t, l, statuses)
		var rows []store.Entity
		for run := range s.World.Query().Tables() {
			rows = append(rows, run.Entities()...)
		}
		s.World.Destroy(rows[0])
		var plain, marked bytes.Buffer
		check.OK(t, s.Save(&plain, format))
		store.Register[struct{}](s.World, "ui.selected", store.Transient()).Add(rows[3], struct{}{})
		check.OK(t, s.Save(&marked, format))
		if marked.String() != plain.String() {
			t.Errorf("a selection changed\n%s\ninto\n%s", &plain, &marked)
		}
		again, err := l.Parse("again", marked.Bytes())
		check.OK(t, err)
		check.Slice(t, "names", column(again.World, again.Name), "e", "b", "c", "d")
		check.Slice(t, "poisons", column(again.World, store.Register[float32](again.World, "game.poison", store.Switchable())), 2, 1)
	}
}

func TestInspectCountsSwitches(t *testing.T) {
	path := filepath.Join(t.TempDir(), "s.json")
	check.OK(t, os.WriteFile(path, []byte(statuses), 0o666))
	info, err := statusLoader().Inspect(path)
	check.OK(t, err)
	check.Slice(t, "components", info.Components,
		snapshot.TypeInfo{Name: "game.lit", Count: 1}, snapshot.TypeInfo{Name: "game.poison", Count: 2}, snapshot.TypeInfo{Name: "scene.name", Count: 5})
}
