package plugin

import (
	"errors"
	"fmt"
	"slices"

	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// An Extension is code that the engine calls with the whole world. Hooks that
// are nil do nothing, and later versions may add more, so name the fields when
// making one.
//
// In each frame, FixedUpdate runs at the start of every fixed step, and then
// Update before the other systems. Extensions take turns in the order in which
// they were added, so a plugin's come after those of the plugins it extends.
type Extension struct {
	// ID is a full name in the owner's namespace.
	ID string

	FixedUpdate, Update func(*store.World, scheduler.Task) error

	// WillUnregister runs first when its scope is removed, while all its
	// parts are in place. It does not run after a failed installation; use
	// [Scope.OnUninstall] for what must be released either way.
	WillUnregister func(*store.World)
}

// extensions runs each kind of hook from one system, which is in the schedule
// only while some extension has that hook.
type extensions struct {
	engine    *Engine
	ids       *Registry[struct{}]
	inOrder   []added
	scheduled [2]bool
}

type added struct {
	Extension
	scope *Scope
}

// AddExtension registers an extension.
func (s *Scope) AddExtension(ext Extension) error {
	x := &s.engine.extensions
	if err := x.ids.Add(s, ext.ID, struct{}{}); err != nil {
		return err
	}
	x.inOrder = append(x.inOrder, added{ext, s})
	registered := &s.entries[len(s.entries)-1]
	drop := registered.undo
	registered.undo = func() {
		drop()
		x.inOrder = slices.DeleteFunc(x.inOrder, func(e added) bool { return e.ID == ext.ID })
		if err := x.schedule(); err != nil && !errors.Is(err, scheduler.ErrClosed) {
			panic(err)
		}
	}
	return s.fail(x.schedule())
}

// schedule adds or removes the two systems as needed.
func (x *extensions) schedule() error {
	x.engine.disowning = true
	defer func() { x.engine.disowning = false }()
	for i, name := range [...]string{reserved + ".fixed-update", reserved + ".update"} {
		hook := func(e added) func(*store.World, scheduler.Task) error {
			return [...]func(*store.World, scheduler.Task) error{e.FixedUpdate, e.Update}[i]
		}
		needed := slices.ContainsFunc(x.inOrder, func(e added) bool { return hook(e) != nil })
		var err error
		if needed && !x.scheduled[i] {
			err = x.engine.scheduler.Add(scheduler.System{Name: name, Fixed: i == 0, First: true, Create: func(s *scheduler.Setup) scheduler.Step {
				return s.Exclusive(func(w *store.World, t scheduler.Task) error { return x.callAll(hook, w, t) })
			}})
		} else if !needed && x.scheduled[i] {
			err = x.engine.scheduler.Remove(name)
		}
		if err != nil {
			return err
		}
		x.scheduled[i] = needed
	}
	return nil
}

func (x *extensions) callAll(hook func(added) func(*store.World, scheduler.Task) error, w *store.World, t scheduler.Task) error {
	for _, e := range x.inOrder {
		if f := hook(e); f != nil {
			if err := guarded(func() error { return f(w, t) }); err != nil {
				return fmt.Errorf("extension %q: %w", e.ID, err)
			}
		}
	}
	return nil
}

func (x *extensions) willUnregister(s *Scope) error {
	var errs []error
	for _, e := range slices.Backward(x.inOrder) {
		if e.scope != s || e.WillUnregister == nil {
			continue
		}
		if err := guarded(func() error { e.WillUnregister(s.World()); return nil }); err != nil {
			errs = append(errs, fmt.Errorf("plugin: extension %q: %w", e.ID, err))
		}
	}
	return errors.Join(errs...)
}
