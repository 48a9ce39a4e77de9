package core

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/swath-ecs/swath/internal/gotype"
)

// A placeholder is a type that a snapshot has and the program has not
// registered. It goes by the saved name, so tables stay apart and in order, and
// its values travel with their rows as the bytes that were in the file.
// Registering the name turns it into a real type. A placeholder without an
// Encoding is vacant: nothing is left of it but its id.

// Opaque is an encoded value. Its bytes never change.
type Opaque []byte

// An Encoding understands the values of a placeholder.
type Encoding interface {
	// Hash adds a value to h as the checksum would its decoded form.
	Hash(h uint64, value Opaque) uint64
	// Decode fills dst, whose elements are zero and have the given layout.
	// If the placeholder is a tag, values is nil.
	Decode(dst Array, layout *Layout, values []Opaque) error

	// Reflect decodes values as a slice of a Go type that it makes for them.
	Reflect(values []Opaque) (reflect.Value, error)
}

// Encoding returns what understands t's values if it is a placeholder, or nil.
func (t *Type) Encoding() Encoding { return t.encoding }

func (t *Type) vacant() bool { return t.placeholder && t.encoding == nil }

// Placeholder returns the type of a name that a snapshot has. Unless that is
// registered, it becomes a placeholder of this form, with the value if it is a resource.
func (r Restoration) Placeholder(name string, layout Layout, traits Traits, encoding Encoding, value Array) *Type {
	t := r.w.types.byName[name]
	if t == nil {
		t = r.w.newType(name, layout, traits)
		t.placeholder = true
	}
	if t.placeholder {
		t.layout, t.traits, t.switched, t.encoding, t.value = layout, traits, traits.switched(), encoding, value.base
	}
	return t
}

// forgetLoaded drops what the world kept from a snapshot. No entity may have
// a placeholder.
func (w *World) forgetLoaded() {
	for _, t := range w.types.all {
		if t.reload = nil; t.placeholder {
			t.encoding, t.traits, t.value, t.loadedLinks, t.loadedValues = nil, 0, nil, nil, Array{}
		}
	}
}

// adopt makes the placeholder t a real type. If that panics, nothing has changed.
func (t *Type) adopt(layout Layout, traits Traits) {
	w := t.world
	const role = Resource | Managed | Linked | Undirected
	if !t.vacant() && t.traits&role != traits&role {
		panic(fmt.Sprintf("store: %q cannot be %s, because a snapshot loaded it as a %s; pick another name",
			t.name, describe(layout, traits), t.traits.Role()))
	}
	// Undo steps and checkpoints hold rows and links in their old form.
	outdates := !t.vacant() && !t.Is(Resource)
	if outdates && w.journal.holds(t) {
		panic(fmt.Sprintf("store: Register of %q, which a snapshot loaded, inside a transaction that has changed it; register it before", t.name))
	}
	// Without tables there are no rows to move.
	moves := len(t.tables) > 0 && (t.switched || traits.switched())
	if moves {
		w.CheckIdle(fmt.Sprintf("Register of %q, which a snapshot loaded,", t.name))
	}
	owners, encoded := t.Gather()
	values := layout.NewArray(len(owners))
	if len(owners) > 0 && traits&Transient == 0 {
		t.decoder(&layout, encoded)(values)
		joinClones(&layout, encoded, values)
	}
	if t.Is(Resource) && traits&Transient == 0 {
		var referents gotype.Memento
		loaded := layout.NewArray(1)
		t.decoder(&layout, t.Value())(loaded)
		referents.Keep(layout.described.At(loaded.base))
		referents.Seal()
		t.reload = func() {
			referents.Restore()
			layout.Copy(t.value, loaded.base)
		}
	}
	if n := len(t.loadedLinks); n > 0 {
		decoded := layout.NewArray(n)
		t.decoder(&layout, t.loadedValues)(decoded)
		t.loadedValues = decoded
	}
	if moves {
		t.withdraw(owners)
	}
	t.layout, t.traits, t.switched, t.placeholder, t.encoding, t.value = layout, traits, traits.switched(), false, nil, nil
	for _, table := range t.tables {
		table.replaceColumn(t)
	}
	w.tables.recipes = recipes{}
	for _, other := range w.types.all {
		other.forgetEdges()
	}
	Restoration{w}.Scatter(t, owners, values)
	if outdates {
		w.Outdate()
		w.tellTimelines(func(o *TimelineWatcher) func() { return o.Retyped })
	}
}

// joinClones makes the decoded values of cloned entities share what they refer
// to, as they would have if their type had been registered all along.
func joinClones(layout *Layout, encoded, values Array) {
	if !layout.described.Refers || encoded.size == 0 {
		return
	}
	firstWith := make(map[*byte]int)
	for i, value := range Elements[Opaque](encoded) {
		if first, ok := firstWith[&value[0]]; ok {
			layout.Copy(values.At(i), values.At(first))
		} else {
			firstWith[&value[0]] = i
		}
	}
}

// decoder returns a function that decodes values of the placeholder t, or panics.
func (t *Type) decoder(layout *Layout, encoded Array) func(dst Array) {
	var values []Opaque
	if encoded.size > 0 {
		values = Elements[Opaque](encoded)
	}
	encoding := t.encoding
	return func(dst Array) {
		if err := encoding.Decode(dst, layout, values); err != nil {
			panic(fmt.Sprintf("store: Register of %q, which a snapshot loaded: %v; "+
				"register it before loading to get this as an error", t.name, err))
		}
	}
}

// replaceColumn gives the table room for typ, whose layout has changed.
func (t *Table) replaceColumn(typ *Type) {
	base := typ.newColumn(t.Cap())
	t.columns = slices.DeleteFunc(slices.Clone(t.columns), func(c column) bool { return c.typ == typ })
	if l := &typ.layout; l.size > 0 {
		t.columns = append(t.columns,
			column{base: base, size: l.size, shape: l.shape, typ: typ, stamps: make([]Tick, len(t.moved))})
	}
	*typ.placeIn(t) = place{}
	typ.setBase(t.id, base)
	t.publishColumns()
	stamp(t.moved, 0, t.Len(), typ.world.Now())
}

// SetAside copies the placeholder t with its values. If t is then registered,
// and all changes since are rolled back, putBack makes it that placeholder again.
func (t *Type) SetAside() (putBack func()) {
	placeholder := *t
	owners, values := t.Gather()
	// Registering it may move rows, if it is then kept in another way.
	var orders [][]Entity
	for i, tables := 0, t.world.Tables(); len(owners) > 0 && i < len(tables); i++ {
		orders = append(orders, slices.Clone(tables[i].entities))
	}
	return func() {
		t.replaceBy(&placeholder, owners, values)
		for _, entities := range orders {
			w := placeholder.world
			if i := slices.IndexFunc(entities, w.Alive); i >= 0 {
				table, _ := w.TableOf(entities[i])
				w.restoreOrder(table.types, entities)
			}
		}
	}
}

// replaceBy puts p in t's place. It has an address of its own, since old handles must not reach it.
func (t *Type) replaceBy(p *Type, owners []Entity, values Array) {
	w, aside := t.world, t.switched || p.switched
	if aside {
		t.withdraw(owners)
	}
	p.id, p.key, p.direct, p.near, p.far, p.tables = t.id, t.key, t.direct, t.near, t.far, t.tables
	w.types.all[p.id], w.types.byName[p.name] = p, p
	for _, table := range p.tables {
		table.types = slices.Clone(table.types)
		table.types[slices.Index(table.types, t)] = p
		table.columns = slices.DeleteFunc(slices.Clone(table.columns), func(c column) bool { return c.typ == t })
		table.replaceColumn(p)
	}
	w.Outdate()
	w.keepTables(slices.Clone(w.tables.all[NoTable+1:]))
	Restoration{w}.Scatter(p, owners, values)
	t.kill()
}
