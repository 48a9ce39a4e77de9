// Melt heats a Lennard-Jones crystal until it is liquid, and prints its energies.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"os"
	"strings"

	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// A smaller box is not twice as wide as the lists reach.
const minCells, maxCells = 4, 100

type config struct {
	cells, steps, workers int
	seed                  uint64
	png                   string
}

func main() {
	var c config
	flag.IntVar(&c.cells, "cells", 20, "the side of the crystal, in cells of four atoms")
	flag.IntVar(&c.steps, "steps", 100, "how many steps to take")
	flag.Uint64Var(&c.seed, "seed", 1, "the seed of the velocities")
	flag.IntVar(&c.workers, "workers", 0, "the most goroutines to use; 0 means one for each CPU")
	flag.StringVar(&c.png, "png", "", "draw a slab of the last state to this `file`")
	flag.Parse()
	if err := c.check(flag.Args()); err != nil {
		fmt.Fprintln(os.Stderr, "melt:", err)
		os.Exit(2)
	}
	if err := run(os.Stdout, c); err != nil {
		fmt.Fprintln(os.Stderr, "melt:", err)
		os.Exit(1)
	}
}

func (c config) check(args []string) error {
	switch {
	case len(args) > 0:
		return fmt.Errorf("unexpected argument %q; -h lists the flags", args[0])
	case c.cells < minCells || c.cells > maxCells:
		return fmt.Errorf("-cells is %d; it must be from %d to %d", c.cells, minCells, maxCells)
	case c.steps < 0:
		return fmt.Errorf("-steps is %d; it must not be negative", c.steps)
	case c.workers < 0 || c.workers > scheduler.MaxWorkers:
		return fmt.Errorf("-workers is %d; it must be from 0 to %d", c.workers, scheduler.MaxWorkers)
	}
	return nil
}

func run(out io.Writer, c config) error {
	start := newCrystal(c.cells, c.seed)
	m, err := newMelt(start, scheduler.Options{Workers: c.workers, Strict: true})
	if err != nil {
		return err
	}
	defer m.close()
	var report strings.Builder
	for _, steps := range []int{0, c.steps} {
		if err := m.advance(steps); err != nil {
			return err
		}
		pair, total := m.energies()
		fmt.Fprintf(&report, "step %3d  pair %.7f  total %.7f\n", steps, pair, total)
	}
	if _, err := fmt.Fprintf(out, "%schecksum %016x\n", &report, m.world.Checksum()); err != nil || c.png == "" {
		return err
	}
	return m.draw(c.png, start.side)
}

func (m melt) close() {
	m.step.Close()
	m.observe.Close()
}

// advance takes some steps, and then measures.
func (m melt) advance(steps int) error {
	for range steps {
		if err := m.step.Step(dt); err != nil {
			return err
		}
	}
	return m.observe.Step(0)
}

// energies are for each atom.
func (m melt) energies() (pair, total float64) {
	n := float64(m.world.Len())
	return m.pair.Get() / n, (m.pair.Get() + m.kinetic.Get()) / n
}

// draw shows the atoms that are within one layer of the box's floor.
func (m melt) draw(path string, side float64) error {
	const pixels = 600
	picture := image.NewPaletted(image.Rect(0, 0, pixels, pixels), color.Palette{color.White, color.RGBA{0x1f, 0x77, 0xb4, 0xff}})
	pixel := func(x float64) int { return int((x/side - math.Floor(x/side)) * pixels) }
	radius := int(0.4 * pixels / side)
	for rows := range m.world.Query(store.With(m.position)).Tables() {
		for _, p := range m.position.Read(rows) {
			if math.Abs(math.Remainder(p.Z, side)) > spacing/4 {
				continue
			}
			for y := -radius; y <= radius; y++ {
				for x := -radius; x <= radius; x++ {
					if x*x+y*y <= radius*radius {
						picture.SetColorIndex((pixel(p.X)+x+pixels)%pixels, (pixel(p.Y)+y+pixels)%pixels, 1)
					}
				}
			}
		}
	}
	var file bytes.Buffer
	if err := png.Encode(&file, picture); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o666)
}
