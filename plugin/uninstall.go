package plugin

import (
	"errors"
	"fmt"
	"slices"

	"github.com/swath-ecs/swath/internal/suggest"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// ErrInUse is the cause of a refusal to uninstall.
var ErrInUse = errors.New("in use")

// Uninstall removes a plugin and everything that it registered, in this order:
//
//  1. Its extensions' WillUnregister hooks run, last first.
//  2. Its systems leave the schedule.
//  3. Its components are taken from every entity, and its hooks see that.
//  4. Its registrations are taken back, last first. Handles to its components
//     and resources panic from then on.
//  5. Entities that its Install spawned are destroyed, if they have no
//     components left but transient ones. No other entity is.
//
// Undo history and checkpoints are dropped, since they may hold its values,
// unless it has nothing but systems. [scheduler.Tracks] counts as a hook.
//
// While another plugin extends it, or another owner's system, hook, observer,
// index or [Scope.Use] needs what it owns, Uninstall changes nothing and returns
// [ErrInUse]. A panic in the plugin's own code is returned after the removal is
// complete.
func (e *Engine) Uninstall(id string) error {
	defer e.begin("Uninstall")()
	var ids []string
	for _, s := range e.scopes {
		if s.plugin == nil {
			continue
		}
		if ids = append(ids, s.plugin.ID); s.plugin.ID == id {
			return e.removeUnused(s)
		}
	}
	return fmt.Errorf("plugin: %q is not installed%s", id, suggest.Hint(id, ids))
}

func (e *Engine) removeUnused(s *Scope) error {
	if s.ended {
		return nil
	}
	user := e.userOf(s)
	switch {
	case user == "":
		return e.remove(s)
	case s.plugin == nil:
		return fmt.Errorf("plugin: what the host registered is %w: %s", ErrInUse, user)
	}
	return fmt.Errorf("plugin: %v is %w: %s", s.plugin, ErrInUse, user)
}

// userOf describes something that would break without the scope, if anything would.
func (e *Engine) userOf(s *Scope) string {
	for _, other := range e.scopes {
		if other.extends(s) {
			return fmt.Sprintf("%v extends it", other.plugin)
		}
		if i := slices.IndexFunc(other.uses, s.owns); i >= 0 && other != s {
			return fmt.Sprintf("%v uses %q", other.Owner(), other.uses[i])
		}
	}
	for _, sys := range e.scheduler.Plan().Systems {
		if s.hasSystem(sys.Name) {
			continue
		}
		names, owns := namesUsedBy(sys), s.covers
		if s.plugin == nil { // the host's scope has no types
			names, owns = slices.Concat(sys.Before, sys.After), s.hasSystem
		}
		if i := slices.IndexFunc(names, owns); i >= 0 {
			return fmt.Sprintf("system %q uses %q", sys.Name, names[i])
		}
	}
	for _, t := range s.types {
		if owner, found := s.otherUser(t); found {
			return fmt.Sprintf("%v has a hook, observer or index on %q", owner, t.Name())
		}
	}
	return ""
}

func (e *Engine) remove(s *Scope) error {
	stateless := len(s.spawned) == 0 &&
		!slices.ContainsFunc(s.entries, func(e entry) bool { return e.Kind != kindSystem && e.Kind != kindCleanup })
	err := errors.Join(e.extensions.willUnregister(s), e.unwind(s))
	if s.plugin == nil {
		return err
	}
	if s.forgetLoaded() || !stateless {
		e.transactions.ClearHistory()
		e.core().Outdate()
	}
	return err
}

// unwind takes back everything in a scope, whatever panics on the way.
func (e *Engine) unwind(s *Scope) error {
	s.ended = true
	e.scopes = slices.DeleteFunc(e.scopes, func(other *Scope) bool { return other == s })
	var errs []error
	attempt := func(f func()) {
		errs = append(errs, guarded(func() error { f(); return nil }))
	}
	var names []string
	for _, sys := range s.systems() {
		names = append(names, sys.Name)
	}
	if len(names) > 0 {
		attempt(func() {
			if err := e.scheduler.Remove(names...); !errors.Is(err, scheduler.ErrClosed) {
				errs = append(errs, err)
			}
		})
	}
	for _, t := range s.types {
		attempt(func() { e.core().Strip(t) })
	}
	for _, entry := range slices.Backward(s.entries) {
		if entry.undo != nil {
			attempt(entry.undo)
		}
	}
	for _, spawned := range s.spawned {
		if e.world.Alive(spawned) && !slices.ContainsFunc(e.world.ComponentsOf(spawned), lasting) {
			attempt(func() { e.world.Destroy(spawned) })
		}
	}
	s.entries, s.uses, s.types, s.spawned = nil, nil, nil, nil
	if err := errors.Join(errs...); err != nil {
		return fmt.Errorf("plugin: removing %v: %w", s.Owner(), err)
	}
	return nil
}

func lasting(t *store.Type) bool { return !t.Transient() }
