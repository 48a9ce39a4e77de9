package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/scheduler"
)

func start(t testing.TB, nodes int, pairs [][2]int32, beta float64, o scheduler.Options) study {
	t.Helper()
	town, err := newStudy(nodes, pairs, beta, o)
	check.OK(t, err)
	t.Cleanup(town.scheduler.Close)
	return town
}

func TestHowManyFallIll(t *testing.T) {
	const nodes = 50_000
	pairs := randomPairs(nodes, 5*nodes, 1)
	for beta, want := range map[float64]float64{0.02: 0.69, 0.05: 0.96} {
		town := start(t, nodes, pairs, beta, scheduler.Options{})
		check.OK(t, town.outbreak(1, firstIll, func(int) {}))
		cases := map[string]int{"swath": town.cases()}
		for name, step := range map[string]func(*plainNetwork, float64){
			"plain": (*plainNetwork).step, "tuned": (*plainNetwork).stepTuned,
			"lists": newPlainLists(nodes, pairs).step,
		} {
			plain := newPlainNetwork(nodes, pairs)
			plain.outbreak(step, beta, 2)
			for _, caught := range plain.caught {
				if caught {
					cases[name]++
				}
			}
		}
		check.Equal(t, "versions", len(cases), 4)
		for name, n := range cases {
			if share := float64(n) / nodes; math.Abs(share-want) > 0.015 {
				t.Errorf("%s at β = %v: %.3f fell ill, want %.2f", name, beta, share, want)
			}
		}
	}
}

// The checksum is pinned, so it is also the same on every architecture.
func TestOneChecksumHoweverItIsRun(t *testing.T) {
	defer func(l kernels.Level) { check.OK(t, kernels.Use(l)) }(kernels.Current())
	pairs := randomPairs(3001, 15_000, 7)
	for _, level := range kernels.Levels() {
		check.OK(t, kernels.Use(level))
		for _, workers := range []int{1, 2, 7, 64} {
			town := start(t, 3001, pairs, 0.05, scheduler.Options{Workers: workers, ForceParallel: true})
			// The first replicate must leave no trace in the second.
			for _, seed := range []uint64{uint64(workers), 9} {
				check.OK(t, town.reset())
				check.OK(t, town.outbreak(seed, 10, func(int) {}))
			}
			check.Equal(t, fmt.Sprintf("checksum on %v with %d workers", level, workers), fmt.Sprintf("%016x", town.world.Checksum()), "07ded80362bfc839")
		}
	}
}

func TestRunReportsAndDraws(t *testing.T) {
	var out strings.Builder
	path := filepath.Join(t.TempDir(), "outbreak.svg")
	check.OK(t, run(&out, config{nodes: 2, edges: 1, ill: 1, beta: 1, replicates: 2, svg: path}))
	check.Equal(t, "outbreaks that reach both", strings.Count(out.String(), "100.0% fell ill"), 2)
	picture, err := os.ReadFile(path)
	check.OK(t, err)
	check.Equal(t, "whether the picture has a legend", strings.Contains(string(picture), "recovered"), true)
}

func TestBadFlagsAreNamed(t *testing.T) {
	check.Error(t, config{}.check([]string{"extra"}), `"extra"`)
	check.Error(t, config{}.check(nil), "-nodes is 0")
	check.Error(t, config{nodes: 2, edges: -1}.check(nil), "-edges is -1")
	check.Error(t, config{nodes: 2, ill: 3}.check(nil), "-ill is 3")
	check.Error(t, config{nodes: 2, beta: math.NaN()}.check(nil), "-beta is NaN")
	check.Error(t, config{nodes: 2}.check(nil), "-replicates is 0")
	check.Error(t, config{nodes: 2, replicates: 1, workers: -1}.check(nil), "-workers is -1")
}
