package history

import (
	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// Clock is a clock of no world in particular, whose name and layout are those of all.
var Clock = (*core.Type)(scheduler.ClockOf(store.NewWorld()).Type())

// Frame returns the number of frames that w has completed, without giving it a clock.
func Frame(w *core.World) uint64 {
	if t := w.Lookup(Clock.Name()); t != nil && t.Is(core.Saved) {
		return core.ResourceValue[scheduler.Clock](t).Frame
	}
	return 0
}

// A replay is how far a world had come before its rewinds. It outlives the rings.
type replay struct {
	watching, rewinding bool
	until               uint64 // the frames before it have run already
}

func beginReplay(w *core.World) *replay {
	r := core.Attached[replay](w)
	if !r.watching {
		w.WatchTimeline(&core.TimelineWatcher{
			Cleared:   func() { r.until = 0 },
			Replaying: func() bool { return r.rewinding || Frame(w) < r.until },
		})
	}
	*r = replay{true, true, max(r.until, Frame(w))}
	return r
}
