package core

import "math/bits"

// Disabled reports whether a row is disabled.
func (t *Table) Disabled(row int) bool {
	return t.disabledCount > 0 && t.disabled[row/BlockRows]>>(row%BlockRows)&1 != 0
}

// HasDisabled reports whether any row is disabled.
func (t *Table) HasDisabled() bool { return t.disabledCount > 0 }

// DisabledBits returns a bit for each row, or nil if none is disabled.
func (t *Table) DisabledBits() []uint64 {
	if t.disabledCount == 0 {
		return nil
	}
	return t.disabled[:BlocksIn(t.Len())]
}

func (t *Table) setDisabled(row int, off bool) {
	if t.Disabled(row) == off {
		return
	}
	if t.disabled == nil {
		t.disabled = make([]uint64, len(t.moved))
	}
	t.disabled[row/BlockRows] ^= 1 << (row % BlockRows)
	if off {
		t.disabledCount++
	} else {
		t.disabledCount--
	}
	if t.disabledCount <= 1 {
		t.reclassify()
	}
}

// vacateDisabled moves the last row's bit to row, as deleting row is about to
// do with its values, and returns the bit that row had.
func (t *Table) vacateDisabled(row int) bool {
	off, last := t.Disabled(row), t.Len()-1
	t.setDisabled(row, t.Disabled(last))
	t.setDisabled(last, false)
	return off
}

// EnabledRun returns the first run of enabled rows in [lo, hi). It is empty
// if there is none.
func (t *Table) EnabledRun(lo, hi int) (start, end int) {
	if t.disabledCount == 0 {
		return lo, hi
	}
	start = t.nextBit(lo, hi, ^uint64(0))
	return start, t.nextBit(start, hi, 0)
}

// nextBit returns the first row in [lo, hi) whose bit differs from skip, or hi.
func (t *Table) nextBit(lo, hi int, skip uint64) int {
	for lo < hi {
		if word := (t.disabled[lo/BlockRows] ^ skip) >> (lo % BlockRows); word != 0 {
			return min(lo+bits.TrailingZeros64(word), hi)
		}
		lo += BlockRows - lo%BlockRows
	}
	return hi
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
	w.notifyEntity(Touched, e, table.types)
	w.settle()
	return true
}
