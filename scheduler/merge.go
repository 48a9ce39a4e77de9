package scheduler

import (
	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/scheduler/internal/pagelog"
)

// A merger applies an accumulator's parts. With several workers it first deals
// them into piles by their rows, keeping their order, so that no two workers share a value.
type merger[T, P any] struct {
	typ   *core.Type
	logs  *pagelog.Set[addend[P]]
	merge func(*T, *P)

	piles  int
	places []int // by log and pile: first how many parts, then where the next goes
	ends   []int // of each pile
	dealt  []addend[P]

	count, deal, mergePile func(part int)
}

const (
	// mergeCost is about what one worker takes for each part, in nanoseconds.
	mergeCost = 3
	// Dealing takes twice as long as merging, so it needs this many workers to pay.
	minMergers = 4
	maxPiles   = 128
)

func newMerger[T, P any](t *core.Type, logs *pagelog.Set[addend[P]], merge func(*T, *P)) *merger[T, P] {
	m := &merger[T, P]{typ: t, logs: logs, merge: merge}
	m.count, m.deal = m.countLog, m.dealLog
	m.mergePile = func(pile int) { m.apply(m.dealt[m.ends[pile]:m.ends[pile+1]]) }
	return m
}

func (m *merger[T, P]) countParts() (total int) {
	for i := range m.logs.Len() {
		total += m.logs.Log(i).Len()
	}
	return total
}

// mergeAll returns how many parts there were.
func (m *merger[T, P]) mergeAll() int {
	w, total := m.typ.World(), m.countParts()
	if total == 0 {
		return 0
	}
	m.stamp(total)
	if m.piles = min(w.Parts(mergeCost*total), maxPiles); m.piles < minMergers || m.logs.Len() < minMergers*maxJobsPerWorker {
		for page := range m.logs.Pages {
			m.apply(page)
		}
	} else {
		m.dealAll(total)
		w.Spread(m.piles, m.mergePile)
		clear(m.dealt)
	}
	m.logs.Reset()
	return total
}

// stamp marks the blocks that get a part or, if that is most of them, whole tables.
func (m *merger[T, P]) stamp(parts int) {
	m.typ.NoteView()
	if parts > fewParts(m.typ.World()) {
		m.typ.StampAll()
		return
	}
	for page := range m.logs.Pages {
		for i := range page {
			stampSpot(m.typ, page[i].Spot)
		}
	}
}

// fewParts is the most that are stamped one by one.
func fewParts(w *core.World) int { return core.BlocksIn(w.Len()) }

func stampSpot(t *core.Type, at core.Spot) {
	t.StampRows(t.World().TablesByID()[at.Table], int(at.Row), int(at.Row)+1)
}

// apply merges the parts a few at a time, while the values for the next few are fetched.
func (m *merger[T, P]) apply(addends []addend[P]) {
	const few = 12
	var pointers [2][few]*T
	var waiting []addend[P]
	table, values := uint32(core.NoTable), []T(nil)
	for turn := 0; len(addends)+len(waiting) > 0; turn ^= 1 {
		next := addends[:min(few, len(addends))]
		for i := range next {
			if next[i].Table != table {
				table, values = next[i].Table, core.Whole[T](m.typ, next[i].Table)
			}
			pointers[turn][i] = &values[next[i].Row]
		}
		core.Prefetch(pointers[turn][:len(next)])
		for i := range waiting {
			m.merge(pointers[turn^1][i], &waiting[i].part)
		}
		waiting, addends = next, addends[len(next):]
	}
}

func (m *merger[T, P]) dealAll(total int) {
	w, logs := m.typ.World(), m.logs.Len()
	m.places, m.ends, m.dealt = core.Resize(m.places, logs*maxPiles), core.Resize(m.ends, maxPiles+1), core.Resize(m.dealt, total)
	w.Spread(logs, m.count)
	next := 0
	for pile := range m.piles {
		for log := range logs {
			place := &m.places[log*maxPiles+pile]
			*place, next = next, next+*place
		}
		m.ends[pile+1] = next
	}
	w.Spread(logs, m.deal)
}

func (m *merger[T, P]) pileOf(a *addend[P]) int {
	return int((a.Row/core.BlockRows + a.Table) % uint32(m.piles))
}

func (m *merger[T, P]) countLog(log int) {
	counts := m.places[log*maxPiles:][:m.piles]
	clear(counts)
	for r := m.logs.Log(log).Reader(); r.More(); {
		for i, page := 0, r.Next(len(r.Page())); i < len(page); i++ {
			counts[m.pileOf(&page[i])]++
		}
	}
}

func (m *merger[T, P]) dealLog(log int) {
	places := m.places[log*maxPiles:][:m.piles]
	for r := m.logs.Log(log).Reader(); r.More(); {
		for i, page := 0, r.Next(len(r.Page())); i < len(page); i++ {
			place := &places[m.pileOf(&page[i])]
			m.dealt[*place] = page[i]
			*place++
		}
	}
}
