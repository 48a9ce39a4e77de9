package core

import (
	"fmt"
	"slices"
	"unsafe"
)

// Add gives e a component, or a new value for it, and reports whether e is alive.
func (w *World) Add(e Entity, v Value) bool {
	t, value := Open(&v)
	s := w.slots.Find(e)
	if s == nil {
		return false
	}
	if t.place(s.Table).has(int(s.Row)) {
		return w.Set(e, v)
	}
	careful := w.state.Load() != 0 || len(t.watchers) > 0
	if careful {
		w.checkChange("Add", e)
		w.record(opAdd, e, t)
	}
	t.layout.Copy(w.place(s, t), value)
	if careful {
		w.touch(e, t)
		w.notify(Gained, e, t.watchers)
		w.settle()
	}
	return true
}

// Remove takes a component from e and reports whether it had it.
func (w *World) Remove(e Entity, t *Type) bool {
	s := w.slots.Find(e)
	if s == nil || !t.place(s.Table).has(int(s.Row)) {
		return false
	}
	careful := w.state.Load() != 0 || len(t.watchers) > 0
	if careful {
		w.checkChange("Remove", e)
		w.notify(Losing, e, t.watchers)
		w.record(opRemove, e, t)
	}
	w.unplace(s, t)
	if careful {
		w.touch(e, t)
		w.settle()
	}
	return true
}

// touch reports that e has gained or lost t. To those who follow whole entities, transient data is nothing.
func (w *World) touch(e Entity, t *Type) {
	w.notify(Touched, e, t.watchers)
	if !t.Is(Transient) {
		w.notify(Touched, e, w.watchers.entities)
	}
}

// place gives the entity of a slot a type that it lacks, and returns where the caller must write the value.
func (w *World) place(s *Slot, t *Type) unsafe.Pointer {
	if t.switched {
		return t.switchIn(w.tables.all[s.Table]).give(int(s.Row), w.Now())
	}
	return w.move(s, t)
}

// unplace takes from the entity of a slot a type that it has.
func (w *World) unplace(s *Slot, t *Type) {
	if t.switched {
		t.place(s.Table).sw.take(int(s.Row), w.Now())
	} else {
		w.move(s, t)
	}
}

// move is migrate from any table, to the one that differs from it in t.
func (w *World) move(s *Slot, t *Type) unsafe.Pointer {
	from, row := w.tables.all[s.Table], int(s.Row)
	edge := t.edgeFrom(from)
	if !from.special {
		return w.migrate(s, edge)
	}
	disabled := from.Disabled(row)
	from.carrySwitches(row, edge.to, w.Now())
	from.vacate(row)
	added := w.migrate(s, edge)
	edge.to.setDisabled(int(s.Row), disabled)
	return added
}

// Set assigns to a component of e and reports whether e has it.
func (w *World) Set(e Entity, v Value) bool {
	t, value := Open(&v)
	s := w.slots.Find(e)
	if s == nil || !t.place(s.Table).has(int(s.Row)) {
		return false
	}
	careful := w.has(frozen|journaling) || len(t.watchers) > 0
	if careful {
		w.CheckWritable("Set")
		w.record(opWrite, e, t)
	}
	if c := t.place(s.Table).column; c != nil {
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
	if table, row := t.LiveWorld().TableOf(e); table != nil && t.At(table, row) {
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

// scatterRows is the number of scattered rows that are assigned before looking for a run again.
const scatterRows = 256

// SetEach gives each entity its value, until one is dead or lacks the
// component, and returns how many it has done.
func (w *World) SetEach(entities []Entity, values Values) (done int) {
	t := values.of
	if !values.Own() {
		values = values.Resized(t, values.n) // they may be among the rows to be written
	}
	for done < len(entities) {
		table, lo := w.TableOf(entities[done])
		if table == nil || !t.At(table, lo) {
			break
		}
		n := t.runFrom(table, lo, entities[done:])
		switch {
		case n >= minRun && !t.Is(Managed):
			t.openRows("SetEach", table, lo, lo+n)
			t.NoteView()
			t.layout.CopyArray(t.Column(table).Slice(lo, lo+n), values.Array().Slice(done, done+n))
		case t.needsEachWrite():
			n = 1
			w.Set(entities[done], ValueAt(t, values.Array().At(done)))
		default:
			end := min(done+scatterRows, len(entities))
			n = t.assignEach(entities[done:end], values.Array().Slice(done, end))
		}
		done += n
	}
	return done
}

// runFrom returns how many of the first entities are in the rows from lo on, and have the type.
func (t *Type) runFrom(table *Table, lo int, entities []Entity) (n int) {
	rows := table.entities[lo:min(lo+len(entities), table.Len())]
	for !t.switched && n+BlockRows <= len(rows) && HasPrefix(rows[n:], entities[n:n+BlockRows]) {
		n += BlockRows
	}
	for n < len(rows) && rows[n] == entities[n] && (!t.switched || t.At(table, lo+n)) {
		n++
	}
	return n
}

// needsEachWrite reports whether an assignment takes anything but a copy and a stamp.
func (t *Type) needsEachWrite() bool {
	return t.world.has(frozen|journaling) || t.layout.size == 0 ||
		slices.ContainsFunc(t.watchers, func(watcher *Watcher) bool { return watcher.Touched != nil })
}

// PanicReadOnly refuses a write through a store.Reader.
func PanicReadOnly(t *Type, op string) {
	panic(fmt.Sprintf("store: %s through the read-only Reader of %q; use its Component", op, t.name))
}

// Writable returns t, the type of a handle, or panics if that is a store.Reader.
func Writable[H any](t *Type, handle H, op string) *Type {
	if t != nil && IsReader(handle) {
		PanicReadOnly(t, op)
	}
	return t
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
