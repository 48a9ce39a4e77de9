package kernels_test

import (
	"math"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/kernels"
)

// checkNear compares every value with one that float64 or the caller knows.
func checkNear[F kernels.Float](t *testing.T, what string, got []F, want ...float64) {
	t.Helper()
	for i, x := range got {
		if w := want[i%len(want)]; !(math.Abs(float64(x)-w) <= 1e-6*math.Abs(w)) {
			t.Errorf("%s: lane %d is %v, want %v", what, i, x, w)
			return
		}
	}
}

func TestAttractFindsEveryPullThatFits(t *testing.T) {
	onEachLevel(t, func(t *testing.T) {
		for _, c := range []struct{ distance, mass, softening float64 }{
			{7.38e12, 1.989e30, 0}, {3e20, 1e38, 0}, {1e-15, 1e-27, 0}, {1e-25, 1e-30, 0}, {1e-4, 1e29, 0}, {1e9, 1e-15, 0},
			{3e13, 1e30, 4e13}, {1, 1e30, 1e-6},
		} {
			testPull[float32](t, c.distance, c.mass, c.softening)
		}
	}, func(t *testing.T) {
		testPull[float64](t, 1e150, 1e300, 0)
		testPull[float64](t, 1e-150, 1e-290, 0)
	})
}

func testPull[F kernels.Float](t *testing.T, distance, mass, softening float64) {
	t.Helper()
	targets := slices.Repeat([]F{0, F(distance), 0}, 35)
	acc, r := make([]F, len(targets)), math.Hypot(distance, softening)
	kernels.Attract(acc, targets, []F{0, 0, 0, 0, F(distance), 0}, []F{F(mass), F(mass)}, F(softening))
	checkNear(t, "pull", acc, 0, -mass/r/r*(distance/r), 0)
}

func TestLengthsOfHugeAndTinyRows(t *testing.T) {
	onEachLevel(t, func(t *testing.T) {
		testLengths[float32](t, 1e-38, 1e-25, 1e-20, 1, 1e19, 1e30, 6e37)
	}, func(t *testing.T) {
		testLengths[float64](t, 1e-307, 1e-170, 1, 1e170, 3e307)
	})
}

func testLengths[F kernels.Float](t *testing.T, units ...float64) {
	for _, unit := range units {
		for dim := 2; dim <= 3; dim++ {
			src := slices.Repeat([]F{F(3 * unit), F(-4 * unit), 0}[:dim], 35)
			lengths, dst := make([]F, 35), make([]F, len(src))
			kernels.Length(lengths, src, dim)
			checkNear(t, "Length", lengths, 5*unit)
			kernels.Normalize(dst, src, dim)
			checkNear(t, "Normalize", dst, []float64{0.6, -0.8, 0}[:dim]...)
			kernels.ClampLength(dst, src, dim, F(2.5*unit))
			checkNear(t, "ClampLength", dst, []float64{1.5 * unit, -2 * unit, 0}[:dim]...)
			kernels.ClampLength(dst, src, dim, F(5.5*unit))
			checkNear(t, "ClampLength of a shorter row", dst, []float64{3 * unit, -4 * unit, 0}[:dim]...)
		}
	}
}
