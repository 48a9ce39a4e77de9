// Asteroids plays a recorded game without a screen. It prints the HUD whenever
// that changes, and at the end the world's checksum, which is the same on every
// machine. With -gif FILE it also films the first seconds.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/swath-ecs/swath/examples/asteroids/game"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

func main() {
	gif := flag.String("gif", "", "film the first seconds in this `FILE`")
	flag.Parse()
	if err := run(os.Stdout, *gif); err != nil {
		fmt.Fprintln(os.Stderr, "asteroids:", err)
		os.Exit(1)
	}
}

func run(out io.Writer, gif string) error {
	options := scheduler.Options{Strict: true}
	if gif == "" {
		return play(out, options, nil)
	}
	f, err := newFilm()
	if err != nil {
		return err
	}
	file, err := os.Create(gif)
	if err != nil {
		return err
	}
	if err = play(out, options, f); err == nil {
		err = f.Encode(file)
	}
	return errors.Join(err, file.Close())
}

// play shows each frame to f, unless that is nil.
func play(out io.Writer, options scheduler.Options, f *film) error {
	w := store.NewWorld()
	g, clock := game.New(w), scheduler.ClockOf(w)
	g.OnStatus(func(s game.Status) { fmt.Fprintf(out, "frame %4d  %v\n", clock.Get().Frame, s) })

	s, err := scheduler.New(w, options, g.Systems()...)
	if err != nil {
		return err
	}
	defer s.Close()
	for keys := range game.Demo.Frames() {
		g.Input.Set(keys)
		if err := s.Step(game.Dt); err != nil {
			return err
		}
		if f != nil {
			if err := f.shoot(w.View(), g); err != nil {
				return err
			}
		}
	}
	_, err = fmt.Fprintf(out, "checksum %016x\n", w.Checksum())
	return err
}
