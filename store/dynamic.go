package store

import (
	"errors"
	"fmt"
	"iter"
	"reflect"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/gotype"
)

// This file serves tools that learn a world's types as they run.

// ErrWrongType is the cause of an error about a value of another Go type than was needed.
var ErrWrongType = errors.New("store: wrong type")

// Lookup returns the registered component or resource of that name, or nil.
func (w *World) Lookup(name string) *Type { return (*Type)(w.core().Lookup(name)) }

// RegisterLike returns the type of w that has the name of t, which may be
// another world's. If there is none, it registers one with the same Go type,
// options and initial value. It fails if w's differs, or if w lacks a relation,
// which only package relation can make. Like [Register], it panics if w has
// loaded values of that name which do not fit.
func (w *World) RegisterLike(t *Type) (*Type, error) {
	t.core().LiveWorld()
	own := w.Lookup(t.Name())
	switch {
	case t.Role() == RoleUnregistered, own == nil && t.core().Is(core.Managed):
		return nil, fmt.Errorf("store: cannot register a copy of the %s %q; register it as its own program does", t.Role(), t.Name())
	case own != nil && (own.GoType() != t.GoType() || own.Role() != t.Role() || own.Transient() != t.Transient() || own.Switchable() != t.Switchable()):
		return nil, fmt.Errorf("%w: %q is %s here, but %s there", ErrWrongType, t.Name(), own.core().Describe(), t.core().Describe())
	case own != nil:
		return own, nil
	}
	return (*Type)(w.core().RegisterLike(t.core())), nil
}

// Has is [Reader.Has].
func (t *Type) Has(e Entity) bool { return t.core().LiveWorld().Alive(e) && t.core().Has(e) }

// Get returns e's value, copied as by assignment, and whether e is alive and has one.
// For a resource, e does not matter. [Column.CopyAs] copies in depth.
func (t *Type) Get(e Entity) (value any, ok bool) {
	if c := t.ReadOne(e); c.Len() > 0 {
		return c.At(0).Interface(), true
	}
	return nil, false
}

// Of is [Component.Of] for a value whose type is checked as the program runs.
// It fails with [ErrWrongType] unless the value can be assigned to [Type.GoType].
func (t *Type) Of(value any) (Value, error) {
	if err := t.storable(); err != nil {
		return Value{}, err
	}
	c, v := t.Make(1), reflect.ValueOf(value)
	switch {
	case v.IsValid() && v.Type().AssignableTo(t.GoType()):
		c.At(0).Set(v)
	case value != nil || t.core().Layout().Described().Kind < gotype.Slice:
		return Value{}, fmt.Errorf("%w: %q holds %v, not %T", ErrWrongType, t.Name(), t.GoType(), value)
	}
	return c.Value(0), nil
}

func (t *Type) storable() error {
	t.core().LiveWorld()
	if role := t.Role(); role == RoleManyToMany || role == RoleUnregistered {
		return fmt.Errorf("%w: the %s %q takes no values", ErrWrongType, role, t.Name())
	}
	return nil
}

func (t *Type) checkStorable() *core.Type {
	if err := t.storable(); err != nil {
		panic(err.Error())
	}
	return t.core()
}

// Add is [Component.Add] for a value of any component. If it is a relation's
// and the target is dead, the relation's policy applies to e.
func (w *World) Add(e Entity, v Value) bool { return w.core().Add(e, w.own(v, false)) }

// Set is [Component.Set] for a value of any component.
func (w *World) Set(e Entity, v Value) bool { return w.core().Set(e, w.own(v, false)) }

// SetEach gives each entity in turn its value from the column, a run of rows at
// a time. It stops at the first that is dead or lacks the component, and
// returns how many it has done. It panics if the lengths differ.
func (w *World) SetEach(entities []Entity, values Column) int {
	w.core().OwnComponent(values.whole("SetEach").checkStorable())
	if len(entities) != values.Len() {
		panic(fmt.Sprintf("store: SetEach of %d entities and %d values", len(entities), values.Len()))
	}
	return w.core().SetEach(entities, values.core())
}

// Remove is [Component.Remove] for any component.
func (w *World) Remove(e Entity, c AnyComponent) bool {
	if w.core().OwnComponent(c.Type().core()); core.IsReader(c) {
		core.PanicReadOnly(c.Type().core(), "Remove")
	}
	return w.core().Remove(e, c.Type().core())
}

// SetResource is [Resource.Set] for a value of any resource.
func (w *World) SetResource(v Value) { w.core().SetResource(w.own(v, true)) }

// own panics unless v is of one of w's components, or of one of its resources.
func (w *World) own(v Value, resource bool) Value {
	t, _ := core.Open(&v)
	if w.core().Own(t); t.Is(core.Resource) != resource {
		panic(fmt.Sprintf("store: %q is a %s; use SetResource for resources alone", t.Name(), t.Traits().Role()))
	}
	return v
}

// Links yields the source and target of each link of a many-to-many relation,
// in order, and nothing for any other type. The value of a one-to-many relation is its target.
func (t *Type) Links() iter.Seq2[Entity, Entity] {
	return func(yield func(source, target Entity) bool) {
		links, _ := t.core().Links()
		for _, link := range links {
			if !yield(link.Source, link.Target) {
				return
			}
		}
	}
}

// SetLink adds or removes a link of a many-to-many relation. It reports false,
// and does nothing, if either entity is dead. It panics for any other type.
//
// A graph counts as such a relation. A new edge has the zero value, and an undirected loop is refused.
func (w *World) SetLink(relation *Type, source, target Entity, linked bool) bool {
	return w.ownLinks(relation).SetLink(core.Link{Source: source, Target: target}, linked, nil)
}

// Undirected reports whether t is an undirected graph. [Type.Links] yields each of its edges once.
func (t *Type) Undirected() bool { return t.core().Is(core.Undirected) }

// LinkValues returns a copy of the values on a graph's edges, in the order of [Type.Links].
func (t *Type) LinkValues() Column {
	_, values := t.core().Links()
	column := t.Make(values.Len())
	t.core().Layout().CopyArray(column.core().Array(), values)
	return column
}

// SetLinkValue is [World.SetLink] for an edge with value i of a column, which is from
// [Type.LinkValues] or [Column.CopyAs].
func (w *World) SetLinkValue(source, target Entity, values Column, i int) bool {
	graph := w.ownLinks(values.whole("SetLinkValue"))
	return graph.SetLink(core.Link{Source: source, Target: target}, true, values.Slice(i, i+1).Bytes())
}

func (w *World) ownLinks(relation *Type) *core.Type {
	if w.core().Own(relation.core()); relation.Role() != RoleManyToMany {
		panic(fmt.Sprintf("store: SetLink of the %s %q; it needs a many-to-many relation", relation.Role(), relation.Name()))
	}
	return relation.core()
}
