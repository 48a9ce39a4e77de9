package wire

import "slices"

// A page has a bit for each grain of some memory that a span covers.
type page struct {
	covered   [pageGrains / 64]uint64
	contested bool // two spans cover one of its grains
}

const (
	grainSize  = 8
	pageGrains = 1024
)

// dropLonely drops most of the spans that overlap no other. That is usually
// nearly all, and takes much less time than to sort them.
func dropLonely(spans []span) []span {
	pages := make(map[uint64]*page)
	var last *page
	var lastNumber uint64
	pageOf := func(grain uint64) *page {
		if number := grain / pageGrains; last == nil || number != lastNumber {
			if last, lastNumber = pages[number], number; last == nil {
				last = new(page)
				pages[number] = last
			}
		}
		return last
	}
	for i := range spans {
		for lo, hi := spans[i].grains(); lo < hi; {
			n := min(hi-lo, 64-lo%64)
			p, mask := pageOf(lo), ^uint64(0)>>(64-n)<<(lo%64)
			word := &p.covered[lo%pageGrains/64]
			p.contested = p.contested || *word&mask != 0
			*word |= mask
			lo += n
		}
	}
	return slices.DeleteFunc(spans, func(s span) bool {
		for lo, hi := s.grains(); lo < hi; lo += pageGrains - lo%pageGrains {
			if pageOf(lo).contested {
				return false
			}
		}
		return s.space == 0
	})
}

// grains returns those that s touches, which are none unless it is in memory.
func (s *span) grains() (lo, hi uint64) {
	if s.space != 0 {
		return 0, 0
	}
	return s.offset / grainSize, (s.end + grainSize - 1) / grainSize
}
