package core

import "fmt"

// Each batch operation leaves what the single one would, applied to the
// matching rows in order. That is also how it works on tables that somebody
// watches, so adding a hook never changes a result.

// batch applies whole or single to every matching row that existed at the
// start, and returns how many there were, less those for which single did nothing.
// Tables that skip accepts are left out.
func (q *Query) batch(op string, t *Type, skip func(*Table) bool, whole func(*Table), single func(Entity) bool) int {
	w := q.world
	if q.readOnly {
		panic(fmt.Sprintf("store: %s through a read-only query; query the World", op))
	}
	w.CheckIdle(op)
	n := 0
	w.Hold(func() {
		for _, table := range q.Tables() {
			if table.Len() == 0 || skip(table) {
				continue
			}
			if w.state.Load() == 0 && !table.special && !q.filter.byRow && (t == nil || len(t.watchers) == 0 && !t.switched) {
				n += table.Len()
				whole(table)
				continue
			}
			entities := w.loops.batch[:0]
			q.Runs(table, 0, table.Len(), func(lo, hi int) bool {
				entities = append(entities, table.entities[lo:hi]...)
				return true
			})
			w.loops.batch = entities
			for _, e := range entities {
				if single(e) {
					n++
				}
			}
		}
	})
	return n
}

// DestroyAll destroys the matching entities and returns their number.
func (q *Query) DestroyAll(op string) int {
	w := q.world
	return q.batch(op, nil,
		func(*Table) bool { return false },
		func(table *Table) {
			w.slots.releaseAll(table.entities)
			w.slots.Living -= table.Len()
			table.truncate(0)
		},
		w.Destroy)
}

// SetAll assigns v to the matching entities that have its type, and returns
// their number.
func (q *Query) SetAll(op string, v Value) int {
	t, value := Open(&v)
	q.world.Own(t)
	return q.batch(op, t,
		func(table *Table) bool { return !t.In(table) },
		func(table *Table) { t.fillRows(table, 0, ValueAt(t, value)) },
		func(e Entity) bool { return q.world.Set(e, ValueAt(t, value)) })
}

// AddAll gives v to the matching entities and returns their number.
func (q *Query) AddAll(v Value) (n int) {
	t, value := Open(&v)
	w := q.world
	w.CheckWritable("AddAll")
	w.Hold(func() {
		n = q.SetAll("AddAll", v)
		n += q.batch("AddAll", t,
			func(table *Table) bool { return t.In(table) && !t.switched },
			func(table *Table) {
				edge := t.edgeFrom(table)
				first := edge.to.Len()
				w.migrateAll(table, edge)
				t.fillRows(edge.to, first, ValueAt(t, value))
			},
			func(e Entity) bool { return !t.Has(e) && w.Add(e, ValueAt(t, value)) })
	})
	return n
}

// RemoveAll takes t from the matching entities and returns how many had it.
func (q *Query) RemoveAll(t *Type) int {
	w := q.world
	w.Own(t)
	return q.batch("RemoveAll", t,
		func(table *Table) bool { return !t.In(table) },
		func(table *Table) { w.migrateAll(table, t.edgeFrom(table)) },
		func(e Entity) bool { return w.Remove(e, t) })
}

// fillRows assigns v, which is not inline, to the table's rows from first on.
func (t *Type) fillRows(table *Table, first int, v Value) {
	if c := t.place(table.id).column; c != nil {
		t.layout.fill(c.at(first), v.ptr, table.Len()-first)
		t.StampRows(table, first, table.Len())
	}
}

// migrateAll moves every row along an edge.
func (w *World) migrateAll(from *Table, e *edge) {
	to, n := e.to, from.Len()
	first := to.Len()
	if first == 0 && cap(to.entities) < n && cap(from.entities)/2 <= n {
		to.setCapacity(cap(from.entities))
	}
	to.reserve(n)
	for i, entity := range from.entities {
		s := &w.slots.List[uint32(entity)]
		s.Table, s.Row = to.id, uint32(first+i)
	}
	if first == 0 && cap(to.entities) == cap(from.entities) {
		// An empty table can trade its columns for the full ones.
		for _, pair := range e.kept {
			pair.from.base, pair.to.base = pair.to.base, pair.from.base
		}
		if c := e.dropped; c != nil && c.shape == shapePointers {
			c.typ.layout.typed.zero(c.base, n)
		}
		from.entities, to.entities = to.entities, from.entities
		from.publishColumns()
		to.publishColumns()
	} else {
		for _, pair := range e.kept {
			pair.from.typ.layout.typed.copyMany(pair.to.at(first), pair.from.base, n)
		}
		to.entities = append(to.entities, from.entities...)
		from.truncate(0)
	}
	stamp(to.moved, first, first+n, w.Now())
}
