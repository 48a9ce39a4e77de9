package core

// A RegistryWatcher is told of everything that is registered with a world. Its
// functions may be nil, and may refuse a registration by panicking.
type RegistryWatcher struct {
	// Registering precedes each Register call. known is the type or placeholder of that name, or nil.
	Registering func(name string, known *Type)
	// Type follows it, and says whether the name had no registered type before.
	Type func(t *Type, fresh bool)
	// Depending follows the start of a dependency.
	Depending func(*Dependency)
	// Other follows anything else, with the way to take it back.
	Other func(kind string, undo func(), names ...string)
}

// WatchRegistry starts telling watcher, until stop is called.
func (w *World) WatchRegistry(watcher *RegistryWatcher) (stop func()) {
	return subscribe(&w.watchers.registries, watcher)
}

// Registered reports a registration that is complete. A watcher that refuses it calls undo.
func (w *World) Registered(kind string, undo func(), names ...string) {
	for _, watcher := range w.watchers.registries {
		if watcher.Other != nil {
			watcher.Other(kind, undo, names...)
		}
	}
}

// Hook reports a registration of a hook, which the given functions take back together.
func (w *World) Hook(undos ...func()) (stop func()) {
	stop = func() {
		w.CheckWritable("removing a hook")
		for _, undo := range undos {
			undo()
		}
	}
	w.Registered("hook", stop, "")
	return stop
}

func (w *World) noteType(t *Type, fresh bool) {
	for _, watcher := range w.watchers.registries {
		if watcher.Type != nil {
			watcher.Type(t, fresh)
		}
	}
}

// A Dependency is a hook, an observer or an index that would break without a type.
type Dependency struct{ On *Type }

// Depend records a dependency on t, until release is called.
func (t *Type) Depend() (release func()) {
	d := &Dependency{t}
	for _, watcher := range t.world.watchers.registries {
		if watcher.Depending != nil {
			watcher.Depending(d)
		}
	}
	return subscribe(&t.dependencies, d)
}

// Dependencies returns those on t.
func (t *Type) Dependencies() []*Dependency { return t.dependencies }

// Hooks returns the number of watchers of entities and validators.
func (w *World) Hooks() int {
	n := len(w.watchers.entities) + len(w.journal.validators)
	for _, t := range w.types.all {
		n += len(t.watchers)
	}
	return n
}
