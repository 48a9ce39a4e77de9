package spatial

import "github.com/swath-ecs/swath/internal/core"

// bands let several workers make a counting sort without writing near each other.
// A band is a range of keys. First each part of the items is dealt, as cards of
// type C, into a pile for every band. Then each band sorts its piles, taking them
// in the order of the parts, so equal keys stay in order however many parts there are.
type bands[C any] struct {
	count  int
	scale  uint64  // a key times this, over 2³², is its band
	hands  [][]C   // by part: its cards, by band
	bounds []int32 // for each part, count+1 of them: where its piles start and end
}

const (
	// The piles number parts times bands, and must not get too small.
	maxParts = 128
	maxBands = 1024

	itemsPerBand = 8192 // fit the cache
)

// layOut chooses the bands for items with keys from zero up to keys.
func (b *bands[C]) layOut(parts, items, keys int) {
	b.count = min(parts*(items/(parts*itemsPerBand)+2), maxBands)
	b.scale = uint64(b.count) << 32 / uint64(keys)
	b.hands, b.bounds = core.Resize(b.hands, parts), core.Resize(b.bounds, parts*(b.count+1))
}

func (b *bands[C]) of(key int32) int { return int(uint64(key) * b.scale >> 32) }

// layPiles makes room for a part's piles, and replaces their sizes with their starts.
func (b *bands[C]) layPiles(part int, sizes []int32) {
	bounds := b.bounds[part*(b.count+1):]
	bounds[0] = 0
	for band, size := range sizes {
		sizes[band], bounds[band+1] = bounds[band], bounds[band]+size
	}
}

func (b *bands[C]) pile(part, band int) []C {
	bounds := b.bounds[part*(b.count+1)+band:]
	return b.hands[part][bounds[0]:bounds[1]]
}

// own returns a band's stretch of a slice that has an element for each key.
func (b *bands[C]) own(band int, byKey []int32) []int32 {
	first := func(band int) uint64 { return min((uint64(band)<<32+b.scale-1)/b.scale, uint64(len(byKey))) }
	return byKey[first(band):first(band+1)]
}

// startsFromCounts replaces the count of each of a band's keys with the key's
// first place among the items of all bands.
func (b *bands[C]) startsFromCounts(band int, byKey []int32) {
	var place int32
	for part := range b.hands {
		place += b.bounds[part*(b.count+1)+band]
	}
	own := b.own(band, byKey)
	for i, count := range own {
		own[i] = place
		place += count
	}
}
