package render

import (
	"fmt"
	"maps"
	"slices"

	"github.com/swath-ecs/swath/internal/suggest"
	"github.com/swath-ecs/swath/plugin"
)

// An Extension is an engine extension that also draws. Its Update runs once a
// frame, and its passes once for each view. Later versions may add fields, so
// name them when making one.
type Extension struct {
	plugin.Extension

	// Resources has full names in the owner's namespace as its keys.
	Resources map[string]Resource

	// Public lists those of the resources that other owners may use.
	Public []string

	Passes []Pass
}

// Register adds a render extension to the scope's engine. That registers the
// engine extension in it too, so passing it to [plugin.Scope.AddExtension] as
// well is refused, in either order.
//
// The graph is validated when a plugin's Install has returned, and a fault
// fails the installation. For the host it is validated at once, and after an
// error nothing of the extension remains.
func Register(s *plugin.Scope, x Extension) error {
	return graphOf(s.Engine()).add(s, x, func() error {
		if err := s.AddExtension(x.Extension); err != nil {
			return fmt.Errorf("render: %w", err)
		}
		return nil
	})
}

// AddPass is [Register] for a pass that needs no extension.
func AddPass(s *plugin.Scope, p Pass) error {
	return graphOf(s.Engine()).add(s, Extension{Passes: []Pass{p}}, func() error { return nil })
}

// add registers resources and passes. It calls commit, which cannot be taken
// back, after the last step that can fail for the host.
func (g *graph) add(s *plugin.Scope, x Extension, commit func() error) (err error) {
	var resources, passes []string
	defer func() {
		if err == nil {
			return
		}
		for _, name := range resources {
			g.resources.Remove(s, name)
		}
		for _, name := range passes {
			g.passes.Remove(s, name)
		}
		err = s.Fail(err)
	}()

	names := slices.Sorted(maps.Keys(x.Resources))
	for _, name := range x.Public {
		if !slices.Contains(names, name) {
			return fmt.Errorf("render: extension %q makes %q public, which is not among its resources%s", x.ID, name, suggest.Hint(name, names))
		}
	}
	var uses []reference
	for _, name := range names {
		r, ok := settled(x.Resources[name])
		if !ok {
			return fmt.Errorf("render: resource %q of %s is nil or malformed", name, ownerName(s.ID()))
		}
		if err := g.resources.Add(s, name, resource{r, slices.Contains(x.Public, name)}); err != nil {
			return err
		}
		resources, uses = append(resources, name), append(uses, referencesOf(r)...)
	}
	for _, p := range x.Passes {
		if p.Draw == nil {
			return fmt.Errorf("render: pass %q of %s has no Draw function", p.Name, ownerName(s.ID()))
		}
		p.Reads, p.Writes = slices.Clone(p.Reads), slices.Clone(p.Writes)
		if err := g.passes.Add(s, p.Name, p); err != nil {
			return err
		}
		passes, uses = append(passes, p.Name), append(uses, p.references()...)
	}

	if err := s.Check(g.compile); err != nil {
		return err
	}
	if err := commit(); err != nil {
		return err
	}
	return s.Check(func() error {
		for _, ref := range uses {
			if err := s.Use(ref.name); err != nil {
				return err
			}
		}
		return nil
	})
}
