package main

import "math"

// series holds the constants of Exp, Log and SinCos for one lane type. The
// scalar code gets a generated copy, and explains the methods.
type series struct {
	Fraction       int // bits
	Bias           int
	ExpMin, ExpMax float64
	AngleMax       float64
	Ln2            [2]float64
	HalfPi         [4]float64
	Exp, Log       []float64
	Sin, Cos       []float64
}

// The leading parts of ln 2 and π/2 are short enough that their products with
// any multiplier in the domain are exact. The polynomials are Taylor's, cut
// where the next term is below a tenth of an ulp.
var (
	series32 = series{
		Fraction: 23, Bias: 127, ExpMin: -104, ExpMax: 89, AngleMax: 1 << 13,
		Ln2:    [2]float64{0x1.62ep-1, math.Ln2 - 0x1.62ep-1},
		HalfPi: [4]float64{0x1.92p0, 0x1.fb4p-12, 0x1.444p-24, math.Pi/2 - 0x1.92p0 - 0x1.fb4p-12 - 0x1.444p-24},
		Exp:    each(6, expTerm), Log: each(4, logTerm), Sin: each(4, sinTerm), Cos: each(5, cosTerm),
	}
	series64 = series{
		Fraction: 52, Bias: 1023, ExpMin: -746, ExpMax: 710, AngleMax: 1 << 23,
		Ln2:    [2]float64{0x1.62e42feep-1, math.Ln2 - 0x1.62e42feep-1},
		HalfPi: [4]float64{0x1.921fb54p0, 0x1.10b461p-30, 0x1.a62633p-58, math.Pi/2 - 0x1.921fb54p0 - 0x1.10b461p-30 - 0x1.a62633p-58},
		Exp:    each(12, expTerm), Log: each(10, logTerm), Sin: each(8, sinTerm), Cos: each(8, cosTerm),
	}
)

func expTerm(i int) float64 { return 1 / factorial(i+2) }
func logTerm(i int) float64 { return 2 / float64(2*i+3) }
func sinTerm(i int) float64 { return float64(i%2*2-1) / factorial(2*i+3) }
func cosTerm(i int) float64 { return float64(i%2*2-1) / factorial(2*i+2) }

func factorial(n int) float64 {
	f := 1.0
	for i := 2; i <= n; i++ {
		f *= float64(i)
	}
	return f
}

// Rounder is the number whose addition rounds to an integer and leaves that
// integer in the lowest bits.
func (s series) Rounder() float64 { return math.Ldexp(1.5, s.Fraction) }

func (b *builder) series() series { return bySize(b.size, series32, series64) }

func (b *builder) polynomial(x vec, terms []float64) vec {
	y := b.number(terms[len(terms)-1])
	for i := len(terms) - 2; i >= 0; i-- {
		y = b.add(b.mul(y, x), b.number(terms[i]))
	}
	return y
}

// nearest returns x*factor rounded to an integer.
func (b *builder) nearest(x vec, factor float64) vec {
	rounder := b.number(b.series().Rounder())
	return b.sub(b.add(b.mul(x, b.number(factor)), rounder), rounder)
}

// reduce returns x minus k times the sum of parts.
func (b *builder) reduce(x, k vec, parts []float64) vec {
	for _, part := range parts {
		x = b.sub(x, b.mul(k, b.number(part)))
	}
	return x
}

func exp(b *builder, x vec) vec {
	s := b.series()
	pow2 := func(k vec) vec { return b.shift(b.add(k, b.number(s.Rounder()+float64(s.Bias))), s.Fraction) }
	x = b.clamp(x, b.number(s.ExpMin), b.number(s.ExpMax))
	k := b.nearest(x, math.Log2E)
	r := b.reduce(x, k, s.Ln2[:])
	y := b.add(b.number(1), b.add(r, b.mul(b.mul(r, r), b.polynomial(r, s.Exp))))
	half := b.nearest(k, 0.5)
	return b.mul(b.mul(y, pow2(half)), pow2(b.sub(k, half)))
}

func log(b *builder, x vec) vec {
	s := b.series()
	zero, one, unit := b.number(0), b.number(1), b.number(math.Ldexp(1, s.Fraction))

	denormal := b.less(x, b.number(math.Ldexp(1, 1-s.Bias)))
	normal := b.mul(x, b.choose(denormal, unit, one))
	e := b.sub(b.binary(opOr, b.shift(normal, -s.Fraction), unit), unit)
	e = b.sub(e, b.choose(denormal, b.number(float64(s.Bias+s.Fraction)), b.number(float64(s.Bias))))
	m := b.binary(opOr, b.binary(opAnd, normal, b.constant(1<<s.Fraction-1)), one)
	high := b.less(b.number(math.Sqrt2), m)
	m = b.choose(high, b.mul(m, b.number(0.5)), m)
	e = b.choose(high, b.add(e, one), e)

	f := b.sub(m, one)
	t := b.div(f, b.add(f, b.number(2)))
	z := b.mul(t, t)
	small := b.sub(b.mul(t, b.sub(f, b.mul(z, b.polynomial(z, s.Log)))), b.mul(e, b.number(s.Ln2[1])))
	y := b.add(b.mul(e, b.number(s.Ln2[0])), b.sub(f, small))

	y = b.choose(b.less(x, b.number(math.Inf(1))), y, x)
	y = b.choose(b.compare(opEqual, x, zero), b.number(math.Inf(-1)), y)
	return b.choose(b.less(x, zero), b.constant(1<<(8*b.size-1)-1), y) // a NaN
}

// An angle beyond AngleMax is copied to sin, and far is set to 1, so that the
// scalar code can finish the job.
var sinCos = kernel{"SinCos", []param{floats("sin", 1), floats("cos", 1), floats("src", 1), fixed("far")}, func(b *builder, p []stream) {
	s := b.series()
	zero, one, sign := b.number(0), b.number(1), b.signBit()
	b.loop(1, func() {
		x := b.get(p[2], 0)
		a := b.abs(x)
		k := b.nearest(a, 2/math.Pi)
		r := b.reduce(a, k, s.HalfPi[:])
		z := b.mul(r, r)
		sin := b.add(r, b.mul(b.mul(r, z), b.polynomial(z, s.Sin)))
		cos := b.add(one, b.mul(z, b.polynomial(z, s.Cos)))

		// Move each of the quadrant's two bits to the place of the sign.
		quadrant := b.add(k, b.number(s.Rounder()))
		bit0 := b.shift(quadrant, 8*b.size-1)
		bit1 := b.binary(opAnd, b.shift(quadrant, 8*b.size-2), sign)
		odd := b.less(b.binary(opOr, bit0, one), zero)
		sin, cos = b.choose(odd, cos, sin), b.choose(odd, sin, cos)
		sin = b.binary(opXor, sin, b.binary(opXor, bit1, b.binary(opAnd, x, sign)))
		cos = b.binary(opXor, cos, b.binary(opXor, bit1, bit0))

		far := b.less(b.number(s.AngleMax), a)
		b.put(p[0], 0, b.choose(far, x, sin))
		b.put(p[1], 0, cos)
		b.ifAny(far, func() { b.storeFirst(b.at(p[3], 0), one) })
	})
}}
