// Schelling lets agents of two kinds move until they have enough neighbours of their own, and shows how they segregate.
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"os"
	"strings"

	"github.com/swath-ecs/swath/inspect"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

const maxSide = 10_000

type config struct {
	side, wanted, steps, workers int
	density                      float64
	seed                         uint64
	png, serve                   string
}

func main() {
	var c config
	flag.IntVar(&c.side, "side", 1000, "the width and height of the board")
	flag.Float64Var(&c.density, "density", 0.8, "the share of cells that have an agent")
	flag.IntVar(&c.wanted, "wanted", 4, "how many of its 8 neighbours an agent wants to be of its kind")
	flag.IntVar(&c.steps, "steps", 20, "how often the unhappy move")
	flag.Uint64Var(&c.seed, "seed", 1, "the seed of the random numbers")
	flag.IntVar(&c.workers, "workers", 0, "the most goroutines to use; 0 means one for each CPU")
	flag.StringVar(&c.png, "png", "", "draw the last board in this `file`")
	flag.StringVar(&c.serve, "serve", "", "show the run in a browser at this `address`, such as :7070, until Ctrl-C")
	flag.Parse()
	if err := c.check(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "schelling:", err)
		os.Exit(2)
	}
	if err := run(os.Stdout, c); err != nil {
		fmt.Fprintln(os.Stderr, "schelling:", err)
		os.Exit(1)
	}
}

func (c config) check(args []string) error {
	switch {
	case len(args) > 0:
		return fmt.Errorf("unexpected argument %q; -h lists the flags", args[0])
	case c.side < 3 || c.side > maxSide:
		return fmt.Errorf("-side is %d; it must be from 3 to %d", c.side, maxSide)
	case !(c.density >= 0 && c.density <= 1):
		return fmt.Errorf("-density is %v; it must be from 0 to 1", c.density)
	case c.wanted < 0 || c.wanted > 8:
		return fmt.Errorf("-wanted is %d; it must be from 0 to 8", c.wanted)
	case c.steps < 0:
		return fmt.Errorf("-steps is %d; it must not be negative", c.steps)
	case c.workers < 0 || c.workers > scheduler.MaxWorkers:
		return fmt.Errorf("-workers is %d; it must be from 0 to %d", c.workers, scheduler.MaxWorkers)
	}
	return nil
}

func (c config) agents() int { return int(c.density * float64(c.side*c.side)) }

type simulation struct {
	town
	world     *store.World
	scheduler *scheduler.Scheduler
}

func (c config) start(o scheduler.Options) (s simulation, err error) {
	s.world = store.NewWorld()
	s.world.SetSeed(c.seed)
	if s.town, err = newTown(s.world, c.side, c.agents()); err != nil {
		return s, err
	}
	s.scheduler, err = scheduler.New(s.world, o, s.systems(int32(c.wanted))...)
	return s, err
}

func run(out io.Writer, c config) error {
	s, err := c.start(scheduler.Options{Workers: c.workers, Strict: true})
	if err != nil {
		return err
	}
	defer s.scheduler.Close()
	if c.serve != "" {
		in, err := inspect.Serve(s.scheduler, inspect.Options{Address: c.serve, Edit: true, History: 20, Paused: true, Rate: 5})
		if err != nil {
			return err
		}
		defer in.Wait(context.Background())
	}
	var report strings.Builder
	for step := 1; step <= c.steps; step++ {
		if err := s.scheduler.Step(1); err != nil {
			return err
		}
		if step == 1 || step%5 == 0 || step == c.steps {
			fmt.Fprintf(&report, "step %2d  %6d moved\n", step, s.moved.Get())
		}
	}
	if _, err := fmt.Fprintf(out, "%schecksum %016x\n", &report, s.world.Checksum()); err != nil || c.png == "" {
		return err
	}
	return s.draw(c.png)
}

// draw gives each cell a whole number of pixels, enough to make a small board visible.
func (t town) draw(path string) error {
	const leastPixels = 600
	side := t.board.Shape().Width
	pixels := side * max(leastPixels/side, 1)
	palette := color.Palette{color.White, color.RGBA{0x1f, 0x77, 0xb4, 0xff}, color.RGBA{0xff, 0x9f, 0x1c, 0xff}}
	picture := image.NewPaletted(image.Rect(0, 0, pixels, pixels), palette)
	t.kinds.Draw(picture, 0, func(k kind) color.Color { return palette[k] })
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o666)
}
