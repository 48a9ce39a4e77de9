package spatial

import (
	"math"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/floats"
)

// blocks serve [Sums] where a grid's cells mix points that are far apart. Space
// is cut into hashed blocks, and each lists the points that are in reach of it.
// The lists are filled slot by slot, so they need no sorting.
type blocks struct {
	hashing
	starts  []int32 // bucket b has the entries from starts[b] up to starts[b+1]
	entries []entry
	keys    []uint32 // scratch: the bucket of each entry by slot, with the flags below
	reach   float64

	// Scratch for several workers.
	bands    bands[listing]
	partKeys [][]uint32
}

// An entry is twice a slot, plus one if the point is in the block and not just near it.
type entry uint32

func (e entry) slot() int  { return int(e >> 1) }
func (e entry) home() bool { return e&1 != 0 }

// The flags of a key.
const (
	keyHome  = 1 << 0
	keyFirst = 1 << 1 // of its slot
	keyShift = 2
)

// wantsBlocks reports whether squads of consecutive slots would be slow.
func (s *Sums[F]) wantsBlocks() bool {
	g := s.grid
	if n := len(g.points); n < minCrowded || n > math.MaxInt32/27 || !floats.Finite(8*max(s.radius, g.pitch)) {
		return false
	}
	if !g.folded {
		return g.crowded && s.radius < g.axes[0].size
	}
	q, targets := squad[F]{Sums: s, capacity: maxTargets}, 0
	for i := range samples {
		q.form(g.points[g.sampleSlot(i):])
		targets += q.size
	}
	return g.crowded || targets < samples*maxTargets/3
}

// fillBlocks lists the points for the sums. A block is as wide as a
// ball, so that a point is in reach of two on each axis.
func (s *Sums[F]) fillBlocks() {
	b, g := &s.blocks, s.grid
	b.reach = float64(closeReach(s.radius))
	var size [3]float64
	for i := range size {
		size[i] = max(2*(b.reach+seamSlack(&g.axes[i])), g.hashedSize())
	}
	b.hashing = newHashing(g, size)
	if parts := min(g.crew().Parts(len(g.points)*nanosecondsToList), maxParts); parts > 1 {
		s.listInBands(parts)
		return
	}
	keys := s.findBlockKeys(b.keys, 0, len(g.points))
	b.keys, b.entries, b.starts = keys, core.Resize(b.entries, cap(keys))[:len(keys)], core.Resize(b.starts, b.buckets()+1)
	clear(b.starts)
	next, entries := b.starts[1:], b.entries
	for _, key := range keys {
		next[key>>keyShift]++
	}
	startsFromCounts(next)
	slot := entry(math.MaxUint32)
	for _, key := range keys {
		slot += entry(oneIf(key&keyFirst != 0))
		entries[next[key>>keyShift]] = slot<<1 | entry(key&keyHome)
		next[key>>keyShift]++
	}
}

// findBlockKeys returns the keys of the slots from lo up to hi, in the memory of scratch.
func (s *Sums[F]) findBlockKeys(scratch []uint32, lo, hi int) []uint32 {
	b, points := &s.blocks, s.grid.points[lo:hi]
	keys := core.Resize(scratch, len(points)<<s.grid.position.Dim())[:0]
	for i := range points {
		p := &points[i]
		keys = b.appendKeys(keys, float64(p.X), float64(p.Y), float64(p.Z), b.reach)
	}
	return keys
}

// appendKeys appends a key for each block that is in reach of a point.
func (b *blocks) appendKeys(keys []uint32, px, py, pz, reach float64) []uint32 {
	rx, ry, rz := &b.rulers[0], &b.rulers[1], &b.rulers[2]
	xs, ys, zs := rx.around(px, reach), ry.around(py, reach), stretch{count: 1}
	homeX, homeY, homeZ := rx.step(px), ry.step(py), int64(0)
	if rz.inverse != 0 {
		zs, homeZ = rz.around(pz, reach), rz.step(pz)
	}
	pair := xs.count == 2 && rx.after(xs.first, 1)%stripCells != 0
	first, second := len(keys), uint32(oneIf(homeX != xs.first))
	for k := range zs.count {
		for j := range ys.count {
			y, z := ry.after(ys.first, j), rz.after(zs.first, k)
			line, away := lineHash(y, z), (y^homeY)|(z^homeZ)
			if pair { // the usual case, whose buckets are neighbours
				key, home := uint32(b.bucket(xs.first, line)<<keyShift), uint32(oneIf(away == 0))
				keys = append(keys, key|home&^second, key+1<<keyShift|home&second)
				continue
			}
			for i := range xs.count {
				x := rx.after(xs.first, i)
				keys = append(keys, uint32(b.bucket(x, line)<<keyShift|keyHome*oneIf((x^homeX)|away == 0)))
			}
		}
	}
	keys[first] |= keyFirst
	return keys
}
