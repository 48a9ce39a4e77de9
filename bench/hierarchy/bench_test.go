package hierarchy

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// BenchmarkTurrets places 40,000 parts on one worker: by a kernel, by a plain step, by a loop over
// ParentsFirst, and by a loop over a kept copy of that order. The best of each counts.
func BenchmarkTurrets(b *testing.B) {
	const parts = 40_000
	fleet := func(turrets, barrels int) func(*scene) {
		return func(s *scene) {
			for range parts / turrets / (1 + barrels) {
				hull := s.Spawn(s.world.Of(s.pose()))
				for range turrets {
					turret := s.spawn(hull)
					for range barrels {
						s.spawn(turret)
					}
				}
			}
		}
	}
	// Each part hangs from any earlier one, so rows are in no useful order.
	tangle := func(s *scene) {
		all := []store.Entity{s.Spawn(s.world.Of(s.pose()))}
		for range parts {
			all = append(all, s.spawn(all[s.rng.IntN(len(all))]))
		}
	}
	steady := func(*scene, []link) {}
	birth := func(s *scene, _ []link) { s.Destroy(s.Spawn()) }
	relink := func(s *scene, order []link) {
		s.childOf.Unlink(order[0].child, order[0].parent)
		s.childOf.Link(order[0].child, order[0].parent)
	}
	for _, c := range []struct {
		name    string
		build   func(*scene)
		between func(*scene, []link)
	}{
		{"hulls", fleet(4, 0), steady},
		{"singles", fleet(1, 0), steady},
		{"barrels", fleet(2, 1), steady},
		{"tangle", tangle, steady},
		{"births", fleet(4, 0), birth},
		{"relinked", fleet(4, 0), relink},
	} {
		b.Run(c.name, func(b *testing.B) {
			s := newScene(rand.New(rand.NewPCG(1, 2)))
			c.build(s)
			race(b, s, c.between)
		})
	}
}

type link struct{ child, parent store.Entity }

func race(b *testing.B, s *scene, between func(*scene, []link)) {
	var order []link
	for child, parent := range s.childOf.ParentsFirst() {
		order = append(order, link{child, parent})
	}
	stepper := func(system scheduler.System) func() {
		frames := start(b, s.World, scheduler.Options{Workers: 1}, system)
		return func() { check.OK(b, frames.Step(1)) }
	}
	rivals := []func(){stepper(s.compiled()), stepper(s.plain()), s.placeParentsFirst, func() { s.placeInOrder(order) }}
	best := []float64{math.Inf(1), math.Inf(1), math.Inf(1), math.Inf(1)}
	for b.Loop() {
		for i, frame := range rivals {
			frame() // warms the cache
			between(s, order)
			begun := time.Now()
			frame()
			best[i] = min(best[i], time.Since(begun).Seconds()*1e6)
		}
	}
	b.ReportMetric(0, "ns/op")
	for i, name := range []string{"kernel", "step", "ParentsFirst", "cached"} {
		b.ReportMetric(best[i], name+"-µs")
	}
	b.ReportMetric(best[2]/best[0], "ParentsFirst/kernel")
	b.ReportMetric(best[3]/best[0], "cached/kernel")
}

func (s *scene) placeParentsFirst() {
	for child, parent := range s.childOf.ParentsFirst() {
		above, _ := s.world.Get(parent)
		local, _ := s.local.Get(child)
		*s.world.Ptr(child) = above.carry(local)
	}
}

func (s *scene) placeInOrder(order []link) {
	for _, l := range order {
		above, _ := s.world.Get(l.parent)
		local, _ := s.local.Get(l.child)
		*s.world.Ptr(l.child) = above.carry(local)
	}
}
