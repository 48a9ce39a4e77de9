package diff

import (
	"github.com/swath-ecs/swath/internal/mix"
	"github.com/swath-ecs/swath/store"
)

// Checksums divides a world's checksum, for peers that cannot send each other their worlds.
// It has the [store.Type.Checksum] of each type for which that is not zero, by name. Under
// "entities" it has a digest of the rest: the handles, their tables and rows, and which are disabled.
func Checksums(w *store.World) map[string]uint64 {
	sums := make(map[string]uint64)
	for name, t := range typesOf(w) {
		if sum := t.Checksum(); sum != 0 {
			sums[name] = sum
		}
	}
	var h uint64
	for _, t := range tablesOf(w) {
		h = mix.String(h, t.components)
		for _, e := range t.entities {
			h = mix.Fold(h, uint64(e))
			if !w.Enabled(e) {
				h = mix.Fold(h, 0)
			}
		}
	}
	sums["entities"] = h
	return sums
}
