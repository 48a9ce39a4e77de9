package core

import (
	"cmp"
	"slices"
)

// Tracker logs which entities gain and lose one type.
type Tracker struct {
	typ   *Type
	log   []arrival
	limit int // the length at which the log is reduced to its net result
	stops [2]func()

	added, removed []Entity
}

type arrival struct {
	entity Entity
	order  uint32
	gained bool
}

const minTrackerLimit = 1024

// Track starts a tracker, to which the present owners of t are new.
func (t *Type) Track() *Tracker {
	t.LiveWorld()
	k := &Tracker{typ: t, limit: minTrackerLimit}
	k.start()
	k.stops[0] = t.Watch(&Watcher{Gained: func(e Entity) { k.note(e, true) }, Losing: func(e Entity) { k.note(e, false) }})
	k.stops[1] = t.world.Hook(
		t.world.WatchTimeline(&TimelineWatcher{Restarted: func() { k.log = k.log[:0] }}), t.world.AddBacklog(&Backlog{k.keep, k.restore}))
	return k
}

// keep writes each arrival as two words: its entity, and 1 for a gain.
func (k *Tracker) keep(words []uint64) []uint64 {
	for _, a := range k.log {
		if words = append(words, uint64(a.entity), 0); a.gained {
			words[len(words)-1] = 1
		}
	}
	return words
}

func (k *Tracker) restore(words []uint64, younger bool) {
	for k.log = k.log[:0]; len(words) > 0; words = words[2:] {
		k.log = append(k.log, arrival{entity: Entity(words[0]), gained: words[1] == 1})
	}
	if younger {
		k.start()
	}
}

// start makes the present owners the whole log.
func (k *Tracker) start() {
	k.log = k.log[:0]
	for table, row := range k.typ.Owners {
		k.note(table.entities[row], true)
	}
}

// Stop ends the tracking.
func (k *Tracker) Stop() {
	k.stops[0]()
	k.stops[1]()
}

func (k *Tracker) note(e Entity, gained bool) {
	w := k.typ.world
	if last := len(k.log) - 1; w.RollingBack() && last >= 0 && k.log[last].entity == e {
		k.log = k.log[:last]
		return
	}
	k.log = append(k.log, arrival{entity: e, gained: gained})
	switch {
	case len(k.log) <= k.limit:
	case !w.Journaling():
		k.shrink()
	case !slices.Contains(w.journal.overfull, k):
		// A rollback takes entries off the end, so they must stay in order for now.
		w.journal.overfull = append(w.journal.overfull, k)
	}
}

// shrink reduces the log, and lets it double before the next time.
func (k *Tracker) shrink() {
	k.reduce()
	k.limit = max(2*len(k.log), minTrackerLimit)
}

// reduce sorts the log and keeps, per entity, a first loss and a last gain.
func (k *Tracker) reduce() {
	log := k.log
	for i := range log {
		log[i].order = uint32(i)
	}
	slices.SortFunc(log, func(a, b arrival) int {
		if a.entity != b.entity {
			return CompareEntities(a.entity, b.entity)
		}
		return cmp.Compare(a.order, b.order)
	})
	k.log = log[:0]
	var previous Entity
	for i, a := range log {
		first, last := a.entity != previous, i+1 == len(log) || log[i+1].entity != a.entity
		if previous = a.entity; first && !a.gained || last && a.gained {
			k.log = append(k.log, a)
		}
	}
}

// Drain returns the net changes since the last call, valid until the next.
func (k *Tracker) Drain() (added, removed []Entity) {
	k.reduce()
	k.added, k.removed = k.added[:0], k.removed[:0]
	for _, a := range k.log {
		if a.gained {
			k.added = append(k.added, a.entity)
		} else {
			k.removed = append(k.removed, a.entity)
		}
	}
	k.log = k.log[:0]
	return k.added, k.removed
}
