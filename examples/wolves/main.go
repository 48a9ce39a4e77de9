// Wolves runs wolves, sheep and grass in many small worlds, for several rates of
// regrowth and several seeds, and prints one CSV with a row for each frame of
// each. With -svg FILE it also plots the first world.
package main

import (
	"flag"
	"fmt"
	"iter"
	"os"

	"github.com/swath-ecs/swath/examples/internal/chart"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/sweep"
)

const maxRegrowth, maxFrames = 10_000, 10_000_000

type params struct {
	Regrowth int32 `help:"the frames that grass takes to grow back"`
	Frames   int   `help:"how long each world runs"`
}

func main() { newStudy().Main() }

func newStudy() *sweep.Study[params, []census] {
	s := sweep.New(params{Frames: 1000}, trial)
	s.Vary["regrowth"], s.Paired, s.Check = "15,20,25,30", true, params.check
	s.Omit = []string{"trial", "frames", "replicate", "checksum"}
	s.Flags, s.OutputFlags = new(flag.FlagSet), []string{"svg"}
	s.Flags.IntVar(&s.Replicates, "seeds", 16, "another name for -replicates")
	svg := s.Flags.String("svg", "", "plot the first world in this `FILE`")
	s.Report = func(results iter.Seq[sweep.Result[params, []census]]) error {
		for first := range results {
			if *svg == "" {
				break
			}
			return os.WriteFile(*svg, plot(first.Params, first.Value).SVG(), 0o666)
		}
		return nil
	}
	return s
}

func (p params) check() error {
	switch {
	case p.Regrowth < 1 || p.Regrowth > maxRegrowth:
		return fmt.Errorf("-regrowth is %d; it must be from 1 to %d", p.Regrowth, maxRegrowth)
	case p.Frames < 1 || p.Frames > maxFrames:
		return fmt.Errorf("-frames is %d; it must be from 1 to %d", p.Frames, maxFrames)
	}
	return nil
}

// Worlds this small gain nothing from workers, so each core has one of its own.
func trial(t *sweep.Trial, p params) ([]census, error) {
	m, err := sweep.Reuse(t, scheduler.Options{Workers: 1, Strict: true}, newMeadow)
	if err != nil {
		return nil, err
	}
	m.begin(p.Regrowth, t.Seed)
	t.Attach(m.scheduler)
	history := make([]census, p.Frames)
	for frame := 0; frame < p.Frames && err == nil; frame++ {
		history[frame], err = m.step(frame)
	}
	return history, err
}

func plot(p params, history []census) chart.Chart {
	var sheep, wolves, grass []int
	for _, c := range history {
		sheep, wolves, grass = append(sheep, c.Sheep), append(wolves, c.Wolves), append(grass, c.Grass/4)
	}
	return chart.Chart{
		Title:  fmt.Sprintf("A meadow whose grass regrows in %d frames", p.Regrowth),
		XLabel: "frame", YLabel: "population", XStep: 1,
		Lines: []chart.Line{
			{Name: "grass ÷ 4", Color: chart.Green, Counts: grass},
			{Name: "sheep", Color: chart.Blue, Counts: sheep},
			{Name: "wolves", Color: chart.Red, Counts: wolves},
		},
	}
}
