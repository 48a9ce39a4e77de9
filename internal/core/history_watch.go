package core

import "slices"

// A difference is what watchers must hear of a rewind.
type difference struct {
	// The entities whose rows differ, in order, with the tables that they are
	// in before and after. They are listed only if somebody watches.
	before, after []resident
	assigned      []assignment
}

type resident struct {
	entity Entity
	table  *Table
}

// An assignment says that the values of a Managed type were restored. Its
// watchers do not read stamps.
type assignment struct {
	typ      *Type
	entities []Entity
}

func compareResidents(a, b resident) int { return CompareEntities(a.entity, b.entity) }

// find compares the world with the checkpoint at a position.
func (d *difference) find(h *History, at int) {
	w := h.world
	d.before, d.after, d.assigned = d.before[:0], d.after[:0], d.assigned[:0]
	if !w.has(watching) && !slices.ContainsFunc(w.types, func(t *Type) bool { return len(t.watchers) > 0 }) {
		return
	}
	for id, table := range w.tables {
		t := h.byTable[id]
		if t == nil {
			for _, e := range table.entities {
				d.before = append(d.before, resident{e, table})
			}
			continue
		}
		for b := range blocksIn(max(table.Len(), t.lengths[at])) {
			if t.rowsDiffer(b, table.Len(), at, h.latest, h.since) {
				d.compareBlock(t, at, b)
			}
		}
	}
	slices.SortFunc(d.before, compareResidents)
	slices.SortFunc(d.after, compareResidents)
}

func (d *difference) compareBlock(t *tableHistory, at, block int) {
	table := t.table
	lo, hi := blockOf(block, table.Len())
	now, then := table.entities[lo:hi], Elements[Entity](t.entities.block(at, block, t.lengths[at]))
	for i := range max(len(now), len(then)) {
		row := block*BlockRows + i
		if i < len(now) && i < len(then) && now[i] == then[i] && table.Disabled(row) == t.wasDisabled(at, row) {
			continue
		}
		if i < len(now) {
			d.before = append(d.before, resident{now[i], table})
		}
		if i < len(then) {
			d.after = append(d.after, resident{then[i], table})
		}
	}
}

// notify reports the entities and components that are in one list and not the other.
func (d *difference) notify(w *World, ev event, one, other []resident) {
	for _, r := range one {
		for len(other) > 0 && compareResidents(other[0], r) < 0 {
			other = other[1:]
		}
		if len(other) == 0 || other[0].entity != r.entity {
			w.notifyEntity(ev, r.entity, r.table.types)
			continue
		}
		for _, t := range r.table.types {
			if !t.In(other[0].table) {
				w.notify(ev, r.entity, t.watchers)
			}
		}
	}
}

// touch brings derived data up to date, which must let go of a slot's old
// entity before it meets the new one.
func (d *difference) touch(w *World) {
	for _, r := range d.before {
		w.notifyEntity(touched, r.entity, r.table.types)
	}
	for _, r := range d.after {
		w.notifyEntity(touched, r.entity, r.table.types)
	}
	for _, a := range d.assigned {
		for _, e := range a.entities {
			w.notify(touched, e, a.typ.watchers)
		}
	}
}
