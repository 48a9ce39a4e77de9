package main

import (
	"math/rand/v2"
	"slices"

	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

const (
	side                    = 50 // patches along each edge of the meadow, which wraps around
	firstSheep, firstWolves = 300, 100
)

// A meadow is one small world, which can run any number of trials in turn.
type meadow struct {
	world         *store.World
	scheduler     *scheduler.Scheduler
	sheep, wolves species
	neighbours    store.Component[[8]store.Entity] // of a patch
	scent         store.Component[store.Entity]    // the last sheep to stand on a patch
	bare          store.Component[int32]           // frames until a patch has grass again
	regrowth      store.Resource[int32]            // frames that this takes in all
	grass         store.Resource[int]              // the number of patches that have it
}

func newMeadow(options scheduler.Options) (*meadow, error) {
	w := store.NewWorld()
	m := &meadow{
		world:      w,
		neighbours: store.Register[[8]store.Entity](w, "meadow.neighbours"),
		scent:      store.Register[store.Entity](w, "meadow.scent"),
		bare:       store.Register[int32](w, "meadow.bare"),
		regrowth:   store.RegisterResource(w, "meadow.regrowth", int32(0)),
		grass:      store.RegisterResource(w, "meadow.grass", 0),
	}
	newSpecies := func(name string, meal int32, fertility float32) species {
		return species{m, store.Register[animal](w, name), store.RegisterResource(w, name+"_tally", tally{}), meal, fertility}
	}
	m.sheep, m.wolves = newSpecies("meadow.sheep", 6, 0.08), newSpecies("meadow.wolf", 14, 0.05)
	var err error
	m.scheduler, err = scheduler.New(w, options, m.systems()...)
	return m, err
}

// A census is the state of the meadow after a frame, and a row of the table.
type census struct {
	Frame, Grass                               int
	Sheep, SheepBorn, SheepStarved, SheepEaten int
	Wolves, WolvesBorn, WolvesStarved          int
}

// begin lays the meadow out afresh, in the memory of the last trial.
func (m *meadow) begin(regrowth int32, seed uint64) {
	m.world.Restart()
	m.world.SetSeed(seed)
	m.regrowth.Set(regrowth)
	random := rand.New(rand.NewPCG(seed, 0))

	land := m.world.SpawnBatch(side*side, m.neighbours.Of([8]store.Entity{}), m.scent.Of(0), m.bare.Of(0))
	patches, neighbours, bare := land.Entities(), m.neighbours.Write(land), m.bare.Write(land)
	for i := range patches {
		for k, d := range [8][2]int{{-1, -1}, {0, -1}, {1, -1}, {-1, 0}, {1, 0}, {-1, 1}, {0, 1}, {1, 1}} {
			x, y := (i%side+d[0]+side)%side, (i/side+d[1]+side)%side
			neighbours[i][k] = patches[y*side+x]
		}
		bare[i] = max(random.Int32N(2*regrowth)-regrowth, 0) // about half are green
	}
	patches = slices.Clone(patches) // a view lasts until the next spawn
	release := func(kind species, n int) {
		for range n {
			patch := patches[random.IntN(len(patches))]
			m.world.Spawn(kind.animals.Of(animal{Patch: patch, Energy: 1 + random.Int32N(2*kind.meal)}))
		}
	}
	release(m.sheep, firstSheep)
	release(m.wolves, firstWolves)
}

func (m *meadow) step(frame int) (census, error) {
	err := m.scheduler.Step(1)
	s, w := m.sheep.tally.Get(), m.wolves.tally.Get()
	return census{frame, m.grass.Get(), s.Alive, s.Born, s.Starved, s.Eaten, w.Alive, w.Born, w.Starved}, err
}
