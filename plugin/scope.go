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

// A Part is one thing that an owner has registered.
type Part struct {
	Owner string // a plugin's id, or empty for the host
	Kind  string // such as "component", "system" or "hook"
	Name  string // empty if things of its kind have none
}

const (
	kindSystem = "system"
	kindUse    = "use"
)

// A Scope is what one owner registers through. It remembers how to take each
// registration back.
//
// A plugin's scope is open during its Install function only. Its accessors,
// such as World and Name, can be used for as long as the plugin is installed.
type Scope struct {
	engine  *Engine
	plugin  *Plugin // nil for the host
	entries []entry
	types   []*core.Type
	// inherited are types of the plugin's that a scene or snapshot brought first.
	// They become its own only once it is installed, so a failure spares them.
	inherited []*core.Type

	spawned []store.Entity // by Install, in this timeline

	installing, ended bool
	checks            []func() error
	refusal           error // the first
}

type entry struct {
	Part
	undo func()
}

// ID returns the plugin's id, or "" for the host.
func (s *Scope) ID() string {
	if s.plugin == nil {
		return ""
	}
	return s.plugin.ID
}

func ownerName(id string) string { return cmp.Or(id, "the host") }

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

func (s *Scope) extends(id string) bool {
	return s.plugin != nil && slices.ContainsFunc(s.plugin.Extends, func(r Requirement) bool { return r.ID == id })
}

func (s *Scope) checkOpen() {
	if s.ended || s.plugin != nil && !s.installing {
		panic(fmt.Sprintf("plugin: the scope of %s is closed; register everything during Install", ownerName(s.ID())))
	}
}

// Fail makes the plugin's installation fail with err, even if Install goes on
// to return nil, and returns err. In the host's scope it only returns err.
func (s *Scope) Fail(err error) error {
	if s.installing && s.refusal == nil {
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
		return s.Fail(fmt.Errorf("%s %q is outside the plugin's namespace; name it with Scope.Name, "+
			"or, if it is shared, have the host register it first", kind, name))
	}
	if s.engine.approve != nil {
		return s.Fail(s.engine.approve(Part{s.ID(), kind, name}))
	}
	return nil
}

func (s *Scope) push(kind, name string, undo func()) {
	s.entries = append(s.entries, entry{Part{s.ID(), kind, name}, undo})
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

func (s *Scope) adoptType(t *core.Type, fresh bool) {
	switch {
	case fresh:
		s.types = append(s.types, t)
		s.adopt(kindOf(t), func() { s.giveBack(t) }, t.Name())
	case slices.Contains(s.types, t):
	case s.covers(t.Name()):
		if !slices.Contains(s.inherited, t) {
			s.inherited = append(s.inherited, t)
			s.adopt(kindOf(t), func() { s.giveBack(t) }, t.Name())
		}
	default:
		if err := s.Use(t.Name()); err != nil {
			panic(refused{err})
		}
	}
}

func kindOf(t *core.Type) string {
	if t.Is(core.Resource) {
		return "resource"
	}
	return "component"
}

func (s *Scope) takeOverInherited() {
	for _, t := range s.inherited {
		t.Keep()
	}
	s.types, s.inherited = append(s.types, s.inherited...), nil
}

func (s *Scope) giveBack(t *core.Type) {
	if slices.Contains(s.inherited, t) {
		t.Unadopt()
	} else {
		s.engine.core().Unregister(t)
	}
}

// Use records that the owner depends on something of that name, so that its
// owner cannot be uninstalled first. A plugin may use its own, the host's, and
// that of the plugins it extends.
func (s *Scope) Use(name string) error {
	s.checkOpen()
	for _, other := range s.engine.installed {
		switch {
		case other == s || !other.covers(name):
		case s.plugin == nil:
			s.push(kindUse, name, nil)
		case !s.extends(other.ID()):
			return s.Fail(fmt.Errorf("%q belongs to %v, which %s does not list in Extends", name, other.plugin, s.ID()))
		}
	}
	return nil
}

// Release ends the host's [Scope.Use] of a name.
func (s *Scope) Release(name string) {
	s.entries = slices.DeleteFunc(s.entries, func(e entry) bool { return e.Kind == kindUse && e.Name == name })
}

// OnUninstall has undo called when the owner is removed or its installation
// fails, in reverse order among all its registrations.
func (s *Scope) OnUninstall(undo func()) {
	s.checkOpen()
	s.adopt("cleanup", undo, "")
}

// Check has check called once Install has returned. Its error fails the
// installation. In the host's scope it is called at once, and its error returned.
func (s *Scope) Check(check func() error) error {
	s.checkOpen()
	if s.plugin == nil {
		return check()
	}
	s.checks = append(s.checks, check)
	return nil
}

// AddSystems adds the owner's systems to the schedule, as
// [scheduler.Scheduler.Add] does.
func (s *Scope) AddSystems(systems ...scheduler.System) error {
	s.checkOpen()
	return s.Fail(s.engine.scheduler.Add(systems...))
}

// systemNames returns those of the owner's systems that are still scheduled.
func (s *Scope) systemNames() []string {
	var names []string
	for _, sys := range s.engine.scheduler.Plan().Systems {
		if slices.ContainsFunc(s.entries, func(e entry) bool { return e.Kind == kindSystem && e.Name == sys.Name }) {
			names = append(names, sys.Name)
		}
	}
	return names
}

// checkSystems refuses systems that reach into a plugin which is not extended.
func (s *Scope) checkSystems() error {
	own := s.systemNames()
	for _, sys := range s.engine.scheduler.Plan().Systems {
		for _, name := range namesUsedBy(sys) {
			if slices.Contains(own, sys.Name) && s.Use(name) != nil {
				return fmt.Errorf("system %q: %w", sys.Name, s.refusal)
			}
		}
	}
	return nil
}

func namesUsedBy(sys scheduler.SystemPlan) []string {
	return slices.Concat(sys.Reads, sys.Writes, sys.Lookups, sys.Selects, sys.Emits, sys.Receives, sys.Before, sys.After)
}
