package spatial

import (
	"math/bits"
	"sync"

	"github.com/swath-ecs/swath/internal/core"
)

// A hit is a point that a search has found among the hashed ones: its slot, by
// which hits are sorted, above its place there.
type hit uint64

func newHit(slot, place int32) hit { return hit(slot)<<32 | hit(place) }

func (h hit) slot() int32  { return int32(h >> 32) }
func (h hit) place() int32 { return int32(h) }

// fewHits is how many a search keeps on the stack. That is its caller's, and a
// caller may well recurse.
const fewHits = 96

// A spill holds the hits of a search that has more.
type spill struct{ hits, scratch []hit }

var spills = sync.Pool{New: func() any { return new(spill) }}

// sortHits avoids branches on the slots, which cannot be predicted and would
// cost more than the search that found them. It needs more only for many hits.
func sortHits(hits []hit, more *spill) {
	switch {
	case len(hits) > fewHits:
		more.scratch = core.Resize(more.scratch, len(hits))
		sortByDigits(hits, more.scratch)
	case len(hits) > fewHits/2:
		var scratch [fewHits]hit
		sortByDigits(hits, scratch[:len(hits)])
	default:
		for i, x := range hits {
			for j, y := range hits[:i] {
				hits[j], x = min(x, y), max(x, y)
			}
			hits[i] = x
		}
	}
}

func sortByDigits(hits, scratch []hit) {
	least, greatest := hits[0].slot(), hits[0].slot()
	for _, h := range hits {
		least, greatest = min(least, h.slot()), max(greatest, h.slot())
	}
	length := bits.Len32(uint32(greatest-least) | 1)
	passes := (length + 7) / 8
	width := (length + passes - 1) / passes
	mask := uint8(1<<width - 1)
	from, to := hits, scratch
	for shift := 0; shift < length; shift += width {
		digit := func(h hit) uint8 { return uint8((h.slot()-least)>>(shift&31)) & mask }
		var next [256]int32
		for _, h := range from {
			next[digit(h)]++
		}
		startsFromCounts(next[:int(mask)+1])
		for _, h := range from {
			to[next[digit(h)]] = h
			next[digit(h)]++
		}
		from, to = to, from
	}
	copy(hits, from)
}
