package contest

import (
	"fmt"
	"slices"
	"time"

	"github.com/swath-ecs/swath/store"
)

// An operations world holds n position-and-velocity entities before and after
// each frame, so every frame but the first runs on warm memory.
type operations struct {
	particleWorld
	all      *store.Query
	entities []store.Entity
	order    []int32 // a fixed shuffle of entities
	batched  bool
	sum      float64 // of what was read or counted
}

// operation returns the contenders for single calls and for batch calls.
func operation(frame func(*operations) time.Duration) []Contender {
	return []Contender{
		operator("swath", frame, func(*operations) {}),
		operator("batch", frame, func(o *operations) { o.batched = true }),
	}
}

// switching adds and removes a switchable component, on entities that carry eight more.
func switching() Contender {
	return operator("switchable", addRemove, func(o *operations) {
		o.Mass = store.Register[float32](o.World, "bench.status", store.Switchable())
		for i := range 8 {
			store.Register[vec](o.World, fmt.Sprint("bench.cargo", i)).AddAll(o.all, vec{})
		}
	})
}

func operator(name string, frame func(*operations) time.Duration, prepare func(*operations)) Contender {
	return Contender{name, func(n int) Trial {
		o := &operations{particleWorld: newParticleWorld(nil), entities: make([]store.Entity, n)}
		o.all = o.Query(store.With(o.Position))
		o.create()
		prepare(o)
		for i := range n {
			j := int(hash(i, 7) % uint32(i+1))
			o.order = append(o.order, int32(i))
			o.order[i], o.order[j] = o.order[j], o.order[i]
		}
		return Trial{
			Run: func(frames int) (total time.Duration) {
				for range frames {
					total += frame(o)
				}
				return total
			},
			Digest: func() Digest { return Digest{float64(o.Len()), o.digest()[1], o.sum} },
			Close:  func() {},
		}
	}}
}

func timed(f func()) time.Duration {
	start := time.Now()
	f()
	return time.Since(start)
}

func (o *operations) create() {
	w, position, velocity := o.World, o.Position, o.Velocity
	if o.batched {
		w.SpawnBatch(len(o.entities), position.Of(vec{X: 1, Y: 2, Z: 3}), velocity.Of(vec{X: 4, Y: 5, Z: 6}))
		return
	}
	for i := range o.entities {
		o.entities[i] = w.Spawn(position.Of(vec{X: 1, Y: 2, Z: 3}), velocity.Of(vec{X: 4, Y: 5, Z: 6}))
	}
}

func (o *operations) destroy() {
	if o.batched {
		o.all.DestroyAll()
		return
	}
	w := o.World
	for _, e := range o.entities {
		w.Destroy(e)
	}
}

func create(o *operations) time.Duration {
	o.destroy()
	return timed(o.create)
}

func destroy(o *operations) time.Duration {
	defer o.create()
	return timed(o.destroy)
}

func get(o *operations) time.Duration {
	if o.sum == 0 {
		shuffled := make([]store.Entity, len(o.entities))
		for i, j := range o.order {
			shuffled[i] = o.entities[j]
		}
		o.entities = shuffled
	}
	return timed(func() {
		position, count := o.Position, 0
		if o.batched {
			o.sum += float64(o.getEach())
			return
		}
		for _, e := range o.entities {
			if p, _ := position.Get(e); p.Y > 0 {
				count++
			}
		}
		o.sum += float64(count)
	})
}

func (o *operations) getEach() (count int) {
	var room [1024]vec
	for entities := range slices.Chunk(o.entities, len(room)) {
		positions := room[:len(entities)]
		o.Position.GetEach(entities, positions, nil)
		for i := range positions {
			if positions[i].Y > 0 {
				count++
			}
		}
	}
	return count
}

func addRemove(o *operations) time.Duration {
	mass := o.Mass
	return timed(func() {
		if o.batched {
			mass.AddAll(o.all, 1)
			o.sum += float64(mass.RemoveAll(o.all))
			return
		}
		for _, e := range o.entities {
			mass.Add(e, 1)
		}
		count := 0
		for _, e := range o.entities {
			if mass.Remove(e) {
				count++
			}
		}
		o.sum += float64(count)
	})
}
