package core

import (
	"fmt"
	"slices"
)

// Spawn creates an entity.
func (w *World) Spawn(given []Value) Entity {
	values := unescapedValues(given)
	if r := w.tables.recipes.last; r != nil && r.version == w.tables.version && w.state.Load() == 0 {
		table, row := r.table, r.table.Len()
		if row < r.inlineRows && !table.special && w.slots.spare() > 0 && r.copyInline(row, values) {
			e := w.slots.issue(table.id, row)
			w.appendEntity(table, e)
			w.slots.Living++
			return e
		}
	}
	return w.spawnCarefully(values)
}

func (w *World) spawnCarefully(values []Value) Entity {
	careful := w.state.Load() != 0
	if careful {
		w.checkAppend("Spawn")
	}
	r := w.tables.recipes.last
	if !r.fits(values) {
		r = w.recipeFor(values)
	}
	table := r.table
	w.slots.reserve(1)
	e := w.slots.issue(table.id, table.Len())
	w.appendRow(r, e, values)
	if careful || table.special {
		w.announce(e, table, table.Len()-1)
		w.settle()
	}
	return e
}

// appendEntity lengthens a table that has room, and leaves the values to the caller.
func (w *World) appendEntity(table *Table, e Entity) {
	row := len(table.entities)
	table.moved[uint(row)/BlockRows] = w.Now()
	table.entities = table.entities[:row+1]
	table.entities[row] = e
}

func (w *World) appendRow(r *recipe, e Entity, values []Value) {
	r.table.reserve(1)
	if r.version != w.tables.version {
		r.locateColumns(w.tables.version)
	}
	row := r.table.Len()
	w.appendEntity(r.table, e)
	w.slots.Living++
	if row >= r.inlineRows || !r.copyInline(row, values) {
		r.copyAll(row, values, w.Now())
	}
}

func (r *recipe) copyAll(row int, values []Value, now Tick) {
	for i, part := range r.parts {
		if part.column != nil {
			part.typ.layout.Copy(part.column.at(row), values[i].address())
		} else if part.typ.switched {
			part.typ.layout.Copy(part.typ.switchIn(r.table).give(row, now), values[i].address())
		}
	}
}

// announce records and reports the creation of e.
func (w *World) announce(e Entity, table *Table, row int) {
	w.recordSpawn(e)
	var room typeRoom
	types := table.TypesAt(row, room[:0])
	w.notifyEntity(Touched, e, types)
	w.notifyEntity(Gained, e, types)
}

// SpawnBatch creates n entities with the same values.
func (w *World) SpawnBatch(n int, given []Value) Rows {
	values := unescapedValues(given)
	w.checkAppend("SpawnBatch")
	table := w.recipeFor(values).table
	w.reserveRows("SpawnBatch", table, n)
	lo, hi := table.Len(), table.Len()+n
	for _, v := range values {
		if v.typ.switched {
			v.typ.switchIn(table).giveAll(lo, hi, w.Now())
		}
	}
	if n == 0 {
		return Rows{table: table}
	}
	table.entities = table.entities[:hi]
	w.slots.issueAll(table.id, lo, table.entities[lo:])
	stamp(table.moved, lo, hi, w.Now())
	w.slots.Living += n
	for i, v := range values {
		if c := v.typ.place(table.id).column; c != nil {
			v.typ.layout.fill(c.at(lo), values[i].address(), n)
		}
	}
	if !table.special && !w.has(journaling|watching) {
		return Rows{table: table, lo: lo, hi: hi}
	}
	return w.announceBatch(table, lo, hi)
}

func (w *World) announceBatch(table *Table, lo, hi int) Rows {
	var room typeRoom
	batch, types := table.entities[lo:hi], table.TypesAt(lo, room[:0])
	for _, e := range batch {
		w.recordSpawn(e)
		w.notifyEntity(Touched, e, types)
	}
	for _, e := range batch {
		w.notifyEntity(Gained, e, types)
	}
	if len(w.later.tasks) > 0 {
		batch = slices.Clone(batch)
	}
	w.settle()
	// Work that hooks deferred may have moved the batch. Its rows are then
	// made to read as stale, rather than as other entities.
	if hi > table.Len() || !slices.Equal(batch, table.entities[lo:hi]) {
		table = w.tables.all[NoTable]
	}
	return Rows{table: table, lo: lo, hi: hi}
}

// Reserve makes room for n more entities with exactly these components.
func (w *World) Reserve(n int, types []*Type) {
	w.checkAppend("Reserve")
	table := w.TableFor(types)
	w.reserveRows("Reserve", table, n)
	for _, t := range types {
		if t.switched {
			t.switchIn(table)
		}
	}
}

func (w *World) reserveRows(op string, table *Table, n int) {
	if n < 0 {
		panic(fmt.Sprintf("store: %s of a negative count, %d", op, n))
	}
	w.slots.reserve(n)
	table.reserve(n)
}

// Destroy destroys e and reports whether it was alive.
func (w *World) Destroy(e Entity) bool {
	s := w.slots.Find(e)
	if s == nil {
		return false
	}
	table := w.tables.all[s.Table]
	if w.state.Load() != 0 || table.special {
		w.destroyCarefully(e, table, int(s.Row))
		return true
	}
	w.deleteRow(table, int(s.Row))
	w.slots.release(uint32(e))
	w.slots.Living--
	return true
}

func (w *World) destroyCarefully(e Entity, table *Table, row int) {
	w.checkChange("Destroy", e)
	var room typeRoom
	types := table.TypesAt(row, room[:0])
	w.notifyEntity(Losing, e, types)
	w.notify(leaving, e, w.watchers.entities)
	w.record(opDestroy, e, nil)
	table.vacate(row)
	w.deleteRow(table, row)
	w.slots.release(uint32(e))
	w.slots.Living--
	w.notifyEntity(Touched, e, types)
	w.settle()
}
