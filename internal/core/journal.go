package core

import (
	"slices"
	"unsafe"
)

// A journal records changes while it is open, so that they can be taken back.
type journal struct {
	changes     []Change
	claimed     bool // it has its one user
	reverting   bool // what hooks write now is cancelled, and what they defer is dropped
	rollingBack bool // what is being reverted is the latest changes
	validators  []*validator
	overfull    []*Tracker // to shrink when the journal closes
}

type validator struct{ check func([]Change) error }

type op uint8

const (
	opSpawn op = iota
	opDestroy
	opAdd
	opRemove
	opChange
	opToggle
	opWrite
	opResource
	opCustom
)

// Change is one journal entry: enough to take one step back. Reverting goes
// through the ordinary operations, so while a journal is open it records the
// entries that step forward again.
type Change struct {
	op       op
	disabled bool // like types and row, as it was before
	entity   Entity
	other    Entity // a second entity that a custom change depends on
	typ      *Type
	types    []*Type
	row      int
	old      unsafe.Pointer
	values   []Value // of a destroyed entity; or those that a Change named, with no address for one that it lacked
	revert   func()
}

// Subject returns the entity whose row or values changed, or zero, and the
// type concerned, or nil if all are.
func (c *Change) Subject() (Entity, *Type) {
	if c.op == opCustom {
		return 0, nil
	}
	return c.entity, c.typ
}

// Needs calls f with each entity that must stay as it is for c to revert.
func (c *Change) Needs(f func(Entity)) {
	need := func(e Entity) Entity {
		if e != 0 {
			f(e)
		}
		return e
	}
	need(c.entity)
	need(c.other)
	if c.old != nil && c.typ.Is(Managed) {
		c.typ.layout.MapEntities(c.old, need)
	}
	for _, v := range c.values {
		if v.ptr != nil && v.typ.Is(Managed) {
			v.typ.layout.MapEntities(v.ptr, need)
		}
	}
}

// ClaimJournal reports whether the caller is the first to ask for the journal.
func (w *World) ClaimJournal() bool {
	first := !w.journal.claimed
	w.journal.claimed = true
	return first
}

// Journaling reports whether changes are being recorded.
func (w *World) Journaling() bool { return w.has(journaling) }

// RollingBack reports whether the changes being made cancel the latest ones.
func (w *World) RollingBack() bool { return w.journal.rollingBack }

// OpenJournal starts recording, if need be, and returns a position to roll back to.
func (w *World) OpenJournal() int {
	w.state.Or(journaling)
	return len(w.journal.changes)
}

// AddValidator lets check object to the changes of each transaction, until stop is called.
func (w *World) AddValidator(check func([]Change) error) (stop func()) {
	return w.Hook(subscribe(&w.journal.validators, &validator{check}))
}

// Validate returns a validator's objection to the changes since position.
func (w *World) Validate(position int) error {
	for _, v := range w.journal.validators {
		if err := v.check(w.journal.changes[position:]); err != nil {
			return err
		}
	}
	return nil
}

// CloseJournal stops recording and hands over the changes.
func (w *World) CloseJournal() []Change {
	w.state.And(^uint64(journaling))
	changes := slices.Clone(w.journal.changes)
	w.truncateJournal(0)
	for _, k := range w.journal.overfull {
		k.shrink()
	}
	w.journal.overfull = nil
	return changes
}

func (w *World) truncateJournal(position int) {
	clear(w.journal.changes[position:])
	w.journal.changes = w.journal.changes[:position]
}

// Rollback reverts and forgets the changes recorded since position.
func (w *World) Rollback(position int) {
	w.journal.rollingBack = true
	defer func() {
		w.journal.rollingBack = false
		w.truncateJournal(position)
	}()
	w.Revert(w.journal.changes[position:])
}

// Revert takes the changes back, last first. The journal must be open. Hooks
// run, but what they write is cancelled and what they defer is dropped.
func (w *World) Revert(changes []Change) {
	w.Hold(func() {
		w.journal.reverting = true
		defer func() { w.journal.reverting = false }()
		w.revertAll(changes)
	})
}

func (w *World) revertAll(changes []Change) {
	for i := len(changes) - 1; i >= 0; i-- {
		w.revert(&changes[i])
	}
}

func (w *World) cancelWrites(position int) {
	w.revertAll(w.journal.changes[position:])
	w.truncateJournal(position)
}

func (w *World) revert(c *Change) {
	switch c.op {
	case opSpawn:
		w.Destroy(c.entity)
	case opDestroy:
		r := w.recipeFor(c.values)
		table := r.table
		w.slots.reissue(c.entity, table.id, table.Len())
		w.appendRow(r, c.entity, c.values)
		table.setDisabled(table.Len()-1, c.disabled)
		w.returnToRow(c.entity, c.row)
		w.announce(c.entity, table, int(w.slots.Find(c.entity).Row))
	case opAdd:
		w.Remove(c.entity, c.typ)
		w.unmove(c)
	case opRemove:
		w.Add(c.entity, ValueAt(c.typ, c.old))
		w.unmove(c)
	case opChange:
		w.revertChange(c)
	case opToggle:
		w.SetEnabled(c.entity, !c.disabled)
	case opWrite:
		w.Set(c.entity, ValueAt(c.typ, c.old))
	case opResource:
		c.typ.OpenResource("undo")
		c.typ.layout.Copy(c.typ.value, c.old)
	case opCustom:
		c.revert()
	}
}

// unmove returns an entity to the row that it left to gain or lose a type.
func (w *World) unmove(c *Change) {
	if !c.typ.switched {
		w.returnToRow(c.entity, c.row)
	}
}

func (w *World) revertChange(c *Change) {
	var had []Value
	var lacked []*Type
	for _, v := range c.values {
		if v.ptr != nil {
			had = append(had, v)
		} else {
			lacked = append(lacked, v.typ)
		}
	}
	before, _ := w.TableOf(c.entity)
	w.Change(c.entity, had, lacked)
	if after, _ := w.TableOf(c.entity); after != before {
		w.returnToRow(c.entity, c.row)
	}
}

// changeTo begins the record of a change to a row.
func changeTo(table *Table, row int, op op, t *Type) Change {
	return Change{op: op, entity: table.entities[row], typ: t, types: table.TypesAt(row, nil), row: row, disabled: table.Disabled(row)}
}

func (w *World) recordSpawn(e Entity) {
	if w.has(journaling) {
		w.journal.changes = append(w.journal.changes, Change{op: opSpawn, entity: e})
	}
}

// records reports whether a change to t is to be recorded. Outside a hook t may be nil.
// Transient data that hooks write mirrors the outside, which nothing rolls back.
func (w *World) records(t *Type) bool {
	return w.has(journaling) && (!w.has(inHook) || !t.Is(Transient))
}

// record notes the state of the living e just before an operation.
func (w *World) record(op op, e Entity, t *Type) {
	if !w.records(t) {
		return
	}
	table, row := w.TableOf(e)
	c := changeTo(table, row, op, t)
	switch op {
	case opRemove, opWrite:
		c.old = t.layout.clone(t.pointer(e), 1)
	case opDestroy:
		c.values = make([]Value, len(c.types))
		for i, t := range c.types {
			c.values[i] = ValueAt(t, t.layout.clone(t.pointer(e), 1))
		}
	}
	w.journal.changes = append(w.journal.changes, c)
}

// recordChange notes the state of the living e just before a Change.
func (w *World) recordChange(e Entity, add []Value, lost []*Type) {
	if !w.has(journaling) || len(add)+len(lost) == 0 {
		return
	}
	table, row := w.TableOf(e)
	c := changeTo(table, row, opChange, nil)
	c.values = make([]Value, 0, len(add)+len(lost))
	keep := func(t *Type) {
		old := t.pointer(e)
		if old != nil {
			old = t.layout.clone(old, 1)
		}
		c.values = append(c.values, ValueAt(t, old))
	}
	for i := range add {
		keep(add[i].typ)
	}
	for _, t := range lost {
		keep(t)
	}
	w.journal.changes = append(w.journal.changes, c)
}

// recordRows notes the values that a write view is about to expose.
func (w *World) recordRows(t *Type, table *Table, lo, hi int) {
	if !w.records(t) || t.layout.size == 0 {
		return
	}
	old := t.layout.clone(t.layout.at(t.Base(table.id), lo), hi-lo)
	for row := lo; row < hi; row++ {
		c := changeTo(table, row, opWrite, t)
		c.old = t.layout.at(old, row-lo)
		w.journal.changes = append(w.journal.changes, c)
	}
}

// RecordLink notes a change between the living a and b, kept outside the tables.
// The journal must be open. When revert runs it should record its own inverse.
func (w *World) RecordLink(a, b Entity, revert func()) {
	table, row := w.TableOf(a)
	c := changeTo(table, row, opCustom, nil)
	c.other, c.revert = b, revert
	w.journal.changes = append(w.journal.changes, c)
}

// holds reports whether the open journal has values or links of t, or may have.
func (j *journal) holds(t *Type) bool {
	return slices.ContainsFunc(j.changes, func(c Change) bool {
		return c.typ == t || gives(c.values, t) || c.op == opCustom && t.Is(Linked)
	})
}
