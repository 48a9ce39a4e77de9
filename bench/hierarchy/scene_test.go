package hierarchy

import (
	"math/rand/v2"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/relation"
)

type scene struct {
	*store.World
	world, local store.Component[pose]
	childOf      *relation.OneToMany
	rng          *rand.Rand
}

func newScene(rng *rand.Rand, options ...store.Option) *scene {
	w := store.NewWorld()
	return &scene{
		World:   w,
		world:   store.Register[pose](w, "t.world", options...),
		local:   store.Register[pose](w, "t.local"),
		childOf: relation.NewOneToMany(w, "t.child_of", relation.Unlink),
		rng:     rng,
	}
}

func (s *scene) pose() pose {
	headings := [...][2]float32{{0.6, 0.8}, {0.28, -0.96}, {-0.8, 0.6}}
	heading := headings[s.rng.IntN(len(headings))]
	return pose{s.rng.Float32(), s.rng.Float32(), heading[0], heading[1]}
}

func (s *scene) spawn(parent store.Entity) store.Entity {
	return s.Spawn(s.world.Of(s.pose()), s.local.Of(s.pose()), s.childOf.To(parent))
}

func (s *scene) compiled() scheduler.System { return placeSystem(s.world, s.local, s.childOf, s.world) }

func (s *scene) plain() scheduler.System {
	return scheduler.System{Name: "place", Create: s.createPlain}
}

func (s *scene) createPlain(setup *scheduler.Setup) scheduler.Step {
	worlds, locals := scheduler.Writes(setup, s.world), scheduler.Reads(setup, s.local)
	parents := new(scheduler.Parent[pose]).Port(setup, s.childOf, s.world)
	return setup.EachTile(func(t scheduler.Tile) {
		world, local := worlds.In(t), locals.In(t)
		for i, parent := range parents.In(t) {
			if parent.Found {
				world[i] = parent.Value.carry(local[i])
			} else {
				world[i] = local[i]
			}
		}
	})
}

func start(t testing.TB, w *store.World, o scheduler.Options, systems ...scheduler.System) *scheduler.Scheduler {
	t.Helper()
	s, err := scheduler.New(w, o, systems...)
	check.OK(t, err)
	t.Cleanup(s.Close)
	return s
}
