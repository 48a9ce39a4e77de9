package scheduler

import (
	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
)

// Changed limits a tile step to the blocks of rows in which any of the
// components may have changed since the system last ran, other than by its own
// writes. It misses nothing but may report too much, as [store.Rows.Changed]
// does. Such a step is never fused. In a task, Changed enables [Task.Since].
func (s *Setup) Changed(components ...store.AnyComponent) {
	sys, w := s.system(), s.scheduler.world
	if len(sys.changed) == 0 && len(components) > 0 {
		sys.hooks.after = append(sys.hooks.after, func() { sys.since = w.Mark() })
		// What the system had yet to see at a checkpoint, it must see after a rewind.
		s.OnClose(w.AddBacklog(&core.Backlog{
			Keep: func(words []uint64) []uint64 { return append(words, uint64(sys.since)) },
			Restore: func(words []uint64, younger bool) {
				if sys.since = 0; !younger {
					sys.since = core.Tick(words[0])
				}
			},
		}))
	}
	for _, c := range components {
		t := s.own(c)
		sys.changed = append(sys.changed, t)
		sys.declare(t.Name(), readRow)
	}
}

// Changes lists the entities that gained and lost a component since a system
// last ran, on the terms of [store.Tracker.Drain]. The step must not change it.
type Changes struct {
	Added, Removed []store.Entity
}

// Tracks declares that a step wants to know exactly which entities gain and
// lose c. The result is brought up to date each time the system runs.
func Tracks[T any](s *Setup, c store.Component[T]) *Changes {
	s.own(c)
	sys, tracker, changes := s.system(), c.Track(), new(Changes)
	s.OnClose(tracker.Close)
	sys.hooks.before = append(sys.hooks.before, func() { changes.Added, changes.Removed = tracker.Drain() })
	return changes
}
