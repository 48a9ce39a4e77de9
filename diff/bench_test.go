package diff_test

import (
	"testing"

	"github.com/swath-ecs/swath/diff"
	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

func fountain() (*store.World, motion.Components[float32], store.Rows) {
	w := store.NewWorld()
	m := motion.Register[float32](w)
	return w, m, w.SpawnBatch(1_000_000, m.Position.Of(vec{Y: 50}), m.Velocity.Of(vec{X: 2}))
}

// BenchmarkWorlds finds one wrong number among a million entities.
func BenchmarkWorlds(b *testing.B) {
	good, _, _ := fountain()
	bad, m, rows := fountain()
	m.Position.Write(rows)[500_000].Z = 1
	b.Run("two checksums", func(b *testing.B) {
		for b.Loop() {
			good.Checksum()
			bad.Checksum()
		}
	})
	for _, name := range []string{"registered", "unregistered"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				check.Equal(b, "differences", len(diff.Worlds(good, bad, diff.Options{}).Differences), 1)
			}
		})
		good, bad = stranger(b, good), stranger(b, bad)
	}
}

// BenchmarkFrame steps a million entities through three systems, on one worker.
func BenchmarkFrame(b *testing.B) {
	for _, name := range []string{"plain", "watched", "checked"} {
		b.Run(name, func(b *testing.B) {
			w, m, rows := fountain()
			s, err := scheduler.New(w, scheduler.Options{Workers: 1, Check: name == "checked"},
				scheduler.Chain(m.Gravity(vec{Y: -8}), m.Drag(0.1), m.Advance())...)
			check.OK(b, err)
			defer s.Close()
			if name == "watched" {
				s.Watch(rows.Entities()[0], m.Position, func(scheduler.Change) {})
			}
			for b.Loop() {
				check.OK(b, s.Step(0.001))
			}
		})
	}
}
