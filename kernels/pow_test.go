package kernels_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/kernels/fmath"
)

// exactPow writes x as e^a · (1+d) and y·a as b + c, with a and b floats, and d and c tiny.
func exactPow(x, y float64) *big.Float {
	a := fmath.Log(x)
	near, _ := exactExp(a, 0)
	d := exact(0).Quo(exact(0).Sub(exact(x), near), near)
	exponent := product(exact(y), d.Add(d, exact(a)))
	b, _ := exponent.Float64()
	power, _ := exactExp(b, 0)
	return product(power, exponent.Add(exponent.Sub(exponent, exact(b)), exact(1)))
}

func TestErrorBoundsOfPow(t *testing.T) {
	t.Run("float32", testErrorBoundOfPow[float32])
	t.Run("float64", testErrorBoundOfPow[float64])
}

func testErrorBoundOfPow[F kernels.Float](t *testing.T) {
	top, bottom, _ := limits[F]()
	random, worst := rand.New(rand.NewPCG(1, 2)), 0.0
	for _, reach := range []float64{0.01, 0.4, 5, top} {
		for _, x := range sample[F](func(u float64) float64 { return math.Exp((2*u - 1) * reach) }) {
			y := F((bottom + (top-bottom)*random.Float64()) / math.Log(float64(x)))
			if x != 1 {
				worst = max(worst, ulps(fmath.Pow(x, y), exactPow(float64(x), float64(y))))
			}
		}
	}
	if t.Logf("worst error: %.2f ulp", worst); !(worst < 2) {
		t.Error("want below 2")
	}
}

func TestPowHasTheSpecialCasesOfPackageMath(t *testing.T) {
	special := []float64{0, 1, math.Inf(1), math.NaN()}
	for _, x := range append(special, 0.25, 4, 0x1p100) {
		for _, y := range append(special, 0.5, 2, 3, 0x1p53, 0x1p120) {
			for _, signs := range [][2]float64{{1, 1}, {1, -1}, {-1, 1}, {-1, -1}} {
				x, y := x*signs[0], y*signs[1]
				got, want := fmt.Sprint(fmath.Pow(x, y), fmath.Pow(float32(x), float32(y))), fmt.Sprint(math.Pow(x, y), float32(math.Pow(x, y)))
				if got != want {
					t.Errorf("Pow(%v, %v) = %s; want %s", x, y, got, want)
				}
			}
		}
	}
}
