package motion_test

import (
	"math"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

func TestAttractFindsEveryChangeThatFits(t *testing.T) {
	testChange[float32](t, 7.38e12, 1.989e30, 6.674e-11, 86400, 0.21058221)
	testChange[float32](t, 1e-5, 1e30, 1e-11, 1, 1e29)   // the sum overflows
	testChange[float32](t, 1e10, 1e-30, 1e30, 1, 1e-20)  // the sum underflows
	testChange[float32](t, 1, 1e30, 1e-30, 1e-20, 1e-20) // dt·g underflows
	testChange[float32](t, 1e10, 1, 1e30, 1e10, 1e20)    // dt·g overflows
	testChange[float64](t, 1e-10, 1e300, 1e-100, 1, 1e220)
	testChange[float64](t, 1, 1e300, 1e-300, 1e-100, 1e-100)
}

func testChange[F kernels.Float](t *testing.T, distance, mass, g F, dt, want float64) {
	t.Helper()
	w := store.NewWorld()
	m := motion.Register[F](w)
	w.Spawn(m.Position.Of(motion.Vec3[F]{X: distance}), m.Mass.Of(mass))
	e := w.Spawn(m.Position.Of(motion.Vec3[F]{}), m.Velocity.Of(motion.Vec3[F]{}), m.Mass.Of(1))
	s, err := scheduler.New(w, scheduler.Options{}, m.Attract(g, 0))
	check.OK(t, err)
	defer s.Close()
	check.OK(t, s.Step(dt))
	if v, _ := m.Velocity.Get(e); !(math.Abs(float64(v.X)/want-1) < 1e-5) || v.Y != 0 || v.Z != 0 {
		t.Errorf("a mass of %v at %v, with g %v and dt %v, gives the velocity %v, want %v along X", mass, distance, g, dt, v, want)
	}
}
