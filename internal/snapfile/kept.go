package snapfile

import "github.com/swath-ecs/swath/internal/core"

// Chunk is snapshot.Chunk.
type Chunk struct {
	Type          uint16
	Plugin        string
	Kind, Version uint32
	Data          []byte
}

// kept is the chunks of the file that a world was last loaded from.
type kept struct {
	chunks   []Chunk
	watching bool
}

// Kept returns the chunks that w keeps for its next save.
func Kept(w *core.World) []Chunk { return core.Attached[kept](w).chunks }

// Keep replaces those chunks. A restart or a load drops them.
func Keep(w *core.World, chunks []Chunk) {
	k := core.Attached[kept](w)
	if !k.watching {
		w.WatchTimeline(&core.TimelineWatcher{Cleared: func() { k.chunks = nil }})
	}
	*k = kept{chunks, true}
}
