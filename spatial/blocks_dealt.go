package spatial

import "github.com/swath-ecs/swath/internal/core"

// nanosecondsToList is about half of what a point costs, since dealing adds work.
const nanosecondsToList = 20

// A listing is an entry on its way into a bucket.
type listing struct {
	bucket int32
	entry  entry
}

// listInBands fills the blocks' starts and entries on several workers.
func (s *Sums[F]) listInBands(parts int) {
	b, crew := &s.blocks, s.grid.crew()
	b.bands.layOut(parts, len(s.grid.points)<<s.grid.position.Dim(), b.buckets())
	b.partKeys = core.Resize(b.partKeys, parts)
	crew.Spread(parts, s.chores.deal)
	total, room := 0, 0
	for _, keys := range b.partKeys {
		total, room = total+len(keys), room+cap(keys)
	}
	b.entries, b.starts = core.Resize(b.entries, room)[:total], core.Resize(b.starts, b.buckets()+1)
	b.starts[0] = 0
	crew.Spread(b.bands.count, s.chores.list)
}

func (s *Sums[F]) dealListings(part int) {
	b := &s.blocks
	lo, hi := cut(len(s.grid.points), len(b.partKeys), part)
	keys := s.findBlockKeys(b.partKeys[part], lo, hi)
	var buffer [maxBands]int32 // apart from other workers' counts
	next := buffer[:b.bands.count]
	for _, key := range keys {
		next[b.bands.of(int32(key>>keyShift))]++
	}
	b.bands.layPiles(part, next)
	hand, slot := core.Resize(b.bands.hands[part], cap(keys)), entry(lo-1)
	for _, key := range keys {
		slot += entry(oneIf(key&keyFirst != 0))
		bucket := int32(key >> keyShift)
		at := &next[b.bands.of(bucket)]
		hand[*at] = listing{bucket, slot<<1 | entry(key&keyHome)}
		*at++
	}
	b.partKeys[part], b.bands.hands[part] = keys, hand
}

func (b *blocks) listBand(band int) {
	next, entries := b.starts[1:], b.entries
	clear(b.bands.own(band, next))
	for part := range b.partKeys {
		for _, l := range b.bands.pile(part, band) {
			next[l.bucket]++
		}
	}
	b.bands.startsFromCounts(band, next)
	for part := range b.partKeys {
		for _, l := range b.bands.pile(part, band) {
			entries[next[l.bucket]] = l.entry
			next[l.bucket]++
		}
	}
}
