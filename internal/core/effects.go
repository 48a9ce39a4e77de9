package core

import (
	"slices"
	"unsafe"
)

// Effect is the net change to one value over a list of changes.
type Effect struct {
	Entity   Entity // zero for a resource
	Type     *Type
	Had, Has bool
	old, now unsafe.Pointer
}

// EntityEffect is the net change to one entity over a list of changes.
type EntityEffect struct {
	Entity        Entity
	Changed       bool // in anything at all
	before, after []*Type
	Was, Is       bool // alive
	wasOff, isOff bool
}

// Matches reports whether the entity satisfied the filter before and after.
func (f *EntityEffect) Matches(filter *Filter) (before, after bool) {
	return f.Was && filter.matchesTypes(f.before, f.wasOff), f.Is && filter.matchesTypes(f.after, f.isOff)
}

// A cell is one entity's value of a type, or a resource.
type cell struct {
	entity Entity
	typ    *Type
}

// Compact deletes from changes, which must be the world's latest, the writes
// that reverting does not need: those that changed nothing, and all but the
// first to each value.
func (w *World) Compact(changes []Change) []Change {
	moved, seen := make(map[Entity]bool), make(map[cell]bool)
	for i := range changes {
		if c := &changes[i]; c.op == opAdd || c.op == opRemove || c.op == opChange || c.op == opDestroy {
			moved[c.entity] = true
		}
	}
	return slices.DeleteFunc(changes, func(c Change) bool {
		if c.op != opWrite && c.op != opResource {
			return false
		}
		if seen[cell{c.entity, c.typ}] {
			return true
		}
		seen[cell{c.entity, c.typ}] = true
		return !moved[c.entity] && c.typ.layout.sameBytes(c.old, c.typ.current(c.entity))
	})
}

// current returns the address of e's value, or of the resource if e is zero.
func (t *Type) current(e Entity) unsafe.Pointer {
	if e == 0 {
		return t.value
	}
	return t.pointer(e)
}

// Summarize reduces the changes, which must be the world's latest, to their
// net result, in order of first touch. The result stays true whatever happens
// to the world afterwards.
func (w *World) Summarize(changes []Change) ([]EntityEffect, []Effect) {
	var entities []EntityEffect
	var effects []Effect
	indexOf, seen := make(map[Entity]int), make(map[cell]bool)
	note := func(e Entity, t *Type, old unsafe.Pointer) {
		if !seen[cell{e, t}] {
			seen[cell{e, t}] = true
			if effect, changed := effectOn(e, t, old); changed {
				effects = append(effects, effect)
				if e != 0 {
					entities[indexOf[e]].Changed = true
				}
			}
		}
	}
	for i := range changes {
		c := &changes[i]
		if _, known := indexOf[c.entity]; !known && c.entity != 0 {
			indexOf[c.entity] = len(entities)
			entities = append(entities, w.entityEffect(c))
		}
		if c.entity == 0 {
			if c.op == opResource {
				note(0, c.typ, c.old)
			}
			continue
		}
		switch net := &entities[indexOf[c.entity]]; {
		case !net.Was:
			for _, t := range net.after {
				note(c.entity, t, nil)
			}
		case c.op == opCustom:
			net.Changed = true
		case c.op == opDestroy || c.op == opChange:
			for _, v := range c.values {
				note(c.entity, v.typ, v.ptr)
			}
		case c.typ != nil:
			note(c.entity, c.typ, c.old)
		}
	}
	return slices.DeleteFunc(entities, func(f EntityEffect) bool { return !f.Changed }), effects
}

// entityEffect compares an entity now with what it was before its first change.
func (w *World) entityEffect(first *Change) EntityEffect {
	f := EntityEffect{Entity: first.entity, Was: first.op != opSpawn, wasOff: first.disabled}
	if f.Was {
		f.before = first.types
	}
	if table, row := w.TableOf(f.Entity); table != nil {
		f.Is, f.after, f.isOff = true, table.TypesAt(row, nil), table.Disabled(row)
	}
	f.Changed = f.Was != f.Is || f.wasOff != f.isOff
	return f
}

func effectOn(e Entity, t *Type, old unsafe.Pointer) (effect Effect, changed bool) {
	now := t.current(e)
	effect = Effect{Entity: e, Type: t, Had: old != nil, Has: now != nil, old: old}
	changed = effect.Had != effect.Has || effect.Has && !t.layout.sameBytes(old, now)
	if changed && effect.Has {
		effect.now = t.layout.clone(now, 1)
	}
	return effect, changed
}
