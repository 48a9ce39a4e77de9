package main

import (
	"bytes"
	"image"
	"image/gif"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
)

func picture(t *testing.T, path string) *bytes.Reader {
	t.Helper()
	data, err := os.ReadFile(path)
	check.OK(t, err)
	return bytes.NewReader(data)
}

// drawn returns the part of a picture that differs from its top left corner.
func drawn(img image.Image) (r image.Rectangle) {
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() {
			if img.At(x, y) != img.At(0, 0) {
				r = r.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return r
}

func TestPicturesFrameTheSceneAndLeaveTheResultAlone(t *testing.T) {
	still, movie := filepath.Join(t.TempDir(), "a.png"), filepath.Join(t.TempDir(), "a.GIF")
	for _, path := range []string{planets, sparks} {
		plain := object(t, "run", path, "--frames", "20")
		shown := object(t, "run", path, "--frames", "20", "--png", still, "--gif", movie, "--gif-frames", "4", "--size", "120x90")
		if shown["checksum"] != plain["checksum"] || shown["frames"] != plain["frames"] {
			t.Errorf("%s: with pictures %v, without %v", path, shown, plain)
		}
		img, err := png.Decode(picture(t, still))
		check.OK(t, err)
		if r := drawn(img); img.Bounds() != image.Rect(0, 0, 120, 90) || r.Dy() < 75 || r.Min.X == 0 || r.Max.X == 120 {
			t.Errorf("%s covers %v of %v", path, r, img.Bounds())
		}
		g, err := gif.DecodeAll(picture(t, movie))
		check.OK(t, err)
		if len(g.Image) != 4 || drawn(g.Image[3]).Dy() < 75 {
			t.Errorf("%s: a GIF of %d pictures, the last covering %v", path, len(g.Image), drawn(g.Image[len(g.Image)-1]))
		}
	}
}

func TestGIFShowsTheStartAndTheEnd(t *testing.T) {
	movie := filepath.Join(t.TempDir(), "a.gif")
	for frames, want := range map[string]int{"0": 1, "1": 2, "4": 5, "5": 4, "8": 5, "9": 4, "10001": 5} {
		report := object(t, "run", planets, "--frames", frames, "--gif", movie, "--gif-frames", "5", "--size", "8x8")
		g, err := gif.DecodeAll(picture(t, movie))
		check.OK(t, err)
		if len(g.Image) != want {
			t.Errorf("%v frames make %d pictures, want %d", report["frames"], len(g.Image), want)
		}
	}
}

func TestPictureOfAnEmptyScene(t *testing.T) {
	still := filepath.Join(t.TempDir(), "a.png")
	object(t, "run", sceneFile(t, "{}"), "--png", still)
	img, err := png.Decode(picture(t, still))
	check.OK(t, err)
	if img.Bounds() != image.Rect(0, 0, 640, 480) || !drawn(img).Empty() {
		t.Errorf("nothing covers %v of %v", drawn(img), img.Bounds())
	}
}

func TestPictureFlagsAreCheckedBeforeTheRun(t *testing.T) {
	dir := t.TempDir()
	in := func(name string) string { return filepath.Join(dir, name) }
	for _, test := range []struct {
		args   []string
		status int
		want   string
	}{
		{[]string{"--png", in("a.gif")}, 2, "the name must end in .png"},
		{[]string{"--gif", ""}, 2, "the name must end in .gif"},
		{[]string{"--png", in("a.png"), "--size", "800"}, 2, "such as 800x600"},
		{[]string{"--png", in("a.png"), "--size", "5000x1"}, 2, "from 1 to 4096"},
		{[]string{"--size", "8x8"}, 2, "--size needs --png or --gif"},
		{[]string{"--gif-frames", "9"}, 2, "--gif-frames needs --gif"},
		{[]string{"--gif", in("a.gif"), "--size", "4096x4096"}, 2, "at most 16 pictures"},
		{[]string{"--png", in("absent/a.png")}, 1, "absent"},
		{[]string{"--gif", in("absent/a.gif")}, 1, "absent"},
	} {
		status, _, stderr := swath(t, append([]string{"run", planets, "--frames", "1e18"}, test.args...)...)
		if status != test.status || !strings.Contains(stderr, test.want) {
			t.Errorf("%v: status %d, %q; want %d, %q", test.args, status, stderr, test.status, test.want)
		}
	}

	disguised := file(t, "scene.png", "{}")
	if status, _, stderr := swath(t, "run", disguised, "--png", disguised); status != 2 || !strings.Contains(stderr, "would overwrite") {
		t.Errorf("a picture over the scene: status %d, %q", status, stderr)
	}
}
