package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
)

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check.OK(t, err)
	return string(data)
}

// succeed makes a call that must succeed, and returns what it printed.
func succeed(t *testing.T, args ...string) (stdout, stderr string) {
	t.Helper()
	status, stdout, stderr := swath(t, args...)
	if status != 0 {
		t.Fatalf("%q: status %d, %s", args, status, stderr)
	}
	return stdout, stderr
}

func TestSnapshotResumesWithDeaths(t *testing.T) {
	out := filepath.Join(t.TempDir(), "x.swath")
	// At this dt sparks die in both halves, and some outlive them.
	half := object(t, "run", sparks, "--dt", "1/80", "--out", out, "--checkpoint-every", "30")
	got, want := object(t, "run", out, "--out", out), object(t, "run", sparks, "--dt", "0.0125", "--frames", "200")
	if got["checksum"] != want["checksum"] || half["entities"] == 10001.0 || got["entities"] == half["entities"] {
		t.Errorf("resumed from %v to %v, ran on to %v", half, got, want)
	}
	if frame := object(t, "inspect", out)["frame"]; frame != 200.0 {
		t.Errorf("the snapshot is of frame %v", frame)
	}
	status, _, said := swath(t, "run", out, "--precision", "float64")
	if status != 1 || !strings.Contains(said, "the snapshot is in float32") {
		t.Errorf("another precision gave status %d with %q", status, said)
	}
}

func TestTableOutRunsAgain(t *testing.T) {
	in, out := file(t, "in.csv", "name,x,y,vx,vy\n=a,0.1,0.2,0.3,0.7\n"), filepath.Join(t.TempDir(), "out.csv")
	_, said := succeed(t, "run", in, "--dt", "0.3", "--precision", "float64", "--out", out)
	_, flags, _ := strings.Cut(said, "run it with ")
	got := object(t, append([]string{"run", out}, strings.Fields(flags)...)...)
	if want := object(t, "run", in, "--dt", "0.3", "--precision", "float64", "--frames", "200"); got["checksum"] != want["checksum"] {
		t.Errorf("after %q, resumed to %v, ran on to %v", said, got, want)
	}
	if _, said := succeed(t, "run", planets, "--out", out); !strings.Contains(said, "not systems") {
		t.Errorf("the loss of systems was told as %q", said)
	}
}

func TestRecordingGoesOnAfterASnapshot(t *testing.T) {
	in := sceneFile(t, `{"dt": 1, "systems": [{"name": "age"}], "entities": [{"lifetime": 2}, {"name": "b", "lifetime": 99}]}`)
	out, track := filepath.Join(t.TempDir(), "x.swath"), filepath.Join(t.TempDir(), "track.csv")
	const header = "frame,time,entity,name,x,y,z,vx,vy,vz,mass,lifetime\n"
	for _, c := range []struct {
		args []string
		want string
	}{
		{[]string{in, "--frames", "4"}, "0,0,0,,,,,,,,,2\n0,0,1,b,,,,,,,,99\n3,3,1,b,,,,,,,,96\n"},
		{[]string{out, "--frames", "3", "--dt", "10"}, "6,24,1,b,,,,,,,,75\n"},
		{[]string{out, "--frames", "2"}, "9,54,1,b,,,,,,,,45\n"},
	} {
		object(t, append([]string{"run", "--out", out, "--record", track, "--every", "3"}, c.args...)...)
		if got := read(t, track); got != header+c.want {
			t.Errorf("%q recorded\n%s", c.args, got)
		}
	}
}

func TestInputsAreNotOverwritten(t *testing.T) {
	t.Chdir(t.TempDir())
	files := map[string]string{"t.csv": "mass\n1.0\n", "tables.json": `{"tables": ["t.csv"]}`, "spawn.json": `{"spawn": [{"count": 1}]}`}
	for name, text := range files {
		check.OK(t, os.WriteFile(name, []byte(text), 0o666))
	}
	calls := []string{
		"t.csv --record ./t.csv", "t.csv --out t.csv", "t.csv --record new.csv --out ./new.csv",
		"tables.json --record t.csv", "tables.json --out t.csv", "tables.json --out tables.json", "spawn.json --out spawn.json",
	}
	if os.Symlink("t.csv", "link.csv") == nil {
		calls = append(calls, "t.csv --record link.csv", "t.csv --out link.csv")
	}
	for _, call := range calls {
		if status, _, said := swath(t, strings.Fields("run "+call)...); status != 2 {
			t.Errorf("%s: status %d with %q", call, status, said)
		}
	}
	if status, _, _ := swath(t, "run", "absent.json", "--record", "t.csv"); status != 1 {
		t.Errorf("a missing scene gave status %d", status)
	}
	for name, text := range files {
		if read(t, name) != text {
			t.Errorf("%s was changed", name)
		}
	}
}

func TestInspect(t *testing.T) {
	in := sceneFile(t, `{"dt": 0.5, "seed": 7, "precision": "float64", "systems": [{"name": "age"}],
		"entities": [{"name": "a", "mass": 1}], "spawn": [{"count": 2, "mass": 1}]}`)
	saved, table := filepath.Join(t.TempDir(), "x.swath"), filepath.Join(t.TempDir(), "x.csv")
	succeed(t, "run", in, "--frames", "3", "--out", saved)
	succeed(t, "run", in, "--out", table)
	for path, rest := range map[string]string{
		in:    `"format": "json", "frame": 0, "dt": 0.5, "seed": "7", "precision": "float64", "systems": ["age"]`,
		saved: `"format": "swath", "frame": 3, "dt": 0.5, "seed": "7", "precision": "float64", "systems": ["age"]`,
		table: `"format": "csv", "frame": 0, "dt": 0.016666666666666666, "seed": "0", "precision": "float32", "systems": ["advance"]`,
	} {
		var want map[string]any
		check.OK(t, json.Unmarshal([]byte(`{`+rest+`, "entities": 3,
			"components": [{"name": "motion.mass", "entities": 3}, {"name": "scene.name", "entities": 1}]}`), &want))
		got := object(t, "inspect", path)
		delete(got, "resources")
		if delete(got, "chunks"); !reflect.DeepEqual(got, want) {
			t.Errorf("got %v\nwant %v", got, want)
		}
		if text, _ := succeed(t, "inspect", path); !strings.Contains(text, "motion.mass  3") {
			t.Errorf("%s gave\n%s", path, text)
		}
	}
	if n := object(t, "inspect", sceneFile(t, `{"spawn": [{"count": 2e9}]}`), "--max-entities", "2e9")["entities"]; n != 2e9 {
		t.Errorf("counted %v entities", n)
	}
}

func TestMisnamedFiles(t *testing.T) {
	saved := filepath.Join(t.TempDir(), "x.swath")
	succeed(t, "run", planets, "--out", saved)
	for format, content := range map[string]string{".json": read(t, planets), ".csv": "x,y\n1,2\n", ".swath": read(t, saved)} {
		for _, ext := range []string{".json", ".csv", ".swath", ".txt"} {
			for _, command := range []string{"run", "inspect"} {
				status, _, said := swath(t, command, file(t, "f"+ext, content))
				if fits := ext == format || ext == ".txt"; fits != (status == 0) || !fits && !strings.Contains(said, "rename it to "+format) {
					t.Errorf("%s of %s named %s: status %d with %q", command, format, ext, status, said)
				}
			}
		}
	}
}

func TestWhatATableCannotHoldIsRefusedFirst(t *testing.T) {
	out := filepath.Join(t.TempDir(), "x.csv")
	status, _, said := swath(t, "run", sceneFile(t, `{"entities": [{}]}`), "--frames", "1e15", "--out", out)
	if status != 1 || !strings.Contains(said, "cannot hold this scene") {
		t.Errorf("status %d with %q", status, said)
	}
}

func TestWhatTextCannotHoldIsSavedAsASnapshot(t *testing.T) {
	in := sceneFile(t, `{"dt": 1, "entities": [{"position": [0, 0, 0], "velocity": [1e38, 0, 0]}]}`)
	want := object(t, "run", in, "--frames", "6")["checksum"]
	dir := t.TempDir()
	picture := filepath.Join(dir, "x.png")
	for _, c := range []struct {
		out, spare string
		flags      []string
	}{
		{"x.json", "x-6.swath", []string{"--frames", "6", "--png", picture}},
		{"x.csv", "x-6-2.swath", []string{"--frames", "1e15", "--checkpoint-every", "3"}},
	} {
		spare := filepath.Join(dir, c.spare)
		status, _, said := swath(t, append([]string{"run", in, "--out", filepath.Join(dir, c.out)}, c.flags...)...)
		if status != 1 || !strings.Contains(said, "cannot hold +Inf") || !strings.Contains(said, "saved as the snapshot "+spare) {
			t.Fatalf("status %d with %q", status, said)
		}
		if got := object(t, "run", spare, "--frames", "0")["checksum"]; got != want {
			t.Errorf("%s has the checksum %v, want %v", c.spare, got, want)
		}
	}
	if read(t, picture) == "" {
		t.Error("the picture is empty")
	}
}
