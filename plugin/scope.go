package plugin

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// An Owner is the id of a plugin, or empty for the host, which is the program
// that made the engine.
type Owner string

// String returns the id, or "the host".
func (o Owner) String() string { return cmp.Or(string(o), "the host") }

// A Part is one thing that an owner has registered.
type Part struct {
	Owner Owner
	Kind  string // such as "component", "system" or "hook"
	Name  string // empty if things of its kind have none
}

const (
	kindSystem  = "system"
	kindCleanup = "cleanup"
)

// A Scope is what a plugin or the host registers through. It remembers how to
// take each registration back.
//
// A scope is open only during the function that it is passed to. If one of its
// methods returns an error, that function fails even if it goes on to return
// nil. World, Engine, Owner and Name can be used at any time.
type Scope struct {
	engine  *Engine
	plugin  *Plugin // nil for the host
	entries []entry
	uses    []string
	types   []*core.Type
	// inherited are types of the plugin's that a scene or snapshot brought first.
	// They become its own only once it is installed, so a failure spares them.
	inherited []*core.Type
	putBack   map[*core.Type]func() // for those of them that were placeholders

	dependencies []*core.Dependency

	spawned []store.Entity // by Install, in this timeline

	open, ended bool
	checks      []func() error
	refusal     error // the first
}

type entry struct {
	Part
	undo func()
}

// Owner returns whose scope it is.
func (s *Scope) Owner() Owner {
	if s.plugin == nil {
		return ""
	}
	return Owner(s.plugin.ID)
}

// Engine returns the engine that the scope belongs to.
func (s *Scope) Engine() *Engine { return s.engine }

// World returns the engine's world.
func (s *Scope) World() *store.World { return s.engine.world }

// Name returns the full name of something of the owner's.
func (s *Scope) Name(local string) string {
	if s.plugin == nil {
		return local
	}
	return s.plugin.ID + "." + local
}

// covers reports whether a name is in the plugin's namespace.
func (s *Scope) covers(name string) bool {
	return s.plugin != nil && strings.HasPrefix(name, s.Name(""))
}

// owns reports whether a name is in the plugin's namespace or, as the host has
// none, whether it was registered through this scope.
func (s *Scope) owns(name string) bool {
	if s.plugin != nil {
		return s.covers(name)
	}
	return slices.ContainsFunc(s.entries, func(e entry) bool { return e.Name == name })
}

func (s *Scope) extends(other *Scope) bool {
	return s.plugin != nil && other.plugin != nil &&
		slices.ContainsFunc(s.plugin.Extends, func(r Requirement) bool { return r.ID == other.plugin.ID })
}

// fill opens the scope for register, and then runs its checks.
func (s *Scope) fill(register func(*Scope) error) error {
	s.open = true
	defer func() { s.open, s.checks = false, nil }()
	err := guarded(func() error { return register(s) })
	// A refusal counts even if register ignored it or recovered from it.
	for i := 0; err == nil && s.refusal == nil && i < len(s.checks); i++ {
		err = guarded(s.checks[i])
	}
	if err == nil {
		err = s.refusal
	}
	return err
}

func (s *Scope) checkOpen() {
	if !s.open {
		panic(fmt.Sprintf("plugin: the scope of %v is closed; register everything during Install or Register", s.Owner()))
	}
}

// fail remembers an error, unless it is nil, and returns it.
func (s *Scope) fail(err error) error {
	if s.refusal == nil {
		s.refusal = err
	}
	return err
}

// admit decides whether the owner may register a part.
func (s *Scope) admit(kind, name string) error {
	s.checkOpen()
	if s.plugin == nil {
		return nil
	}
	if name != "" && !s.covers(name) {
		return s.fail(fmt.Errorf("%s %q is outside the plugin's namespace; name it with Scope.Name, "+
			"or, if it is shared, have the host register it first", kind, name))
	}
	if s.engine.approve != nil {
		return s.fail(s.engine.approve(Part{s.Owner(), kind, name}))
	}
	return nil
}

func (s *Scope) push(kind, name string, undo func()) {
	if kind == kindSystem {
		// One that was taken from the scheduler directly is its old owner's no more.
		for _, other := range s.engine.scopes {
			other.entries = slices.DeleteFunc(other.entries, func(e entry) bool { return e.Kind == kind && e.Name == name })
		}
	}
	s.entries = append(s.entries, entry{Part{s.Owner(), kind, name}, undo})
}

// adopt takes on things that have been registered already.
func (s *Scope) adopt(kind string, undo func(), names ...string) {
	for _, name := range names {
		s.push(kind, name, undo)
	}
	for _, name := range names {
		if err := s.admit(kind, name); err != nil {
			panic(refused{err})
		}
	}
}

// Use records that the scope depends on something of that name, which then
// cannot be removed first. The engine sees for itself what systems, hooks,
// observers and indexes use, but not, say, who keeps a transaction.
//
// A plugin may use its own, the host's, and that of the plugins it extends.
func (s *Scope) Use(name string) error {
	s.checkOpen()
	s.uses = append(s.uses, name)
	return s.mayUse(name)
}

func (s *Scope) mayUse(name string) error {
	for _, other := range s.engine.scopes {
		if s.plugin != nil && other != s && other.covers(name) && !s.extends(other) {
			return s.fail(fmt.Errorf("%q belongs to %v, which %v does not list in Extends", name, other.plugin, s.Owner()))
		}
	}
	return nil
}

// OnUninstall has undo called when the scope's registrations are taken back,
// after a failure too, in reverse order among them.
func (s *Scope) OnUninstall(undo func()) {
	s.checkOpen()
	s.adopt(kindCleanup, undo, "")
}

// Check has check called once everything is registered, for what can be judged
// only as a whole. Its error fails the installation, or the host's
// [Engine.Register]. The scope is still open then.
func (s *Scope) Check(check func() error) {
	s.checkOpen()
	s.checks = append(s.checks, check)
}

// AddSystems adds the owner's systems to the schedule, as
// [scheduler.Scheduler.Add] does.
func (s *Scope) AddSystems(systems ...scheduler.System) error {
	s.checkOpen()
	if err := s.engine.scheduler.Add(systems...); err != nil {
		return s.fail(err)
	}
	if s.plugin == nil { // a plugin's have come through adopt
		for _, sys := range systems {
			s.push(kindSystem, sys.Name, nil)
		}
	}
	return nil
}

func (s *Scope) hasSystem(name string) bool {
	return slices.ContainsFunc(s.entries, func(e entry) bool { return e.Kind == kindSystem && e.Name == name })
}

// systems returns those of the scope's systems that are still scheduled.
func (s *Scope) systems() []scheduler.SystemPlan {
	if !slices.ContainsFunc(s.entries, func(e entry) bool { return e.Kind == kindSystem }) {
		return nil
	}
	return slices.DeleteFunc(s.engine.scheduler.Plan().Systems, func(sys scheduler.SystemPlan) bool { return !s.hasSystem(sys.Name) })
}

// checkSystems refuses systems that reach into a plugin which is not extended.
func (s *Scope) checkSystems() error {
	for _, sys := range s.systems() {
		for _, name := range namesUsedBy(sys) {
			if err := s.mayUse(name); err != nil {
				return fmt.Errorf("system %q: %w", sys.Name, err)
			}
		}
	}
	return nil
}

func namesUsedBy(sys scheduler.SystemPlan) []string {
	return slices.Concat(sys.Reads, sys.Writes, sys.Lookups, sys.Selects, sys.Creates, sys.Emits, sys.Receives, sys.Before, sys.After)
}
