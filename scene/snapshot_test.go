package scene_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/internal/scenelimit"
	"github.com/swath-ecs/swath/internal/snapfile"
	"github.com/swath-ecs/swath/scene"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/snapshot"
	"github.com/swath-ecs/swath/store"
)

func snap(tb testing.TB, s *scene.Scene) []byte {
	tb.Helper()
	var b bytes.Buffer
	check.OK(tb, s.Save(&b, scene.Snapshot))
	return b.Bytes()
}

// withChunks returns a snapshot of the scene's world that has these chunks alone.
func withChunks(tb testing.TB, s *scene.Scene, chunks ...snapshot.Chunk) []byte {
	tb.Helper()
	var b bytes.Buffer
	check.OK(tb, snapshot.Save(&b, s.World, chunks...))
	return b.Bytes()
}

// testdata/v1.swath is v1.json after two frames. Like v1.csv it never changes.
func TestVersion1Snapshot(t *testing.T) {
	got, err := scene.LoadFile("testdata/v1.swath")
	check.OK(t, err)
	want := parse(t, readFile(t, "testdata/v1.json"))
	run(t, got, scheduler.Options{}, 2)
	run(t, want, scheduler.Options{}, 4)
	if got.World.Checksum() != want.World.Checksum() || got.Frame() != 4 || got.Time() != 1 || !bytes.Equal(write(t, got), write(t, want)) {
		t.Errorf("at frame %d, time %v:\n%s", got.Frame(), got.Time(), write(t, got))
	}
}

func TestSnapshotKeepsWhatIsUnknown(t *testing.T) {
	homes := scene.NewLoader(scene.Options{})
	scene.RegisterComponent[point](homes, "home", "game.home")
	s := parseWith(t, homes, `{"precision": "float64", "entities": [{"mass": 0.1, "home": [1, 2]}]}`)
	note := snapshot.Chunk{Type: snapshot.PluginChunk, Plugin: "notes", Data: []byte("kept")}
	// Without a scene chunk, the components tell the precision.
	plain, err := scene.NewLoader(scene.Options{}).Parse("s.swath", withChunks(t, s, note))
	check.OK(t, err)
	again, err := homes.Parse("s.swath", snap(t, plain))
	check.OK(t, err)
	saved := snap(t, again)
	file, err := snapshot.Open(bytes.NewReader(saved), int64(len(saved)), snapshot.Limits{})
	check.OK(t, err)
	kept := slices.ContainsFunc(file.Info().Chunks, func(c snapshot.Chunk) bool { return string(c.Data) == "kept" })
	if !kept || !bytes.Equal(write(t, again), write(t, s)) {
		t.Errorf("chunk kept %t, with\n%s", kept, write(t, again))
	}
	if err := plain.Save(new(bytes.Buffer), scene.JSON); !strings.Contains(fmt.Sprint(err), "game.home") {
		t.Errorf("leaving out a component gave %v", err)
	}
}

func TestUnknownSystemCanBeInspectedButNotRun(t *testing.T) {
	path := filepath.Join(t.TempDir(), "s.swath")
	check.OK(t, parseWith(t, gameLoader(), `{"systems": [{"name": "heal"}]}`).SaveFile(path))
	if _, err := scene.LoadFile(path); !strings.Contains(fmt.Sprint(err), `in its scene chunk: systems[0].name: unknown system kind "heal"`) {
		t.Errorf("got %v", err)
	}
	summary, err := scene.NewLoader(scene.Options{}).Inspect(path)
	if check.OK(t, err); !slices.Equal(summary.Systems, []string{"heal"}) {
		t.Errorf("got %+v", summary)
	}
}

func TestSnapshotLimits(t *testing.T) {
	data := snap(t, parse(t, spawning(1000, scene.Float32)))
	for want, limits := range map[error]scene.Limits{
		scenelimit.ErrEntities: {MaxEntities: 999}, scenelimit.ErrBytes: {MaxBytes: 1000}, scenelimit.ErrMemory: {MaxMemory: 1000},
	} {
		_, err := scene.NewLoader(scene.Options{Limits: limits}).Parse("s.swath", data)
		if !errors.Is(err, want) || !errors.Is(err, scene.ErrLimit) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

func TestDamagedSnapshotIsAnError(t *testing.T) {
	data := []byte(readFile(t, "testdata/v1.swath"))
	for i := range data {
		flipped := slices.Clone(data)
		flipped[i] ^= 0x10
		for _, damaged := range [][]byte{data[:i], flipped} {
			_, err := scene.NewLoader(scene.Options{}).Parse("s.swath", damaged)
			if e, ok := errors.AsType[*scene.Error](err); !ok || e.File != "s.swath" {
				t.Fatalf("damage at byte %d gave %v", i, err)
			}
		}
	}
}

// FuzzSceneChunk gets past the container's checksums to the scene's own chunk.
func FuzzSceneChunk(f *testing.F) {
	f.Add(`{"version": 1, "dt": 0.5, "precision": "float32", "systems": [{"name": "age"}], "epoch": {"frame": 2, "time": 7}}`)
	f.Add(`{"precision": "float64"}`)
	f.Add(`{"spawn": [{"count": 1e9}]}`)
	world := parse(f, `{"entities": [{"name": "a", "lifetime": 1}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		s, err := scene.NewLoader(scene.Options{}).Parse("s.swath", withChunks(t, world, snapshot.Chunk{Type: snapfile.SceneChunk, Data: []byte(text)}))
		if err != nil {
			return
		}
		again, err := scene.NewLoader(scene.Options{}).Parse("s.swath", snap(t, s))
		if check.OK(t, err); s.World.Checksum() != world.World.Checksum() || !bytes.Equal(snap(t, again), snap(t, s)) {
			t.Fatal("the snapshot did not read back")
		}
	})
}

func TestASkippedFieldIsInSnapshotsOnly(t *testing.T) {
	type unit struct {
		HP    int
		Cache int `scene:"-"`
	}
	l := scene.NewLoader(scene.Options{})
	scene.RegisterComponent[unit](l, "unit", "game.unit")
	s := parseWith(t, l, `{}`)
	s.World.Spawn(store.Register[unit](s.World, "game.unit").Of(unit{HP: 3, Cache: 7}))
	for format, want := range map[scene.Format]unit{scene.JSON: {3, 0}, scene.CSV: {3, 0}, scene.Snapshot: {3, 7}} {
		var b bytes.Buffer
		check.OK(t, s.Save(&b, format))
		again, err := l.Parse("s."+string(format), b.Bytes())
		check.OK(t, err)
		check.Slice(t, string(format), column(again.World, store.Register[unit](again.World, "game.unit")), want)
	}
}

func TestInspectChecksTheOptions(t *testing.T) {
	_, err := scene.NewLoader(scene.Options{Dt: -1}).Inspect("testdata/v1.swath")
	check.Error(t, err, "scene: Options.Dt is -1")
}

func TestASnapshotMayBeLargerThanText(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs sparse files")
	}
	for name, refused := range map[string]bool{"v1.swath": false, "v1.json": true} {
		data, err := os.ReadFile("testdata/" + name)
		path := filepath.Join(t.TempDir(), name)
		check.OK(t, errors.Join(err, os.WriteFile(path, data, 0o600), os.Truncate(path, 5<<30)))
		_, err = scene.LoadFile(path)
		check.Equal(t, "the size of "+name+" is refused", errors.Is(err, scenelimit.ErrBytes), refused)
	}
}
