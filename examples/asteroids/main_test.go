package main

import (
	"os"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/scheduler"
)

// The transcript is the program's output, checksum included. It may change with
// the rules, but never with the machine.
func TestTheDemoReplays(t *testing.T) {
	want, err := os.ReadFile("testdata/demo.txt")
	if err != nil {
		t.Fatal(err)
	}
	defer kernels.Use(kernels.Current()) //nolint:errcheck // it was in use
	for _, level := range kernels.Levels() {
		if err := kernels.Use(level); err != nil {
			t.Fatal(err)
		}
		for _, options := range []scheduler.Options{
			{Workers: 1, Strict: true},
			{Workers: 1, NoFusion: true},
			{Workers: 3, ForceParallel: true},
		} {
			var got strings.Builder
			if err := play(&got, options, nil); err != nil {
				t.Fatal(err)
			}
			if got.String() != string(want) {
				t.Fatalf("with %v and %+v, the game went\n%s\nwant\n%s", level, options, &got, want)
			}
		}
	}
}
