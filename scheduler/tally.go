package scheduler

import (
	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
)

// SumInto is [Into] with [Sum], for integers. Their order does not matter, so
// where a kernel's [Effect] gives many entities small parts, each worker adds up its own as they come.
func SumInto[N ~int | ~int32 | ~int64 | ~uint | ~uint32 | ~uint64](c store.Component[N], among ...store.Term) Target[N] {
	into := Into(c, Sum[N], among...)
	return Target[N]{func(s *Setup, to *recipients[N]) {
		into.open(s, to)
		hooks, t := &s.system().hooks, &tally[N]{to: to}
		t.add, t.addUp = t.addTo, t.addUpPart
		hooks.grow = append(hooks.grow, func(workers, _ int) { t.workers = workers })
		hooks.before = append(hooks.before, t.prepare)
		hooks.after = append(hooks.after, t.finish)
		hooks.discard = append(hooks.discard, func() { t.sheets = nil })
	}}
}

// A tally has a sheet of sums for each worker, with a number for each row.
type tally[N Number] struct {
	to      *recipients[N]
	workers int
	sheets  []*sheet
	parts   int

	add   func(worker int, addends []addend[N]) []addend[N]
	addUp func(part int)
}

// A sheet's sums are bytes, so that a million of them stay in a worker's own cache.
type sheet struct {
	byTable [][]int8
	parts   int         // in this frame
	first   []core.Spot // where the first went: enough to stamp as a merger would
	_       [64]byte
}

// Sheets pay if the last frame had a part for every so many of their numbers.
const numbersPerPart = 8

func (t *tally[N]) prepare() {
	typ, rows := t.to.typ, 0
	for _, table := range typ.Tables() {
		rows += table.Len()
	}
	if t.to.lastParts*numbersPerPart < rows*t.workers || rows == 0 || !t.to.inTiles {
		t.to.shortCut = nil
		return
	}
	t.to.shortCut = t.add
	for len(t.sheets) < t.workers {
		t.sheets = append(t.sheets, new(sheet))
	}
	for _, s := range t.sheets {
		s.first = core.Resize(s.first, fewParts(typ.World())+1)[:0]
		s.byTable = append(s.byTable, make([][]int8, max(0, len(typ.World().TablesByID())-len(s.byTable)))...)
		for _, table := range typ.Tables() {
			if len(s.byTable[table.ID()]) < table.Len() {
				s.byTable[table.ID()] = make([]int8, table.Cap())
			}
		}
	}
}

// addTo returns, in their memory, the addends that do not fit.
func (t *tally[N]) addTo(worker int, addends []addend[N]) []addend[N] {
	if worker >= len(t.sheets) {
		return addends // it has started since the sheets were made
	}
	s, left := t.sheets[worker], addends[:0]
	s.parts += len(addends)
	for _, a := range addends[:min(len(addends), cap(s.first)-len(s.first))] {
		s.first = append(s.first, a.Spot)
	}
	table, sums := uint32(core.NoTable), []int8(nil)
	for _, a := range addends {
		if a.Table != table {
			table, sums = a.Table, s.byTable[a.Table]
		}
		if sum := N(sums[a.Row]) + a.part; sum == N(int8(sum)) {
			sums[a.Row] = int8(sum)
		} else {
			left = append(left, a)
		}
	}
	s.parts -= len(left)
	return left
}

func (t *tally[N]) finish() {
	if t.to.shortCut == nil {
		return
	}
	w := t.to.typ.World()
	t.parts = w.Parts(w.Len() * len(t.sheets) / 2)
	w.Spread(t.parts, t.addUp)
	for _, s := range t.sheets {
		t.to.lastParts, s.parts = t.to.lastParts+s.parts, 0
	}
	t.stamp()
}

// stamp marks what a merger would, since change filters must not tell whether there were sheets.
func (t *tally[N]) stamp() {
	typ := t.to.typ
	if t.to.lastParts == 0 {
		return
	}
	if typ.NoteView(); t.to.lastParts > fewParts(typ.World()) {
		typ.StampAll()
		return
	}
	for _, s := range t.sheets {
		for _, spot := range s.first {
			stampSpot(typ, spot)
		}
	}
}

func (t *tally[N]) addUpPart(part int) {
	for _, table := range t.to.typ.Tables() {
		lo, hi := core.Share(part, t.parts, table.Len())
		values := core.Whole[N](t.to.typ, table.ID())[lo:hi]
		for _, s := range t.sheets {
			if s.parts == 0 {
				continue
			}
			sums := s.byTable[table.ID()][lo:hi]
			for i, sum := range sums[:len(values)] {
				values[i] += N(sum)
			}
			clear(sums)
		}
	}
}
