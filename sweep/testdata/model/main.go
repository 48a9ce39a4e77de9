// Model is a small sweep for the tests that need a process of its own.
package main

import (
	"flag"
	"math"
	"os"
	"time"

	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/sweep"
)

type params struct {
	Rate  float64
	Label string
}

type result struct {
	Frame int
	Mean  float64 // NaN once all have decayed
}

var (
	pause = flag.Duration("pause", 0, "how long each trial sleeps")
	crash = flag.Int("crash", -1, "the trial that ends the process")
)

func main() {
	s := sweep.New(params{Rate: 0.5}, decay)
	s.OutputFlags = []string{"pause", "crash"}
	s.Main()
}

func decay(t *sweep.Trial, p params) (rows []result, err error) {
	if t.Number == *crash {
		os.Exit(3)
	}
	time.Sleep(*pause)
	w := store.NewWorld()
	w.SetSeed(t.Seed)
	mass := store.Register[float64](w, "decay.mass")
	dice := scheduler.Dice(t.Seed)
	for range 20 {
		w.Spawn(mass.Of(dice.Float64()))
	}
	s, err := scheduler.New(w, scheduler.Options{Workers: 1}, scheduler.System{Name: "decay", Create: func(s *scheduler.Setup) scheduler.Step {
		s.Where(store.With(mass))
		deaths := s.Deaths()
		return s.EachTile(func(tile scheduler.Tile) {
			for i, e := range tile.Entities() {
				if dice := tile.Dice(e); dice.Float64() < p.Rate {
					deaths.Mark(tile, i)
				}
			}
		})
	}})
	if err != nil {
		return nil, err
	}
	t.Attach(s)
	for frame := 0; frame < 3 && err == nil; frame++ {
		err = s.Step(1)
		row := result{Frame: frame, Mean: math.NaN()}
		if w.Len() > 0 {
			row.Mean = 0
			for e := range w.Query().Entities() {
				m, _ := mass.Get(e)
				row.Mean += m / float64(w.Len())
			}
		}
		rows = append(rows, row)
	}
	return rows, err
}
