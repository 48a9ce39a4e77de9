package inspect

import (
	"fmt"
	"math"
	"net/http"
	"reflect"
	"strings"

	"github.com/swath-ecs/swath/inspect/internal/values"
	"github.com/swath-ecs/swath/lattice"
	"github.com/swath-ecs/swath/store"
)

func (in *Inspector) getEntity(c *call) (any, error) {
	type component struct {
		Name string `json:"name"`
		values.Listing
	}
	type answer struct {
		ID         string      `json:"id"`
		Enabled    bool        `json:"enabled"`
		Components []component `json:"components"`
	}
	c.require("entity")
	e := c.entity("entity")
	return in.between(c, func() (any, error) {
		if !in.world.Alive(e) {
			return nil, failf(http.StatusNotFound, "the entity %v is not alive", e)
		}
		a := answer{e.String(), in.world.Enabled(e), []component{}}
		for _, t := range in.world.ComponentsOf(e) {
			listing := values.Listing{Rows: []values.Row{}}
			if column := t.ReadOne(e); column.Len() > 0 && t.Role() != store.RoleUnregistered {
				listing, _ = in.list(t, column.At(0), "", 0) // the empty path cannot be wrong
			}
			a.Components = append(a.Components, component{t.Name(), listing})
		}
		return a, nil
	})
}

func (in *Inspector) list(t *store.Type, value reflect.Value, path string, from int) (values.Listing, error) {
	listing, err := values.List(value, path, from)
	for i, row := range listing.Rows {
		listing.Rows[i].Editable = row.Editable && in.mayEdit(t, row.Path) == nil
	}
	return listing, err
}

// mayEdit refuses what the scheduler and lattices rely on.
func (in *Inspector) mayEdit(t *store.Type, path string) error {
	switch _, _, isField := lattice.Inspect(t); {
	case !in.options.Edit:
		return failf(http.StatusForbidden, "editing is off; the program can switch it on with Options.Edit")
	case isSwaths(t):
		return failf(http.StatusForbidden, "%q is part of Swath's workings, and cannot be edited", t.Name())
	case isField && !strings.HasPrefix(path, "Cells["):
		return failf(http.StatusForbidden, "only the cells of the lattice %q can be edited, as in Cells[7]", t.Name())
	}
	return nil
}

// A target names a part of a resource, or of an entity's component.
type target struct {
	name   string
	entity store.Entity
	path   string
}

func (c *call) target() target {
	c.require("type")
	return target{c.text("type"), c.entity("entity"), c.text("path")}
}

// find returns the target's type, and the whole value in place.
func (in *Inspector) find(at target) (*store.Type, reflect.Value, error) {
	t, err := in.lookUp(at.name)
	switch {
	case err != nil:
	case t.Role() == store.RoleManyToMany || t.Role() == store.RoleUnregistered:
		err = fmt.Errorf("the %s %q has no value to show", t.Role(), at.name)
	case (t.Role() == store.RoleResource) != (at.entity == 0):
		err = fmt.Errorf("%q is a %s; give an entity with a component, and none with a resource", at.name, t.Role())
	case t.ReadOne(at.entity).Len() == 0:
		err = failf(http.StatusNotFound, "the entity %v is not alive, or has no %q", at.entity, at.name)
	default:
		return t, t.ReadOne(at.entity).At(0), nil
	}
	return nil, reflect.Value{}, err
}

func (in *Inspector) getValue(c *call) (any, error) {
	at, from := c.target(), integer(c, "from", 0, 0, math.MaxInt32)
	return in.between(c, func() (any, error) {
		t, value, err := in.find(at)
		if err != nil {
			return nil, err
		}
		return in.list(t, value, at.path, from)
	})
}

func (in *Inspector) postEdit(c *call) (any, error) {
	c.require("value")
	at, text := c.target(), c.text("value")
	return in.between(c, func() (any, error) {
		if err := in.edit(at, text); err != nil {
			return nil, err
		}
		in.revision++
		// In a replay that has gone another way, the target may be gone.
		in.history.edited(in.frame(), func() { _ = in.edit(at, text) })
		t, value, err := in.find(at)
		if err != nil {
			return nil, err
		}
		return in.list(t, value, at.path, 0)
	})
}

func (in *Inspector) edit(at target, text string) error {
	t, value, err := in.find(at)
	if err == nil {
		err = in.mayEdit(t, at.path)
	}
	if err != nil {
		return err
	}
	// The edit goes through Set, so that indexes, change filters and the history learn of it.
	edited := t.Make(1)
	edited.At(0).Set(value)
	if err := values.Set(edited.At(0), at.path, text); err != nil {
		return fmt.Errorf("%s: %w", at.name, err)
	}
	if t.Role() == store.RoleOneToMany {
		if other := store.Entity(edited.At(0).Uint()); !in.world.Alive(other) {
			return fmt.Errorf("%s: the target %v is not alive", at.name, other)
		}
	}
	if t.Role() == store.RoleResource {
		in.world.SetResource(edited.Value(0))
	} else {
		in.world.Set(at.entity, edited.Value(0))
	}
	return nil
}
