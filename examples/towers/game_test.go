package main

import (
	"io"
	"strings"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
)

func TestEveryNumberOfWorkersPlaysTheSameGame(t *testing.T) {
	for _, workers := range []int{1, 7} {
		var out strings.Builder
		g := newGame(2)
		check.OK(t, g.play(&out, 200, scheduler.Options{Workers: workers, ForceParallel: true, Strict: true}))
		check.Equal(t, "the report", out.String(), "146 killed, 977 got through; 175 are slowed and 102 poisoned\nchecksum 9428a06e546b1803\n")
		check.Equal(t, "creeps", g.count(g.health), 2*creepsPerLane)
	}
}

func TestAShotsStatusActsAndWearsOff(t *testing.T) {
	for kind, want := range map[ammunition]creep{
		bullet: {Place: vec{X: 100}, Health: 70},
		frost:  {Place: vec{X: 100 - slowFrames/2}, Health: 80},
		dart:   {Place: vec{X: 100}, Health: 90 - poisonFrames},
	} {
		g := newGame(0)
		e := g.world.Spawn(g.place.Of(vec{}), g.speed.Of(1), g.health.Of(100))
		g.world.Spawn(g.shotPlace.Of(vec{}), g.kind.Of(kind), g.target.Of(e))
		check.OK(t, g.play(io.Discard, 100, scheduler.Options{}))
		check.Equal(t, "the creep", creep{Place: *g.place.Ptr(e), Health: *g.health.Ptr(e)}, want)
		check.Equal(t, "statuses and shots", g.count(g.slowed)+g.count(g.poisoned)+g.count(g.target), 0)
	}
}
