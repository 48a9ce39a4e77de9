package spatial

import (
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/floats"
	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
	"github.com/swath-ecs/swath/store"
)

// hashed is a copy of a crowded grid's points, by the buckets of a hashing.
type hashed[F kernels.Float] struct {
	lazy
	hashing
	starts   []int32 // bucket b has the places from starts[b] up to starts[b+1]
	points   []motion.Vec3[F]
	entities []store.Entity
	slots    []int32
	keys     []int32 // scratch, by slot
}

func (h *hashed[F]) build(g *Grid[F]) {
	n, size := len(g.points), g.hashedSize()
	h.hashing = newHashing(g, [3]float64{size, size, size})
	h.starts, h.keys = core.Resize(h.starts, h.buckets()+1), core.Resize(h.keys, n)
	h.points, h.entities, h.slots = core.Resize(h.points, n), core.Resize(h.entities, n), core.Resize(h.slots, n)
	for slot := range g.points {
		h.keys[slot] = int32(bucketOf(&h.hashing, &g.points[slot]))
	}
	findPlaces(h.keys, h.starts)
	for slot, place := range h.keys {
		h.points[place], h.entities[place], h.slots[place] = g.points[slot], g.entities[slot], int32(slot)
	}
}

// list finds all that is in range among the hashed points, and returns the hits
// in order. It leaves s.listed false if walking the grid's own cells is better.
// The search must be finished once the hits have been read.
func (s *search[F]) list(buffer *[fewHits]hit, radius F) []hit {
	g := s.grid
	if s.z.count == 0 || !floats.Finite(closeReach(radius)) {
		return nil
	}
	h, reach := &g.hashed, float64(closeReach(radius))
	h.ensure(g.builds, func() { h.build(g) })
	rx, ry, rz := &h.rulers[0], &h.rulers[1], &h.rulers[2]
	xs, ys, zs := rx.around(float64(s.center.X), reach), ry.around(float64(s.center.Y), reach), rz.around(float64(s.center.Z), reach)
	lines := float64(ys.count) * float64(zs.count)
	if lines*float64(1+xs.count/8) > max(g.crowd, 256) {
		return nil
	}
	s.work += lineWork * int(lines)
	hits, spans := buffer[:0], s.spans[:0]
	for k := range zs.count {
		for j := range ys.count {
			line := lineHash(ry.after(ys.first, j), rz.after(zs.first, k))
			for x, left := xs.first, xs.count; left > 0; {
				count := min(left, stripCells-x&(stripCells-1))
				if rx.steps != 0 {
					count = min(count, rx.steps-x)
				}
				starts := h.starts[h.bucket(x, line):]
				if spans = append(spans, span{starts[0], starts[count]}); len(spans) == len(s.spans) {
					hits, spans = s.siftHashed(hits, spans), spans[:0]
				}
				x, left = rx.after(x, count), left-count
			}
		}
	}
	if hits = s.siftHashed(hits, spans); s.tooMany(hits) {
		return nil
	}
	s.listed = true
	if !s.x.goesRound(g.axes[0].cells) && !s.y.goesRound(g.axes[1].cells) && !s.z.goesRound(g.axes[2].cells) {
		s.spans[0], s.planned, s.layer = span{0, int32(len(g.points))}, 1, s.z.count
	}
	sortHits(hits, s.spill)
	return slices.Compact(hits) // lines that share buckets find a point twice
}

// tooMany reports whether so much is in range that the grid's cells waste little,
// or that the search is over its budget.
func (s *search[F]) tooMany(hits []hit) bool {
	return len(hits) > fewHits+int(s.grid.crowd) || s.overBudget()
}

// siftHashed appends the hits in the spans, until they are too many.
func (s *search[F]) siftHashed(hits []hit, spans []span) []hit {
	h := &s.grid.hashed
	// Reading from every span now lets their cache misses overlap.
	for _, sp := range spans {
		if sp.at < sp.end {
			s.work += int(sp.end - sp.at)
			middle := uint32(sp.at+sp.end) / 2
			s.touched = h.points[sp.at].X + h.points[middle].X + h.points[sp.end-1].Z + F(h.slots[sp.at]+h.slots[sp.end-1])
		}
	}
	for _, sp := range spans {
		for at := sp.at; at < sp.end && !s.tooMany(hits); at += batch {
			s.count = 0
			if points := h.points[at:min(at+batch, sp.end)]; s.plain {
				s.sift(points, at)
			} else {
				s.siftAcross(points, at)
			}
			n := len(hits)
			if n+s.count > cap(hits) {
				hits = s.grow(hits)
			}
			hits = hits[:n+s.count]
			for i, place := range s.found[:s.count] {
				hits[n+i] = newHit(h.slots[place], place)
			}
		}
	}
	return hits
}

// grow moves the hits to where there is room for another batch.
func (s *search[F]) grow(hits []hit) []hit {
	if s.spill == nil {
		s.spill = spills.Get().(*spill)
	}
	s.spill.hits = core.Resize(s.spill.hits, 2*cap(hits))
	return s.spill.hits[:copy(s.spill.hits, hits)]
}

func (s *search[F]) finish() {
	if s.spill != nil {
		spills.Put(s.spill)
	}
}

// advanceListed is advance for a search that has listed its hits. It still takes
// them span by span, since cells that go round are not in the order of slots.
func (s *search[F]) advanceListed(hits []hit) bool {
	n := 0
	for n < batch && (s.next < s.planned || s.plan()) {
		sp, i := &s.spans[s.next], 0
		if len(hits) > 0 && hits[0].slot() < sp.at {
			i, _ = slices.BinarySearch(hits, newHit(sp.at, 0))
		}
		for ; i < len(hits) && hits[i].slot() < sp.end && n < batch; i++ {
			s.found[n] = hits[i].place()
			n++
		}
		if n < batch {
			s.next++
		} else {
			sp.at = hits[i-1].slot() + 1
		}
	}
	s.count = n
	return n > 0
}
