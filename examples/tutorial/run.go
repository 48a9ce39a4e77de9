package main

import (
	"log"

	"github.com/swath-ecs/swath/scheduler"
)

func (s snow) systems() []scheduler.System {
	return scheduler.Chain(
		gustSystem(s.vel),
		fallSystem(s.vel, scheduler.Dt),
		moveSystem(s.pos, s.vel, scheduler.Dt),
		scheduler.System{Name: "melt", Create: s.melt},
		measureSystem(s.pos, s.heights()),
	)
}

// run runs frames of a tenth of a second. Zero workers means one for each core.
func (s snow) run(frames, workers int) {
	sched, err := scheduler.New(s.world, scheduler.Options{Workers: workers}, s.systems()...)
	must(err)
	defer sched.Close()
	for range frames {
		must(sched.Step(0.1))
	}
}

func must(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
