package contest

import (
	"slices"
	"testing"

	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// BenchmarkHalfSwitched compares a compiled kernel on a random half of the rows
// with the same on all of them. The target is 1.5 at most.
func BenchmarkHalfSwitched(b *testing.B) {
	agents := func(system func(agentWorld) scheduler.System) func(int) (*store.World, scheduler.System) {
		return func(n int) (*store.World, scheduler.System) {
			w := newAgentWorld(n)
			return w.World, system(w)
		}
	}
	for _, c := range []struct {
		name  string
		build func(n int) (*store.World, scheduler.System)
	}{
		{"tire", agents(func(w agentWorld) scheduler.System { return tireSystem(w.mind) })},
		{"walk", agents(func(w agentWorld) scheduler.System { return walkSystem(w.body, w.mind) })},
		{"live", agents(func(w agentWorld) scheduler.System { return liveSystem(w.body, w.mind) })},
		{"spray", func(n int) (*store.World, scheduler.System) {
			w := newParticleWorld(oneTable(n))
			return w.World, spraySystem(w.Position, w.Velocity)
		}},
		{"burn", func(n int) (*store.World, scheduler.System) {
			w := newParticleWorld(oneTable(n))
			w.Mass.AddAll(w.Query(), 1)
			return w.World, burnSystem(w.Mass)
		}},
	} {
		for _, n := range []int{Size16k, Size1M} {
			b.Run(c.name+"/"+SizeName(n), func(b *testing.B) {
				w, system := c.build(n)
				status := store.Register[struct{}](w, "bench.status", store.Switchable())
				for e := range w.Query().Entities() {
					if hash(int(e.Index()), 7)%2 == 0 {
						status.Add(e, struct{}{})
					}
				}
				all, half := scheduled(w, oneWorker, nil, system), scheduled(w, oneWorker, nil, system.Where(store.With(status)))
				defer all.Close()
				defer half.Close()
				var ratios []float64
				frames := 2 * Size1M / n
				for b.Loop() {
					ratios = append(ratios, float64(half.Run(frames))/float64(all.Run(frames)))
				}
				slices.Sort(ratios)
				b.ReportMetric(ratios[len(ratios)/2], "half/all")
			})
		}
	}
}
