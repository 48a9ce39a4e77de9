package history

import (
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/gotype"
)

// A tableHistory holds the checkpoints of one table. It outlives the table if
// Shrink drops that.
type tableHistory struct {
	table    *core.Table // nil while the world has none of these types
	types    []*core.Type
	lengths  []int     // by position
	disabled []rowBits // by position
	entities versions
	columns  []columnHistory
	switches []*switchHistory // in name order
}

type columnHistory struct {
	versions
	typ *core.Type
	// check is set if the values hold references. What they refer to can
	// change without a stamp, so every block then counts as changed.
	check Check
}

var entityLayout = core.LayoutOf[core.Entity]()

// bindTables finds each history's table again, and forgets the histories that
// neither the world nor a checkpoint needs.
func (h *History) bindTables() {
	w := h.world
	if h.version == w.TableVersion() {
		return
	}
	h.version = w.TableVersion()
	h.byTable = slices.Grow(h.byTable[:0], len(w.TablesByID()))[:len(w.TablesByID())]
	clear(h.byTable)
	h.tables = slices.DeleteFunc(h.tables, func(t *tableHistory) bool {
		if t.table = w.FindTable(t.types); t.table != nil {
			h.byTable[t.table.ID()] = t
		}
		return t.table == nil && slices.Max(t.lengths) == 0
	})
}

// admitTables gives each table with rows a history, and checks that its values
// can be copied.
func (h *History) admitTables() error {
	h.bindTables()
	for id, table := range h.world.TablesByID() {
		if table.Len() == 0 {
			continue
		}
		if h.byTable[id] == nil {
			t, err := h.newTableHistory(table)
			if err != nil {
				return err
			}
			h.byTable[id], h.tables = t, append(h.tables, t)
		}
		if err := h.admitSwitches(h.byTable[id]); err != nil {
			return err
		}
		for i := range h.byTable[id].columns {
			if c := &h.byTable[id].columns[i]; c.check != nil {
				if err := c.check(c.typ.Column(table)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (h *History) newTableHistory(table *core.Table) (*tableHistory, error) {
	depth := len(h.ring)
	t := &tableHistory{
		table: table, types: table.Types(),
		lengths: make([]int, depth), disabled: make([]rowBits, depth), entities: newVersions(&entityLayout, depth),
	}
	for _, typ := range table.Types() {
		if typ.Layout().Size() == 0 {
			continue
		}
		column, err := h.newColumnHistory(typ)
		if err != nil {
			return nil, err
		}
		t.columns = append(t.columns, column)
	}
	return t, nil
}

func (h *History) newColumnHistory(typ *core.Type) (column columnHistory, err error) {
	column = columnHistory{versions: newVersions(typ.Layout(), len(h.ring)), typ: typ}
	if typ.Persists() && typ.Encoding() == nil {
		column.check, err = h.checkFor(typ)
	}
	return column, err
}

// reviveTables makes the tables that a checkpoint needs and Shrink has dropped.
func (h *History) reviveTables(at int) {
	h.bindTables()
	for _, t := range h.tables {
		if t.table == nil && t.lengths[at] > 0 {
			h.world.TableFor(t.types)
		}
	}
	h.bindTables()
}

func (t *tableHistory) store(at, previous int, since core.Tick, referents *gotype.Memento) {
	table := t.table
	if table == nil {
		table = &core.Table{}
	}
	rows, moved := table.Len(), table.Moved()[:core.BlocksIn(table.Len())]
	t.lengths[at], t.disabled[at] = rows, append(t.disabled[at][:0], table.DisabledBits()...)
	t.entities.begin(at, previous, rows, table.Cap())
	for b, tick := range moved {
		if tick > since {
			t.entities.store(at, b, core.ArrayOf(table.Entities()))
		}
	}
	for i := range t.columns {
		c := &t.columns[i]
		if c.begin(at, previous, rows, table.Cap()); rows == 0 {
			continue
		}
		stamps, swept := c.typ.Stamps(table)
		stamps = stamps[:len(moved)] // spares the loop its bounds check
		all, values := c.check != nil || swept > since, c.typ.Column(table)
		for b, tick := range moved {
			if all || tick > since || stamps[b] > since {
				c.store(at, b, values)
			}
		}
		if c.check != nil {
			keep(referents, c.typ, values)
		}
	}
	for _, s := range t.switches {
		s.store(table, at, previous, since, referents)
	}
}

// rowsDiffer reports whether a block may have other entities than at a
// checkpoint, given the table's length before the rewind. Rows leave the tail
// without a stamp, so the lengths count too.
func (t *tableHistory) rowsDiffer(block, length, at, latest int, since core.Tick) bool {
	if then := t.lengths[at]; then != length && (block+1)*core.BlockRows > min(then, length) {
		return true
	}
	return t.table.Moved()[block] > since || t.entities.differs(at, latest, block)
}

func (t *tableHistory) wasDisabled(at, row int) bool {
	return t.disabled[at].has(row)
}

// load returns the table to a checkpoint, and stamps what that changes.
func (t *tableHistory) load(w *core.World, r core.Restoration, at, latest int, since core.Tick, diff *difference) {
	table := t.table
	length, rows, now := table.Len(), t.lengths[at], w.Now()
	r.SetLength(table, rows)
	blocks, anyMoved := core.BlocksIn(rows), false
	for b := range blocks {
		if t.rowsDiffer(b, length, at, latest, since) {
			for i, e := range core.Elements[core.Entity](t.entities.load(at, b, core.ArrayOf(table.Entities()))) {
				w.Slots().List[e.Index()] = core.Slot{Generation: e.Generation(), Table: table.ID(), Row: uint32(b*core.BlockRows + i)}
			}
			table.Moved()[b], anyMoved = now, true
		}
	}
	for i := range t.columns {
		c := &t.columns[i]
		stamps, swept := c.typ.Stamps(table)
		all, values, changed := c.check != nil || swept > since, c.typ.Column(table), false
		for b, tick := range table.Moved()[:blocks] {
			if !all && tick <= since && stamps[b] <= since && !c.differs(at, latest, b) {
				continue
			}
			c.load(at, b, values)
			if stamps[b], changed = now, true; c.typ.Is(core.Managed) {
				lo, hi := blockOf(b, rows)
				diff.assigned = append(diff.assigned, assignment{c.typ, table.Entities()[lo:hi]})
			}
		}
		if changed {
			c.typ.NoteView()
		}
	}
	t.loadSwitches(r, at, latest, since)
	if anyMoved || rows != length {
		r.SetDisabled(table, t.disabled[at])
	}
}
