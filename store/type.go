package store

import (
	"reflect"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
)

// A Type describes a registered component or resource.
type Type core.Type

// AnyComponent is a component handle whose Go type does not matter: a
// [Component], a [Reader], a relation or a [*Type].
type AnyComponent interface {
	Type() *Type
}

func (t *Type) core() *core.Type { return (*core.Type)(t) }

// Type returns t, which makes it an [AnyComponent].
func (t *Type) Type() *Type { return t }

// Name returns the registered name.
func (t *Type) Name() string { return t.core().Name() }

// GoType returns the type of the values.
func (t *Type) GoType() reflect.Type { return t.core().Layout().GoType() }

// A Role says what a type is to its world.
type Role string

// The roles.
const (
	RoleComponent  Role = "component"
	RoleResource   Role = "resource"
	RoleOneToMany  Role = "relation" // a component whose value is the target
	RoleManyToMany Role = "many-to-many relation"
	// RoleUnregistered is that of a type which a snapshot has brought, and the
	// program has not registered. Its values are the bytes that were saved.
	RoleUnregistered Role = "unregistered type"
)

// Role returns what t is.
func (t *Type) Role() Role {
	if t.core().Encoding() != nil {
		return RoleUnregistered
	}
	return Role(t.core().Traits().Role())
}

// Transient reports whether t was registered with [Transient].
func (t *Type) Transient() bool { return t.core().Is(core.Transient) }

// Switchable reports whether t was registered with [Switchable].
func (t *Type) Switchable() bool { return t.core().Is(core.Switchable) }

// Checksum returns a digest of t's share in the world, on the terms of [World.Checksum]:
// its values and who has them, or its links. The order of rows does not count. It is
// zero for a transient type, and for a component that no entity has.
func (t *Type) Checksum() uint64 {
	t.core().LiveWorld()
	return t.core().Checksum()
}

// Unregistered returns in name order the types that have [RoleUnregistered].
func (w *World) Unregistered() []*Type {
	return publicTypes(slices.DeleteFunc(w.core().Types(), func(t *core.Type) bool { return t.Encoding() == nil }))
}

// Components returns the registered components in name order.
func (w *World) Components() []*Type { return w.registered(false) }

// Resources returns the registered resources in name order.
func (w *World) Resources() []*Type { return w.registered(true) }

func (w *World) registered(resources bool) []*Type {
	return publicTypes(slices.DeleteFunc(w.core().Types(), func(t *core.Type) bool {
		return t.Is(core.Resource) != resources || t.Encoding() != nil
	}))
}

// ComponentsOf returns the components of e in name order, or nil if it is dead.
// Some may have [RoleUnregistered].
func (w *World) ComponentsOf(e Entity) []*Type {
	table, row := w.core().TableOf(e)
	if table == nil {
		return nil
	}
	return publicTypes(table.TypesAt(row, nil))
}

func publicTypes(types []*core.Type) []*Type {
	public := make([]*Type, len(types))
	for i, t := range types {
		public[i] = (*Type)(t)
	}
	return public
}

func coreTypes(components []AnyComponent) []*core.Type {
	types := make([]*core.Type, len(components))
	for i, c := range components {
		types[i] = c.Type().core()
	}
	return types
}

// An Option changes how a component or resource is registered.
type Option struct{ traits core.Traits }

// Transient marks data that belongs to this process rather than to the
// simulation, such as a canvas or a cache. It is left out of the checksum and
// of snapshots. Like a [Switchable] one, a transient component never moves a
// row, so it cannot change the order of entities either.
func Transient() Option { return Option{core.Transient} }

// Switchable is for a component that comes and goes often, such as a status
// effect. Adding or removing it flips a bit and moves no row. In return it takes
// room in every row of a table in which any entity has had it, and a query that
// names it yields shorter runs.
func Switchable() Option { return Option{core.Switchable} }

func traitsOf(options []Option) core.Traits {
	var traits core.Traits
	for _, o := range options {
		traits |= o.traits
	}
	return traits
}
