package kernels_test

import (
	"math"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/kernels"
)

func TestRandomDependsOnlyOnKeyAndCounter(t *testing.T) {
	type entity uint64
	single, double := make([]float32, 4), make([]float64, 4)
	kernels.Random(single, 7, []entity{0, 1 << 32, math.MaxUint64, 0})
	kernels.Random(double, 7, []uint64{0, 1 << 32, math.MaxUint64, 0})
	if want := []float64{0.7215081806049702, 0.5859867349545959, 0.4558970808054451, 0.7215081806049702}; !slices.Equal(double, want) {
		t.Errorf("got %v, want %v", double, want)
	}
	for i, x := range double {
		if want := float32(math.Floor(x*0x1p24) / 0x1p24); single[i] != want {
			t.Errorf("float32 lane %d is %v, want %v", i, single[i], want)
		}
	}
}

// Neighbouring keys and neighbouring counters must both look independent.
func TestRandomIsUniformInPairs(t *testing.T) {
	const n, side = 6400, 8
	counters := make([]uint64, n+1)
	for i := range counters {
		counters[i] = uint64(i)
	}
	a, b := make([]float32, n+1), make([]float32, n+1)
	kernels.Random(a, 0, counters)
	kernels.Random(b, 1, counters)
	for name, other := range map[string][]float32{"key": b, "counter": a[1:]} {
		var bins [side][side]float64
		for i := range n {
			bins[int(a[i]*side)][int(other[i]*side)]++
		}
		chi2, expected := 0.0, float64(n)/(side*side)
		for _, row := range bins {
			for _, count := range row {
				chi2 += (count - expected) * (count - expected) / expected
			}
		}
		if chi2 < 30 || chi2 > 110 { // 63 degrees of freedom
			t.Errorf("next %s: χ² is %.0f", name, chi2)
		}
	}
}
