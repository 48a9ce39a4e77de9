package core

import (
	"fmt"
	"slices"
)

// CheckChange panics unless the values and types are components of w, and none is named twice.
func (w *World) CheckChange(given []Value, remove []*Type) {
	add := unescapedValues(given)
	for i := range add {
		t := add[i].typ
		w.OwnComponent(t)
		if gives(add[:i], t) {
			panicTwice(t)
		}
	}
	for i, t := range remove {
		w.OwnComponent(t)
		if slices.Contains(remove[:i], t) {
			panicTwice(t)
		}
		if gives(add, t) {
			panic(fmt.Sprintf("store: Change both adds and removes %q; to replace its value, only add it", t.name))
		}
	}
}

func gives(values []Value, t *Type) bool {
	for i := range values {
		if values[i].typ == t {
			return true
		}
	}
	return false
}

// Change gives e some values and takes some types from it in one move, and reports whether it is alive.
func (w *World) Change(e Entity, given []Value, remove []*Type) bool {
	add := unescapedValues(given)
	w.CheckChange(add, remove)
	s := w.slots.Find(e)
	if s == nil {
		return false
	}
	var gainedRoom, lostRoom typeRoom
	gained, lost := gainedRoom[:0], lostRoom[:0]
	careful := w.state.Load() != 0
	for i := range add {
		t := add[i].typ
		careful = careful || len(t.watchers) > 0
		if !t.place(s.Table).has(int(s.Row)) {
			gained = append(gained, t)
		}
	}
	for _, t := range remove {
		if t.place(s.Table).has(int(s.Row)) {
			careful = careful || len(t.watchers) > 0
			lost = append(lost, t)
		}
	}
	if careful {
		w.changeCarefully(e, add, gained, lost)
	} else {
		w.rearrange(s, add, gained, lost)
	}
	return true
}

func (w *World) changeCarefully(e Entity, add []Value, gained, lost []*Type) {
	w.checkChange("Change", e)
	slices.SortFunc(gained, compareTypes)
	slices.SortFunc(lost, compareTypes)
	for _, t := range lost {
		w.notify(Losing, e, t.watchers)
	}
	w.recordChange(e, add, lost)
	w.rearrange(w.slots.Find(e), add, gained, lost)
	for i := range add {
		w.notify(Touched, e, add[i].typ.watchers)
	}
	for _, t := range lost {
		w.notify(Touched, e, t.watchers)
	}
	if slices.ContainsFunc(gained, isSimulated) || slices.ContainsFunc(lost, isSimulated) {
		w.notify(Touched, e, w.watchers.entities)
	}
	for _, t := range gained {
		w.notify(Gained, e, t.watchers)
	}
	w.settle()
}

func isSimulated(t *Type) bool { return !t.Is(Transient) }

// rearrange is Change without checks, and tells nobody. The values may lie in
// the table that the entity leaves, so they are copied before its row is deleted.
func (w *World) rearrange(s *Slot, add []Value, gained, lost []*Type) {
	from, row, now := w.tables.all[s.Table], int(s.Row), w.Now()
	to := w.tableAfter(from, gained, lost)
	if to == from {
		for i := range add {
			from.put(row, &add[i], now)
		}
		from.takeSwitched(row, lost, now)
		return
	}
	to.reserve(1)
	next := to.Len()
	for i := range from.columns {
		c := &from.columns[i]
		if kept := c.typ.place(to.id).column; kept != nil {
			c.typ.layout.Copy(kept.at(next), c.at(row))
		}
	}
	for _, sw := range from.switches {
		if sw.on.has(row) && !slices.Contains(lost, sw.typ) {
			sw.typ.layout.Copy(sw.typ.switchIn(to).give(next, now), sw.at(row))
		}
	}
	for i := range add {
		to.put(next, &add[i], now)
	}
	e, disabled := from.entities[row], from.Disabled(row)
	if from.special {
		from.vacate(row)
	}
	w.deleteRow(from, row)
	w.appendEntity(to, e)
	s.Table, s.Row = to.id, uint32(next)
	to.setDisabled(next, disabled)
}

// put writes a value to a row, and switches its type on if need be.
func (t *Table) put(row int, v *Value, now Tick) {
	if v.typ.switched {
		if sw := v.typ.switchIn(t); !sw.on.has(row) {
			sw.give(row, now)
		}
	}
	if c := v.typ.place(t.id).column; c != nil {
		v.typ.layout.Copy(c.at(row), v.address())
		c.stamps[uint(row)/BlockRows] = now
	}
}

func (t *Table) takeSwitched(row int, types []*Type, now Tick) {
	for _, typ := range types {
		typ.place(t.id).sw.take(row, now)
	}
}

// tableAfter returns the table that an entity of from belongs in once it has gained and lost some types.
func (w *World) tableAfter(from *Table, gained, lost []*Type) *Table {
	key, n, moves := from.key, len(from.types), false
	for _, t := range gained {
		if !t.switched {
			key, n, moves = key+t.key, n+1, true
		}
	}
	for _, t := range lost {
		if !t.switched {
			key, n, moves = key-t.key, n-1, true
		}
	}
	if !moves {
		return from
	}
	wanted := func(t *Type) bool {
		return t.In(from) && !slices.Contains(lost, t) || slices.Contains(gained, t)
	}
	for _, table := range w.tables.byKey[key] {
		if len(table.types) == n && everyType(table.types, wanted) {
			return table
		}
	}
	types := slices.Concat(from.types, gained)
	return w.TableFor(slices.DeleteFunc(types, func(t *Type) bool { return !wanted(t) }))
}

func everyType(types []*Type, f func(*Type) bool) bool {
	for _, t := range types {
		if !f(t) {
			return false
		}
	}
	return true
}
