package spatial

import "github.com/swath-ecs/swath/internal/core"

// A keySorter sorts keys by their digits, on any number of workers, and keeps equal ones in order.
type keySorter struct {
	crew              *core.World
	keys, spareKeys   []uint64
	order, spareOrder []int32 // where each key was at first

	// These describe one pass.
	places       [][1 << maxDigitBits]int32 // by part and digit: first how many keys, then where the next goes
	shift, width int
	count, deal  func(part int)
}

const maxDigitBits = 11

func (s *keySorter) init(crew *core.World) { s.crew, s.count, s.deal = crew, s.countPart, s.dealPart }

func (s *keySorter) bytes() int64 { return 2*bytesIn(s.keys) + 2*bytesIn(s.order) + bytesIn(s.places) }

// reset makes room for n keys, for the caller to fill in.
func (s *keySorter) reset(n int) {
	s.keys, s.spareKeys, s.order, s.spareOrder = core.Resize(s.keys, n), core.Resize(s.spareKeys, n), core.Resize(s.order, n), core.Resize(s.spareOrder, n)
}

// sort returns the keys, which have that many bits, in order.
func (s *keySorter) sort(keyBits, parts int) []uint64 {
	passes := max(1, (keyBits+maxDigitBits-1)/maxDigitBits)
	s.places, s.width = core.Resize(s.places, parts), max(1, (keyBits+passes-1)/passes)
	for pass := range passes {
		s.shift = pass * s.width
		s.crew.Spread(parts, s.count)
		var before int32
		for digit := range 1 << s.width {
			for part := range s.places {
				s.places[part][digit], before = before, before+s.places[part][digit]
			}
		}
		s.crew.Spread(parts, s.deal)
		s.keys, s.spareKeys, s.order, s.spareOrder = s.spareKeys, s.keys, s.spareOrder, s.order
	}
	return s.keys
}

func (s *keySorter) countPart(part int) {
	lo, hi := cut(len(s.keys), len(s.places), part)
	counts, shift, mask := &s.places[part], s.shift&63, uint64(1<<s.width-1)&(1<<maxDigitBits-1)
	clear(counts[:mask+1])
	for _, key := range s.keys[lo:hi] {
		counts[key>>shift&mask]++
	}
	for i := lo; s.shift == 0 && i < hi; i++ {
		s.order[i] = int32(i)
	}
}

func (s *keySorter) dealPart(part int) {
	lo, hi := cut(len(s.keys), len(s.places), part)
	places, shift, mask := &s.places[part], s.shift&63, uint64(1<<s.width-1)&(1<<maxDigitBits-1)
	order, toKeys, toOrder := s.order[lo:hi], s.spareKeys, s.spareOrder
	for i, key := range s.keys[lo:hi] {
		at, from := places[key>>shift&mask], order[i]
		places[key>>shift&mask] = at + 1
		toKeys[at], toOrder[at] = key, from
	}
}
