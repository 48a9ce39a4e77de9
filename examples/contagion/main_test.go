package main

import (
	"fmt"
	"io"
	"iter"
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

func run(t *testing.T, args ...string) (string, error) {
	var out strings.Builder
	betas := newSweep()
	betas.Stdout = &out
	err := betas.Run(t.Context(), args...)
	return out.String(), err
}

// With ten contacts each, a case makes one more when β/(β + recovery(1-β)) is a tenth: at 0.011.
func TestTheThresholdIsWhereTheoryHasIt(t *testing.T) {
	betas, trials := newSweep(), 0
	betas.Stdout = io.Discard
	betas.Report = func(results iter.Seq[result]) error {
		for r := range results {
			trials++
			if large := r.Value.Share > 0.1; large != (r.Params.Beta > 0.011) {
				t.Errorf("at β = %v, %.3f fell ill", r.Params.Beta, r.Value.Share)
			}
		}
		return nil
	}
	check.OK(t, betas.Run(t.Context(), "-nodes=2e4", "-edges=1e5", "-ill=50", "-beta=0.004,0.008,0.014,0.03", "-replicates=2"))
	check.Equal(t, "trials", trials, 8)
}

func TestReusedNetworksChangeNothing(t *testing.T) {
	flags := []string{"-nodes=300,400", "-edges=1500", "-ill=5", "-beta=0.01,0.05", "-replicates=2", "-parallel=1"}
	table, err := run(t, flags...)
	check.OK(t, err)
	rows := strings.SplitAfter(table, "\n")
	for trial := range 8 {
		alone, err := run(t, append(flags, fmt.Sprint("-trial=", trial))...)
		check.OK(t, err)
		check.Equal(t, "the trial alone", alone, rows[0]+rows[1+trial])
	}
}

func TestRunReportsAndDraws(t *testing.T) {
	outbreak, threshold := filepath.Join(t.TempDir(), "outbreak.svg"), filepath.Join(t.TempDir(), "threshold.svg")
	table, err := run(t, "-nodes=2", "-edges=1", "-ill=1", "-beta=0,1", "-replicates=2", "-svg", outbreak, "-threshold", threshold)
	check.OK(t, err)
	check.Equal(t, "outbreaks that reach one", strings.Count(table, ",0.5,"), 2)
	for path, legend := range map[string]string{outbreak: "recovered", threshold: "mean"} {
		picture, err := os.ReadFile(path)
		check.OK(t, err)
		check.Equal(t, "whether the picture has a legend", strings.Contains(string(picture), legend), true)
	}
}

func TestBadFlagsAreNamed(t *testing.T) {
	for arg, want := range map[string]string{
		"extra": `"extra"`, "-nodes=0": "-nodes is 0", "-edges=-1": "-edges is -1", "-nodes=2": "-ill is 100",
		"-beta=NaN": `"NaN" is not a number`, "-beta=0:2:1": "-beta is 2", "-replicates=0": "-replicates is 0", "-workers=-1": "-workers is -1",
	} {
		_, err := run(t, arg)
		check.Error(t, err, want)
	}
}
