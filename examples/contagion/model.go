package main

import (
	"github.com/swath-ecs/swath/graph"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

//go:generate go run -C ../../swathgen . ../examples/contagion

const recovery = 0.1

type none = struct{}

// A network is people, each of whom falls ill at most once.
type network struct {
	beta     float64
	caught   store.Component[bool]
	sick     store.Component[none]
	contacts *graph.Graph[none]
}

func newNetwork(w *store.World, beta float64) *network {
	caught, sick := store.Register[bool](w, "contagion.caught"), store.Register[none](w, "contagion.sick", store.Switchable())
	return &network{beta, caught, sick, graph.NewUndirected[none](w, "contagion.contacts")}
}

//swath:kernel
func cough(_, _ *none, _ *scheduler.Dice, germ *graph.Message[none]) { germ.Send(none{}) }

func catch(caught *bool, _ *none) (fallsIll bool) {
	fallsIll, *caught = !*caught, true
	return fallsIll
}

func (n *network) spread(s *scheduler.Setup) scheduler.Step {
	germs := graph.Sends(s, n.contacts, n.sick, coughRows, scheduler.Waking(n.caught, catch, n.sick.Of(none{})))
	sick, commands := s.Mask(), s.Commands()
	return s.EachTile(func(t scheduler.Tile) {
		germs.Sample(t, n.beta)
		people := t.Entities()
		for i := range sick.Rows(t) {
			if t.Dice(people[i]).Float32() < recovery {
				commands.In(t).Remove(people[i], n.sick)
			}
		}
	})
}
