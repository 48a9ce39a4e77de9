package kernels_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/swath-ecs/swath/kernels"
)

func exact(x float64) *big.Float { return big.NewFloat(x).SetPrec(256) }
func product(x, y *big.Float) *big.Float {
	return new(big.Float).Mul(x, y)
}

// exactExp returns e^(re + i·im) to well over 100 bits. It sums the series for
// a tiny fraction of the exponent and squares its way back.
func exactExp(re, im float64) (x, y *big.Float) {
	const halvings = 48
	mul := func(a, b, c, d *big.Float) (*big.Float, *big.Float) {
		return new(big.Float).Sub(product(a, c), product(b, d)), new(big.Float).Add(product(a, d), product(b, c))
	}
	x, y = exact(1), exact(0)
	for n := 7.0; n > 0; n-- {
		divisor := exact(math.Ldexp(n, halvings))
		x, y = mul(x, y, exact(0).Quo(exact(re), divisor), exact(0).Quo(exact(im), divisor))
		x.Add(x, exact(1))
	}
	for range halvings {
		x, y = mul(x, y, x, y)
	}
	return x, y
}

// ulps returns the distance from want to got in units of F's last place.
func ulps[F kernels.Float](got F, want *big.Float) float64 {
	digits, lowest := 53, -1074
	if is32[F]() {
		digits, lowest = 24, -149
	}
	d := exact(0).Sub(exact(float64(got)), want)
	n, _ := d.SetMantExp(d, -max(want.MantExp(nil)-digits, lowest)).Float64()
	return math.Abs(n)
}

// sample returns values of f at points spread over [0, 1).
func sample[F kernels.Float](f func(u float64) float64) []F {
	s := make([]F, 3000)
	if testing.Short() {
		s = s[:16]
	}
	r := rand.New(rand.NewPCG(7, 8))
	for i := range s {
		s[i] = F(f(r.Float64()))
	}
	return s
}

// limits returns the greatest exponent that does not overflow, the exponent of
// the least denormal, and the greatest angle that SinCos reduces exactly.
func limits[F kernels.Float]() (top, bottom, angle float64) {
	if is32[F]() {
		return 88.7, -103.2, 1 << 13
	}
	return 709.7, -744.4, 1 << 23
}

// The levels agree bit for bit, so one is enough to measure errors.
func TestErrorBounds(t *testing.T) {
	t.Run("float32", testErrorBounds[float32])
	t.Run("float64", testErrorBounds[float64])
}

func testErrorBounds[F kernels.Float](t *testing.T) {
	top, bottom, angle := limits[F]()
	worst := map[string]float64{}
	check := func(name string, x, got F, want *big.Float, bound float64) {
		e := ulps(got, want)
		if worst[name] = max(worst[name], e); e >= bound {
			t.Errorf("%s(%v) = %v is %.2f ulp off", name, x, got, e)
		}
	}

	xs := append(sample[F](func(u float64) float64 { return bottom + u*(top-bottom) }),
		sample[F](func(u float64) float64 { return 4*u - 2 })...)
	ys, logs := make([]F, len(xs)), make([]F, len(xs))
	kernels.Exp(ys, xs)
	kernels.Log(logs, ys)
	for i, x := range xs {
		want, _ := exactExp(float64(x), 0)
		check("Exp", x, ys[i], want, 1.5)

		// One step of Newton's method doubles the digits of the logarithm.
		want, _ = exactExp(-float64(logs[i]), 0)
		want = product(want, exact(float64(ys[i])))
		check("Log", ys[i], logs[i], want.Sub(want, exact(1)).Add(want, exact(float64(logs[i]))), 1.5)
	}

	xs = sample[F](func(u float64) float64 { return 14*u - 7 })
	xs = append(xs, sample[F](func(u float64) float64 { return u * angle })...)
	// Reduction is hardest next to the zeros.
	xs = append(xs, sample[F](func(u float64) float64 { return math.Ceil(u*angle/2) * (math.Pi / 2) })...)
	sin, cos := make([]F, len(xs)), make([]F, len(xs))
	kernels.SinCos(sin, cos, xs)
	for i, x := range xs {
		wantCos, wantSin := exactExp(0, float64(x))
		check("Sin", x, sin[i], wantSin, 2.5)
		check("Cos", x, cos[i], wantCos, 2.5)
	}
	t.Logf("worst errors in ulp: %.2f", []float64{worst["Exp"], worst["Log"], worst["Sin"], worst["Cos"]})
}

func TestSinCosOfLargeAngles(t *testing.T) {
	onEachLevel(t, testSinCosOfLargeAngles[float32], testSinCosOfLargeAngles[float64])
}

func testSinCosOfLargeAngles[F kernels.Float](t *testing.T) {
	_, _, angle := limits[F]()
	ulp := 0x1p-52
	if is32[F]() {
		ulp = 0x1p-23
	}
	xs := sample[F](func(u float64) float64 { return -angle * math.Exp2(25*u) })
	sin, cos := make([]F, len(xs)), make([]F, len(xs))
	kernels.SinCos(sin, cos, xs)
	for i, x := range xs {
		wantSin, wantCos := math.Sincos(float64(x))
		bound := 3*ulp + 4e-17*math.Abs(float64(x))
		if e := max(math.Abs(float64(sin[i])-wantSin), math.Abs(float64(cos[i])-wantCos)); e > bound || math.IsNaN(e) {
			t.Errorf("SinCos(%v) = %v, %v, want %v, %v", x, sin[i], cos[i], wantSin, wantCos)
		}
	}
}

func TestSpecialValues(t *testing.T) {
	onEachLevel(t, testSpecialValues[float32], testSpecialValues[float64])
}

func testSpecialValues[F kernels.Float](t *testing.T) {
	inf, nan, minusZero := math.Inf(1), math.NaN(), math.Copysign(0, -1)
	var other [16]F
	for name, c := range map[string]struct {
		kernel func(dst, src []F)
		pairs  [][2]float64
	}{
		"Exp": {kernels.Exp[F], [][2]float64{{0, 1}, {minusZero, 1}, {inf, inf}, {-inf, 0}, {nan, nan}, {710, inf}, {-746, 0}}},
		"Log": {kernels.Log[F], [][2]float64{{1, 0}, {0, -inf}, {minusZero, -inf}, {inf, inf}, {-inf, nan}, {-1, nan}, {nan, nan}}},
		"Sin": {
			func(dst, src []F) { kernels.SinCos(dst, other[:], src) },
			[][2]float64{{0, 0}, {minusZero, minusZero}, {0x1p-140, 0x1p-140}, {inf, nan}, {-inf, nan}, {nan, nan}},
		},
		"Cos": {
			func(dst, src []F) { kernels.SinCos(other[:], dst, src) },
			[][2]float64{{0, 1}, {minusZero, 1}, {inf, nan}, {-inf, nan}, {nan, nan}},
		},
	} {
		var s [16]F
		for i, pair := range c.pairs {
			s[i] = F(pair[0])
		}
		c.kernel(s[:], s[:])
		for i, pair := range c.pairs {
			if bitsOf(s[i]) != bitsOf(pair[1]) {
				t.Errorf("%s(%v) = %v, want %v", name, pair[0], s[i], pair[1])
			}
		}
	}
}
