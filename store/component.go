package store

import (
	"fmt"

	"github.com/swath-ecs/swath/internal/core"
)

// typed ties a handle to T, so that handles of two types do not convert.
type typed[T any] core.Type

// A Readable is a [Component] or a [Reader], for what only reads.
type Readable[T any] interface {
	AnyComponent
	Get(Entity) (T, bool)
	Read(Rows) []T
	readable()
}

// A Reader is a handle that reads the component T and cannot change it.
type Reader[T any] struct{ t *typed[T] }

// A Component is the handle to the component T in one world. It is a small
// value, meant to be copied. Its Reader field is its read-only half.
//
// Using the zero Component panics, as does using one whose plugin has been
// uninstalled. [Reader.Get] and [Reader.Has] spend nothing on a check: after an
// uninstall they report that no entity has the component.
type Component[T any] struct{ Reader[T] }

// Register returns the handle to the component of that name, which has the
// form "namespace.name". T may be any type. One of size zero is a tag, and
// takes no memory. Several components may share a Go type.
//
// Registering a name again returns the same handle. It panics if the type or
// the options differ.
func Register[T any](w *World, name string, options ...Option) Component[T] {
	t := w.core().Register(name, core.LayoutOf[T](), traitsOf(options))
	return Component[T]{Reader[T]{(*typed[T])(t)}}
}

func (Reader[T]) readable() {} //nolint:unused // it seals Readable

// Type describes the component.
func (r Reader[T]) Type() *Type { return (*Type)(r.t) }

// Has reports whether e is alive and has the component.
func (r Reader[T]) Has(e Entity) bool { return (*core.Type)(r.t).Has(e) }

// Get returns a copy of e's value, and whether e is alive and has one.
// For many entities of a large world, [Reader.GetEach] is faster.
func (r Reader[T]) Get(e Entity) (value T, ok bool) {
	if p := core.Find[T]((*core.Type)(r.t), e); p != nil {
		return *p, true
	}
	return
}

// GetEach is Get for many entities, whose cache misses it overlaps. It sets each
// element of values, and of found unless that is nil, and returns how many have
// the component. It panics if the lengths differ.
func (r Reader[T]) GetEach(entities []Entity, values []T, found []bool) int {
	if len(values) != len(entities) || found != nil && len(found) != len(entities) {
		panic(fmt.Sprintf("store: GetEach of %d entities into %d values and %d flags", len(entities), len(values), len(found)))
	}
	return core.GetEach((*core.Type)(r.t), entities, values, found)
}

// Read returns the rows' values, which the caller must not change.
// It returns nil if the rows lack a component that their query names in
// [Optional] or [AnyOf], and panics if they lack any other.
func (r Reader[T]) Read(rows Rows) []T { return core.Read[T](core.Rows(rows), (*core.Type)(r.t), 1) }

// Write is [Reader.Read] for changing the values. It stamps the rows as
// changed now, so finish writing before the end of the enclosing query loop
// or, outside one, before anything reads the stamps, as an index does.
func (c Component[T]) Write(rows Rows) []T {
	return core.Write[T](core.Rows(rows), (*core.Type)(c.t), 1)
}

// Ptr returns e's value for changing in place, on the terms of
// [Component.Write], or nil if e is dead or lacks the component.
func (c Component[T]) Ptr(e Entity) *T {
	(*core.Type)(c.t).OpenRow(e)
	return core.Find[T]((*core.Type)(c.t), e)
}

// Of pairs a value with its component, for [World.Spawn] and the like. It does
// not allocate if the value has at most 16 bytes and no pointers, nor for any
// value wherever the compiler inlines it.
func (c Component[T]) Of(value T) Value { return core.ValueOf((*core.Type)(c.t), value) }

// Set replaces e's value. It reports false, and does nothing, if e is dead or
// lacks the component.
func (c Component[T]) Set(e Entity, value T) bool { return core.SetValue((*core.Type)(c.t), e, value) }

// Add gives e the component, or replaces its value, and reports whether e is alive.
func (c Component[T]) Add(e Entity, value T) bool {
	return core.AddValue((*core.Type)(c.t), e, value)
}

// Remove takes the component from e and reports whether e had it.
func (c Component[T]) Remove(e Entity) bool { return (*core.Type)(c.t).RemoveFrom(e) }

// SetAll is [Component.Set] for every entity that q matches, a table at a
// time. It returns how many have the component.
func (c Component[T]) SetAll(q *Query, value T) int { return q.core().SetAll("SetAll", c.Of(value)) }

// AddAll is [Component.Add] for every entity that q matches, a table at a
// time. It returns their number.
func (c Component[T]) AddAll(q *Query, value T) int { return q.core().AddAll(c.Of(value)) }

// RemoveAll is [Component.Remove] for every entity that q matches, a table at
// a time. It returns how many had the component.
func (c Component[T]) RemoveAll(q *Query) int { return q.core().RemoveAll(c.Type().core()) }
