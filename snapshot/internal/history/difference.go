package history

import (
	"slices"

	"github.com/swath-ecs/swath/internal/core"
)

// A difference is what watchers must hear of a rewind.
type difference struct {
	// The entities whose rows differ, in order, with the components that they
	// have before and after. They are listed only if somebody watches.
	before, after []resident
	assigned      []assignment
	types         []*core.Type // the memory of the residents'
}

type resident struct {
	entity core.Entity
	types  []*core.Type
}

// An assignment says that the values of a Managed type were restored. Its
// watchers do not read stamps.
type assignment struct {
	typ      *core.Type
	entities []core.Entity
}

func compareResidents(a, b resident) int { return core.CompareEntities(a.entity, b.entity) }

// find compares the world with the checkpoint at a position.
func (d *difference) find(h *History, r core.Restoration, at int) {
	w := h.world
	d.before, d.after, d.assigned = d.before[:0], d.after[:0], d.assigned[:0]
	d.types = d.types[:0]
	if !r.Watched() {
		return
	}
	var room [16]*core.Type
	for id, table := range w.TablesByID() {
		t := h.byTable[id]
		if t == nil {
			for row, e := range table.Entities() {
				d.before = append(d.before, resident{e, d.keep(table.TypesAt(row, room[:0]))})
			}
			continue
		}
		for b := range core.BlocksIn(max(table.Len(), t.lengths[at])) {
			if flipped := t.flipped(at, b); flipped != 0 || t.rowsDiffer(b, table.Len(), at, h.latest, h.since) {
				d.compareBlock(t, at, b, flipped)
			}
		}
	}
	slices.SortFunc(d.before, compareResidents)
	slices.SortFunc(d.after, compareResidents)
}

// keep returns a copy of types that lasts until the next rewind.
func (d *difference) keep(types []*core.Type) []*core.Type {
	if n := len(d.types) - len(types); n < 0 || !slices.Equal(d.types[n:], types) {
		d.types = append(d.types, types...)
	}
	return d.types[len(d.types)-len(types):]
}

func (d *difference) compareBlock(t *tableHistory, at, block int, flipped uint64) {
	var room [16]*core.Type
	table := t.table
	lo, hi := blockOf(block, table.Len())
	now, then := table.Entities()[lo:hi], core.Elements[core.Entity](t.entities.block(at, block, t.lengths[at]))
	for i := range max(len(now), len(then)) {
		row := block*core.BlockRows + i
		if i < len(now) && i < len(then) && now[i] == then[i] && table.Disabled(row) == t.wasDisabled(at, row) && flipped>>i&1 == 0 {
			continue
		}
		if i < len(now) {
			d.before = append(d.before, resident{now[i], d.keep(table.TypesAt(row, room[:0]))})
		}
		if i < len(then) {
			d.after = append(d.after, resident{then[i], d.keep(t.typesAt(at, row, room[:0]))})
		}
	}
}

// notify reports the entities and components that are in one list and not the other.
func (d *difference) notify(to core.Restoration, ev core.Event, one, other []resident) {
	for _, r := range one {
		for len(other) > 0 && compareResidents(other[0], r) < 0 {
			other = other[1:]
		}
		if len(other) == 0 || other[0].entity != r.entity {
			to.Tell(ev, r.entity, r.types)
			continue
		}
		for _, t := range r.types {
			if !slices.Contains(other[0].types, t) {
				to.TellOf(ev, r.entity, t)
			}
		}
	}
}

// touch brings derived data up to date, which must let go of a slot's old
// entity before it meets the new one.
func (d *difference) touch(to core.Restoration) {
	for _, r := range d.before {
		to.Tell(core.Touched, r.entity, r.types)
	}
	for _, r := range d.after {
		to.Tell(core.Touched, r.entity, r.types)
	}
	for _, a := range d.assigned {
		for _, e := range a.entities {
			to.TellOf(core.Touched, e, a.typ)
		}
	}
}
