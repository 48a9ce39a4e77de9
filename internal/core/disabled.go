package core

// Disabled reports whether a row is disabled.
func (t *Table) Disabled(row int) bool { return t.disabled.has(row) }

// HasDisabled reports whether any row is disabled.
func (t *Table) HasDisabled() bool { return t.disabled.count > 0 }

// DisabledBits returns a bit for each row, or nil if none is disabled.
func (t *Table) DisabledBits() []uint64 { return t.disabled.upTo(t.Len()) }

func (t *Table) setDisabled(row int, off bool) {
	if t.Disabled(row) == off {
		return
	}
	if t.disabled.words == nil {
		t.disabled.words = make([]uint64, len(t.moved))
	}
	t.disabled.put(row, off)
	if t.disabled.count <= 1 {
		t.reclassify()
	}
}

// A row's extras are what it has outside the columns: whether it is disabled, and its switched types.

// vacate moves the extras of the last row to row, as deleting row is about to do with its values.
func (t *Table) vacate(row int) { t.moveExtras(row, t.Len()-1) }

// moveExtras leaves the row from without any.
func (t *Table) moveExtras(to, from int) {
	t.setDisabled(to, t.Disabled(from))
	t.setDisabled(from, false)
	for _, s := range t.switches {
		s.fillHole(to, from)
	}
}

func (t *Table) swapExtras(a, b int) {
	aOff, bOff := t.Disabled(a), t.Disabled(b)
	t.setDisabled(a, bOff)
	t.setDisabled(b, aOff)
	for _, s := range t.switches {
		s.swap(a, b)
	}
}

// Enabled reports whether e is alive and not disabled.
func (w *World) Enabled(e Entity) bool {
	table, row := w.TableOf(e)
	return table != nil && !table.Disabled(row)
}

// SetEnabled enables or disables e, and reports whether it is alive.
func (w *World) SetEnabled(e Entity, enabled bool) bool {
	table, row := w.TableOf(e)
	if table == nil || table.Disabled(row) != enabled {
		return table != nil
	}
	w.checkChange("SetEnabled", e)
	w.record(opToggle, e, nil)
	table.setDisabled(row, !enabled)
	table.moved[row/BlockRows] = w.Now()
	var room typeRoom
	w.notifyEntity(Touched, e, table.TypesAt(row, room[:0]))
	w.settle()
	return true
}
