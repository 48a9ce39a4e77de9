package spatial_test

import (
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/spatial"
	"github.com/swath-ecs/swath/store"
)

func TestSumsKeepTheBitsOfTheFirstRelease(t *testing.T) {
	w := store.NewWorld()
	position, pull := store.Register[[2]float32](w, "test.position"), store.Register[[2]float32](w, "test.pull")
	for i := range 2000 {
		w.Spawn(position.Of([2]float32{float32(i*i%1009) / 56, float32(i*7919%1013) / 57}), pull.Of([2]float32{}))
	}
	frames, err := scheduler.New(w, scheduler.Options{}, scheduler.System{Name: "pull", Create: func(s *scheduler.Setup) scheduler.Step {
		options := spatial.GridOptions[float32]{CellSize: 0.5}
		options.Period.Max.X, options.Period.Max.Y = 18, 18
		sums := spatial.NewSums(spatial.NewGrid(position, options), spatial.SumOptions[float32]{Radius: 1, Falloff: 1})
		s.Consults(sums)
		pulls := scheduler.WritesLanes[float32](s, pull)
		return s.EachTile(func(t scheduler.Tile) { sums.Gather(nil, pulls.In(t), nil, t.Entities()) })
	}})
	check.OK(t, err)
	defer frames.Close()
	check.OK(t, frames.Step(1))
	if got, want := w.Checksum(), uint64(0x5ef6024a488d2a99); got != want {
		t.Errorf("the checksum is %#x, want %#x", got, want)
	}
}
