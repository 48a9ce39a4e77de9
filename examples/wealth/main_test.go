package main

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/scheduler"
)

func start(t testing.TB, c config, o scheduler.Options) economy {
	t.Helper()
	e, err := c.start(o)
	check.OK(t, err)
	t.Cleanup(e.scheduler.Close)
	for range c.steps {
		check.OK(t, e.scheduler.Step(1))
	}
	return e
}

func TestGiniCoefficient(t *testing.T) {
	check.Equal(t, "among equals", (&histogram{3: 10}).gini(), 0)
	check.Equal(t, "if one of four has all", (&histogram{0: 3, 4: 1}).gini(), 0.75)
	agents := check.Million()/10 + 30_000
	for _, order := range orders {
		e := start(t, config{agents: agents, steps: 40, inTurn: order.inTurn}, scheduler.Options{})
		plain, tuned := newPlainEconomy(agents), newPlainEconomy(agents)
		for range 40 {
			order.plain(plain)
			order.tuned(tuned)
		}
		for name, census := range map[string]histogram{"swath": e.census.Get(), "plain": plain.census, "tuned": tuned.census} {
			coins := 0
			for each, n := range census {
				coins += each * int(n)
			}
			check.Equal(t, "coins", coins, agents)
			if gini := census.gini(); math.Abs(gini-order.gini) > 0.007 {
				t.Errorf("%s, %s: the Gini coefficient is %.4f, want %.3f", order.name, name, gini, order.gini)
			}
		}
	}
}

// The checksums are pinned, so they are also the same on every architecture.
func TestOneChecksumHoweverItIsRun(t *testing.T) {
	defer func(l kernels.Level) { check.OK(t, kernels.Use(l)) }(kernels.Current())
	for inTurn, want := range map[bool]string{false: "TOGETHER", true: "INTURN"} {
		for _, level := range kernels.Levels() {
			check.OK(t, kernels.Use(level))
			for _, workers := range []int{1, 2, 7, 64} {
				e := start(t, config{agents: 5003, steps: 5, seed: 7, inTurn: inTurn}, scheduler.Options{Workers: workers, ForceParallel: true})
				check.Equal(t, fmt.Sprintf("checksum on %v with %d workers", level, workers), fmt.Sprintf("%016x", e.world.Checksum()), want)
				if workers < 64 {
					check.NoAllocs(t, "a step", func() { check.OK(t, e.scheduler.Step(1)) })
				}
			}
		}
	}
}

func TestRunReports(t *testing.T) {
	var out strings.Builder
	check.OK(t, run(&out, config{agents: 1, steps: 3}))
	if !strings.Contains(out.String(), "1 coins  100.0% ###") || !strings.Contains(out.String(), "Gini     0.000") {
		t.Errorf("the report on a hermit is\n%s", &out)
	}
}

func TestBadFlagsAreNamed(t *testing.T) {
	check.Error(t, config{agents: 1}.check([]string{"extra"}), `"extra"`)
	check.Error(t, config{}.check(nil), "-agents is 0")
	check.Error(t, config{agents: 1, steps: -1}.check(nil), "-steps is -1")
	check.Error(t, config{agents: 1, workers: -1}.check(nil), "-workers is -1")
}
