package scheduler_test

import (
	"slices"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

func TestAMaskDoesNotChangeWhichRowsAreSampled(t *testing.T) {
	picks := func(masked bool) (picked []store.Entity) {
		w := store.NewWorld()
		awake := store.Register[struct{}](w, "t.awake", store.Switchable())
		for i, e := range slices.Clone(w.SpawnBatch(500).Entities()) {
			if i%3 == 1 {
				awake.Add(e, struct{}{})
			}
		}
		s, err := scheduler.New(w, scheduler.Options{Workers: 1}, scheduler.System{Name: "pick", Create: func(s *scheduler.Setup) scheduler.Step {
			if masked {
				s.Mask()
			}
			sampler := s.Samples()
			return s.EachTile(func(t scheduler.Tile) {
				for _, i := range sampler.In(t, 0.5) {
					picked = append(picked, t.Entities()[i])
				}
			})
		}}.Where(store.With(awake)))
		check.OK(t, err)
		defer s.Close()
		check.OK(t, s.Step(1))
		return picked
	}
	want := picks(false)
	check.Equal(t, "whether about half are picked", len(want) > 60 && len(want) < 110, true)
	check.Slice(t, "picks", picks(true), want...)
}
