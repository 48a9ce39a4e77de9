package spatial

import (
	"math"
	"slices"

	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
)

// A runSearch finds the runs of points around one squad after another.
type runSearch[F kernels.Float] struct {
	*pairOrder[F]
	hints [16]int // for each line around the last squad, where its run began
}

// around calls found with each run of points that may be near some of the members, and a bit for each of those.
func (s *runSearch[F]) around(members []int32, found func(lo, hi int, some uint32)) {
	for first := 0; first < len(members) && s.keys[members[first]] < s.lostKey(); {
		// A stretch of members ends with its line, or at a gap in it.
		p, key := s.anchors[members[first]], s.keys[members[first]]
		lo, hi, end := p, p, first+1
		for ; end < len(members); end++ {
			next, q := s.keys[members[end]], s.anchors[members[end]]
			if next^key > s.ruler[0].mask || next-key > 2*stepsPerReach || s.aliases(p, q) {
				break
			}
			p, key = q, next
			lo = motion.Vec3[F]{X: min(lo.X, q.X), Y: min(lo.Y, q.Y), Z: min(lo.Z, q.Z)}
			hi = motion.Vec3[F]{X: max(hi.X, q.X), Y: max(hi.Y, q.Y), Z: max(hi.Z, q.Z)}
		}
		s.aroundBox(lo, hi, 1<<end-1<<first, found)
		first = end
	}
}

// aliases reports whether points with close keys are far apart, as they can be on a very long axis.
func (s *runSearch[F]) aliases(p, q motion.Vec3[F]) bool {
	return math.Abs(float64(p.X-q.X))+math.Abs(float64(p.Y-q.Y))+math.Abs(float64(p.Z-q.Z)) > 8*s.reach
}

// window returns the steps of an axis that are in reach of the stretch from lo to hi.
func (s *runSearch[F]) window(axis int, lo, hi F) (from, to int64) {
	r := &s.ruler[axis]
	return max(r.step(float64(lo)-s.reach), r.first), min(r.step(float64(hi)+s.reach), r.last)
}

func (s *runSearch[F]) aroundBox(lo, hi motion.Vec3[F], some uint32, found func(lo, hi int, some uint32)) {
	fromX, toX := s.window(0, lo.X, hi.X)
	fromY, toY := s.window(1, lo.Y, hi.Y)
	fromZ, toZ := s.window(2, lo.Z, hi.Z)
	first, last, nth := s.ruler[0].bits(fromX), s.ruler[0].bits(toX), 0
	run := func(first, last uint64) {
		hint := &s.hints[nth%len(s.hints)]
		*hint, nth = s.seek(*hint, first), nth+1
		if end := s.seek(*hint, last+1); end > *hint {
			found(*hint, end, some)
		}
	}
	for z := fromZ; z <= toZ; z++ {
		for y := fromY; y <= toY; y++ {
			line := s.ruler[2].bits(z) | s.ruler[1].bits(y)
			if first <= last {
				run(line|first, line|last)
			} else {
				run(line|first, line|s.ruler[0].mask)
				run(line, line|last)
			}
		}
	}
}

// seek returns the first point whose key is not below key. It is quick if that is soon after the hint.
func (s *runSearch[F]) seek(hint int, key uint64) int {
	lo, hi := 0, hint
	if hint == 0 || s.keys[hint-1] < key {
		lo = hint
		for stride := 32; hi < len(s.keys) && s.keys[hi] < key; stride *= 2 {
			lo, hi = hi, min(hi+stride, len(s.keys))
		}
	}
	if hi-lo > 64 {
		i, _ := slices.BinarySearch(s.keys[lo:hi], key)
		return lo + i
	}
	// Halving without a branch is faster among so few.
	for n := hi - lo; n > 0; {
		half := n / 2
		below := -oneIf(s.keys[lo+half] < key)
		lo += (n - half) & below
		n = half
	}
	return lo
}
