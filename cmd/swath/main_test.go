package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/kernels"
)

const (
	fountain = "../../examples/scenes/fountain.json"
	planets  = "../../examples/scenes/planets.json"
	sparks   = "../../examples/scenes/sparks.json"
)

// TestMain lets the test binary stand in for the command.
func TestMain(m *testing.M) {
	if os.Getenv("SWATH_TEST_MAIN") != "" {
		main()
	}
	os.Exit(m.Run())
}

func process(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	if err == nil {
		err = exec.Command(self, "-test.run=^$").Run() // an emulator may be unable to
	}
	if err != nil {
		t.Skip("cannot start the test binary:", err)
	}
	cmd := exec.Command(self, args...)
	cmd.Env = append(os.Environ(), "SWATH_TEST_MAIN=1")
	return cmd
}

func swath(t *testing.T, args ...string) (status int, stdout, stderr string) {
	t.Helper()
	level := kernels.Current()
	var out, err bytes.Buffer
	status = execute(args, &out, &err)
	check.OK(t, kernels.Use(level))
	return status, out.String(), err.String()
}

// object makes a call that must succeed in silence and print one JSON object.
func object(t *testing.T, args ...string) (result map[string]any) {
	t.Helper()
	status, stdout, stderr := swath(t, append(args, "--json")...)
	if status != 0 || stderr != "" {
		t.Fatalf("%v: status %d, %s", args, status, stderr)
	}
	check.OK(t, json.Unmarshal([]byte(stdout), &result))
	return result
}

func sceneFile(t *testing.T, text string) string { return file(t, "s.json", text) }

func file(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	check.OK(t, os.WriteFile(path, []byte(text), 0o666))
	return path
}

func TestCalls(t *testing.T) {
	absent := kernels.NEON
	if slices.Contains(kernels.Levels(), absent) {
		absent = kernels.AVX2
	}
	dir := t.TempDir()
	// With this many frames, a check that came after the run would never come.
	endless := []string{"run", planets, "--frames", "1e18"}
	for _, c := range []struct {
		args   []string
		status int
		want   string // on standard output for status 0, else on standard error
	}{
		{[]string{"help"}, 0, "swath plan SCENE"},
		{[]string{"help", "help"}, 0, "swath plan SCENE"},
		{[]string{"-h", "--help"}, 0, "swath plan SCENE"},
		{[]string{"help", "run"}, 0, "--fuse=false"},
		{[]string{"plan", "-h"}, 0, "--max-entities N"},
		{[]string{"--version"}, 0, "swath "},
		{[]string{"cpu"}, 0, "kernels   " + kernels.Current().String()},
		{[]string{"plan", fountain}, 0, "gravity + drag + move + bounce"},
		{[]string{"plan", fountain, "--dot"}, 0, "digraph"},
		{[]string{"run", planets}, 0, "frames       100 in"},
		{[]string{"run", "-frames", "010", "-kernels=scalar", "--", planets}, 0, "frames       10 in"},
		{[]string{"run", sparks, "--check", "--frames=70"}, 0, "frames       70 in"},
		{[]string{"run", planets, "--profile", "--frames=1"}, 0, "100.0% of the work"},
		{[]string{"run", planets, "--profile", "--frames=1e3"}, 0, "attract  1000  5000"},

		{nil, 2, "Usage:"},
		{[]string{"rnu"}, 2, `did you mean "run"?`},
		{[]string{"help", "plna"}, 2, `did you mean "plan"?`},
		{[]string{"s.json"}, 2, `did you mean "run s.json"?`},
		{[]string{"--vresion"}, 2, `did you mean "--version"?`},
		{[]string{"run"}, 2, "needs a scene"},
		{[]string{"run", planets, planets}, 2, "unexpected argument"},
		{[]string{"cpu", planets}, 2, "unexpected argument"},
		{[]string{"run", planets, "--fuse", "false"}, 2, "=false"},
		{[]string{"run", planets, "--fuse=maybe"}, 2, "expected true or false"},
		{[]string{"run", planets, "--frmaes", "1"}, 2, `did you mean "--frames"?`},
		{[]string{"run", planets, "-x"}, 2, "-x"},
		{[]string{"run", planets, "--frames"}, 2, "needs an argument"},
		{[]string{"run", planets, "--frames", "-10"}, 2, `--frames "-10": expected a whole number`},
		{[]string{"run", planets, "--frames", "1.5"}, 2, "expected a whole number"},
		{[]string{"run", planets, "--workers", "1e6"}, 2, "expected a whole number from 0 to"},
		{[]string{"run", planets, "--kernels", "sse9"}, 2, "unknown level"},
		{append(endless, "--out", "x.xlsx"), 2, `unsupported format ".xlsx"`},
		{append(endless, "--record", "x.json"), 2, "a recording is a .csv file"},
		{append(endless, "--every", "2"), 2, "--every needs --record"},
		{append(endless, "--checkpoint-every", "2"), 2, "--checkpoint-every needs --out"},
		{append(endless, "--dt", "0,5"), 2, "expected a number greater than zero"},
		{append(endless, "--dt", "1/0"), 2, "expected a number greater than zero"},
		{append(endless, "--precision", "half"), 2, "expected float32 or float64"},
		{[]string{"plan", planets, "--dot", "--json"}, 2, "exclude each other"},
		{append(endless, "--out="), 2, "unsupported format"},

		{append(endless, "--out", filepath.Join(dir, "missing", "x.json")), 1, "x.json"},
		{[]string{"run", planets, "--kernels", absent.String()}, 1, "unavailable"},
		{[]string{"run", "no\x1b[2Jfile.json"}, 1, `no\x1b[2Jfile.json`},
		{[]string{"run", dir}, 1, dir},
		{[]string{"run", sceneFile(t, "{\n\"dT\": 1}")}, 1, `s.json:2:1: unknown key "dT"; did you mean "dt"?`},
		{[]string{"plan", sceneFile(t, `{"systems": [{"name": "age", "after": ["age"]}]}`)}, 1, "cycle"},
		{[]string{"run", sceneFile(t, `{"spawn": [{"count": 1e12}]}`)}, 1, "--max-entities"},
		{[]string{"run", planets, "--max-entities", "4"}, 1, "--max-entities"},
		{[]string{"run", planets, "--max-bytes", "100"}, 1, "--max-bytes"},
		{[]string{"run", fountain, "--max-memory", "1e6"}, 1, "--max-memory"},
		{[]string{"run", file(t, "t.csv", "x,y,z"), "--max-columns", "2"}, 1, "--max-columns"},
		{[]string{"run", file(t, "t.csv", "x;y\n1,234;0")}, 1, "--decimal comma"},
		{[]string{"plan", planets, "--max-depth", "3"}, 1, "--max-depth"},
		{[]string{"run", "--out", filepath.Join(t.TempDir(), "x.json"),
			sceneFile(t, `{"dt": 1, "entities": [{"name": "rocket", "position": [0, 0, 0], "velocity": [3e38, 0, 0]}]}`)},
			1, `entities[0].position: cannot write entity "rocket"`},
	} {
		status, said, silent := swath(t, c.args...)
		if c.status != 0 {
			said, silent = silent, said
		}
		if status != c.status || !strings.Contains(said, c.want) || silent != "" {
			t.Errorf("%q: status %d with %q and %q, want %d with %q", c.args, status, said, silent, c.status, c.want)
		}
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("failed calls left %v behind", left)
	}
}

func TestRunReport(t *testing.T) {
	r := object(t, "run", planets, "--frames", "500", "--workers", "3", "--kernels", "scalar")
	want := map[string]any{
		"entities": 5.0, "frames": 500.0, "kernels": "scalar", "workers": 3.0, "allocs_per_frame": 0.0,
		"checksum": r["checksum"], "ns_per_entity_frame": r["ns_per_entity_frame"],
	}
	if !maps.Equal(r, want) || !regexp.MustCompile(`^[0-9a-f]{16}$`).MatchString(r["checksum"].(string)) {
		t.Errorf("got %v", r)
	}
	if r := object(t, "run", sparks, "--frames", "200", "--profile"); r["entities"] != 1.0 || len(r["profile"].([]any)) != 3 {
		t.Errorf("sparks gave %v", r)
	}
	for _, args := range [][]string{{"run", sceneFile(t, `{}`)}, {"run", planets, "--frames", "0"}} {
		if r := object(t, args...); r["ns_per_entity_frame"] != 0.0 {
			t.Errorf("%v gave %v", args, r)
		}
	}
}

func TestOutResumes(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out.json")
	object(t, "run", planets, "--frames", "30", "--out", out)
	object(t, "run", out, "--frames", "30", "--out", out)
	got, want := object(t, "run", out, "--frames", "40", "--fuse=false"), object(t, "run", planets)
	if got["checksum"] != want["checksum"] {
		t.Errorf("resumed to %v, ran on to %v", got, want)
	}
}

func TestPlan(t *testing.T) {
	path := sceneFile(t, `{"spawn": [{"count": 2e9, "position": [0, 0, 0]}], "systems": [
		{"name": "b", "kind": "advance"}, {"name": "a", "kind": "advance"}, {"name": "age", "after": ["a"]}]}`)
	plan := object(t, "plan", path, "--max-entities", "2e9", "--fuse=false")
	if !reflect.DeepEqual(plan["tiers"], []any{[]any{"a", "b"}, []any{"age"}}) ||
		len(plan["conflicts"].([]any)) != 1 || len(plan["fused"].([]any)) != 0 {
		t.Errorf("got %v", plan)
	}
	if got := object(t, "plan", sceneFile(t, `{"systems": []}`))["tiers"]; !reflect.DeepEqual(got, []any{}) {
		t.Errorf("no systems gave the tiers %#v", got)
	}
}

func TestWarnings(t *testing.T) {
	status, stdout, stderr := swath(t, "run", "--json",
		sceneFile(t, `{"systems": [{"name": "advance"}, {"name": "b", "kind": "advance", "during": ["advnce"]}]}`))
	if status != 0 || !json.Valid([]byte(stdout)) ||
		!strings.Contains(stderr, `"advance" and "b" conflict over`) || !strings.Contains(stderr, `did you mean "advance"?`) {
		t.Errorf("status %d with %q and %q", status, stdout, stderr)
	}
}

func TestCPUReport(t *testing.T) {
	if r := object(t, "cpu"); r["kernels"] != kernels.Current().String() || r["levels"].([]any)[0] != "scalar" {
		t.Errorf("got %v", r)
	}
}

func TestKernelsVariable(t *testing.T) {
	for _, c := range []struct {
		value  string
		args   []string
		status int
		want   string
	}{
		{"scalar", []string{"run", planets}, 0, "scalar"},
		{"sse9", []string{"run", planets}, 1, "SWATH_KERNELS"},
		{"sse9", []string{"cpu"}, 1, "SWATH_KERNELS"},
		{"sse9", []string{"run", planets, "--kernels", "auto"}, 0, kernels.Best().String()},
	} {
		cmd := process(t, c.args...)
		cmd.Env = append(cmd.Env, "SWATH_KERNELS="+c.value)
		output, _ := cmd.CombinedOutput()
		if status := cmd.ProcessState.ExitCode(); status != c.status || !strings.Contains(string(output), c.want) {
			t.Errorf("%s, %v: status %d with %q", c.value, c.args, status, output)
		}
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errors.New("disk full") }

func TestFailedOutputIsAFailure(t *testing.T) {
	var stderr bytes.Buffer
	if status := execute([]string{"plan", planets}, fullDisk{}, &stderr); status != 1 || !strings.Contains(stderr.String(), "disk full") {
		t.Errorf("status %d with %q", status, &stderr)
	}
}
