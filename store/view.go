package store

import (
	"reflect"

	"github.com/swath-ecs/swath/internal/core"
)

// A View is a world without the means to change it, for renderers, observers
// and other consumers. It is live, not a copy. Its methods are those of [World].
type View struct{ w *World }

// View returns the read-only view of w.
func (w *World) View() View { return View{w} }

// Alive is [World.Alive].
func (v View) Alive(e Entity) bool { return v.w.Alive(e) }

// Enabled is [World.Enabled].
func (v View) Enabled(e Entity) bool { return v.w.Enabled(e) }

// Len is [World.Len].
func (v View) Len() int { return v.w.Len() }

// Replaying is [World.Replaying].
func (v View) Replaying() bool { return v.w.Replaying() }

// Checksum is [World.Checksum].
func (v View) Checksum() uint64 { return v.w.Checksum() }

// Stats is [World.Stats].
func (v View) Stats() Stats { return v.w.Stats() }

// Components is [World.Components].
func (v View) Components() []*Type { return v.w.Components() }

// Resources is [World.Resources].
func (v View) Resources() []*Type { return v.w.Resources() }

// ComponentsOf is [World.ComponentsOf].
func (v View) ComponentsOf(e Entity) []*Type { return v.w.ComponentsOf(e) }

// Lookup is [World.Lookup].
func (v View) Lookup(name string) *Type { return v.w.Lookup(name) }

// TableInfos is [World.TableInfos].
func (v View) TableInfos() []TableInfo { return v.w.TableInfos() }

// Describe is [World.Describe].
func (v View) Describe(e Entity) string { return v.w.Describe(e) }

// Query is [World.Query], but writing through the result panics.
func (v View) Query(terms ...Term) *Query { return newQuery(v.w.core(), terms, true) }

// Find returns a reader of the named component, if there is one of type T.
func Find[T any](v View, name string) (Reader[T], bool) {
	t := lookup[T](v, name, false)
	return Reader[T]{(*typed[T])(t)}, t != nil
}

// FindResource returns a copy of the named resource, if there is one of type T.
func FindResource[T any](v View, name string) (value T, ok bool) {
	if t := lookup[T](v, name, true); t != nil {
		return *core.ResourceValue[T](t), true
	}
	return value, false
}

func lookup[T any](v View, name string, resource bool) *core.Type {
	t := v.w.core().Lookup(name)
	if t == nil || t.Is(core.Resource) != resource || t.Layout().GoType() != reflect.TypeFor[T]() {
		return nil
	}
	return t
}
