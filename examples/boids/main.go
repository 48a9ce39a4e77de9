// Boids lets 100,000 birds flock. It prints the cost of a frame and the world's
// checksum, which is the same on every machine. With -png FILE it also draws them.
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/swath-ecs/swath/inspect"
	"github.com/swath-ecs/swath/render"
	"github.com/swath-ecs/swath/scheduler"
)

// With fewer than minBoids, one could see right round the world.
const minBoids, maxBoids = 50, 10_000_000

type settings struct {
	boids, frames, workers int
	seed                   uint64
	png, serve             string
}

func main() {
	var s settings
	flag.IntVar(&s.boids, "boids", 100_000, "the number of boids")
	flag.IntVar(&s.frames, "frames", 300, "the number of frames, 30 to a second of flight")
	flag.IntVar(&s.workers, "workers", 0, "the number of workers; 0 means one for each core")
	flag.Uint64Var(&s.seed, "seed", 1, "the seed of the first positions and velocities")
	flag.StringVar(&s.png, "png", "", "draw the last frame in this `FILE`")
	flag.StringVar(&s.serve, "serve", "", "show the run in a browser at this `ADDRESS`, such as :7070, until Ctrl-C")
	flag.Parse()
	if err := s.check(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "boids:", err)
		os.Exit(2)
	}
	if err := run(os.Stdout, s); err != nil {
		fmt.Fprintln(os.Stderr, "boids:", err)
		os.Exit(1)
	}
}

func (s settings) check(args []string) error {
	switch {
	case len(args) > 0:
		return fmt.Errorf("unexpected argument %q; -help lists the flags", args[0])
	case s.boids < minBoids || s.boids > maxBoids:
		return fmt.Errorf("-boids is %d; it must be from %d to %d", s.boids, minBoids, maxBoids)
	case s.png != "" && !strings.EqualFold(filepath.Ext(s.png), ".png"):
		return fmt.Errorf("-png is %q; it must name a .png file", s.png)
	case s.frames < 1:
		return fmt.Errorf("-frames is %d; it must be at least 1", s.frames)
	case s.workers < 0 || s.workers > scheduler.MaxWorkers:
		return fmt.Errorf("-workers is %d; it must be from 0 to %d", s.workers, scheduler.MaxWorkers)
	}
	return nil
}

func run(out io.Writer, s settings) error {
	f := newFlock(s.boids, s.seed)
	frames, err := scheduler.New(f.world, scheduler.Options{Workers: s.workers}, f.systems()...)
	if err != nil {
		return err
	}
	defer frames.Close()
	if s.serve != "" {
		in, err := inspect.Serve(frames, inspect.Options{Address: s.serve, Edit: true, History: 60, Paused: true, Rate: 1 / dt})
		if err != nil {
			return err
		}
		defer in.Wait(context.Background())
	}
	begun := time.Now()
	for range s.frames {
		if err := frames.Step(dt); err != nil {
			return err
		}
	}
	each := time.Since(begun) / time.Duration(s.frames)
	_, err = fmt.Fprintf(out, "%d boids, %v a frame, checksum %016x\n", s.boids, each.Round(time.Microsecond), f.world.Checksum())
	if err != nil || s.png == "" {
		return err
	}
	return draw(f, s.png)
}

// draw shows the middle of the world, with each boid a streak whose colour is
// its heading.
func draw(f *flock, path string) error {
	c, err := render.NewCanvas(660, 330)
	if err != nil {
		return err
	}
	side := float64(f.side)
	middle := render.Vec3{X: side / 2, Y: side / 2}
	c.SetCamera(render.Camera{Eye: middle, Target: middle, Height: min(side, 32)})
	c.Clear(render.RGB(0x0b1020))
	for rows := range f.world.Query().Tables() {
		velocities := f.velocity.Read(rows)
		for i, p := range f.position.Read(rows) {
			v := velocities[i]
			head := render.Vec3{X: float64(p.X), Y: float64(p.Y)}
			tail := render.Vec3{X: float64(p.X - v.X/10), Y: float64(p.Y - v.Y/10)}
			c.Line(tail, head, render.Style{Color: hue(math.Atan2(float64(v.Y), float64(v.X))), Blend: render.Alpha})
		}
	}
	return c.SavePNG(path)
}

func hue(angle float64) render.Color {
	channel := func(third float64) float32 { return float32(0.65 + 0.35*math.Cos(angle+third*2*math.Pi/3)) }
	return render.Color{R: channel(0), G: channel(1), B: channel(2), A: 1}
}
