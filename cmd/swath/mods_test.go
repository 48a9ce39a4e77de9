package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/internal/modbuild"
)

// modFile builds a mod with one system, whose body is C, and returns its path.
func modFile(t *testing.T, access, body string) string {
	t.Helper()
	binary := modbuild.C(t, "#include \"swath.h\"\nconst char *swath_system(uint32_t id, swath_bundle b) {"+body+"; return NULL; }")
	return beside(t, binary, `{"id": "acme.mod", "systems": [{"name": "act", `+access+`}]}`)
}

func beside(t *testing.T, binary []byte, manifest string) string {
	t.Helper()
	path := file(t, "m.wasm", string(binary))
	check.OK(t, os.WriteFile(strings.TrimSuffix(path, "wasm")+"json", []byte(manifest), 0o666))
	return path
}

const cloud = `"spawn": [{"count": 500, "position": {"min": [0,0,0], "max": [9,9,9]}, "velocity": {"min": [-1,-1,-1], "max": [1,1,1]}}]`

func TestAModsAdvanceGivesTheBuiltInChecksum(t *testing.T) {
	mod := beside(t, modbuild.C(t, "../../examples/mods/advance-c/advance.c"), `{"id": "acme.mod", "systems": [
		{"name": "advance", "after": ["gravity"], "reads": ["swath.time", "motion.velocity"], "writes": ["motion.position"]}]}`)
	const gravity = `{"name": "gravity", "acceleration": [0, -9.81, 0]}`
	builtIn := sceneFile(t, `{`+cloud+`, "systems": [`+gravity+`, {"name": "advance", "after": ["gravity"]}]}`)
	modded := sceneFile(t, `{`+cloud+`, "systems": [`+gravity+`]}`)
	want := object(t, "run", builtIn, "--frames=20")["checksum"]
	check.Equal(t, "checksum", object(t, "run", modded, "--frames=20", "--mod", mod)["checksum"], want)
	check.Equal(t, "trusted", object(t, "run", modded, "--frames=20", "--mod", mod, "--mod-trusted")["checksum"], want)
	check.Equal(t, "tiers", fmt.Sprint(object(t, "plan", modded, "--mod", mod)["tiers"]), "[[gravity] [acme.mod.advance]]")
	check.Equal(t, "access", fmt.Sprint(object(t, "inspect", mod)["access"]), "[map[grant:writable name:motion.position write:true] "+
		"map[grant:writable name:motion.velocity write:false] map[grant:read-only name:swath.time write:false]]")
}

func TestAModsComponentsAreSavedAndResumed(t *testing.T) {
	mod := modFile(t, `"writes": ["acme.age"]`, `uint8_t age = 0; swath_entity e = 1ull << 32;
		swath_get(b, e, swath_id("acme.age"), &age, 1); age++; swath_add(b, e, swath_id("acme.age"), &age, 1)`)
	path, half := sceneFile(t, `{`+cloud+`}`), filepath.Join(t.TempDir(), "half.swath")
	object(t, "run", path, "--frames=3", "--mod", mod, "--out", half)
	object(t, "run", half, "--frames=0", "--out", half) // without the mod
	whole := object(t, "run", path, "--frames=5", "--mod", mod)["checksum"]
	check.Equal(t, "resumed", object(t, "run", half, "--frames=2", "--mod", mod)["checksum"], whole)
	if object(t, "run", half, "--frames=2")["checksum"] == whole {
		t.Error("the mod changed nothing")
	}
	object(t, "run", path, "--frames=2", "--mod", mod, "--record", filepath.Join(t.TempDir(), "r.csv"))

	status, _, stderr := swath(t, "run", path, "--frames=1e18", "--mod", mod, "--out", filepath.Join(t.TempDir(), "x.json"))
	check.Equal(t, "status", status, 2)
	check.Error(t, errors.New(stderr), "acme.age", ".swath")
	status, _, stderr = swath(t, "run", half, "--frames=1e18", "--out", filepath.Join(t.TempDir(), "x.csv"))
	check.Equal(t, "status without the mod", status, 1)
	check.Error(t, errors.New(stderr), "wasm.bag", ".swath")
}

func TestCallsWithMods(t *testing.T) {
	spinning := modFile(t, `"reads": []`, `for (volatile int i;;) i++`)
	for _, c := range []struct {
		args   []string
		status int
		want   []string // on standard error
	}{
		{[]string{"--mod", spinning, "--mod-time=10ms"}, 1,
			[]string{"frame 1: wasm: mod acme.mod, system act: out of time", "10ms; see --mod-time", "frame 3: wasm: mod acme.mod, system act: suspended", "3 of its mods' calls"}},
		{[]string{"--mod", modFile(t, `"reads": []`, `return "no"`)}, 1, []string{"frame 10:", "further reports", "100 of its mods' calls"}},
		{[]string{"--mod", modFile(t, `"writes": ["scene.name", "motion.postion"]`, `swath_remove(b, 0, swath_id("scene.name"))`)}, 0,
			[]string{`did you mean "motion.position"`, `"scene.name", which is read-only`, "skipped 1 write of scene.name"}},
		{[]string{"--mod", modFile(t, `"after": ["atract"]`, ``)}, 1, []string{`"atract"`, `"attract"`}},
		{[]string{"--mod", spinning, "--mod", spinning}, 1, []string{"both the mod acme.mod"}},
		{[]string{"--mod", spinning, "--mod-memory=65536"}, 1, []string{"initial memory", "; see --mod-memory"}},
		{[]string{"--mod", modFile(t, `"reads": []`, `return "MaxTime"`)}, 1, []string{"error: MaxTime\n"}},
		{[]string{"--mod", "none.wasm"}, 1, []string{"none.wasm"}},
		{[]string{"--mod", spinning, "--out", strings.TrimSuffix(spinning, "wasm") + "json"}, 2, []string{"overwrite a mod's file"}},
		{[]string{"--mod", spinning, "--mod-time=5"}, 2, []string{"50ms"}},
		{[]string{"--mod-trusted"}, 2, []string{"needs --mod"}},
	} {
		status, _, stderr := swath(t, append([]string{"run", planets}, c.args...)...)
		check.Equal(t, fmt.Sprint("status of ", c.args), status, c.status)
		check.Error(t, errors.New(stderr), c.want...)
	}
}
