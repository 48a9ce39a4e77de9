package core

import "slices"

// MakeClock gives the resource t the Saved trait, and says where in it the
// frames are counted.
func (t *Type) MakeClock(frame *uint64) {
	if t.world.frame == nil {
		t.world.frame, t.traits = frame, t.traits|Saved
	}
}

// Persists reports whether t belongs in snapshots.
func (t *Type) Persists() bool { return !t.Is(Transient) || t.Is(Saved) }

// Frame returns the number of frames completed.
func (w *World) Frame() uint64 {
	if w.frame == nil {
		return 0
	}
	return *w.frame
}

// Replaying reports whether a rewind is in progress, or the frame in progress,
// or else the next, was completed before one.
func (w *World) Replaying() bool { return w.rewinding || w.Frame() < w.replayUntil }

// RewindMark makes the tick at p part of checkpoints, until stop is called.
func (w *World) RewindMark(p *Tick) (stop func()) {
	w.marks = append(w.marks, p)
	return func() { w.marks = slices.DeleteFunc(w.marks, func(q *Tick) bool { return q == p }) }
}

// beginTimeline cancels the work that waits for entities of the old timeline.
func (w *World) beginTimeline() {
	for i, waiting := range w.deferred {
		if waiting.doFor != nil {
			w.deferred[i] = task{do: func() {}}
		}
	}
	w.reshuffles++
}

// beginEra starts a timeline that no checkpoint leads back from.
func (w *World) beginEra() {
	w.beginTimeline()
	w.forgetLoaded()
	w.era++
	w.replayUntil = 0
}

func (w *World) announceTimeline() {
	for _, watcher := range w.watchers {
		if watcher.Restarted != nil {
			watcher.Restarted()
		}
	}
}

// discarding runs hooks as an undo does: the state being restored holds their
// work already, so what they write is cancelled and what they defer is dropped.
func (w *World) discarding(callHooks func()) {
	w.OpenJournal()
	w.replaying = true
	defer func() {
		w.replaying = false
		w.CloseJournal()
	}()
	callHooks()
}

// notifyTables reports an event for each entity that somebody watches.
func (w *World) notifyTables(ev event, tables []*Table) {
	for _, table := range tables {
		if table.special || w.has(watching) {
			for _, e := range table.entities {
				w.notifyEntity(ev, e, table.types)
			}
		}
	}
}

// resetResource gives a resource the value that it had when it was registered.
func (t *Type) resetResource() {
	if t.layout.Copy(t.value, t.initial); t.reload != nil {
		t.reload()
	}
	t.NoteView()
}
