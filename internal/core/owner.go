package core

import (
	"slices"
)

// A Registrar is told of everything registered with a world while an owner,
// such as a plugin, is installing.
type Registrar struct {
	Owner string
	// Type is told of each Register call, and whether the type is new, rather
	// than one that was registered or loaded before.
	Type func(t *Type, fresh bool)
	// Other is told of anything else, with the way to take it back.
	Other func(kind string, undo func(), names ...string)
}

// SetRegistrar replaces the registrar, which may be nil, and returns the old one.
func (w *World) SetRegistrar(r *Registrar) (old *Registrar) {
	old, w.registrar = w.registrar, r
	return old
}

// Registered tells the registrar, if any, of a registration that is complete.
// The registrar may refuse it by panicking, and will then call undo.
func (w *World) Registered(kind string, undo func(), names ...string) {
	if w.registrar != nil {
		w.registrar.Other(kind, undo, names...)
	}
}

func (w *World) noteType(t *Type, fresh bool) {
	if w.registrar != nil {
		w.registrar.Type(t, fresh && !t.preloaded)
	}
}

// WatchedByOther returns the owner of a watcher of t that is not the given
// one. The empty owner is the program itself.
func (t *Type) WatchedByOther(owner string) (other string, found bool) {
	for _, watcher := range t.watchers {
		if watcher.owner != owner {
			return watcher.owner, true
		}
	}
	return "", false
}

// Watchers returns the number of watchers of the world and its types.
func (w *World) Watchers() int {
	n := len(w.watchers)
	for _, t := range w.types {
		n += len(t.watchers)
	}
	return n
}

// Strip takes the components from every entity, and destroys the entities that
// have no others.
func (w *World) Strip(types []*Type) {
	types = slices.DeleteFunc(slices.Clone(types), func(t *Type) bool { return t.Is(Resource) })
	var others []*Type
	for _, t := range w.types {
		if !slices.Contains(types, t) {
			others = append(others, t)
		}
	}
	w.Hold(func() {
		w.NewQuery(Filter{anyOf: [][]*Type{types}, without: others, includeDisabled: true}, false).DestroyAll("Uninstall")
		for _, t := range types {
			w.NewQuery(Filter{with: []*Type{t}, includeDisabled: true}, false).RemoveAll(t)
		}
	})
}

// ForgetOwner drops the checkpoints, and the loaded chunks of a plugin.
func (w *World) ForgetOwner(id string) {
	w.era++
	w.chunks = slices.DeleteFunc(slices.Clone(w.chunks), func(c Chunk) bool { return c.Plugin == id })
}

// journalHolds reports whether the open journal has values or links of t, or may have.
func (w *World) journalHolds(t *Type) bool {
	return slices.ContainsFunc(w.journal, func(c Change) bool {
		return c.typ == t || c.table != nil && slices.Contains(c.table.types, t) && c.op == opDestroy || c.op == opCustom && t.Is(Linked)
	})
}

// Unregister forgets a type that nobody watches, with its values and tables.
// Its handles panic from then on.
func (w *World) Unregister(t *Type) {
	w.Strip([]*Type{t})
	// The last type takes over the id, and with it the key.
	last := w.types[len(w.types)-1]
	last.id, last.key = t.id, t.key
	w.types[t.id] = last
	w.types = slices.Delete(w.types, len(w.types)-1, len(w.types))
	delete(w.byName, t.name)
	w.era++
	w.keepTables(slices.DeleteFunc(slices.Clone(w.tables[noTable+1:]), t.In))
	*t = Type{name: t.name, layout: t.layout, traits: t.traits}
}
