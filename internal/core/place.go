package core

import "unsafe"

// A place is what a type knows about one table.
type place struct {
	base   unsafe.Pointer // row 0; nil exactly when the table has no room for the type
	swept  Tick           // when every row was last stamped at once
	column *column        // nil for a tag
	edge   *edge          // adds the type if the table lacks it, else removes it
	sw     *Switch        // of a switched type
}

// nowhere is the place of a type in a table that it has never met. It is never written.
var nowhere place

// Places in a slice are the faster, but as many as types times tables would not
// fit in memory. A type may have nearPerUsed for each that it uses, and beyond
// that a world has spareNear to give away.
const (
	nearPerUsed = 8
	spareNear   = 1 << 17
)

// place returns t's place for a table, which only placeIn makes writable.
func (t *Type) place(table uint32) *place {
	if uint(table) < uint(len(t.near)) {
		return &t.near[table]
	}
	if t.far != nil {
		if p := t.far[table]; p != nil {
			return p
		}
	}
	return &nowhere
}

// placeIn returns t's place for a table, creating it if need be. Older results go stale.
func (t *Type) placeIn(table *Table) *place {
	if p := t.place(table.id); p != &nowhere {
		return p
	}
	needed, given := int(table.id)+1, &t.world.tables.nearGiven
	missing := needed - len(t.near)
	if needed > nearPerUsed*(len(t.tables)+len(t.far)+1) {
		if *given+missing > spareNear {
			if t.far == nil {
				t.far = make(map[uint32]*place)
			}
			t.far[table.id] = new(place)
			return t.far[table.id]
		}
		*given += missing
	}
	t.near = append(t.near, make([]place, missing)...)
	t.direct = append(t.direct, make([]unsafe.Pointer, missing)...)
	for id, p := range t.far {
		if int(id) < needed {
			t.near[id] = *p
			t.setBase(id, p.base)
			delete(t.far, id)
		}
	}
	if len(t.far) == 0 {
		t.far = nil
	}
	return &t.near[table.id]
}

// setBase notes where row 0 is, in a place that exists.
func (t *Type) setBase(table uint32, base unsafe.Pointer) {
	t.place(table).base = base
	if uint(table) < uint(len(t.direct)) && !t.switched {
		t.direct[table] = base
	}
}

// In reports whether the table has the type or, if that is switched, room for it.
func (t *Type) In(table *Table) bool { return t.place(table.id).base != nil }

// Base returns the address of row 0 in a table, or nil unless the type is [Type.In] it.
func (t *Type) Base(table uint32) unsafe.Pointer { return t.place(table).base }

func (t *Type) forgetEdges() {
	for i := range t.near {
		t.near[i].edge = nil
	}
	for _, p := range t.far {
		p.edge = nil
	}
}
