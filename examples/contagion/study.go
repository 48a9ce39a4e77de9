package main

import (
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/snapshot"
	"github.com/swath-ecs/swath/store"
)

// randomPairs returns pairs of different numbers below nodes. A few may come twice.
func randomPairs(nodes, edges int, seed uint64) [][2]int32 {
	pairs, dice := make([][2]int32, edges), scheduler.Dice(seed)
	for i := range pairs {
		a := dice.IntN(nodes)
		pairs[i] = [2]int32{int32(a), int32((a + 1 + dice.IntN(nodes-1)) % nodes)}
	}
	return pairs
}

// A study runs replicates in one town.
type study struct {
	*town
	ring    *snapshot.Ring
	healthy snapshot.Checkpoint
}

func newStudy(nodes int, pairs [][2]int32, beta float64, o scheduler.Options) (s study, err error) {
	if s.town, err = newTown(nodes, pairs, beta, o); err != nil {
		return s, err
	}
	s.ring = snapshot.NewRing(s.world, 1)
	s.healthy, err = s.ring.Checkpoint()
	return s, err
}

// A network is what takes long to build, so trials that agree on it share a study.
type network struct {
	Nodes   int    `help:"the size of the population"`
	Edges   int    `help:"the number of contacts"`
	Wiring  uint64 `help:"the seed of the network"`
	Workers int    `help:"the most goroutines for one outbreak; 0 means one for each CPU"`
}

func (n network) build() (study, error) {
	return newStudy(n.Nodes, randomPairs(n.Nodes, n.Edges, n.Wiring), 0, scheduler.Options{Workers: n.Workers, Strict: true})
}

// Close ends the workers.
func (s study) Close() { s.scheduler.Close() }

// reset goes back to before the outbreak. The edges have not changed, so they cost nothing.
func (s study) reset() error { return s.ring.Rewind(s.healthy) }

// cases returns how many have been ill.
func (s study) cases() (n int) {
	for rows := range s.world.Query(store.With(s.caught)).Tables() {
		for _, caught := range s.caught.Read(rows) {
			if caught {
				n++
			}
		}
	}
	return n
}
