package main

import (
	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/spatial"
	"github.com/swath-ecs/swath/store"
)

const creepsPerLane, towersPerLane = 2500, 50

type gun struct {
	Kind ammunition
	Wait int32
}

type shot struct {
	Place  vec
	Kind   ammunition
	Target store.Entity
}

type game struct {
	world *store.World

	// A step cannot look up a component that it writes, so shots have a place of their own.
	place, shotPlace         store.Component[vec]
	speed                    store.Component[float32]
	health, slowed, poisoned store.Component[int32]
	gun                      store.Component[gun]
	kind                     store.Component[ammunition]
	target                   store.Component[store.Entity]

	kills, leaks store.Resource[int32] // in the last frame
}

func newGame(lanes int) *game {
	w := store.NewWorld()
	g := &game{
		world:     w,
		place:     store.Register[vec](w, "towers.place"),
		shotPlace: store.Register[vec](w, "towers.shot_place"),
		speed:     store.Register[float32](w, "towers.speed"),
		health:    store.Register[int32](w, "towers.health"),
		slowed:    store.Register[int32](w, "towers.slowed", store.Switchable()),
		poisoned:  store.Register[int32](w, "towers.poisoned", store.Switchable()),
		gun:       store.Register[gun](w, "towers.gun"),
		kind:      store.Register[ammunition](w, "towers.ammunition"),
		target:    store.Register[store.Entity](w, "towers.target"),
		kills:     store.RegisterResource[int32](w, "towers.kills", 0),
		leaks:     store.RegisterResource[int32](w, "towers.leaks", 0),
	}
	dice := scheduler.Dice(1)
	for lane := range lanes {
		y := float32(lane * laneGap)
		for range creepsPerLane {
			c := newCreep(dice.Float32()*laneLength, y, &dice)
			w.Spawn(g.place.Of(c.Place), g.speed.Of(c.Speed), g.health.Of(c.Health))
		}
		for i := range towersPerLane {
			place := vec{float32(i * laneLength / towersPerLane), y + sight/2}
			w.Spawn(g.place.Of(place), g.gun.Of(gun{ammunition(i % 3), int32(i % reloadFrames)}))
		}
	}
	return g
}

func (g *game) systems() []scheduler.System {
	wound := func(health, change *int32) (wake bool) {
		*health += *change
		return true
	}
	return scheduler.Chain(
		walkSystem(g.place, g.speed, g.health, g.slowed, []store.AnyComponent{g.place, g.speed, g.health}, g.kills, g.leaks),
		wearOffSystem(g.slowed, g.slowed),
		festerSystem(g.health, g.poisoned, g.poisoned),
		scheduler.System{Name: "aim", Create: g.aim},
		chaseSystem(g.shotPlace, g.kind, g.target, g.target, g.place, scheduler.SumInto(g.health),
			scheduler.Waking(g.health, wound, g.slowed.Of(slowFrames)),
			scheduler.Waking(g.health, wound, g.poisoned.Of(poisonFrames))),
	)
}

// aim is a plain step, since a kernel cannot search a grid.
func (g *game) aim(s *scheduler.Setup) scheduler.Step {
	creeps := spatial.NewGrid(g.place, spatial.GridOptions[float32]{CellSize: sight}, store.With(g.health))
	s.Consults(creeps)
	places, guns := scheduler.Reads(s, g.place), scheduler.Writes(s, g.gun)
	shots := scheduler.Births[shot](s, g.shotPlace, g.kind, g.target)
	return s.EachTile(func(t scheduler.Tile) {
		var room [1]spatial.Neighbor[float32]
		for i, p := range places.In(t) {
			gun := &guns.In(t)[i]
			if gun.Wait > 0 {
				gun.Wait--
				continue
			}
			for _, nearest := range creeps.Nearest(room[:], motion.Vec3[float32]{X: p.X, Y: p.Y}, sight) {
				shots.In(t).Add(shot{p, gun.Kind, nearest.Entity})
				gun.Wait = reloadFrames
			}
		}
	})
}
