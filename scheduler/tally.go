package scheduler

import (
	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
)

// SumInto is [Into] with [Sum], for integers. Their order does not matter, so
// where most entities get a part, each worker adds up its own as they come.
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
	sheets  []*sheet[N]
	parts   int

	add   func(worker int, addends []addend[N]) bool
	addUp func(part int)
}

type sheet[N Number] struct {
	byTable [][]N
	parts   int // in this frame

	// The latest parts wait for their sums to be fetched, while the next tile is computed.
	sums    [maxSharedRows]*N
	due     [maxSharedRows]N
	waiting int
	_       [64]byte
}

// Sheets pay if the last frame had a part for every so many of their numbers.
const numbersPerPart = 8

func (t *tally[N]) prepare() {
	typ, rows := t.to.typ, 0
	for _, table := range typ.Tables() {
		rows += table.Len()
	}
	if t.to.lastParts*numbersPerPart < rows*t.workers || rows == 0 {
		t.to.shortCut = nil
		return
	}
	t.to.shortCut = t.add
	for len(t.sheets) < t.workers {
		t.sheets = append(t.sheets, new(sheet[N]))
	}
	for _, s := range t.sheets {
		s.byTable = append(s.byTable, make([][]N, max(0, len(typ.World().TablesByID())-len(s.byTable)))...)
		for _, table := range typ.Tables() {
			if len(s.byTable[table.ID()]) < table.Len() {
				s.byTable[table.ID()] = core.Resized([]N(nil), table.Cap())[:table.Cap()]
			}
		}
	}
}

// addTo fails for a worker that has started since the sheets were made.
func (t *tally[N]) addTo(worker int, addends []addend[N]) bool {
	if worker >= len(t.sheets) {
		return false
	}
	s := t.sheets[worker]
	s.parts += len(addends)
	for len(addends) > 0 {
		s.settle()
		batch := addends[:min(len(addends), len(s.sums))]
		for i := range batch {
			s.sums[i], s.due[i] = &s.byTable[batch[i].Table][batch[i].Row], batch[i].part
		}
		s.waiting, addends = len(batch), addends[len(batch):]
		core.Prefetch(s.sums[:len(batch)])
	}
	return true
}

func (s *sheet[N]) settle() {
	for i, sum := range s.sums[:s.waiting] {
		*sum += s.due[i]
	}
	s.waiting = 0
}

func (t *tally[N]) finish() {
	if t.to.shortCut == nil {
		return
	}
	for _, s := range t.sheets {
		s.settle()
	}
	w := t.to.typ.World()
	t.to.typ.NoteView()
	t.to.typ.StampAll()
	t.parts = w.Parts(w.Len() * len(t.sheets) / 2)
	w.Spread(t.parts, t.addUp)
	for _, s := range t.sheets {
		t.to.lastParts, s.parts = t.to.lastParts+s.parts, 0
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
				values[i] += sum
			}
			clear(sums)
		}
	}
}
