package store

import "github.com/swath-ecs/swath/internal/core"

// OnCreate calls hook for each new entity, until stop is called.
//
// Hooks run at once, on every route: single and batch calls, commands, Clear,
// Restart, loads, rewinds, and the changes by which a transaction is rolled
// back or undone. Their order is:
//
//	creation:     OnAdd of each component in name order, then OnCreate
//	destruction:  OnDestroy, then OnRemove of each component in name order
//
// with hooks of one kind in order of registration. The entity is alive and
// whole during all of them.
//
// A hook may read, write values and register types. A structural change panics;
// pass it to [World.Defer], which runs it before the outer call returns. If a
// hook panics, the other hooks still run and the operation completes before
// the panic goes on.
//
// A rollback, undo, redo, load or rewind restores a state that already holds
// the hooks' work, so what they write or defer then is discarded. Their writes
// to [Transient] data are the exception: those are never discarded, nor rolled
// back.
func (w *World) OnCreate(hook func(Entity)) (stop func()) {
	return w.core().Watch(&core.Watcher{Gained: hook})
}

// OnDestroy calls hook for each entity about to be destroyed, until stop is
// called. See [World.OnCreate] for the rules.
func (w *World) OnDestroy(hook func(Entity)) (stop func()) {
	return w.core().Watch(&core.Watcher{Losing: hook})
}

// OnAdd calls hook whenever an entity has gained the component, until stop is
// called. Replacing a value is no gain. See [World.OnCreate] for the rules.
func (c Component[T]) OnAdd(hook func(Entity, T)) (stop func()) {
	return c.Type().core().Watch(&core.Watcher{Gained: c.withValue(hook)})
}

// OnRemove calls hook whenever an entity is about to lose the component or die
// with it, until stop is called. It is the place to release what the value
// owns. Replacing a value is no loss. See [World.OnCreate] for the rules.
func (c Component[T]) OnRemove(hook func(Entity, T)) (stop func()) {
	return c.Type().core().Watch(&core.Watcher{Losing: c.withValue(hook)})
}

func (c Component[T]) withValue(hook func(Entity, T)) func(Entity) {
	return func(e Entity) {
		value, _ := c.Get(e)
		hook(e, value)
	}
}
