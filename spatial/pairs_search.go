package spatial

import (
	"slices"

	"github.com/swath-ecs/swath/kernels"
)

// A runSearch finds the runs of points around one squad after another.
type runSearch[F kernels.Float] struct {
	*pairOrder[F]
	hints [16]int // for each line around the last squad, where its run began
}

// around calls found with each run of points that may be near some of the members, and a bit for each of those.
func (s *runSearch[F]) around(members []int32, found func(lo, hi int, some uint32)) {
	keys, alongLine := s.keys, s.ruler[0].mask
	for first := 0; first < len(members) && keys[members[first]] < s.lostKey(); {
		// A stretch of members ends with its line, or at a gap in it.
		last, end := keys[members[first]], first+1
		for ; end < len(members); end++ {
			next := keys[members[end]]
			if next^last > alongLine || next-last > 2*stepsPerReach {
				break
			}
			last = next
		}
		s.aroundStretch(keys[members[first]], last, 1<<end-1<<first, found)
		first = end
	}
}

// window returns the steps that are at most some way from those of two keys.
func (r *keyRuler) window(firstKey, lastKey uint64, way int64) (from, to int64) {
	from = r.first + int64(firstKey>>(r.shift&63)&r.mask) - way
	to = r.first + int64(lastKey>>(r.shift&63)&r.mask) + way
	if uint64(r.last-r.first) > r.mask {
		return from, to // the bits wrap around
	}
	return max(from, r.first), min(to, r.last)
}

func (s *runSearch[F]) aroundStretch(firstKey, lastKey uint64, some uint32, found func(lo, hi int, some uint32)) {
	fromX, toX := s.ruler[0].window(firstKey, lastKey, stepsPerReach)
	fromY, toY := s.ruler[1].window(firstKey, lastKey, 1)
	fromZ, toZ := s.ruler[2].window(firstKey, lastKey, 1)
	first, last, nth := s.ruler[0].bits(fromX), s.ruler[0].bits(toX), 0
	run := func(first, last uint64) {
		hint := &s.hints[nth%len(s.hints)]
		*hint, nth = seek(s.keys, min(*hint, len(s.keys)), first), nth+1
		if end := seek(s.keys, *hint, last+1); end > *hint {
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

// seek returns the place of the first key that is not below key. It is quick if that is soon after the hint.
func seek(keys []uint64, hint int, key uint64) int {
	const soon = 64
	if hint > 0 && keys[hint-1] >= key {
		at, _ := slices.BinarySearch(keys[:hint], key)
		return at
	}
	if hint+soon > len(keys) || keys[hint+soon-1] < key {
		at, _ := slices.BinarySearch(keys[hint:], key)
		return hint + at
	}
	// Counting needs no branch, and its loads do not wait for each other as those of halving do.
	near := (*[soon]uint64)(keys[hint:])
	at := 16 * (oneIf(near[15] < key) + oneIf(near[31] < key) + oneIf(near[47] < key))
	at += 4 * (oneIf(near[at+3] < key) + oneIf(near[at+7] < key) + oneIf(near[at+11] < key))
	return hint + at + oneIf(near[at] < key) + oneIf(near[at+1] < key) + oneIf(near[at+2] < key)
}
