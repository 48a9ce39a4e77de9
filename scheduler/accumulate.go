package scheduler

import (
	"math/bits"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/scheduler/internal/pagelog"
	"github.com/swath-ecs/swath/store"
)

// A Target says what becomes of the parts that a step adds to other entities.
type Target[P any] struct {
	open func(*Setup, *pagelog.Set[addend[P]]) *recipients
}

// Into returns the target that merges each part into its entity's value of c, as
// [Sum], [Min] and [Max] do. An entity's parts are merged in the order of the rows
// that sent them, so floats keep their bits, but different entities' at once.
//
// The terms narrow the entities among which [Accumulator.AddAtRandom] picks.
func Into[T, P any](c store.Component[T], merge func(total *T, part *P), among ...store.Term) Target[P] {
	among = append(slices.Clone(among), store.With(c))
	return Target[P]{func(s *Setup, logs *pagelog.Set[addend[P]]) *recipients {
		sys, t := s.system(), s.own(c)
		t.CheckUnmanaged()
		sys.declare(t.Name(), accumulate)
		m := newMerger(t, logs, merge)
		sys.hooks.after = append(sys.hooks.after, m.mergeAll)
		return &recipients{t, (*core.Query)(s.Query(among...))}
	}}
}

type recipients struct {
	typ   *core.Type
	query *core.Query
}

// An addend is a part on its way to a row.
type addend[P any] struct {
	part P
	core.Spot
}

// An Accumulator lets a step add to any entity, from all its tiles at once.
type Accumulator[P any] struct {
	to    *recipients
	logs  *pagelog.Set[addend[P]]
	owner *system
}

// Accumulates declares that a step adds to other entities. The parts are merged
// when the step has ended, so it sees none of them, even if it reads or writes the
// same component. The systems after it see them all.
func Accumulates[P any](s *Setup, target Target[P]) Accumulator[P] {
	logs := newLogs[addend[P]](s.system())
	return Accumulator[P]{target.open(s, logs), logs, s.system()}
}

// Add sends a part to e. It is dropped if e is dead or lacks the component.
func (a Accumulator[P]) Add(at Context, e store.Entity, part P) {
	log := a.logs.Log(placeOf(at, a.owner).job)
	if spot, ok := a.to.typ.SpotOf(e); ok {
		log.Extend(1)[0] = addend[P]{part, spot}
	}
}

// AddAtRandom sends a part to one of the enabled entities that have the component, each
// as likely as any other, if there is one. It draws once, and is faster than going through a handle.
func (a Accumulator[P]) AddAtRandom(at Context, dice *Dice, part P) {
	log, ranks, luck := a.logs.Log(placeOf(at, a.owner).job), a.to.query.Ranks(), dice.Uint64()
	if ranks.Len() > 0 {
		log.Extend(1)[0] = addend[P]{part, ranks.Spot(pick(luck, ranks.Len()))}
	}
}

// pick turns random bits into a number below n. With n under 2³¹, no chance is off by more than 2⁻³³ of itself.
func pick(luck uint64, n int) int {
	i, _ := bits.Mul64(luck, uint64(n))
	return int(i)
}

// An Effect lets a kernel add one part to another entity.
type Effect[P any] struct {
	To   uint64 // the entity, or the random bits that pick one
	Part P
	Kind uint32 // 0 while there is no part, 1 for an entity, 2 for a pick
}

// Add is [Accumulator.Add]. It panics if the row has used this parameter already.
func (f *Effect[P]) Add(e store.Entity, part P) { f.fill(uint64(e), part, 1) }

// AddAtRandom is [Accumulator.AddAtRandom], on the same terms.
func (f *Effect[P]) AddAtRandom(dice *Dice, part P) { f.fill(dice.Uint64(), part, 2) }

func (f *Effect[P]) fill(to uint64, part P, kind uint32) {
	if f.Kind != 0 {
		panic("scheduler: a row adds twice to one Effect")
	}
	f.To, f.Part, f.Kind = to, part, kind
}

// Port declares that the rows accumulate in the target.
func (*Effect[P]) Port(s *Setup, target Target[P]) Port[Effect[P]] {
	a, sending := Accumulates(s, target), newBuffer[int32](s, 1, s.scheduler.maxScratchRows())
	return newPort(s, zeroRows, func(t Tile, rows []Effect[P]) {
		// Whether a row sends is hard to predict, so they are listed without a branch.
		senders, n := sending.In(t), 0
		for i := range rows {
			senders[n] = int32(i)
			n += int(rows[i].Kind+1) >> 1
		}
		a.send(a.logs.Log(t.at.job), rows, senders[:n])
	})
}

func (a Accumulator[P]) send(log *pagelog.Log[addend[P]], rows []Effect[P], senders []int32) {
	ranks := a.to.query.Ranks()
	whole, population := ranks.Whole(), ranks.Len()
	for _, i := range senders {
		var spot core.Spot
		switch f := &rows[i]; {
		case f.Kind == 2 && whole != nil:
			spot = core.Spot{Table: whole.ID(), Row: uint32(pick(f.To, population))}
		case f.Kind == 2 && population > 0:
			spot = ranks.Spot(pick(f.To, population))
		case f.Kind == 1:
			spot, _ = a.to.typ.SpotOf(store.Entity(f.To))
		}
		if spot.Table != core.NoTable {
			log.Extend(1)[0] = addend[P]{rows[i].Part, spot}
		}
	}
}
