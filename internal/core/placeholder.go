package core

import (
	"fmt"
	"slices"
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
}

// Encoding returns what understands t's values if it is a placeholder, or nil.
func (t *Type) Encoding() Encoding { return t.encoding }

func (t *Type) vacant() bool { return t.placeholder && t.encoding == nil }

// forgetLoaded drops what the world kept from a snapshot. No entity may have
// a placeholder.
func (w *World) forgetLoaded() {
	w.chunks = nil
	for _, t := range w.types {
		if t.reload = nil; t.placeholder {
			t.encoding, t.traits, t.value, t.loadedLinks = nil, 0, nil, nil
		}
	}
}

// adopt makes the placeholder t a real type. If that panics, nothing has changed.
func (t *Type) adopt(layout Layout, traits Traits) {
	w := t.world
	const role = Resource | Managed | Linked
	if !t.vacant() && t.traits&role != traits&role {
		panic(fmt.Sprintf("store: %q cannot be %s, because a snapshot loaded it as a %s; pick another name",
			t.name, describe(layout, traits), t.traits.Role()))
	}
	// Undo steps and checkpoints hold rows and links in their old form.
	outdates := !t.vacant() && !t.Is(Resource)
	if outdates && w.journalHolds(t) {
		panic(fmt.Sprintf("store: Register of %q, which a snapshot loaded, inside a transaction that has changed it; register it before", t.name))
	}
	columns := make([]Array, len(t.tables))
	for i, table := range t.tables {
		columns[i] = Array{w.slab.column(&layout, cap(table.entities), len(w.tables)), layout.size, table.Len()}
		if table.Len() > 0 && traits&Transient == 0 {
			t.decoder(&layout, t.Column(table))(columns[i])
		}
	}
	if t.Is(Resource) && traits&Transient == 0 {
		decode := t.decoder(&layout, t.Value())
		decode(layout.NewArray(1))
		t.reload = func() {
			layout.Zero(t.value)
			decode(t.Value())
		}
	}
	t.layout, t.traits, t.placeholder, t.encoding, t.value = layout, traits, false, nil, nil
	for i, table := range t.tables {
		table.replaceColumn(t, columns[i])
	}
	for _, other := range w.types {
		for i := range other.places {
			other.places[i].edge = nil
		}
	}
	if outdates {
		w.era++
		for _, watcher := range w.watchers {
			if watcher.Retyped != nil {
				watcher.Retyped()
			}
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

// replaceColumn gives the table new values of typ, whose layout has changed.
func (t *Table) replaceColumn(typ *Type, values Array) {
	t.columns = slices.DeleteFunc(slices.Clone(t.columns), func(c column) bool { return c.typ == typ })
	if l := &typ.layout; l.size > 0 {
		t.columns = append(t.columns,
			column{base: values.base, size: l.size, shape: l.shape, typ: typ, stamps: make([]Tick, len(t.moved))})
	}
	typ.places[t.id] = place{base: values.base}
	t.publishColumns()
	stamp(t.moved, 0, t.Len(), typ.world.now())
}

// Chunk is a snapshot's chunk that the world keeps for the next save.
type Chunk struct {
	Type          uint16
	Plugin        string
	Kind, Version uint32
	Data          []byte
}

// Chunks returns the chunks that came with the last load.
func (w *World) Chunks() []Chunk { return w.chunks }
