package conformance

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/suggest"
	"github.com/swath-ecs/swath/store"
)

// A model says how the fields of the state correspond to a world.
type model struct {
	kinds     []kind
	resources []binding
	events    []int // indexes of fields
}

// A kind is a slice of entities in the state.
type kind struct {
	name         string
	index        int
	id, disabled int // indexes of an entity's fields, or -1
	components   []binding
}

// A binding ties a field to a component or resource.
type binding struct {
	name     string
	index    int
	optional bool // the field is a pointer, or a bool for a tag
}

func newModel[S any](w *store.World, events []int, glued bool) model {
	m, t := model{events: events}, reflect.TypeFor[S]()
	if t.Kind() != reflect.Struct {
		failf("the state is a %v; it must be a struct", t)
	}
	for i := range t.NumField() {
		switch f := t.Field(i); f.Tag.Get("swath") {
		case "entities":
			m.kinds = append(m.kinds, newKind(w, f))
		case "":
			if !glued && !slices.Contains(events, i) {
				failf("field %s of the state has no swath tag; give it one, list it in Events, or set Write and Read", f.Name)
			}
		default:
			m.resources = append(m.resources, bind(f, "resource", w.Resources()))
		}
	}
	return m
}

func newKind(w *store.World, list reflect.StructField) kind {
	if list.Type.Kind() != reflect.Slice || list.Type.Elem().Kind() != reflect.Struct {
		failf("field %s is a %v; entities must be a slice of structs", list.Name, list.Type)
	}
	k := kind{name: list.Name, index: list.Index[0], id: -1, disabled: -1}
	for f := range list.Type.Elem().Fields() {
		switch tag := f.Tag.Get("swath"); {
		case tag == "id" && f.Type == entityType:
			k.id = f.Index[0]
		case tag == "disabled" && f.Type.Kind() == reflect.Bool:
			k.disabled = f.Index[0]
		case tag == "id", tag == "disabled", tag == "":
			failf(`field %s of %s must be tagged with a component, or be a store.Entity tagged "id" or a bool tagged "disabled"`, f.Name, k.name)
		default:
			k.components = append(k.components, bind(f, "component", w.Components()))
		}
	}
	return k
}

func bind(f reflect.StructField, what string, registered []*store.Type) binding {
	b := binding{name: f.Tag.Get("swath"), index: f.Index[0]}
	var names []string
	for _, t := range registered {
		if names = append(names, t.Name()); t.Name() != b.name {
			continue
		}
		want := t.GoType()
		b.optional = what == "component" && (f.Type == reflect.PointerTo(want) || f.Type.Kind() == reflect.Bool && want.Size() == 0)
		if f.Type != want && !b.optional {
			failf("field %s is a %v, but %s %q is a %v", f.Name, f.Type, what, b.name, want)
		}
		return b
	}
	failf("field %s names %q, which is no %s%s", f.Name, b.name, what, suggest.Hint(b.name, names))
	return b
}

// spawn makes an empty entity for each one in the state. It returns them in the
// state's order, with the function that turns labels into handles.
func (m *model) spawn(w *store.World, state reflect.Value) (entities []store.Entity, rename func(store.Entity) store.Entity) {
	handles := map[store.Entity]store.Entity{0: 0}
	for _, k := range m.kinds {
		for _, v := range field(state, k.index).Seq2() {
			e := w.Spawn()
			if entities = append(entities, e); k.label(v) != 0 {
				handles[k.label(v)] = e
			}
		}
	}
	// Dead entities get their handles from their labels, not from the order in
	// which they are met, which in a map is random. No slot is this old.
	return entities, func(label store.Entity) store.Entity {
		if e, ok := handles[label]; ok {
			return e
		}
		return core.MakeEntity(label.Index(), ^label.Generation())
	}
}

func (k *kind) label(entity reflect.Value) store.Entity {
	if k.id < 0 {
		return 0
	}
	return store.Entity(entity.Field(k.id).Uint())
}

// write gives the entities from spawn their components, and sets the resources.
// The world takes over what the state refers to.
func (m *model) write(w *store.World, entities []store.Entity, state reflect.Value) {
	for _, k := range m.kinds {
		for _, v := range field(state, k.index).Seq2() {
			k.write(w, entities[0], v)
			entities = entities[1:]
		}
	}
	// Resources come last, as hooks may have counted the entities in them.
	for _, b := range m.resources {
		w.SetResource(b.valueOf(w, field(state, b.index)))
	}
}

// valueOf returns a copy of v for the world. A tag has no use for v.
func (b binding) valueOf(w *store.World, v reflect.Value) store.Value {
	c := w.Lookup(b.name).Make(1)
	if own := c.At(0); own.Type().Size() > 0 {
		own.Set(v)
	}
	return c.Value(0)
}

func (k *kind) write(w *store.World, e store.Entity, entity reflect.Value) {
	if k.id >= 0 {
		field(entity, k.id).SetUint(uint64(e))
	}
	for _, b := range k.components {
		switch v := field(entity, b.index); {
		case b.optional && v.IsZero():
		case b.optional && v.Kind() == reflect.Pointer:
			w.Add(e, b.valueOf(w, v.Elem()))
		default:
			w.Add(e, b.valueOf(w, v))
		}
	}
	if k.disabled >= 0 && entity.Field(k.disabled).Bool() {
		w.Disable(e)
	}
}

// name says where in the state the nth entity from spawn is.
func (m *model) name(state reflect.Value, n int) string {
	i := 0
	for ; n >= state.Field(m.kinds[i].index).Len(); i++ {
		n -= state.Field(m.kinds[i].index).Len()
	}
	return fmt.Sprintf("%s[%d]", m.kinds[i].name, n)
}

// read fills a zero state with shallow copies from the world.
func (m *model) read(w *store.World, state reflect.Value) {
	for _, b := range m.resources {
		field(state, b.index).Set(w.Lookup(b.name).ReadOne(0).At(0))
	}
	for rows := range w.Query(store.IncludeDisabled()).Tables() {
		types := w.ComponentsOf(rows.Entities()[0])
		for _, e := range rows.Entities() {
			i := slices.IndexFunc(m.kinds, func(k kind) bool { return k.holds(w, types, e) })
			if i < 0 {
				var names []string
				for _, t := range types {
					names = append(names, t.Name())
				}
				failf("no kind of entity in the state can hold %v, which has the components %q and enabled = %t", e, names, w.Enabled(e))
			}
			list := field(state, m.kinds[i].index)
			list.Grow(1)
			list.SetLen(list.Len() + 1)
			m.kinds[i].read(w, e, list.Index(list.Len()-1))
		}
	}
}

func (k *kind) holds(w *store.World, types []*store.Type, e store.Entity) bool {
	for _, t := range types {
		if !t.Transient() && !slices.ContainsFunc(k.components, func(b binding) bool { return b.name == t.Name() }) {
			return false
		}
	}
	missing := func(b binding) bool { return !b.optional && !w.Lookup(b.name).Has(e) }
	return !slices.ContainsFunc(k.components, missing) && (k.disabled >= 0 || w.Enabled(e))
}

func (k *kind) read(w *store.World, e store.Entity, entity reflect.Value) {
	if k.id >= 0 {
		field(entity, k.id).SetUint(uint64(e))
	}
	if k.disabled >= 0 {
		field(entity, k.disabled).SetBool(!w.Enabled(e))
	}
	for _, b := range k.components {
		switch t, v := w.Lookup(b.name), field(entity, b.index); {
		case !t.Has(e):
		case !b.optional:
			v.Set(t.ReadOne(e).At(0))
		case v.Kind() == reflect.Bool:
			v.SetBool(true)
		default:
			v.Set(reflect.New(t.GoType()))
			v.Elem().Set(t.ReadOne(e).At(0))
		}
	}
}
