package scene_test

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/scene"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

func TestSceneBuiltByHandIsSavedAndRecorded(t *testing.T) {
	w := store.NewWorld()
	m := motion.Register[float64](w)
	w.Spawn(m.Mass.Of(0.5))
	run(t, &scene.Scene{World: w, Dt: 2}, scheduler.Options{}, 3)
	moved := parse(t, `{"dt": 2, "precision": "float64"}`)
	moved.World = w
	before := w.Checksum()
	for _, s := range []*scene.Scene{{World: w, Dt: 2}, moved} {
		for _, format := range []scene.Format{scene.JSON, scene.CSV, scene.Snapshot} {
			var b bytes.Buffer
			check.OK(t, s.Save(&b, format))
			again, err := scene.NewLoader(scene.Options{Precision: scene.Float64}).Parse("s."+string(format), b.Bytes())
			check.OK(t, err)
			check.Equal(t, "mass", column(again.World, motion.Register[float64](again.World).Mass)[0], 0.5)
		}
		var b strings.Builder
		r, err := s.NewRecorder(&b)
		check.OK(t, err)
		check.OK(t, r.Record())
		check.OK(t, r.Flush())
		check.Equal(t, "recording", b.String(), "frame,time,entity,x,y,z,vx,vy,vz,mass,lifetime\n3,6,0,,,,,,,0.5,\n")
	}
	check.Equal(t, "checksum", w.Checksum(), before)
}

func TestSceneBuiltByHandSaysWhatCannotBeSaved(t *testing.T) {
	w := store.NewWorld()
	m := motion.Register[float64](w)
	w.Spawn(store.Register[int](w, "game.score").Of(1))
	for want, s := range map[string]*scene.Scene{
		"no World":            {},
		"dt: must be":         {World: w},
		"found 16":            {World: w, Dt: 1, Precision: 16},
		"scene in float32":    {World: w, Dt: 1, Precision: scene.Float32},
		"systems: only":       {World: w, Dt: 1, Systems: []scheduler.System{m.Advance()}},
		`"game.score" has no`: {World: w, Dt: 1},
	} {
		check.Error(t, s.Save(io.Discard, scene.JSON), want)
	}
	bare := &scene.Scene{World: store.NewWorld()}
	check.Error(t, bare.Save(io.Discard, scene.CSV), "no component")
	r, err := bare.NewRecorder(io.Discard)
	check.OK(t, err)
	check.OK(t, r.Record())
	_, err = new(scene.Scene).NewRecorder(io.Discard)
	check.Error(t, err, "no World")
}
