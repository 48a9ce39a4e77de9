package kernels

import (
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
		for i := 0; i < rows; i += attractTargets {
			end := min(i+attractTargets, rows)
			a, t := acc[3*i:3*end], targets[3*i:3*end]
			n := 3 * asm.Run(routine[F](isa.Attract), end-i, data(a), data(t), addr(&from), nil)
			attractGeneric(a[n:], t[n:], sources[3*j:], masses[j:j+count], mul(softening, softening))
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
