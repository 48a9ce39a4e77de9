// Towers shoot at creeps, slow them and poison them.
package main

import (
	"flag"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

const maxLanes = 4000

func main() {
	log.SetFlags(0)
	log.SetPrefix("towers: ")
	lanes := flag.Int("lanes", 40, "how many lanes there are, each with 2,500 creeps and 50 towers")
	frames := flag.Uint("frames", 600, "how many frames to run")
	flag.Parse()
	switch {
	case flag.NArg() > 0:
		log.Fatalf("unexpected argument %q; -h lists the flags", flag.Arg(0))
	case *lanes < 1 || *lanes > maxLanes:
		log.Fatalf("-lanes is %d; it must be from 1 to %d", *lanes, maxLanes)
	}
	if err := newGame(*lanes).play(os.Stdout, *frames, scheduler.Options{}); err != nil {
		log.Fatal(err)
	}
}

func (g *game) play(out io.Writer, frames uint, o scheduler.Options) error {
	s, err := scheduler.New(g.world, o, g.systems()...)
	if err != nil {
		return err
	}
	defer s.Close()
	var kills, leaks int64
	for range frames {
		if err := s.Step(1); err != nil {
			return err
		}
		kills += int64(g.kills.Get())
		leaks += int64(g.leaks.Get())
	}
	_, err = fmt.Fprintf(out, "%d killed, %d got through; %d are slowed and %d poisoned\nchecksum %016x\n",
		kills, leaks, g.count(g.slowed), g.count(g.poisoned), g.world.Checksum())
	return err
}

func (g *game) count(c store.AnyComponent) int { return g.world.Query(store.With(c)).Len() }
