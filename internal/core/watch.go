package core

import "slices"

// watchers is everybody who listens to a world as a whole, by what they listen for.
type watchers struct {
	entities   []*Watcher
	timelines  []*TimelineWatcher
	registries []*RegistryWatcher
	backlogs   []*Backlog
}

// subscribe adds to a list, until stop is called. It never edits the list in
// place, since somebody may be walking it.
func subscribe[T any](list *[]*T, listener *T) (stop func()) {
	*list = append(slices.Clip(*list), listener)
	return func() {
		*list = slices.DeleteFunc(slices.Clone(*list), func(other *T) bool { return other == listener })
	}
}

// A Watcher is told of changes to entities as they happen, to one type or to any entity.
// Its functions may be nil, and may write values but not change structure.
type Watcher struct {
	// Touched follows any change to whether an entity is alive, enabled or
	// has the type, and, for a type, any assignment to it. It comes before
	// Gained, so derived data is right by then.
	Touched func(Entity)
	// Gained follows the arrival of the type, or the entity's creation.
	Gained func(Entity)
	// Losing precedes the type's departure, or the entity's destruction.
	Losing func(Entity)
	// Leaving, on a world, comes between the last Losing and the destruction.
	Leaving func(Entity)
	// Opened, on a type, precedes a write in place to one entity's value.
	Opened func(Entity)

	// Admit, on a resource, may object to a value that is about to be loaded.
	Admit func(value Array) error

	// Bytes measures what the watcher keeps, for Stats.
	Bytes func() (used, reserved int64)

	clearLinks func() // of the watcher of a LinkStore
	stopped    bool
}

// An Event is one of the things that a [Watcher] is told.
type Event uint8

// The events.
const (
	Touched Event = iota
	Gained
	Losing
	leaving
	opened
)

func (o *Watcher) handler(ev Event) func(Entity) {
	switch ev {
	case Touched:
		return o.Touched
	case Gained:
		return o.Gained
	case Losing:
		return o.Losing
	case leaving:
		return o.Leaving
	}
	return o.Opened
}

// Watch starts telling watcher about every entity, until stop is called.
func (w *World) Watch(watcher *Watcher) (stop func()) {
	return w.addHook(&w.watchers.entities, watcher, func() {
		w.state.And(^uint64(watching))
		if len(w.watchers.entities) > 0 {
			w.state.Or(watching)
		}
	})
}

// Watch starts telling watcher about t, until stop is called.
func (t *Type) Watch(watcher *Watcher) (stop func()) {
	t.LiveWorld().CheckWritable("adding a hook")
	release := t.Depend()
	return t.world.addHook(&t.watchers, watcher, func() {
		if watcher.stopped {
			release()
		}
		for _, table := range t.tables {
			table.reclassify()
		}
	})
}

// Admit returns a watcher's objection to a value of the resource.
func (t *Type) Admit(value Array) error {
	for _, watcher := range t.watchers {
		if watcher.Admit == nil {
			continue
		}
		if err := watcher.Admit(value); err != nil {
			return err
		}
	}
	return nil
}

// addHook subscribes a watcher as a registration, and calls changed when it comes and goes.
func (w *World) addHook(list *[]*Watcher, watcher *Watcher, changed func()) (stop func()) {
	w.CheckWritable("adding a hook")
	unsubscribe := subscribe(list, watcher)
	changed()
	return w.Hook(func() { watcher.stopped = true }, unsubscribe, changed)
}

// notifyEntity tells the watchers of the world and of the given types. The
// world's hear of a creation last and of a destruction first.
func (w *World) notifyEntity(ev Event, e Entity, types []*Type) {
	if ev == Losing {
		w.notify(ev, e, w.watchers.entities)
	}
	for _, t := range types {
		w.notify(ev, e, t.watchers)
	}
	if ev != Losing {
		w.notify(ev, e, w.watchers.entities)
	}
}

func (w *World) notify(ev Event, e Entity, watchers []*Watcher) {
	for _, watcher := range watchers {
		if f := watcher.handler(ev); f != nil && !watcher.stopped {
			w.callHook(f, e)
		}
	}
}

func (w *World) callHook(f func(Entity), e Entity) {
	if !w.has(inHook) {
		w.state.Add(inHook)
		defer w.state.And(^uint64(inHook))
		if w.journal.reverting {
			// The journal holds what hooks did the first time round.
			defer w.cancelWrites(len(w.journal.changes))
		}
	}
	defer w.keepPanic()
	f(e)
}
