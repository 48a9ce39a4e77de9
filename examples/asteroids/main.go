// Asteroids plays a recorded game without a screen. It prints the HUD whenever
// that changes, and at the end the world's checksum, which is the same on every
// machine.
package main

import (
	"fmt"
	"io"
	"os"

	"github.com/swath-ecs/swath/examples/asteroids/game"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

func main() {
	if err := play(os.Stdout, scheduler.Options{Strict: true}); err != nil {
		fmt.Fprintln(os.Stderr, "asteroids:", err)
		os.Exit(1)
	}
}

func play(out io.Writer, options scheduler.Options) error {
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
	}
	_, err = fmt.Fprintf(out, "checksum %016x\n", w.Checksum())
	return err
}
