package plugin

import (
	"slices"
	"strings"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/snapfile"
)

// own makes what is registered with the world the scope's, until stop is called.
func (e *Engine) own(s *Scope) (stop func()) {
	s.putBack = make(map[*core.Type]func())
	return e.core().WatchRegistry(&core.RegistryWatcher{
		Registering: func(_ string, known *core.Type) {
			if known != nil && known.Encoding() != nil {
				s.putBack[known] = known.SetAside()
			}
		},
		Type:      s.adoptType,
		Depending: func(d *core.Dependency) { s.dependencies = append(s.dependencies, d) },
		Other: func(kind string, undo func(), names ...string) {
			if !e.disowning {
				s.adopt(kind, undo, names...)
			}
		},
	})
}

func (s *Scope) adoptType(t *core.Type, fresh bool) {
	switch {
	case fresh && s.putBack[t] == nil:
		s.types = append(s.types, t)
		s.adopt(kindOf(t), func() { s.giveBack(t) }, t.Name())
	case slices.Contains(s.types, t):
	case s.covers(t.Name()):
		if !slices.Contains(s.inherited, t) {
			s.inherited = append(s.inherited, t)
			s.adopt(kindOf(t), func() { s.giveBack(t) }, t.Name())
		}
	default:
		if err := s.mayUse(t.Name()); err != nil {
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
	s.types, s.inherited, s.putBack = append(s.types, s.inherited...), nil, nil
}

func (s *Scope) giveBack(t *core.Type) {
	if putBack := s.putBack[t]; putBack != nil {
		putBack()
	} else if !slices.Contains(s.inherited, t) {
		s.engine.core().Unregister(t)
	}
}

// otherUser returns an owner besides the scope's who has a hook, an observer or an index on t.
func (s *Scope) otherUser(t *core.Type) (owner Owner, found bool) {
	i := slices.IndexFunc(t.Dependencies(), func(d *core.Dependency) bool { return !slices.Contains(s.dependencies, d) })
	if i < 0 {
		return "", false
	}
	for _, other := range s.engine.scopes {
		if slices.Contains(other.dependencies, t.Dependencies()[i]) {
			owner = other.Owner()
		}
	}
	return owner, true
}

// forgetLoaded drops what a load kept for the scope's plugin, and reports whether that included a type.
func (s *Scope) forgetLoaded() (hadTypes bool) {
	w := s.engine.core()
	snapfile.Keep(w, slices.DeleteFunc(slices.Clone(snapfile.Kept(w)), func(c snapfile.Chunk) bool { return c.Plugin == s.plugin.ID }))
	for _, t := range w.Types() {
		if t.Encoding() != nil && strings.HasPrefix(t.Name(), s.Name("")) {
			w.Unregister(t)
			hadTypes = true
		}
	}
	return hadTypes
}
