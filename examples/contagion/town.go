package main

import (
	"slices"

	"github.com/swath-ecs/swath/graph"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/snapshot"
	"github.com/swath-ecs/swath/store"
)

// A town runs replicates on one network.
type town struct {
	*network
	world     *store.World
	scheduler *scheduler.Scheduler
	people    []store.Entity
	ill       *store.Query
	ring      *snapshot.Ring
	healthy   snapshot.Checkpoint
}

// randomPairs returns pairs of different numbers below nodes. A few may come twice.
func randomPairs(nodes, edges int, seed uint64) [][2]int32 {
	pairs, dice := make([][2]int32, edges), scheduler.Dice(seed)
	for i := range pairs {
		a := dice.IntN(nodes)
		pairs[i] = [2]int32{int32(a), int32((a + 1 + dice.IntN(nodes-1)) % nodes)}
	}
	return pairs
}

func edgesOf(people []store.Entity, pairs [][2]int32) []graph.Edge[none] {
	edges := make([]graph.Edge[none], len(pairs))
	for i, pair := range pairs {
		edges[i] = graph.Edge[none]{From: people[pair[0]], To: people[pair[1]]}
	}
	return edges
}

func newTown(nodes int, pairs [][2]int32, beta float64, o scheduler.Options) (t *town, err error) {
	w := store.NewWorld()
	t = &town{network: newNetwork(w, beta), world: w}
	t.people, t.ill = slices.Clone(w.SpawnBatch(nodes, t.caught.Of(false)).Entities()), w.Query(store.With(t.sick))
	if err := t.contacts.SetAll(edgesOf(t.people, pairs)); err != nil {
		return nil, err
	}
	if t.scheduler, err = scheduler.New(w, o, scheduler.System{Name: "spread", Create: t.spread}); err != nil {
		return nil, err
	}
	t.ring = snapshot.NewRing(w, 1)
	t.healthy, err = t.ring.Checkpoint()
	return t, err
}

// begin goes back to before the outbreak, which keeps the edges, and makes the first people ill.
func (t *town) begin(seed uint64, ill int) error {
	if err := t.ring.Rewind(t.healthy); err != nil {
		return err
	}
	t.world.SetSeed(seed)
	for _, e := range t.people[:ill] {
		t.caught.Set(e, true)
		t.sick.Add(e, none{})
	}
	return nil
}

// outbreak steps until nobody is ill. It calls observe before each step, and at the end.
func (t *town) outbreak(observe func()) error {
	for observe(); t.ill.Len() > 0; observe() {
		if err := t.scheduler.Step(1); err != nil {
			return err
		}
	}
	return nil
}

// cases returns how many have been ill.
func (t *town) cases() (n int) {
	for rows := range t.world.Query(store.With(t.caught)).Tables() {
		for _, caught := range t.caught.Read(rows) {
			if caught {
				n++
			}
		}
	}
	return n
}
