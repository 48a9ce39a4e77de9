// Contagion spreads an illness along the edges of a random network, and prints how many it reaches.
package main

import (
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/swath-ecs/swath/examples/internal/chart"
	"github.com/swath-ecs/swath/scheduler"
)

const maxNodes, maxEdges = 10_000_000, 20_000_000

type config struct {
	nodes, edges, ill, replicates, workers int
	beta                                   float64
	seed                                   uint64
	svg                                    string
}

func main() {
	var c config
	flag.IntVar(&c.nodes, "nodes", 200_000, "the size of the population")
	flag.IntVar(&c.edges, "edges", 1_000_000, "the number of contacts")
	flag.IntVar(&c.ill, "ill", 100, "how many are ill at first")
	flag.Float64Var(&c.beta, "beta", 0.02, "the chance that the illness crosses an edge in one step")
	flag.IntVar(&c.replicates, "replicates", 3, "how many outbreaks to run on the network")
	flag.Uint64Var(&c.seed, "seed", 1, "the seed of the network and of the first outbreak")
	flag.IntVar(&c.workers, "workers", 0, "the most goroutines to use; 0 means one for each CPU")
	flag.StringVar(&c.svg, "svg", "", "draw the last outbreak in this `file`")
	flag.Parse()
	if err := c.check(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "contagion:", err)
		os.Exit(2)
	}
	if err := run(os.Stdout, c); err != nil {
		fmt.Fprintln(os.Stderr, "contagion:", err)
		os.Exit(1)
	}
}

func (c config) check(args []string) error {
	switch {
	case len(args) > 0:
		return fmt.Errorf("unexpected argument %q; -h lists the flags", args[0])
	case c.nodes < 2 || c.nodes > maxNodes:
		return fmt.Errorf("-nodes is %d; it must be from 2 to %d", c.nodes, maxNodes)
	case c.edges < 0 || c.edges > maxEdges:
		return fmt.Errorf("-edges is %d; it must be from 0 to %d", c.edges, maxEdges)
	case c.ill < 0 || c.ill > c.nodes:
		return fmt.Errorf("-ill is %d; it must be from 0 to the %d nodes", c.ill, c.nodes)
	case !(c.beta >= 0 && c.beta <= 1):
		return fmt.Errorf("-beta is %v; it must be from 0 to 1", c.beta)
	case c.replicates < 1:
		return fmt.Errorf("-replicates is %d; it must be at least 1", c.replicates)
	case c.workers < 0 || c.workers > scheduler.MaxWorkers:
		return fmt.Errorf("-workers is %d; it must be from 0 to %d", c.workers, scheduler.MaxWorkers)
	}
	return nil
}

func run(out io.Writer, c config) error {
	s, err := newStudy(c.nodes, randomPairs(c.nodes, c.edges, c.seed), c.beta, scheduler.Options{Workers: c.workers, Strict: true})
	if err != nil {
		return err
	}
	defer s.scheduler.Close()
	var h history
	for i := range uint64(c.replicates) {
		h = history{}
		if err := s.reset(); err != nil {
			return err
		}
		if err := s.outbreak(c.seed+i, c.ill, func(ill int) { h.add(c.nodes, s.cases(), ill) }); err != nil {
			return err
		}
		share := 100 * float64(s.cases()) / float64(c.nodes)
		if _, err := fmt.Fprintf(out, "seed %d: %.1f%% fell ill in %d steps, checksum %016x\n", c.seed+i, share, len(h.ill)-1, s.world.Checksum()); err != nil {
			return err
		}
	}
	if c.svg == "" {
		return nil
	}
	return os.WriteFile(c.svg, h.plot(c.beta).SVG(), 0o666)
}

// A history has the counts of each step.
type history struct{ susceptible, ill, recovered []int }

func (h *history) add(people, cases, ill int) {
	h.susceptible, h.ill, h.recovered = append(h.susceptible, people-cases), append(h.ill, ill), append(h.recovered, cases-ill)
}

func (h *history) plot(beta float64) chart.Chart {
	return chart.Chart{
		Title: fmt.Sprintf("An outbreak on a network at β = %v", beta), XLabel: "step", YLabel: "people", XStep: 1,
		Lines: []chart.Line{
			{Name: "susceptible", Color: chart.Blue, Counts: h.susceptible},
			{Name: "ill", Color: chart.Red, Counts: h.ill},
			{Name: "recovered", Color: chart.Green, Counts: h.recovered},
		},
	}
}
