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

func TestOffsetsMayExceedThePrecision(t *testing.T) {
	onEachLevel(t, func(t *testing.T) {
		pos, keys := slices.Repeat([]float32{3e38, 0.5}, 35), make([]int32, 35)
		kernels.CellKeys(keys, pos, 2, kernels.Lattice[float32]{Origin: [3]float32{-2.5e38}, CellSize: 1e38, Cells: [3]int{9, 1}})
		if slices.Min(keys) != 5 || slices.Max(keys) != 5 {
			t.Errorf("keys are %v, want 5", keys)
		}
		kernels.Wrap(pos, 2, [3]float32{-2e38}, [3]float32{2e38, 1})
		checkNear(t, "Wrap", pos, -1e38, 0.5)
		acc := make([]float32, 3)
		kernels.Attract(acc, []float32{-0x1p127, 0, 0}, []float32{0x1p127, 0, 0}, []float32{0x1p127}, 0)
		checkNear(t, "pull", acc, 0x1p-129, 0, 0)
	}, func(t *testing.T) {
		pos := slices.Repeat([]float64{1.5e308, 0.5}, 35)
		kernels.Wrap(pos, 2, [3]float64{-1e308}, [3]float64{1e308, 1})
		checkNear(t, "Wrap", pos, -0.5e308, 0.5)
	})
}

func TestOneOddRowAmongUsualOnes(t *testing.T) {
	onEachLevel(t, testOddRow[float32], testOddRow[float64])
}

func testOddRow[F kernels.Float](t *testing.T) {
	const rows = 9000 // more than one call of the assembly takes
	for _, row := range []int{0, 17, 40, 8191, 8192, rows - 1} {
		for _, odd := range []F{0, 1e30} {
			unit := slices.Repeat([]F{3, 4}, rows)
			unit[2*row], unit[2*row+1] = 3*odd, 4*odd
			clamped := slices.Clone(unit)
			lengths := make([]F, rows)
			kernels.Length(lengths, unit, 2)
			checkNear(t, "Length", lengths[row:row+1], 5*float64(odd))
			checkNear(t, "Length", slices.Delete(lengths, row, row+1), 5)
			kernels.Normalize(unit, unit, 2)
			kernels.ClampLength(clamped, clamped, 2, 1)
			want := slices.Repeat([]float64{0.6, 0.8}, rows)
			if odd == 0 {
				clear(want[2*row:][:2])
			}
			checkNear(t, "Normalize", unit, want...)
			checkNear(t, "ClampLength", clamped, want...)
		}
	}
}
