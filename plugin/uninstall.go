package plugin

import (
	"errors"
	"fmt"
	"slices"

	"github.com/swath-ecs/swath/internal/suggest"
	"github.com/swath-ecs/swath/scheduler"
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
//     components left. No other entity is.
//
// Undo history and checkpoints are dropped, since they may hold its values.
//
// While another plugin extends it, or another owner's system, hook, observer or index
// uses what it owns, Uninstall changes nothing and returns [ErrInUse]. A panic
// in the plugin's own code is returned after the removal is complete.
func (e *Engine) Uninstall(id string) error {
	defer e.begin("Uninstall")()
	var ids []string
	for _, s := range e.installed {
		if ids = append(ids, s.ID()); s.ID() != id {
			continue
		}
		if user := e.userOf(s); user != "" {
			return fmt.Errorf("plugin: %v is %w: %s", s.plugin, ErrInUse, user)
		}
		return e.remove(s)
	}
	return fmt.Errorf("plugin: %q is not installed%s", id, suggest.Hint(id, ids))
}

// userOf describes something that would break without the plugin, if anything would.
func (e *Engine) userOf(s *Scope) string {
	for _, other := range e.scopes() {
		if other.extends(s.ID()) {
			return fmt.Sprintf("%v extends it", other.plugin)
		}
		for _, entry := range other.entries {
			if other != s && entry.Kind == kindUse && s.covers(entry.Name) {
				return fmt.Sprintf("%s uses %q", ownerName(other.ID()), entry.Name)
			}
		}
	}
	own := s.systemNames()
	for _, sys := range e.scheduler.Plan().Systems {
		if slices.Contains(own, sys.Name) {
			continue
		}
		for _, name := range namesUsedBy(sys) {
			if s.covers(name) {
				return fmt.Sprintf("system %q uses %q", sys.Name, name)
			}
		}
	}
	for _, t := range s.types {
		if owner, found := t.UsedByOther(s.ID()); found {
			return fmt.Sprintf("%s has a hook, observer or index on %q", ownerName(owner), t.Name())
		}
	}
	return ""
}

func (e *Engine) remove(s *Scope) error {
	if s.ended {
		return nil
	}
	err := errors.Join(e.extensions.willUnregister(s), e.unwind(s))
	if s != e.host {
		e.transactions.ClearHistory()
		e.core().ForgetOwner(s.ID())
	}
	return err
}

// unwind takes back everything in a scope, whatever panics on the way.
func (e *Engine) unwind(s *Scope) error {
	s.ended = true
	e.installed = slices.DeleteFunc(e.installed, func(other *Scope) bool { return other == s })
	var errs []error
	attempt := func(f func()) {
		errs = append(errs, guarded(func() error { f(); return nil }))
	}
	if names := s.systemNames(); len(names) > 0 {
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
		if table, _ := e.core().TableOf(spawned); table != nil && len(table.Types()) == 0 {
			attempt(func() { e.world.Destroy(spawned) })
		}
	}
	s.entries, s.types, s.spawned = nil, nil, nil
	if err := errors.Join(errs...); err != nil {
		return fmt.Errorf("plugin: removing %s: %w", ownerName(s.ID()), err)
	}
	return nil
}
