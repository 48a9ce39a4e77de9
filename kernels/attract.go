package kernels

import (
	"math"
	"slices"

	"github.com/swath-ecs/swath/internal/floats"
	"github.com/swath-ecs/swath/internal/isa"
	"github.com/swath-ecs/swath/kernels/asm"
	"github.com/swath-ecs/swath/kernels/fmath"
)

// One call of the assembly handles at most this many targets and sources,
// which keeps it short and its sources in the L1 cache.
const (
	attractTargets = 64
	attractSources = 512
)

// attractors is read by the assembly, which knows the order of the fields.
type attractors[F Float] struct {
	count             int
	positions, masses *F
	softening2        F
}

// Attract adds to each row of acc the pull of every source on the matching
// target:
//
//	acc[i] += masses[j] * d / (|d|² + softening²)^1.5, where d = sources[j] - targets[i]
//
// acc, targets and sources are packed 3-vectors. A pair whose denominator is
// zero adds zero, so targets and sources may be the same bodies. Sources are
// added in order: splitting them, or the targets, over several calls gives the
// same bits. acc must not overlap the other slices.
//
// A pull that fits F is found even if the cube of the distance does not fit,
// as with a solar system in metres and float32, but without SIMD.
func Attract[F Float](acc, targets, sources, masses []F, softening F) {
	checkLen("Attract", "acc and targets", len(acc), len(targets))
	rows := countRows("Attract", "targets", len(targets), 3)
	checkRows("Attract", "masses", len(masses), countRows("Attract", "sources", len(sources), 3))
	checkApart("Attract", "acc and targets", acc, targets)
	checkApart("Attract", "acc and sources", acc, sources)
	checkApart("Attract", "acc and masses", acc, masses)

	for j := 0; j < len(masses); j += attractSources {
		count := min(attractSources, len(masses)-j)
		from := attractors[F]{count, &sources[3*j], &masses[j], softening * softening}
		at, weight := sources[3*j:3*(j+count)], masses[j:j+count]
		places, weights := spanOf(at), spanOf(weight)
		for i := 0; i < rows; i += attractTargets {
			end := min(i+attractTargets, rows)
			a, t := acc[3*i:3*end], targets[3*i:3*end]
			if cubesFit(places, spanOf(t), weights, softening) {
				var before [3 * attractTargets]F
				copy(before[:], a)
				n := 3 * asm.Run(routine[F](isa.Attract), end-i, data(a), data(t), addr(&from), nil)
				attractGeneric(a[n:], t[n:], at, weight, mul(softening, softening))
				if !slices.ContainsFunc(a, func(x F) bool { return !floats.Finite(x) }) {
					continue
				}
				copy(a, before[:]) // a mass over a cube may have overflowed
			}
			attractCarefully(a, t, at, weight, softening)
		}
	}
}

func attractGeneric[F Float](acc, targets, sources, masses []F, softening2 F) {
	for i := 0; i < len(targets); i += 3 {
		x, y, z := targets[i], targets[i+1], targets[i+2]
		ax, ay, az := acc[i], acc[i+1], acc[i+2]
		for j, m := range masses {
			s := sources[3*j : 3*j+3]
			dx, dy, dz := s[0]-x, s[1]-y, s[2]-z
			d2 := mul(dx, dx) + mul(dy, dy) + mul(dz, dz) + softening2
			var pull F
			if cube := d2 * fmath.Sqrt(d2); cube != 0 {
				pull = m / cube
			}
			ax += mul(dx, pull)
			ay += mul(dy, pull)
			az += mul(dz, pull)
		}
		acc[i], acc[i+1], acc[i+2] = ax, ay, az
	}
}

// cubesFit reports whether every cube of a distance is zero or normal, and no mass over one underflows.
func cubesFit[F Float](sources, targets, masses span, softening F) bool {
	normal, bits := precision[F]()
	far := max(sources.most, targets.most, exponent(softening)) + 3
	near := max(min(sources.least, targets.least)-bits, exponent(softening))
	return 3*far < normal.most && 3*near > normal.least && masses.least-3*far > normal.least
}

// attractCarefully gives the bits of attractGeneric for each pair that stays in range.
func attractCarefully[F Float](acc, targets, sources, masses []F, softening F) {
	for i := 0; i < len(targets); i += 3 {
		for j, m := range masses {
			d := [4]F{sources[3*j] - targets[i], sources[3*j+1] - targets[i+1], sources[3*j+2] - targets[i+2], softening}
			d2 := mul(d[0], d[0]) + mul(d[1], d[1]) + mul(d[2], d[2]) + mul(softening, softening)
			cube := d2 * fmath.Sqrt(d2)
			longest := max(fmath.Abs(d[0]), fmath.Abs(d[1]), fmath.Abs(d[2]), fmath.Abs(softening))
			if !floats.Finite(longest) { // half of the offset may fit
				for k := range 3 {
					d[k] = mul(sources[3*j+k], 0.5) - mul(targets[i+k], 0.5)
				}
				d[3], m = softening/2, m/4
				longest = max(fmath.Abs(d[0]), fmath.Abs(d[1]), fmath.Abs(d[2]), fmath.Abs(d[3]))
			}
			if isNormal(cube) && isNormal(m/cube) || longest == 0 || !floats.Finite(longest) || !floats.Finite(m) {
				attractGeneric(acc[i:i+3], targets[i:i+3], sources[3*j:], masses[j:j+1], mul(softening, softening))
			} else {
				addScaledPull(acc[i:i+3], d, exponent(longest), m)
			}
		}
	}
}

// addScaledPull keeps the exponents of the distance and the mass apart until the end.
func addScaledPull[F Float](acc []F, d [4]F, scale int, mass F) {
	var unit [4]float64
	var d2 float64
	for k := range d {
		unit[k] = math.Ldexp(float64(d[k]), -scale)
		d2 += mul(unit[k], unit[k])
	}
	fraction, power := math.Frexp(float64(mass))
	for k := range acc {
		acc[k] += F(math.Ldexp(fraction*unit[k]/(d2*math.Sqrt(d2)), power-2*scale))
	}
}
