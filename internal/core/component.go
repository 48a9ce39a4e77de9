package core

import "fmt"

// Add gives e a component, or a new value for it, and reports whether e is alive.
func (w *World) Add(e Entity, v Value) bool {
	t, value := Open(&v)
	s := w.slots.Find(e)
	if s == nil {
		return false
	}
	if t.Base(s.Table) != nil {
		return w.Set(e, v)
	}
	from := w.tables.all[s.Table]
	careful := w.state.Load() != 0 || from.special || len(t.watchers) > 0
	if careful {
		w.checkChange("Add", e)
		w.migrateCarefully(opAdd, e, t)
	} else {
		w.migrate(s, t.edgeFrom(from))
	}
	t.layout.Copy(t.layout.at(t.places[s.Table].base, int(s.Row)), value)
	if careful {
		w.notify(Touched, e, t.watchers)
		w.notify(Touched, e, w.watchers.entities)
		w.notify(Gained, e, t.watchers)
		w.settle()
	}
	return true
}

// Remove takes a component from e and reports whether it had it.
func (w *World) Remove(e Entity, t *Type) bool {
	s := w.slots.Find(e)
	if s == nil || t.Base(s.Table) == nil {
		return false
	}
	if from := w.tables.all[s.Table]; w.state.Load() == 0 && !from.special {
		w.migrate(s, t.edgeFrom(from))
		return true
	}
	w.checkChange("Remove", e)
	w.notify(Losing, e, t.watchers)
	w.migrateCarefully(opRemove, e, t)
	w.notify(Touched, e, t.watchers)
	w.notify(Touched, e, w.watchers.entities)
	w.settle()
	return true
}

func (w *World) migrateCarefully(op op, e Entity, t *Type) {
	s := w.slots.Find(e)
	from := w.tables.all[s.Table]
	edge := t.edgeFrom(from)
	w.record(op, e, t)
	disabled := from.vacateDisabled(int(s.Row))
	w.migrate(s, edge)
	edge.to.setDisabled(int(s.Row), disabled)
}

// Set assigns to a component of e and reports whether e has it.
func (w *World) Set(e Entity, v Value) bool {
	t, value := Open(&v)
	s := w.slots.Find(e)
	if s == nil || t.Base(s.Table) == nil {
		return false
	}
	careful := w.has(frozen|journaling) || len(t.watchers) > 0
	if careful {
		w.CheckWritable("Set")
		w.record(opWrite, e, t)
	}
	if c := t.places[s.Table].column; c != nil {
		t.layout.Copy(c.at(int(s.Row)), value)
		c.stamps[s.Row/BlockRows] = w.Now()
	}
	if careful {
		w.notify(Touched, e, t.watchers)
		w.settle()
	}
	return true
}

// OpenRow prepares e's value of t for writing in place, if it has one.
func (t *Type) OpenRow(e Entity) {
	if table, row := t.LiveWorld().TableOf(e); table != nil && t.In(table) {
		t.openRows("Ptr", table, row, row+1)
		t.world.notify(opened, e, t.watchers)
	}
}

func (t *Type) openRows(op string, table *Table, lo, hi int) {
	t.world.CheckWritable(op)
	t.CheckUnmanaged()
	t.world.recordRows(t, table, lo, hi)
	t.StampRows(table, lo, hi)
	if t.world.Looping() {
		t.keepOpen()
	}
}

// CheckUnmanaged panics if t may not be written in place.
func (t *Type) CheckUnmanaged() {
	if t.Is(Managed) {
		panic(fmt.Sprintf("store: %q is a relation and cannot be written in place; use Link and Unlink", t.name))
	}
}

// minRun is the number of rows from which one copy beats as many assignments.
const minRun = 16

// SetEach gives each entity its value, until one is dead or lacks the
// component, and returns how many it has done.
func (w *World) SetEach(entities []Entity, values Values) (done int) {
	t := values.of
	if !values.Own() {
		values = values.Resized(t, values.n) // they may be among the rows to be written
	}
	for done < len(entities) {
		table, lo := w.TableOf(entities[done])
		if table == nil || !t.In(table) {
			break
		}
		n, rows := 1, table.entities[lo:min(lo+len(entities)-done, table.Len())]
		for n < len(rows) && rows[n] == entities[done+n] {
			n++
		}
		if n < minRun || t.Is(Managed) {
			n = 1
			w.Set(entities[done], ValueAt(t, values.Array().At(done)))
		} else {
			t.openRows("SetEach", table, lo, lo+n)
			t.NoteView()
			t.layout.CopyArray(t.Column(table).Slice(lo, lo+n), values.Array().Slice(done, done+n))
		}
		done += n
	}
	return done
}

// PanicReadOnly refuses a write through a store.Reader.
func PanicReadOnly(t *Type, op string) {
	panic(fmt.Sprintf("store: %s through the read-only Reader of %q; use its Component", op, t.name))
}

// IsReader tells a store.Reader from the other handles by its methods.
func IsReader[H any](handle H) bool {
	switch any(handle).(type) {
	case interface{ Remove(Entity) bool }, interface{ Transient() bool }:
		return false
	case interface{ Has(Entity) bool }:
		return true
	}
	return false
}
