// Contagion spreads an illness along the edges of a random network, for many chances of
// infection, and prints a table of how many it reaches.
package main

import (
	"flag"
	"fmt"
	"iter"
	"os"

	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/sweep"
)

const maxNodes, maxEdges = 10_000_000, 20_000_000

type params struct {
	network
	Beta float64 `help:"the chance that the illness crosses an edge in one step"`
	Ill  int     `help:"how many are ill at first"`
}

type outcome struct {
	Share float64 // that fell ill
	Steps int
}

type result = sweep.Result[params, outcome]

func main() { newSweep().Main() }

func newSweep() *sweep.Study[params, outcome] {
	s := sweep.New(params{network: network{Nodes: 200_000, Edges: 1_000_000, Wiring: 1, Workers: 1}, Ill: 100}, trial)
	s.Vary["beta"], s.Replicates, s.Seed, s.Paired = "0:0.03:0.002", 3, 1, true
	s.Check, s.Omit = params.check, []string{"workers"}
	s.Flags, s.OutputFlags = new(flag.FlagSet), []string{"threshold", "svg"}
	threshold := s.Flags.String("threshold", "", "draw the size of the outbreaks against β in this `FILE`")
	svg := s.Flags.String("svg", "", "draw the last outbreak in this `FILE`")
	s.Report = func(results iter.Seq[result]) error {
		if *threshold != "" {
			if err := os.WriteFile(*threshold, plotThreshold(results).SVG(), 0o666); err != nil {
				return err
			}
		}
		var last result
		for r := range results {
			last = r
		}
		if *svg == "" || last.Params.Nodes == 0 {
			return nil
		}
		return drawOutbreak(*svg, last.Params, last.Seed)
	}
	return s
}

func (p params) check() error {
	switch {
	case p.Nodes < 2 || p.Nodes > maxNodes:
		return fmt.Errorf("-nodes is %d; it must be from 2 to %d", p.Nodes, maxNodes)
	case p.Edges < 0 || p.Edges > maxEdges:
		return fmt.Errorf("-edges is %d; it must be from 0 to %d", p.Edges, maxEdges)
	case p.Ill < 0 || p.Ill > p.Nodes:
		return fmt.Errorf("-ill is %d; it must be from 0 to the %d nodes", p.Ill, p.Nodes)
	case p.Beta < 0 || p.Beta > 1:
		return fmt.Errorf("-beta is %v; it must be from 0 to 1", p.Beta)
	case p.Workers < 0 || p.Workers > scheduler.MaxWorkers:
		return fmt.Errorf("-workers is %d; it must be from 0 to %d", p.Workers, scheduler.MaxWorkers)
	}
	return nil
}

func trial(t *sweep.Trial, p params) (outcome, error) {
	s, err := sweep.Reuse(t, p.network, network.build)
	if err != nil {
		return outcome{}, err
	}
	if err := s.reset(); err != nil {
		return outcome{}, err
	}
	s.beta = p.Beta
	t.Attach(s.scheduler)
	observed := 0
	err = s.outbreak(t.Seed, p.Ill, func(int) { observed++ })
	return outcome{Share: float64(s.cases()) / float64(p.Nodes), Steps: observed - 1}, err
}
