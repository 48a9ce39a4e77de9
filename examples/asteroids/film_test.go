package main

import (
	"bytes"
	"image/gif"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestTheGIFShowsTheSameGame(t *testing.T) {
	if testing.Short() {
		t.Skip("draws 160 pictures")
	}
	path := filepath.Join(t.TempDir(), "game.gif")
	var plain, filmed strings.Builder
	if err := run(&plain, ""); err != nil {
		t.Fatal(err)
	}
	if err := run(&filmed, path); err != nil || filmed.String() != plain.String() {
		t.Fatalf("filmed, the game went\n%s%v\nwant\n%s", &filmed, err, &plain)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	g, err := gif.DecodeAll(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	if len(g.Image) != filmPictures || g.Delay[0] != 5 {
		t.Fatalf("%d pictures of %d hundredths of a second", len(g.Image), g.Delay[0])
	}
	// The ship begins in the middle, behind its shield.
	if first := g.Image[0]; first.At(240, 190) == first.At(0, 0) || first.At(240, 220) != first.At(0, 0) {
		t.Errorf("the shield is %v, space %v and the corner %v", first.At(240, 190), first.At(240, 220), first.At(0, 0))
	}
}

func TestABadGIFPathStopsTheGameFromStarting(t *testing.T) {
	var out strings.Builder
	if err := run(&out, filepath.Join(t.TempDir(), "absent", "game.gif")); err == nil || out.Len() > 0 {
		t.Errorf("error %v after the output %q", err, &out)
	}
}
