package contest

import (
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// Each entity's life, from 0 to 99, drops by percent each frame. Below zero the
// entity is replaced by one at the spout, whose life is 100 more.

func startingLife(i int) int32 { return int32(hash(i, 6) % 100) }

func reborn(v vec) (position, velocity vec) { return vec{Y: 1}, vec{X: v.X, Y: 15, Z: v.Z} }

// Calm names the fountain without churn, which is a yardstick and has another result.
const Calm = "calm"

func churnContenders(percent int32) []Contender {
	swath := func(options scheduler.Options, replace func(churnWorld, *scheduler.Setup) scheduler.Step) func(int) Trial {
		return func(n int) Trial {
			w := newChurnWorld(n, percent)
			return scheduled(w.World, options, w.digest, w.fountain(
				scheduler.System{Name: "replace", Create: func(s *scheduler.Setup) scheduler.Step { return replace(w, s) }})...)
		}
	}
	return []Contender{
		{"swath", swath(oneWorker, churnWorld.inBulk)},
		{"swath2", swath(twoWorkers, churnWorld.inBulk)},
		{"kernel", swath(oneWorker, churnWorld.asKernel)},
		{"commands", swath(oneWorker, churnWorld.byCommands)},
		{Calm, swathFountain(oneTable, oneWorker)},
		{"go", func(n int) Trial { return plainChurn(n, percent) }},
	}
}

// Churn returns a scheduler that runs the workload in bulk.
func Churn(n int, percent int32, options scheduler.Options) (*scheduler.Scheduler, error) {
	w := newChurnWorld(n, percent)
	return scheduler.New(w.World, options, w.fountain(scheduler.System{Name: "replace", Create: w.inBulk})...)
}

type churnWorld struct {
	particleWorld
	life    store.Component[int32]
	percent int32
}

func newChurnWorld(n int, percent int32) churnWorld {
	w := churnWorld{percent: percent}
	w.particleWorld = newParticleWorld(oneTable(n), func(world *store.World) store.Value {
		w.life = store.Register[int32](world, "bench.life")
		return w.life.Of(0)
	})
	for rows := range w.Query().Tables() {
		for i, lives := 0, w.life.Write(rows); i < n; i++ {
			lives[i] = startingLife(i)
		}
	}
	return w
}

// A spark is a particle that is about to be born.
type spark struct {
	Position, Velocity vec
	Life               int32
}

func successor(v vec, life int32) spark {
	p, v := reborn(v)
	return spark{p, v, life + 100}
}

//swath:kernel
func wear(life *int32, dies *bool, percent int32) {
	*life -= percent
	*dies = *life < 0
}

func (w churnWorld) inBulk(s *scheduler.Setup) scheduler.Step {
	lives, velocities, dies := scheduler.Writes(s, w.life), scheduler.Reads(s, w.Velocity), scheduler.Scratch[bool](s, 1)
	deaths, sparks := s.Deaths(), scheduler.Births[spark](s, w.Position, w.Velocity, w.life)
	return s.EachTile(func(t scheduler.Tile) {
		left, vs, dies := lives.In(t), velocities.In(t), dies.In(t)
		litter := sparks.In(t)
		wearRows(left, dies, w.percent)
		for _, i := range deaths.MarkAll(t, dies) {
			litter.Add(successor(vs[i], left[i]))
		}
	})
}

//swath:kernel
func renew(life *int32, v *vec, dies *scheduler.Dies, birth *scheduler.Birth[spark], percent int32) {
	if *life -= percent; *life < 0 {
		*dies = true
		birth.Add(successor(*v, *life))
	}
}

func (w churnWorld) asKernel(s *scheduler.Setup) scheduler.Step {
	return renewSystem(w.life, w.Velocity, []store.AnyComponent{w.Position, w.Velocity, w.life}, scheduler.Const(w.percent)).Create(s)
}

func (w churnWorld) byCommands(s *scheduler.Setup) scheduler.Step {
	lives, velocities, commands := scheduler.Writes(s, w.life), scheduler.Reads(s, w.Velocity), s.Commands()
	return s.EachTile(func(t scheduler.Tile) {
		left, vs, entities, c := lives.In(t), velocities.In(t), t.Entities(), commands.In(t)
		for i := range left {
			if left[i] -= w.percent; left[i] < 0 {
				p, v := reborn(vs[i])
				c.Destroy(entities[i])
				c.Spawn(w.Position.Of(p), w.Velocity.Of(v), w.life.Of(left[i]+100))
			}
		}
	})
}

// plainChurn has no handles to keep, so it replaces an entity by overwriting it.
func plainChurn(n int, percent int32) Trial {
	t, lives := newTables(oneTable(n)), make([]int32, n)
	for i := range lives {
		lives[i] = startingLife(i)
	}
	return looping(func() {
		t.fountain()
		for i := range lives {
			if lives[i] -= percent; lives[i] < 0 {
				t[0].p[i], t[0].v[i] = reborn(t[0].v[i])
				lives[i] += 100
			}
		}
	}, t.digest)
}
