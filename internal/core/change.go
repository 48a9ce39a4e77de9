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
	s := w.slots.Find(e)
	if s == nil {
		w.CheckChange(add, remove)
		return false
	}
	careful := w.state.Load() != 0
	if careful {
		w.checkChange("Change", e)
	}
	r := w.routeFor(w.tables.all[s.Table], add, remove)
	if !careful && r.plain && !r.from.special && !r.to.special {
		w.follow(s, r, add)
	} else {
		w.changeCarefully(e, r, add)
	}
	return true
}

func (w *World) changeCarefully(e Entity, r *route, add []Value) {
	var gainedRoom, lostRoom typeRoom
	gained, lost := gainedRoom[:0], lostRoom[:0]
	row := int(w.slots.Find(e).Row)
	for _, t := range r.add {
		if !t.At(r.from, row) {
			gained = append(gained, t)
		}
	}
	for _, t := range r.remove {
		if t.At(r.from, row) {
			lost = append(lost, t)
		}
	}
	if w.state.Load() == 0 && !slices.ContainsFunc(r.add, isWatched) && !slices.ContainsFunc(lost, isWatched) {
		w.rearrange(w.slots.Find(e), r.to, add, lost)
		return
	}
	slices.SortFunc(gained, compareTypes)
	slices.SortFunc(lost, compareTypes)
	for _, t := range lost {
		w.notify(Losing, e, t.watchers)
	}
	w.recordChange(e, add, lost)
	w.rearrange(w.slots.Find(e), r.to, add, lost)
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

func isWatched(t *Type) bool   { return len(t.watchers) > 0 }
func isSimulated(t *Type) bool { return !t.Is(Transient) }

// rearrange is Change without checks, and tells nobody. The values may lie in
// the table that the entity leaves, so they are copied before its row is deleted.
func (w *World) rearrange(s *Slot, to *Table, add []Value, lost []*Type) {
	from, row, now := w.tables.all[s.Table], int(s.Row), w.Now()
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
