package sweep_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/sweep"
)

func points(t *testing.T, s *sweep.Study[params, []row], args ...string) (all []string) {
	t.Helper()
	for _, r := range collect(t, s, args...) {
		all = append(all, fmt.Sprint(r.Params))
	}
	return all
}

func TestGridsRangesAndLists(t *testing.T) {
	check.Slice(t, "decimals", points(t, study(), "-rate=0.1:0.4:0.1, inf"),
		"{0.1 2 n false}", "{0.2 2 n false}", "{0.3 2 n false}", "{0.4 2 n false}", "{+Inf 2 n false}")
	check.Slice(t, "downward", points(t, study(), "-size=1e1:-11:-10", "-name=1:2"), "{1 10 1:2 false}", "{1 0 1:2 false}", "{1 -10 1:2 false}")
	check.Slice(t, "grid", points(t, study(), "-on=false,true", "-name=a, \"\""), "{1 2 a false}", "{1 2 a true}", "{1 2  false}", "{1 2  true}")
	s := study()
	s.Points = []params{{Rate: 5, Name: "x"}, {Rate: 6, Name: "y"}}
	check.Slice(t, "list", points(t, s, "-size=1:2"), "{5 1 x false}", "{5 2 x false}", "{6 1 y false}", "{6 2 y false}")
}

func TestALatinHypercubeHasOneSampleInEachStratum(t *testing.T) {
	type space struct {
		A, B float64
		C    int
	}
	const n = 50
	s := sweep.New(space{}, func(*sweep.Trial, space) (int, error) { return 0, nil })
	all := collect(t, s, "-a=-1..1", "-b=1e-3..100:log", "-c=1..50", "-samples=50", "-replicates=2")
	check.Equal(t, "trials", len(all), 2*n)
	var strata [3][]int
	for pair := range slices.Chunk(all, 2) {
		p := pair[0].Params
		check.Equal(t, "the replicate's point", pair[1].Params, p)
		for k, share := range []float64{(p.A + 1) / 2, (math.Log10(p.B) + 3) / 5, (float64(p.C) - 0.5) / n} {
			strata[k] = append(strata[k], int(share*n))
		}
	}
	for k, order := range strata {
		check.Equal(t, "shuffled on its own", slices.IsSorted(order) || slices.Equal(order, strata[(k+1)%3]), false)
		for i, stratum := range slices.Sorted(slices.Values(order)) {
			check.Equal(t, "stratum", stratum, i)
		}
	}
	// These are pinned, so they are the same on every architecture.
	check.Equal(t, "the first trial", fmt.Sprint(all[0].Params, all[0].Seed), "{-0.6628215036322891 1.882680308803471 44} 770479728166519")
}

func TestSeedsDependOnTheTrialAlone(t *testing.T) {
	seeds := func(args ...string) map[string]uint64 {
		byTrial, distinct := map[string]uint64{}, map[uint64]bool{}
		for _, r := range collect(t, study(), args...) {
			byTrial[fmt.Sprint(r.Params, r.Replicate)], distinct[r.Seed] = r.Seed, true
			check.Equal(t, "the seed as a float", uint64(float64(r.Seed)), r.Seed)
		}
		check.Equal(t, "distinct seeds", len(distinct), len(byTrial))
		return byTrial
	}
	fine, other := seeds("-rate=0:2:0.25", "-name=m,n", "-replicates=5"), seeds("-rate=1,2", "-replicates=2", "-seed=1")
	for trial, seed := range seeds("-rate=1,2", "-replicates=2") {
		check.Equal(t, "the seed in a finer plan", fine[trial], seed)
		check.Equal(t, "the same under another -seed", other[trial] == seed, false)
	}
}
