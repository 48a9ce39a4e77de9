package scheduler

import (
	"math/rand/v2"
	"testing"
	"time"
)

// Pacing is tested on made-up costs, since real ones depend on the machine's load.
func TestPaceFindsAndKeepsAGoodNumberOfWorkers(t *testing.T) {
	for _, test := range []struct {
		name  string
		costs []float64 // in microseconds, by level
		want  level
	}{
		{"tiny", []float64{2, 3, 4, 5, 6, 7, 8}, 0},
		{"never worth it", []float64{50, 60, 70, 80, 90, 100, 110}, 0},
		{"best on two", []float64{20, 14, 18, 22, 30, 40, 60}, 1},
		{"best on eight", []float64{100, 55, 32, 22, 27, 40, 70}, 3},
		{"levels off", []float64{400, 200, 100, 100, 100, 100, 100}, 2},
		{"loses on a few", []float64{200, 220, 210, 100, 60, 45, 55}, 5},
		{"wins only alone", []float64{10, 30, 25, 20, 16, 20, 25}, 0},
		{"heavy", []float64{64000, 32000, 16000, 8000, 4000, 2000, 1000}, 6},
	} {
		all, rng := level(len(test.costs)-1), rand.New(rand.NewPCG(1, 2))
		for _, first := range []level{0, all} {
			p := pace{level: first}
			for round := range 10 {
				total := 0.0
				for p.beginRound(0); !p.settled; p.age++ {
					cost := test.costs[p.trial] * (1 + rng.Float64()/50)
					total += cost
					p.record(time.Duration(cost*1000), minParallel, all)
				}
				extra := total/test.costs[test.want] - float64(p.age)
				if p.level != test.want || round > 0 && extra > roundFrames/25 {
					t.Fatalf("%s, from level %d: round %d chose %d for %.0f frames' extra time; want %d",
						test.name, first, round, p.level, extra, test.want)
				}
			}
		}
	}
}
