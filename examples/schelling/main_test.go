package main

import (
	"fmt"
	"image/png"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/lattice"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

func start(t testing.TB, c config, o scheduler.Options) simulation {
	t.Helper()
	s, err := c.start(o)
	check.OK(t, err)
	t.Cleanup(s.scheduler.Close)
	for range c.steps {
		check.OK(t, s.scheduler.Step(1))
	}
	return s
}

func TestAbout39000AreUnhappyInTheLastStep(t *testing.T) {
	c, tolerance := published, 0.06
	if testing.Short() {
		c.side, tolerance = 400, 0.15
	}
	s, plain, tuned := start(t, c, scheduler.Options{}), newPlainTown(c), newPlainTown(c)
	for range c.steps {
		plain.step()
		tuned.stepTuned()
	}
	want := 0.039 * float64(c.side*c.side)
	for name, moved := range map[string]int{"swath": s.moved.Get(), "plain": plain.moved, "tuned": tuned.moved} {
		if math.Abs(float64(moved)-want) > tolerance*want {
			t.Errorf("%s: %d are unhappy, want about %.0f", name, moved, want)
		}
	}
}

func TestAllVersionsFindTheSameAgentsUnhappy(t *testing.T) {
	for wanted := range 9 {
		c := config{side: 37 + wanted, density: 0.8, wanted: wanted, steps: 3}
		s, plain, tuned := start(t, c, scheduler.Options{}), newPlainTown(c), newPlainTown(c)
		homes, _ := store.Find[lattice.Cell](s.world.View(), "town.home")
		kinds, _ := store.Find[kind](s.world.View(), "town.kind")
		clear(plain.board)
		for e := range s.world.Query().Entities() {
			home, _ := homes.Get(e)
			own, _ := kinds.Get(e)
			plain.board[home] = uint8(own)
		}
		check.Equal(t, "the field shows the agents", slices.EqualFunc(plain.board, s.kinds.Read(), func(a uint8, b kind) bool { return kind(a) == b }), true)
		copy(tuned.board, plain.board)
		check.OK(t, s.scheduler.Step(1))
		plain.step()
		tuned.stepTuned()
		check.Slice(t, "moves of the plain and the tuned", []int{plain.moved, tuned.moved}, s.moved.Get(), s.moved.Get())
	}
}

// The checksum is pinned, so it is also the same on every architecture.
func TestOneChecksumHoweverItIsRun(t *testing.T) {
	defer func(l kernels.Level) { check.OK(t, kernels.Use(l)) }(kernels.Current())
	for _, level := range kernels.Levels() {
		check.OK(t, kernels.Use(level))
		for _, workers := range []int{1, 2, 7, 64} {
			s := start(t, config{side: 75, density: 0.8, wanted: 4, steps: 5, seed: 7}, scheduler.Options{Workers: workers, ForceParallel: true})
			check.Equal(t, fmt.Sprintf("checksum on %v with %d workers", level, workers), fmt.Sprintf("%016x", s.world.Checksum()), "c83e92345439c75a")
			if workers < 64 {
				check.NoAllocs(t, "a step", func() { check.OK(t, s.scheduler.Step(1)) })
			}
		}
	}
}

func TestRunReportsAndDraws(t *testing.T) {
	var out strings.Builder
	path := filepath.Join(t.TempDir(), "town.png")
	check.OK(t, run(&out, config{side: 7, density: 1, wanted: 8, steps: 2, png: path}))
	if !strings.Contains(out.String(), "step  2       0 moved") {
		t.Errorf("the report on a full board is\n%s", &out)
	}
	file, err := os.ReadFile(path)
	check.OK(t, err)
	picture, err := png.Decode(strings.NewReader(string(file)))
	check.OK(t, err)
	check.Equal(t, "the picture's width", picture.Bounds().Dx(), 7*85)
}

func TestBadFlagsAreNamed(t *testing.T) {
	check.Error(t, published.check([]string{"extra"}), `"extra"`)
	check.Error(t, config{}.check(nil), "-side is 0")
	check.Error(t, config{side: 3, density: math.NaN()}.check(nil), "-density is NaN")
	check.Error(t, config{side: 3, wanted: 9}.check(nil), "-wanted is 9")
	check.Error(t, config{side: 3, steps: -1}.check(nil), "-steps is -1")
	check.Error(t, config{side: 3, workers: -1}.check(nil), "-workers is -1")
}
