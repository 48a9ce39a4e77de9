package core

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/swath-ecs/swath/internal/mix"
)

// A typeSet is a world's components and resources.
type typeSet struct {
	all    []*Type // by id
	byName map[string]*Type
}

// Register returns the type of that name, creating it if need be.
func (w *World) Register(name string, layout Layout, traits Traits) *Type {
	t := w.types.byName[name]
	for _, watcher := range w.watchers.registries {
		if watcher.Registering != nil {
			watcher.Registering(name, t)
		}
	}
	if t != nil && !t.placeholder {
		if t.layout.described != layout.described || t.traits&^Saved != traits {
			panic(fmt.Sprintf("store: %q is already registered as %s; pick another name for %s",
				name, t.Describe(), describe(layout, traits)))
		}
		w.noteType(t, false)
		return t
	}
	if !ValidName(name) {
		panic(fmt.Sprintf("store: name %q is not of the form namespace.name, as in \"game.health\"", name))
	}
	if traits&Resource != 0 && traits&Switchable != 0 {
		panic(fmt.Sprintf("store: the resource %q cannot be Switchable, since a world always has it", name))
	}
	w.CheckWritable("Register")
	if t == nil {
		t = w.newType(name, layout, traits)
	} else {
		t.adopt(layout, traits)
	}
	if traits&Resource == 0 {
		w.noteType(t, true)
	}
	return t
}

func (w *World) newType(name string, layout Layout, traits Traits) *Type {
	id := uint32(len(w.types.all))
	t := &Type{world: w, slots: &w.slots, layout: layout, name: name, id: id, key: mix.Hash(uint64(id) + 1), traits: traits, switched: traits.switched()}
	w.types.all = append(w.types.all, t)
	w.types.byName[name] = t
	return t
}

// Describe says what t is, for a message.
func (t *Type) Describe() string { return describe(t.layout, t.traits) }

func describe(l Layout, traits Traits) string {
	kind := traits.Role()
	if traits&Switchable != 0 {
		kind = "switchable " + kind
	}
	if traits&Undirected != 0 {
		kind = "two-way " + kind
	}
	if traits&Transient != 0 {
		kind = "transient " + kind
	}
	return fmt.Sprintf("a %s of type %v", kind, l.GoType())
}

// ValidName reports whether a type may have the name.
func ValidName(name string) bool {
	parts := strings.Split(name, ".")
	return len(parts) > 1 && !slices.Contains(parts, "") &&
		!strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) || r == ' ' })
}

// Lookup returns the registered type of that name, or nil.
func (w *World) Lookup(name string) *Type {
	if t := w.types.byName[name]; t != nil && !t.placeholder {
		return t
	}
	return nil
}

// TypesByID returns all types, vacant placeholders too, at the indexes of their ids.
func (w *World) TypesByID() []*Type { return w.types.all }

// Types returns the components and resources in name order, placeholders included.
func (w *World) Types() []*Type { return w.types.inOrder(nil) }

// inOrder is Types in the memory of room, if that is enough.
func (s *typeSet) inOrder(room []*Type) []*Type {
	types := slices.DeleteFunc(append(room[:0], s.all...), (*Type).vacant)
	slices.SortFunc(types, compareTypes)
	return types
}

func compareTypes(a, b *Type) int { return cmp.Compare(a.name, b.name) }

// Strip takes t from every entity, or removes its links.
func (w *World) Strip(t *Type) {
	switch {
	case t.Is(Linked):
		t.ReplaceLinks(nil, Array{})
	case !t.Is(Resource):
		w.NewQuery(Filter{with: []*Type{t}, includeDisabled: true, byRow: t.switched}, false).RemoveAll(t)
	}
}

// Unregister forgets a type that nobody watches, with its values and tables.
// Its handles panic from then on.
func (w *World) Unregister(t *Type) {
	w.Strip(t)
	// The last type takes over the id, and with it the key.
	last := w.types.all[len(w.types.all)-1]
	last.id, last.key = t.id, t.key
	w.types.all[t.id] = last
	w.types.all = slices.Delete(w.types.all, len(w.types.all)-1, len(w.types.all))
	delete(w.types.byName, t.name)
	w.Outdate()
	t.withdraw(nil)
	t.kill()
}

// kill makes the handles to t panic, but for Find and Has, which find nothing.
func (t *Type) kill() { *t = Type{slots: new(Slots), name: t.name, layout: t.layout, traits: t.traits} }
