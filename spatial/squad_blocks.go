package spatial

import (
	"slices"

	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/motion"
)

// A platoon is squads that share one copy of the points around them.
type platoon[F kernels.Float] struct {
	squads [8]squad[F]
	rows   [8 * maxTargets]int32
	slots  [maxSources]int32
	points [maxSources]motion.Vec3[F]
	values [maxSources * 3]F
}

// sweepBlocks finds the totals of the points whose home entries are from at up to end.
func (s *Sums[F]) sweepBlocks(at, end int) {
	var p platoon[F]
	for i := range p.squads {
		p.squads[i] = s.newSquad()
		p.squads[i].runs[0].point, p.squads[i].runs[0].value = &p.points[0], &p.values[0]
	}
	starts, entries := s.blocks.starts, s.blocks.entries
	bucket, _ := slices.BinarySearch(starts, int32(at+1))
	for at < end {
		for int(starts[bucket]) <= at {
			bucket++
		}
		squads, taken := p.enlist(s, entries[at:min(end, int(starts[bucket]))])
		if at += taken; squads == 0 {
			continue
		}
		for around, last := entries[starts[bucket-1]:starts[bucket]], -1; len(around) > 0; {
			part := around[:min(len(around), maxSources)]
			count := p.copySources(s, part, last)
			for i := 0; i < squads && count > 0; i++ {
				q := &p.squads[i]
				q.runs[0].count, q.rule.runs = count, 1
				q.flush()
			}
			around, last = around[len(part):], part[len(part)-1].slot()
		}
		for i := range squads {
			q := &p.squads[i]
			q.deliver(p.rows[i*q.capacity:][:q.size])
		}
	}
}

// enlist takes the first home entries as targets. It returns how many squads they
// make, and how many entries it went through.
func (p *platoon[F]) enlist(s *Sums[F], entries []entry) (squads, taken int) {
	g, buffer, capacity, n := s.grid, &p.slots, p.squads[0].capacity, 0
	for ; taken < len(entries) && n < len(p.squads)*capacity; taken++ {
		buffer[n] = int32(entries[taken].slot())
		n += oneIf(entries[taken].home())
	}
	for i, slot := range buffer[:n] {
		p.rows[i] = g.rowAt[slot] // in a loop of its own, where the cache misses overlap
	}
	for slots := buffer[:n]; len(slots) > 0; squads++ {
		q := &p.squads[squads]
		q.size, q.rule.seam = min(len(slots), capacity), 0
		for i, slot := range slots[:q.size] {
			at := &g.points[slot]
			q.targets[0][i], q.targets[1][i], q.targets[2][i] = at.X, at.Y, at.Z
		}
		for i := range g.axes {
			if a := &g.axes[i]; a.period != 0 {
				least, greatest := extremes(q.targets[i][:q.size])
				_, seam := a.window(least, greatest, q.reach)
				q.rule.seam |= oneIf(seam)
			}
		}
		clear(q.sums[:s.terms()])
		slots = slots[q.size:]
	}
	return squads, taken
}

// copySources copies the points and values of the entries that follow the slot last,
// and returns their number. A point is listed twice where its blocks share a bucket.
func (p *platoon[F]) copySources(s *Sums[F], entries []entry, last int) (n int) {
	for _, e := range entries {
		p.slots[n&(maxSources-1)] = int32(e.slot())
		n, last = n+oneIf(e.slot() != last), e.slot()
	}
	points, values, dim := s.grid.points, s.values, s.dim
	for i, slot := range p.slots[:n] {
		p.points[i] = points[slot]
	}
	if s.width == 0 {
		return n
	}
	for i, slot := range p.slots[:n] {
		// The last lane is the second again if there are only two.
		to, from := p.values[i*dim:][:dim], values[int(slot)*dim:][:dim]
		to[0], to[1], to[dim-1] = from[0], from[1], from[dim-1]
	}
	return n
}
