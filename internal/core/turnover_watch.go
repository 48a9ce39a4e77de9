package core

import "slices"

// Watchers hear of a turnover in three rounds: that each dying entity is about to
// go, that the dead and then the newborns have been touched, and that each newborn has come.

func (v *Turnover) watched() bool {
	isWatched := func(t *Type) bool { return len(t.watchers) > 0 }
	return v.world.has(watching) || slices.ContainsFunc(v.active, func(t *tableTurnover) bool {
		return t.table.special && (slices.ContainsFunc(t.table.types, isWatched) ||
			slices.ContainsFunc(t.table.switches, func(s *Switch) bool { return isWatched(s.typ) }))
	})
}

func (v *Turnover) tellDying() {
	var room typeRoom
	for _, t := range v.active {
		for row := range t.rows(0) {
			v.gone = append(v.gone, t.table.entities[row])
			v.world.notifyEntity(Losing, t.table.entities[row], t.table.TypesAt(row, room[:0]))
		}
	}
	// A hook may link to an entity that has been heard of already.
	for _, e := range v.gone {
		v.world.notify(leaving, e, v.world.watchers.entities)
	}
}

func (v *Turnover) tellRest() {
	var room typeRoom
	gone := v.gone
	for _, t := range v.active {
		types := slices.Insert(room[:0], 0, t.table.types...)
		for _, s := range t.table.switches {
			types = append(types, s.typ)
		}
		for _, e := range gone[:t.deaths] {
			v.world.notifyEntity(Touched, e, types)
		}
		gone = gone[t.deaths:]
	}
	for _, ev := range [...]Event{Touched, Gained} {
		for i := range v.cradles {
			table := v.cradles[i].to.table
			for row := range v.cradles[i].rows {
				v.world.notifyEntity(ev, table.entities[row], table.TypesAt(row, room[:0]))
			}
		}
	}
}

func (v *Turnover) tellBorn() {
	for i := range v.cradles {
		c := &v.cradles[i]
		for row := range c.rows {
			v.Born(c.brood, c.to.table.entities[row])
		}
	}
}

// Doomed reports whether e is alive and marked to die.
func (v *Turnover) Doomed(e Entity) bool {
	table, row := v.world.TableOf(e)
	if table == nil {
		return false
	}
	dying, block := v.of(table).dying, row/BlockRows
	return block < len(dying) && dying[block]>>(row%BlockRows)&1 != 0 || slices.Contains(v.pinned, e)
}
