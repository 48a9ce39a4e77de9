package main

import (
	"crypto/sha256"
	"encoding/csv"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/sweep"
)

func run(t *testing.T, args ...string) (string, error) {
	var out strings.Builder
	study := newStudy()
	study.Stdout = &out
	err := study.Run(t.Context(), args...)
	return out.String(), err
}

func begin(t *testing.T, options scheduler.Options) *meadow {
	t.Helper()
	m, err := newMeadow(options)
	check.OK(t, err)
	t.Cleanup(m.scheduler.Close)
	m.begin(15, 0)
	return m
}

func step(t *testing.T, m *meadow) census {
	t.Helper()
	c, err := m.step(0)
	check.OK(t, err)
	return c
}

// With one goroutine every trial reuses a world, and with more few or none do.
// The digest is pinned, so the CSV is also the same on every architecture.
func TestCSVIsTheSameHoweverManyWorldsRunAtOnce(t *testing.T) {
	for _, parallel := range []string{"1", "2", "9"} {
		out, err := run(t, "-regrowth", "15, 40", "-seeds", "3", "-frames", "40", "-parallel", parallel)
		check.OK(t, err)
		rows, err := csv.NewReader(strings.NewReader(out)).ReadAll()
		check.OK(t, err)
		check.Equal(t, "rows", len(rows), 1+2*3*40)
		check.Slice(t, "last row's regrowth, seed and frame", rows[len(rows)-1][:3], "40", "2", "39")
		check.Equal(t, "digest", fmt.Sprintf("%.8x", sha256.Sum256([]byte(out))), "757ec1c2f7afca76")
	}
}

func TestWorkersChangeNothing(t *testing.T) {
	one, many := begin(t, scheduler.Options{Workers: 1}), begin(t, scheduler.Options{Workers: 3, ForceParallel: true, NoFusion: true})
	for range 50 {
		check.Equal(t, "census", step(t, many), step(t, one))
	}
	check.Equal(t, "checksum", many.world.Checksum(), one.world.Checksum())
}

func TestTalliesAccountForEveryAnimal(t *testing.T) {
	m := begin(t, scheduler.Options{Workers: 1})
	before := census{Sheep: firstSheep, Wolves: firstWolves}
	sheep, wolves := m.world.Query(store.With(m.sheep.animals)), m.world.Query(store.With(m.wolves.animals))
	for range 200 {
		now := step(t, m)
		check.Equal(t, "sheep", now.Sheep, sheep.Len())
		check.Equal(t, "wolves", now.Wolves, wolves.Len())
		check.Equal(t, "change in sheep", now.Sheep-before.Sheep, now.SheepBorn-now.SheepStarved-now.SheepEaten)
		check.Equal(t, "change in wolves", now.Wolves-before.Wolves, now.WolvesBorn-now.WolvesStarved)
		before = now
	}
}

// The pack's energy shows how many meals it really had.
func TestASheepIsEatenOnce(t *testing.T) {
	m := begin(t, scheduler.Options{Workers: 1})
	pack := m.world.Query(store.With(m.wolves.animals))
	energy := func() (sum int) {
		for rows := range pack.Tables() {
			for _, wolf := range m.wolves.animals.Read(rows) {
				sum += int(wolf.Energy)
			}
		}
		return sum
	}
	starved, disputes := 0, 0
	m.wolves.animals.OnRemove(func(_ store.Entity, wolf animal) { starved += int(wolf.Energy) })
	for range 200 {
		before := energy() + starved - pack.Len()
		now, claimed := step(t, m), map[store.Entity]bool{}
		for _, b := range hunts.From(m.scheduler) {
			if claimed[b.Food] {
				disputes++
			}
			claimed[b.Food] = true
			check.Equal(t, "a caught sheep lives", m.world.Alive(b.Food), false)
		}
		check.Equal(t, "sheep eaten", now.SheepEaten, len(claimed))
		check.Equal(t, "energy gained", energy()+starved-before, len(claimed)*int(m.wolves.meal))
	}
	if disputes == 0 {
		t.Error("no two wolves ever claimed one sheep, so nothing was shown")
	}
}

// booms counts the rises from a fifth below the mean to a fifth above it.
func booms(counts []int) (n int) {
	mean, low := 0, false
	for _, c := range counts {
		mean += c
	}
	mean /= len(counts)
	for _, c := range counts {
		if c < mean-mean/5 {
			low = true
		} else if low && c > mean+mean/5 {
			low = false
			n++
		}
	}
	return n
}

func TestPopulationsOscillateAndCoexist(t *testing.T) {
	study, worlds := newStudy(), 0
	study.Stdout = io.Discard
	study.Replicates = 4
	if testing.Short() {
		study.Replicates = 1
	}
	study.Report = func(results iter.Seq[sweep.Result[params, []census]]) error {
		for r := range results {
			worlds++
			for _, line := range plot(r.Params, r.Value).Lines {
				if last, n := line.Counts[len(r.Value)-1], booms(line.Counts); last == 0 || n < 3 {
					t.Errorf("seed %d: %s ends at %d after %d booms", r.Seed, line.Name, last, n)
				}
			}
		}
		return nil
	}
	check.OK(t, study.Run(t.Context(), "-regrowth=15"))
	check.Equal(t, "worlds", worlds, study.Replicates)
}

func TestFramesOfARepeatedTrialAllocateNothing(t *testing.T) {
	m := begin(t, scheduler.Options{Workers: 1})
	for range 30 {
		step(t, m)
	}
	m.begin(15, 0)
	check.NoAllocs(t, "a frame", func() { step(t, m) })
}

func TestRunPlots(t *testing.T) {
	path := filepath.Join(t.TempDir(), "meadow.svg")
	_, err := run(t, "-regrowth=7,9", "-seeds=1", "-frames=5", "-svg", path)
	check.OK(t, err)
	svg, err := os.ReadFile(path)
	check.OK(t, err)
	check.Equal(t, "the plot has its title", strings.Contains(string(svg), "regrows in 7 frames"), true)
}

func TestBadFlagsAreNamed(t *testing.T) {
	for arg, want := range map[string]string{
		"extra":         `"extra"`,
		"-regrowth=3,x": `"x" is not a number`,
		"-regrowth=0":   "-regrowth is 0",
		"-seeds=0":      "is 0; it must be at least 1",
		"-frames=-1":    "-frames is -1",
		"-frames=1e9":   "-frames is 1000000000",
		"-parallel=0":   "-parallel is 0",
	} {
		_, err := run(t, arg)
		check.Error(t, err, want)
	}
}
