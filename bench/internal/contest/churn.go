package contest

import (
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// Each entity's life, from 0 to 99, drops by percent each frame. Below zero the
// entity is replaced by one at the spout, whose life is 100 more.

func startingLife(i int) int32 { return int32(hash(i, 6) % 100) }

func reborn(v vec) (position, velocity vec) { return vec{Y: 1}, vec{X: v.X, Y: 15, Z: v.Z} }

func churnContenders(percent int32) []Contender {
	return []Contender{
		{"swath", func(n int) Trial { return swathChurn(n, percent, oneWorker) }},
		{"swath2", func(n int) Trial { return swathChurn(n, percent, twoWorkers) }},
		{"go", func(n int) Trial { return plainChurn(n, percent) }},
	}
}

func swathChurn(n int, percent int32, options scheduler.Options) Trial {
	var life store.Component[int32]
	w := newParticleWorld(oneTable(n), func(w *store.World) store.Value {
		life = store.Register[int32](w, "bench.life")
		return life.Of(0)
	})
	for rows := range w.Query().Tables() {
		for i, lives := 0, life.Write(rows); i < n; i++ {
			lives[i] = startingLife(i)
		}
	}
	replace := scheduler.System{Name: "replace", Create: func(s *scheduler.Setup) scheduler.Step {
		lives, velocities, commands := scheduler.Writes(s, life), scheduler.Reads(s, w.Velocity), s.Commands()
		return s.EachTile(func(t scheduler.Tile) {
			left, vs, entities, c := lives.In(t), velocities.In(t), t.Entities(), commands.In(t)
			for i := range left {
				if left[i] -= percent; left[i] < 0 {
					p, v := reborn(vs[i])
					c.Destroy(entities[i])
					c.Spawn(w.Position.Of(p), w.Velocity.Of(v), life.Of(left[i]+100))
				}
			}
		})
	}}
	return scheduled(w.World, options, w.digest, w.fountain(replace)...)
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
