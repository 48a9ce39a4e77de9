package record

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/swath-ecs/swath/internal/tabular"
	"github.com/swath-ecs/swath/store"
)

// A Source is something to record. It fills a column for each of its fields.
type Source struct {
	typ    *store.Type // nil for a function
	call   func() tabular.Values
	goType reflect.Type
	naming tabular.Naming
}

// Of is a component, a one-to-many relation or a resource.
func Of(c store.AnyComponent) Source { return Field(c, "") }

// Field is the part of a component or resource that a path such as "Pos", "Pos.X" or "Slots[2]" leads to.
func Field(c store.AnyComponent, path string) Source {
	if c == nil || c.Type() == nil {
		return Source{}
	}
	t := c.Type()
	_, name, _ := strings.Cut(t.Name(), ".")
	prefix := strings.ReplaceAll(name, ".", "_")
	return Source{typ: t, goType: t.GoType(), naming: tabular.Naming{Prefix: prefix, Path: path}}
}

// Func is the result of f, which is called once in each recorded frame.
// If that is a struct, the name may be empty.
func Func[T any](name string, f func() T) Source {
	var result T
	call := func() tabular.Values {
		result = f()
		return tabular.One(&result)
	}
	return Source{call: call, goType: reflect.TypeFor[T](), naming: tabular.Naming{Prefix: name}}
}

// As gives the source's column another name, or its columns another prefix, which may be empty.
func (s Source) As(name string) Source {
	s.naming.As, s.naming.Rename = name, true
	return s
}

func (s Source) perEntity() bool { return s.typ != nil && s.typ.Role() != store.RoleResource }

func (s Source) isTag() bool { return s.perEntity() && s.goType.Size() == 0 }

// fields returns what fills the source's columns.
func (s Source) fields(view store.View) ([]tabular.Field, error) {
	if s.goType == nil {
		return nil, errors.New("record: a source is of no component; check that its name is registered, and make it with Of, Field or Func")
	}
	name, goType := s.naming.Prefix, s.goType
	if s.typ != nil {
		name = s.typ.Name()
		if role := s.typ.Role(); role == store.RoleManyToMany || role == store.RoleUnregistered {
			return nil, fmt.Errorf("record: the %s %q has no columns", role, name)
		}
		if view.Lookup(name) != s.typ {
			panic(fmt.Sprintf("record: %q belongs to another world", name))
		}
	}
	if s.isTag() {
		goType = reflect.TypeFor[bool]()
	}
	fields, err := tabular.Flatten(goType, s.naming)
	switch {
	case err != nil:
		return nil, fmt.Errorf("record: %q: %w", name, err)
	case len(fields) == 0:
		return nil, fmt.Errorf("record: %q has no field to record", name)
	}
	return fields, nil
}
