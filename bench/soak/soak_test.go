package main

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/internal/modbuild"
)

func TestAShortSoak(t *testing.T) {
	if check.Instrumented() {
		t.Skip("the memory of an instrumented build says little")
	}
	dir := t.TempDir()
	var mods []string
	for _, name := range []string{"columns", "advance"} {
		source, path := "../../examples/mods/"+name+"-c/", filepath.Join(dir, name)
		manifest, err := os.ReadFile(source + "mod.json")
		check.OK(t, err)
		check.OK(t, os.WriteFile(path+".json", manifest, 0o600))
		check.OK(t, os.WriteFile(path+".wasm", modbuild.C(t, source+name+".c"), 0o600))
		mods = append(mods, path+".wasm")
	}
	check.OK(t, soak(io.Discard, 500, mods, func(rounds int) bool { return rounds < 16 }))
}

func TestGrowthIsNoticed(t *testing.T) {
	for want, grow := range map[string]func(*sample, int){
		"heap":       func(s *sample, i int) { s.heap += float64(i) },
		"resident":   func(s *sample, i int) { s.resident += float64(10 * i) },
		"goroutines": func(s *sample, i int) { s.goroutines += i / 6 * runtime.GOMAXPROCS(0) },
	} {
		samples := make([]sample, minRounds)
		for i := range samples {
			samples[i] = sample{100, 200, 3}
			grow(&samples[i], i)
		}
		check.Error(t, checkFlat(io.Discard, samples), want)
	}
}
