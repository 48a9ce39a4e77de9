package core

import "slices"

// This file takes a type's values out of the tables and puts them back, for
// when it is to be kept in another way. It tells nobody, and records nothing.

// Gather returns the entities that have the type, in walking order, and a copy of their values.
func (t *Type) Gather() ([]Entity, Array) {
	tables := MergeTables(nil, t.tables)
	var entities []Entity
	for _, table := range tables {
		for row := range t.rowsIn(table) {
			entities = append(entities, table.entities[row])
		}
	}
	values, i := t.layout.NewArray(len(entities)), 0
	for _, table := range tables {
		column := t.Column(table)
		for row := range t.rowsIn(table) {
			t.layout.Copy(values.At(i), column.At(row))
			i++
		}
	}
	return entities, values
}

// withdraw takes the type from its owners, and drops the tables and switches that have it.
func (t *Type) withdraw(owners []Entity) {
	w := t.world
	for _, e := range owners {
		w.unplace(w.slots.Find(e), t)
	}
	w.keepTables(slices.DeleteFunc(slices.Clone(w.tables.all[NoTable+1:]), func(table *Table) bool {
		return !t.switched && t.In(table)
	}))
}

// Scatter gives each of the living entities its value of the type.
func (Restoration) Scatter(t *Type, entities []Entity, values Array) {
	for i, e := range entities {
		p := t.pointer(e)
		if p == nil {
			p = t.world.place(t.world.slots.Find(e), t)
		}
		t.layout.Copy(p, values.At(i))
	}
}
