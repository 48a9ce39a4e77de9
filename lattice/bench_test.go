package lattice_test

import (
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/lattice"
	"github.com/swath-ecs/swath/lattice/internal/rules"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// BenchmarkStencil has short lines, so that what each line costs shows.
func BenchmarkStencil(b *testing.B) {
	w, shape := store.NewWorld(), lattice.Shape{Width: 128, Height: 128, Depth: 128, Periodic: true}
	alive, heat := register(b, w, "test.alive", shape, false), register(b, w, "test.heat", shape, float32(0))
	plain := lattice.Stencil("plain", heat, 1, func(t *float32, near *lattice.Near[float32]) {
		*t = near.At(-1, 0) + near.At(1, 0) + near.At(0, -1) + near.At(0, 1)
	})
	for _, system := range []scheduler.System{rules.LifeSystem(alive, alive), plain} {
		b.Run(system.Name, func(b *testing.B) {
			s := schedule(b, w, 1, system)
			for b.Loop() {
				check.OK(b, s.Step(1))
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*shape.Len()), "ns/cell")
		})
	}
}
