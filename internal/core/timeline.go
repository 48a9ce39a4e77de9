package core

import "slices"

// A TimelineWatcher keeps something about a world's past, and is told when that
// stops being true. Its functions may be nil.
type TimelineWatcher struct {
	// Cleared comes when a restart or a load has destroyed the old entities.
	Cleared func()
	// Restarted follows a restart, a load or a rewind. After the last two the
	// world is not empty: Losing and Touched have reported the difference by
	// then, and Gained is about to.
	Restarted func()
	// Outdated says that no checkpoint so far can be returned to.
	Outdated func()
	// Retyped follows the registration of a placeholder, after which recorded
	// changes must not be reverted.
	Retyped func()
	// Linked reports a change to a link, which no stamp records, with what it was before.
	Linked func(t *Type, l Link, was bool, old []byte)
	// Replaying reports whether a rewind has made the present a replay.
	Replaying func() bool
}

// WatchTimeline starts telling watcher, until stop is called.
func (w *World) WatchTimeline(watcher *TimelineWatcher) (stop func()) {
	return subscribe(&w.watchers.timelines, watcher)
}

// tellTimelines calls the function that event picks from each watcher.
func (w *World) tellTimelines(event func(*TimelineWatcher) func()) {
	for _, watcher := range w.watchers.timelines {
		if f := event(watcher); f != nil {
			f()
		}
	}
}

// Outdate says that no checkpoint so far can be returned to.
func (w *World) Outdate() { w.tellTimelines(func(o *TimelineWatcher) func() { return o.Outdated }) }

// Replaying reports whether any watcher says so.
func (w *World) Replaying() bool {
	return slices.ContainsFunc(w.watchers.timelines, func(o *TimelineWatcher) bool { return o.Replaying != nil && o.Replaying() })
}

// A Backlog is what some reader of changes has yet to hear. A checkpoint keeps
// it, so that the reader hears the same again after a rewind.
type Backlog struct {
	// Keep appends the backlog to words.
	Keep func(words []uint64) []uint64
	// Restore takes those words back. If the reader is younger than the
	// checkpoint, there are none and everything is new to it.
	Restore func(words []uint64, younger bool)
}

// AddBacklog makes b part of checkpoints, until stop is called.
func (w *World) AddBacklog(b *Backlog) (stop func()) { return subscribe(&w.watchers.backlogs, b) }

// Backlogs returns those that checkpoints must keep.
func (w *World) Backlogs() []*Backlog { return w.watchers.backlogs }
