package history

import (
	"cmp"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/gotype"
)

// rowBits has a bit for each row of a table. Those past its end are zero.
type rowBits []uint64

func (s rowBits) block(b int) uint64 {
	if b >= len(s) {
		return 0
	}
	return s[b]
}

func (s rowBits) has(row int) bool { return s.block(row/core.BlockRows)>>(row%core.BlockRows)&1 != 0 }

// A switchHistory holds the checkpoints of a switched type in one table. Only
// the blocks in which some row has the type have values that mean anything.
type switchHistory struct {
	columnHistory
	on []rowBits // by position
}

func compareTypes(a, b *core.Type) int { return cmp.Compare(a.Name(), b.Name()) }

func (t *tableHistory) findSwitch(typ *core.Type) (int, bool) {
	return slices.BinarySearchFunc(t.switches, typ, func(s *switchHistory, typ *core.Type) int { return compareTypes(s.typ, typ) })
}

// admitSwitches gives each of a table's switches a history, and checks that its values can be copied.
func (h *History) admitSwitches(t *tableHistory) error {
	for _, s := range t.table.Switches() {
		i, known := t.findSwitch(s.Type())
		if !known && s.Len() == 0 {
			continue
		}
		if !known {
			column, err := h.newColumnHistory(s.Type())
			if err != nil {
				return err
			}
			t.switches = slices.Insert(t.switches, i, &switchHistory{column, make([]rowBits, len(h.ring))})
		}
		if check := t.switches[i].check; check != nil {
			if err := check(s.Type().Column(t.table)); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *switchHistory) store(table *core.Table, at, previous int, since core.Tick, referents *gotype.Memento) {
	hasValues := s.typ.Layout().Size() > 0
	if hasValues {
		s.begin(at, previous, table.Len(), table.Cap())
	}
	s.on[at] = s.on[at][:0]
	for b := range core.BlocksIn(table.Len()) {
		word := s.typ.Block(table, b)
		s.on[at] = append(s.on[at], word)
		if word != 0 && hasValues && (s.check != nil || s.typ.ChangedSince(table, b, since)) {
			s.versions.store(at, b, s.typ.Column(table))
		}
	}
	if s.check != nil && s.typ.In(table) {
		keep(referents, s.typ, s.typ.Column(table))
	}
}

// loadSwitches returns the switches to a checkpoint, once the table has its rows of that time.
func (t *tableHistory) loadSwitches(r core.Restoration, at, latest int, since core.Tick) {
	blocks := core.BlocksIn(t.table.Len())
	for _, s := range t.table.Switches() {
		if _, known := t.findSwitch(s.Type()); !known {
			for b := range blocks {
				r.SetSwitched(s.Type(), t.table, b, 0)
			}
		}
	}
	for _, s := range t.switches {
		for b := range blocks {
			word := s.on[at].block(b)
			flipped := r.SetSwitched(s.typ, t.table, b, word)
			if word != 0 && s.typ.Layout().Size() > 0 &&
				(flipped || s.check != nil || s.typ.ChangedSince(t.table, b, since) || s.differs(at, latest, b)) {
				s.load(at, b, s.typ.Column(t.table))
				s.typ.StampRows(t.table, b*core.BlockRows, b*core.BlockRows+1)
				s.typ.NoteView()
			}
		}
	}
}

// flipped returns a bit for each row of a block whose switches differ from those at a checkpoint.
func (t *tableHistory) flipped(at, b int) (rows uint64) {
	inTable := b < core.BlocksIn(t.table.Len())
	for _, s := range t.table.Switches() {
		if _, known := t.findSwitch(s.Type()); !known && inTable {
			rows |= s.Type().Block(t.table, b)
		}
	}
	for _, s := range t.switches {
		if inTable {
			rows |= s.on[at].block(b) ^ s.typ.Block(t.table, b)
		}
	}
	return rows
}

// typesAt returns the components that a row had at a checkpoint, in name order and in the memory of room.
func (t *tableHistory) typesAt(at, row int, room []*core.Type) []*core.Type {
	types := append(room, t.types...) //nolint:gocritic // room is there to be written over
	for _, s := range t.switches {
		if s.on[at].has(row) {
			types = append(types, s.typ)
		}
	}
	slices.SortFunc(types, compareTypes)
	return types
}
