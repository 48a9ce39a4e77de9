package scheduler_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
)

func TestDiceGiveTheUniformNumbersOfPackageRand(t *testing.T) {
	dice, source := scheduler.Dice(1), scheduler.Dice(1)
	random := rand.New(&source)
	for i := range 1000 {
		n := []int{1, 6, 64, 1<<31 - 1, math.MaxInt / 3 * 2}[i%5]
		check.Equal(t, "Float32", dice.Float32(), random.Float32())
		check.Equal(t, "Float64", dice.Float64(), random.Float64())
		check.Equal(t, "IntN", dice.IntN(n), random.IntN(n))
	}
	check.Panics(t, "not positive", func() { dice.IntN(0) })
}

func TestNormalDrawsFollowTheBellCurve(t *testing.T) {
	const n = 50_000
	dice := scheduler.Dice(2)
	for name, draw := range map[string]func() float64{"float32": func() float64 { return float64(dice.NormFloat32()) }, "float64": dice.NormFloat64} {
		dice = 2
		draws := make([]float64, n)
		for i := range draws {
			draws[i] = draw()
		}
		slices.Sort(draws)
		for i, x := range draws {
			// The bound is the 1% level of the Kolmogorov-Smirnov test.
			if below := math.Erfc(-x/math.Sqrt2) / 2; !(math.Abs(below-float64(i)/n) < 1.63/math.Sqrt(n)) {
				t.Fatalf("%s: %d of %d draws are below %v; want %.0f", name, i, n, x, below*n)
			}
		}
	}
}

func ExampleDice() {
	dice := scheduler.Dice(7)
	fmt.Println(dice.IntN(6), dice.Float32(), dice.NormFloat32(), dice.NormFloat64())
	// Output: 2 0.29780334 -0.47865617 -1.5449934825118066
}
