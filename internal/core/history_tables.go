package core

import (
	"math/bits"
	"slices"
)

// A tableHistory holds the checkpoints of one table. It outlives the table if
// Shrink drops that.
type tableHistory struct {
	table    *Table // nil while the world has none of these types
	types    []*Type
	key      uint64
	lengths  []int      // by position
	disabled [][]uint64 // by position; empty if no row was
	entities versions
	columns  []columnHistory
}

type columnHistory struct {
	versions
	typ *Type
	// copier is set if the values hold references. What they refer to can
	// change without a stamp, so every block then counts as changed.
	copier Copier
}

var entityLayout = LayoutOf[Entity]()

// bindTables finds each history's table again, and forgets the histories that
// neither the world nor a checkpoint needs.
func (h *History) bindTables() {
	w := h.world
	if h.version == w.version {
		return
	}
	h.version = w.version
	h.byTable = slices.Grow(h.byTable[:0], len(w.tables))[:len(w.tables)]
	clear(h.byTable)
	h.tables = slices.DeleteFunc(h.tables, func(t *tableHistory) bool {
		if t.table = w.findTable(t.key, t.types); t.table != nil {
			h.byTable[t.table.id] = t
		}
		return t.table == nil && slices.Max(t.lengths) == 0
	})
}

// admitTables gives each table with rows a history, and checks that its values
// can be copied.
func (h *History) admitTables() error {
	h.bindTables()
	for id, table := range h.world.tables {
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
		for i := range h.byTable[id].columns {
			if c := &h.byTable[id].columns[i]; c.copier != nil {
				if err := c.copier.Check(c.typ.Column(table)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (h *History) newTableHistory(table *Table) (*tableHistory, error) {
	depth := len(h.ring)
	t := &tableHistory{
		table: table, types: table.types, key: table.key,
		lengths: make([]int, depth), disabled: make([][]uint64, depth), entities: newVersions(&entityLayout, depth),
	}
	for _, c := range table.columns {
		column := columnHistory{versions: newVersions(&c.typ.layout, depth), typ: c.typ}
		if c.typ.Persists() && !c.typ.placeholder {
			var err error
			if column.copier, err = h.copierFor(c.typ); err != nil {
				return nil, err
			}
		}
		t.columns = append(t.columns, column)
	}
	return t, nil
}

// reviveTables makes the tables that a checkpoint needs and Shrink has dropped.
func (h *History) reviveTables(at int) {
	h.bindTables()
	for _, t := range h.tables {
		if t.table == nil && t.lengths[at] > 0 {
			h.world.tableFor(t.types)
		}
	}
	h.bindTables()
}

func (t *tableHistory) store(at, previous int, since Tick) {
	table := t.table
	if table == nil {
		table = &Table{}
	}
	rows, moved := table.Len(), table.moved[:blocksIn(table.Len())]
	t.lengths[at], t.disabled[at] = rows, t.disabled[at][:0]
	if table.disabledCount > 0 {
		t.disabled[at] = append(t.disabled[at], table.disabled[:len(moved)]...)
	}
	t.entities.begin(at, previous, rows, cap(table.entities))
	for b, tick := range moved {
		if tick > since {
			t.entities.store(at, b, ArrayOf(table.entities))
		}
	}
	for i := range t.columns {
		c := &t.columns[i]
		if c.begin(at, previous, rows, cap(table.entities)); rows == 0 {
			continue
		}
		p, values := &c.typ.places[table.id], c.typ.Column(table)
		all, stamps := c.copier != nil || p.swept > since, p.column.stamps[:len(moved)]
		for b, tick := range moved {
			if all || tick > since || stamps[b] > since {
				if stored := c.store(at, b, values); c.copier != nil {
					c.copier.Unshare(stored)
				}
			}
		}
	}
}

// rowsDiffer reports whether a block may have other entities than at a
// checkpoint, given the table's length before the rewind. Rows leave the tail
// without a stamp, so the lengths count too.
func (t *tableHistory) rowsDiffer(block, length, at, latest int, since Tick) bool {
	if then := t.lengths[at]; then != length && (block+1)*BlockRows > min(then, length) {
		return true
	}
	return t.table.moved[block] > since || t.entities.differs(at, latest, block)
}

func (t *tableHistory) wasDisabled(at, row int) bool {
	words := t.disabled[at]
	return len(words) > 0 && words[row/BlockRows]>>(row%BlockRows)&1 != 0
}

// load returns the table to a checkpoint, and stamps what that changes.
func (t *tableHistory) load(w *World, at, latest int, since Tick, diff *difference) {
	table := t.table
	length, rows, now := table.Len(), t.lengths[at], w.now()
	table.setLength(rows)
	blocks, anyMoved := blocksIn(rows), false
	for b := range blocks {
		if t.rowsDiffer(b, length, at, latest, since) {
			for i, e := range Elements[Entity](t.entities.load(at, b, ArrayOf(table.entities))) {
				w.slots[e.Index()] = slot{e.Generation(), table.id, uint32(b*BlockRows + i)}
			}
			table.moved[b], anyMoved = now, true
		}
	}
	for i := range t.columns {
		c := &t.columns[i]
		p, values := &c.typ.places[table.id], c.typ.Column(table)
		all, stamps, changed := c.copier != nil || p.swept > since, p.column.stamps[:blocks], false
		for b, tick := range table.moved[:blocks] {
			if !all && tick <= since && stamps[b] <= since && !c.differs(at, latest, b) {
				continue
			}
			if loaded := c.load(at, b, values); c.copier != nil {
				c.copier.Unshare(loaded)
			}
			if stamps[b], changed = now, true; c.typ.Is(Managed) {
				lo, hi := blockOf(b, rows)
				diff.assigned = append(diff.assigned, assignment{c.typ, table.entities[lo:hi]})
			}
		}
		if changed {
			c.typ.NoteView()
		}
	}
	if anyMoved || rows != length {
		table.setDisabledRows(t.disabled[at])
	}
}

// setLength adds or drops rows at the tail. The caller fills the new ones and
// sees to the slots.
func (t *Table) setLength(rows int) {
	if dropped := t.Len() - rows; dropped > 0 {
		for i := range t.columns {
			if c := &t.columns[i]; c.shape == shapePointers {
				c.typ.layout.typed.zero(c.at(rows), dropped)
			}
		}
	}
	t.reserve(rows - t.Len())
	t.entities = t.entities[:rows]
}

// setDisabledRows disables exactly the rows whose bits are set.
func (t *Table) setDisabledRows(words []uint64) {
	if len(words) == 0 && t.disabledCount == 0 {
		return
	}
	if t.disabled == nil {
		t.disabled = make([]uint64, len(t.moved))
	}
	clear(t.disabled[copy(t.disabled, words):])
	t.disabledCount = 0
	for _, word := range words {
		t.disabledCount += bits.OnesCount64(word)
	}
	t.reclassify()
}
