package main

import (
	"fmt"
	"iter"
	"maps"
	"math"
	"os"
	"slices"

	"github.com/swath-ecs/swath/examples/internal/chart"
)

func plotThreshold(results iter.Seq[result]) chart.Chart {
	cases := make(map[float64][]int)
	for r := range results {
		cases[r.Params.Beta] = append(cases[r.Params.Beta], int(math.Round(r.Value.Share*float64(r.Params.Nodes))))
	}
	var perThousand []float64
	var smallest, largest, mean []int
	for _, beta := range slices.Sorted(maps.Keys(cases)) {
		var sum int64
		for _, n := range cases[beta] {
			sum += int64(n)
		}
		perThousand, mean = append(perThousand, 1000*beta), append(mean, int(sum/int64(len(cases[beta]))))
		smallest, largest = append(smallest, slices.Min(cases[beta])), append(largest, slices.Max(cases[beta]))
	}
	return chart.Chart{
		Title: "The threshold of an epidemic", XLabel: "β in thousandths", YLabel: "people who fell ill", X: perThousand,
		Lines: []chart.Line{
			{Name: "smallest", Color: chart.Blue, Counts: smallest},
			{Name: "largest", Color: chart.Green, Counts: largest},
			{Name: "mean", Color: chart.Red, Counts: mean},
		},
	}
}

// drawOutbreak runs a trial again, to count at every step.
func drawOutbreak(path string, p params, seed uint64) error {
	s, err := p.build()
	if err != nil {
		return err
	}
	defer s.Close()
	s.beta = p.Beta
	var susceptible, ill, recovered []int
	err = s.outbreak(seed, p.Ill, func(now int) {
		cases := s.cases()
		susceptible, ill, recovered = append(susceptible, p.Nodes-cases), append(ill, now), append(recovered, cases-now)
	})
	if err != nil {
		return err
	}
	return os.WriteFile(path, chart.Chart{
		Title: fmt.Sprintf("An outbreak on a network at β = %v", p.Beta), XLabel: "step", YLabel: "people", XStep: 1,
		Lines: []chart.Line{
			{Name: "susceptible", Color: chart.Blue, Counts: susceptible},
			{Name: "ill", Color: chart.Red, Counts: ill},
			{Name: "recovered", Color: chart.Green, Counts: recovered},
		},
	}.SVG(), 0o666)
}
