package sweep_test

import (
	"context"
	"log"

	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/sweep"
)

func Example() {
	type params struct {
		Bias  float64 `help:"the chance of heads"`
		Flips int
	}
	type result struct{ Heads int }

	study := sweep.New(params{Bias: 0.5, Flips: 100}, func(t *sweep.Trial, p params) (r result, err error) {
		dice := scheduler.Dice(t.Seed)
		for range p.Flips {
			if dice.Float64() < p.Bias {
				r.Heads++
			}
		}
		return r, nil
	})
	// A program calls study.Main(), which takes its flags from the command line.
	if err := study.Run(context.Background(), "-bias", "0.25:0.75:0.5", "-replicates", "2"); err != nil {
		log.Fatal(err)
	}
	// Output:
	// trial,bias,flips,replicate,seed,heads
	// 0,0.25,100,0,1722328772270634,22
	// 1,0.25,100,1,8573221821530125,29
	// 2,0.75,100,0,8449123503006733,75
	// 3,0.75,100,1,979269186089218,73
}
