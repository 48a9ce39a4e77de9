package main

import (
	"errors"

	"github.com/swath-ecs/swath/graph"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

//go:generate go run -C ../../swathgen . ../examples/contagion

const recovery = 0.1

type none = struct{}

// A town is a network of people, each of whom falls ill at most once.
type town struct {
	world     *store.World
	caught    store.Component[bool]
	sick      store.Component[none]
	contacts  *graph.Graph[none]
	scheduler *scheduler.Scheduler
	beta      float64
}

func newTown(nodes int, pairs [][2]int32, beta float64, o scheduler.Options) (t *town, err error) {
	w := store.NewWorld()
	t = &town{world: w, beta: beta, contacts: graph.NewUndirected[none](w, "town.contacts")}
	t.caught, t.sick = store.Register[bool](w, "town.caught"), store.Register[none](w, "town.sick", store.Switchable())
	people, edges := w.SpawnBatch(nodes, t.caught.Of(false)).Entities(), make([]graph.Edge[none], len(pairs))
	for i, pair := range pairs {
		edges[i] = graph.Edge[none]{From: people[pair[0]], To: people[pair[1]]}
	}
	t.scheduler, err = scheduler.New(w, o, scheduler.System{Name: "spread", Create: t.spread})
	return t, errors.Join(err, t.contacts.SetAll(edges))
}

//swath:kernel
func cough(_, _ *none, _ *scheduler.Dice, germ *graph.Message[none]) { germ.Send(none{}) }

func catch(caught *bool, _ *none) (fallsIll bool) {
	fallsIll, *caught = !*caught, true
	return fallsIll
}

func (t *town) spread(s *scheduler.Setup) scheduler.Step {
	germs := graph.Sends(s, t.contacts, t.sick, coughRows, scheduler.Waking(t.caught, catch, t.sick.Of(none{})))
	recoveries, commands := s.Samples(), s.Commands()
	return s.EachTile(func(tile scheduler.Tile) {
		for _, i := range recoveries.In(tile, recovery) {
			commands.In(tile).Remove(tile.Entities()[i], t.sick)
		}
		germs.Sample(tile, t.beta)
	})
}

// outbreak makes the first people ill, and steps until nobody is. It calls observe before each step and at the end.
func (t *town) outbreak(seed uint64, first int, observe func(ill int)) (err error) {
	t.world.SetSeed(seed)
	everybody, ill := t.world.Query(store.With(t.caught)), t.world.Query(store.With(t.sick))
	for i := range first {
		t.caught.Set(everybody.At(i), true)
		t.sick.Add(everybody.At(i), none{})
	}
	for observe(ill.Len()); ill.Len() > 0 && err == nil; observe(ill.Len()) {
		err = t.scheduler.Step(1)
	}
	return err
}
