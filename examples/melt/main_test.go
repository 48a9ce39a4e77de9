package main

import (
	"image/png"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

func begin(t testing.TB, c crystal, o scheduler.Options) melt {
	t.Helper()
	m, err := newMelt(c, o)
	check.OK(t, err)
	t.Cleanup(m.close)
	check.OK(t, m.advance(0))
	return m
}

func TestEnergiesAreThoseOfLAMMPS(t *testing.T) {
	if pair, _ := begin(t, newCrystal(minCells, 1), scheduler.Options{}).energies(); math.Abs(pair+6.7733681) > 1e-7 {
		t.Errorf("the pair energy starts at %v, want -6.7733681", pair)
	}
	if testing.Short() {
		t.Skip("the whole crystal is slow under emulation")
	}
	m := begin(t, newCrystal(20, 1), scheduler.Options{})
	check.OK(t, m.advance(100))
	// Other velocities move the last digit.
	if _, total := m.energies(); math.Abs(total+4.6224) > 3e-4 {
		t.Errorf("the total energy ends at %v, want -4.6224", total)
	}
}

func TestAtomsMoveAsInPlainGo(t *testing.T) {
	start := newCrystal(5, 2)
	m, plain := begin(t, start, scheduler.Options{Strict: true}), newPlainMelt(start)
	check.OK(t, m.advance(50))
	for range 50 {
		plain.step()
	}
	for rows := range m.world.Query(store.With(m.position)).Tables() {
		for i, at := range m.position.Read(rows) {
			d := addScaled(at, plain.x[i], -1)
			if math.Abs(math.Remainder(d.X, start.side))+math.Abs(math.Remainder(d.Y, start.side))+math.Abs(math.Remainder(d.Z, start.side)) > 1e-9 {
				t.Fatalf("atom %d is at %v, and in plain Go at %v", i, at, plain.x[i])
			}
		}
	}
}

func TestSameBitsEverywhere(t *testing.T) {
	for _, workers := range []int{1, 2, 7, 64} {
		m := begin(t, newCrystal(5, 1), scheduler.Options{Workers: workers})
		check.OK(t, m.advance(25))
		if got, want := m.world.Checksum(), uint64(0xc915205a0c0a71bc); got != want {
			t.Errorf("with %d workers the checksum is %#x, want %#x", workers, got, want)
		}
	}
}

func TestRunReportsAndDraws(t *testing.T) {
	var out strings.Builder
	c := config{cells: minCells, steps: 3, png: filepath.Join(t.TempDir(), "melt.png")}
	check.OK(t, run(&out, c))
	if !strings.HasPrefix(out.String(), "step   0  pair -6.7733681") || !strings.Contains(out.String(), "step   3") {
		t.Errorf("it printed:\n%s", &out)
	}
	file, err := os.ReadFile(c.png)
	check.OK(t, err)
	_, err = png.Decode(strings.NewReader(string(file)))
	check.OK(t, err)
}

func TestBadFlagsAreNamed(t *testing.T) {
	for flag, c := range map[string]config{"-cells": {cells: 3}, "-steps": {cells: 4, steps: -1}, "-workers": {cells: 4, workers: -1}} {
		if err := c.check(nil); err == nil || !strings.Contains(err.Error(), flag) {
			t.Errorf("a bad %s gives %v", flag, err)
		}
	}
}
