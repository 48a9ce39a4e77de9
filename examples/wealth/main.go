// Wealth lets a million equal agents give coins to each other at random, and prints how unequal they end.
package main

import (
	"flag"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/swath-ecs/swath/scheduler"
)

const maxAgents = 100_000_000

type config struct {
	agents, steps, workers int
	seed                   uint64
	inTurn                 bool
}

func main() {
	var c config
	flag.IntVar(&c.agents, "agents", 1_000_000, "the size of the population")
	flag.IntVar(&c.steps, "steps", 40, "how often each agent gives")
	flag.BoolVar(&c.inTurn, "in-turn", false, "let the agents act one after another, in random order")
	flag.Uint64Var(&c.seed, "seed", 1, "the seed of the random numbers")
	flag.IntVar(&c.workers, "workers", 0, "the most goroutines to use; 0 means one for each CPU")
	flag.Parse()
	if err := c.check(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "wealth:", err)
		os.Exit(2)
	}
	if err := run(os.Stdout, c); err != nil {
		fmt.Fprintln(os.Stderr, "wealth:", err)
		os.Exit(1)
	}
}

func (c config) check(args []string) error {
	switch {
	case len(args) > 0:
		return fmt.Errorf("unexpected argument %q; -h lists the flags", args[0])
	case c.agents < 1 || c.agents > maxAgents:
		return fmt.Errorf("-agents is %d; it must be from 1 to %d", c.agents, maxAgents)
	case c.steps < 0:
		return fmt.Errorf("-steps is %d; it must not be negative", c.steps)
	case c.workers < 0 || c.workers > scheduler.MaxWorkers:
		return fmt.Errorf("-workers is %d; it must be from 0 to %d", c.workers, scheduler.MaxWorkers)
	}
	return nil
}

func (c config) start(o scheduler.Options) (economy, error) {
	if c.inTurn {
		return newEconomy(c.agents, c.seed, inTurn, o)
	}
	return newEconomy(c.agents, c.seed, together, o)
}

func run(out io.Writer, c config) error {
	e, err := c.start(scheduler.Options{Workers: c.workers, Strict: true})
	if err != nil {
		return err
	}
	defer e.scheduler.Close()
	for range c.steps {
		if err := e.scheduler.Step(1); err != nil {
			return err
		}
	}
	var report strings.Builder
	census := e.census.Get()
	for coins, agents := range census[:8] {
		share := 100 * float64(agents) / float64(c.agents)
		fmt.Fprintf(&report, "%d coins  %4.1f%% %s\n", coins, share, strings.Repeat("#", int(share)))
	}
	_, err = fmt.Fprintf(out, "%sGini     %.3f\nchecksum %016x\n", &report, census.gini(), e.world.Checksum())
	return err
}
