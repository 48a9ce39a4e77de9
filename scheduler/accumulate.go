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
	open func(*Setup, *recipients[P])
}

// Into returns the target that merges each part into its entity's value of c, as
// [Sum], [Min] and [Max] do. An entity's parts are merged in the order of the rows
// that sent them, so floats keep their bits, but different entities' at once.
//
// The terms narrow the entities among which [Accumulator.AddAtRandom] picks.
// For sums of integers, [SumInto] is faster.
func Into[T, P any](c store.Component[T], merge func(total *T, part *P), among ...store.Term) Target[P] {
	among = append(slices.Clone(among), store.With(c))
	return Target[P]{func(s *Setup, to *recipients[P]) {
		sys := s.system()
		to.open(s, c, among)
		m := newMerger(to.typ, to.logs, merge)
		sys.hooks.after = append(sys.hooks.after, func() { to.lastParts = m.mergeAll() })
	}}
}

// recipients are where one accumulator's parts go.
type recipients[P any] struct {
	typ   *core.Type
	query *core.Query // those to pick among
	logs  *pagelog.Set[addend[P]]

	// See tally.go.
	shortCut  func(worker int, addends []addend[P]) (left []addend[P])
	lastParts int
	inTiles   bool // parts come through send, a tile's at a time
}

func (r *recipients[P]) open(s *Setup, c store.AnyComponent, among []store.Term) {
	sys, t := s.system(), s.own(c)
	t.CheckUnmanaged()
	sys.declare(t.Name(), accumulate)
	r.typ, r.query, r.logs = t, (*core.Query)(s.Query(among...)), newLogs[addend[P]](sys)
}

func (r *recipients[P]) send(at *place, addends []addend[P]) {
	if r.shortCut != nil {
		addends = r.shortCut(at.index, addends)
	}
	r.logs.Log(at.job).Append(addends)
}

// An addend is a part on its way to a row.
type addend[P any] struct {
	part P
	core.Spot
}

// An Accumulator lets a step add to any entity, from all its tiles at once.
type Accumulator[P any] struct {
	to    *recipients[P]
	owner *system
}

// Accumulates declares that a step adds to other entities. The parts are merged
// when the step has ended, so it sees none of them, even if it reads or writes the
// same component. The systems after it see them all. An exclusive step cannot
// accumulate, and writes directly instead.
func Accumulates[P any](s *Setup, target Target[P]) Accumulator[P] {
	a := Accumulator[P]{new(recipients[P]), s.system()}
	target.open(s, a.to)
	return a
}

// Add sends a part to e. It is dropped if e is dead or lacks the component.
func (a Accumulator[P]) Add(at Context, e store.Entity, part P) {
	log := a.to.logs.Log(placeOf(at, a.owner).job)
	if spot, ok := a.to.typ.SpotOf(e); ok {
		log.Push(addend[P]{part, spot})
	}
}

// AddAtRandom sends a part to one of the enabled entities that have the component, each
// as likely as any other, if there is one. It draws once, and is faster than going through a handle.
func (a Accumulator[P]) AddAtRandom(at Context, dice *Dice, part P) {
	log, ranks, luck := a.to.logs.Log(placeOf(at, a.owner).job), a.to.query.Ranks(), dice.Uint64()
	if ranks.Len() > 0 {
		log.Push(addend[P]{part, ranks.Spot(pick(luck, ranks.Len()))})
	}
}

// pick turns random bits into a number below n. With n under 2³¹, no chance is off by more than 2⁻³³ of itself.
func pick(luck uint64, n int) int {
	i, _ := bits.Mul64(luck, uint64(n))
	return int(i)
}

// An Effect lets a kernel add one part to another entity. Its fields are for compiled
// code to reach; use its methods.
type Effect[P any] struct {
	// To is the entity in two halves, or the random bits that pick one.
	// Rows of 32-bit numbers are the fastest to transpose.
	To   [2]uint32
	Part P
	Sent uint32
}

// These add up to an Effect's Sent.
const (
	sentToEntity = 1 << (16 * iota)
	sentAtRandom
)

// Add is [Accumulator.Add]. The frame fails if a row adds twice to one Effect.
func (f *Effect[P]) Add(e store.Entity, part P) { f.send(uint64(e), part, sentToEntity) }

// AddAtRandom is [Accumulator.AddAtRandom], on the same terms.
func (f *Effect[P]) AddAtRandom(dice *Dice, part P) { f.send(dice.Uint64(), part, sentAtRandom) }

func (f *Effect[P]) send(to uint64, part P, how uint32) {
	f.To, f.Part, f.Sent = [2]uint32{uint32(to), uint32(to >> 32)}, part, f.Sent+how
}

func (f *Effect[P]) to() uint64 { return uint64(f.To[1])<<32 | uint64(f.To[0]) }

// picks is 1 if the row sends at random, and otherwise 0.
func (f *Effect[P]) picks() int { return int(f.Sent / sentAtRandom & 1) }

func (f *Effect[P]) pick(table uint32, rows int) addend[P] {
	return addend[P]{f.Part, core.Spot{Table: table, Row: uint32(pick(f.to(), rows))}}
}

// Port declares that the rows accumulate in the target.
func (*Effect[P]) Port(s *Setup, target Target[P]) Port[Effect[P]] {
	a, room := Accumulates(s, target), Scratch[addend[P]](s, 1)
	a.to.inTiles = true
	return NewPort(s, zeroRows, func(t Tile, rows []Effect[P]) {
		ranks := a.to.query.Ranks()
		addends, ok := pickInTable(room.In(t), rows, ranks.Whole())
		if !ok {
			addends = a.address(room.In(t)[:0], rows, ranks)
		}
		a.to.send(t.at, addends)
	})
}

// pickInTable is address for picks among all rows of one table, and fails otherwise.
// It does not branch, since who sends is hard to predict.
func pickInTable[P any](room []addend[P], rows []Effect[P], table *core.Table) ([]addend[P], bool) {
	if table == nil {
		return nil, false
	}
	n, sent, id, population := 0, uint32(0), table.ID(), table.Len()
	// All loads of a turn come before its stores, for CPUs that let no load pass a store of unknown address.
	for ; len(rows) >= 4; rows = rows[4:] {
		r := (*[4]Effect[P])(rows)
		b := n + r[0].picks()
		c := b + r[1].picks()
		d := c + r[2].picks()
		next := d + r[3].picks()
		sent |= r[0].Sent | r[1].Sent | r[2].Sent | r[3].Sent
		room[n], room[b], room[c], room[d] = r[0].pick(id, population), r[1].pick(id, population), r[2].pick(id, population), r[3].pick(id, population)
		n = next
	}
	for i := range rows {
		f := &rows[i]
		room[n] = f.pick(id, population)
		n, sent = n+f.picks(), sent|f.Sent
	}
	return room[:n], sent&^sentAtRandom == 0
}

// address appends the parts that the rows send to somebody.
func (a Accumulator[P]) address(addends []addend[P], rows []Effect[P], ranks *core.Ranks) []addend[P] {
	for i := range rows {
		switch f := &rows[i]; f.Sent {
		case 0:
		case sentToEntity:
			if spot, ok := a.to.typ.SpotOf(store.Entity(f.to())); ok {
				addends = append(addends, addend[P]{f.Part, spot})
			}
		case sentAtRandom:
			if ranks.Len() > 0 {
				addends = append(addends, addend[P]{f.Part, ranks.Spot(pick(f.to(), ranks.Len()))})
			}
		default:
			panic("scheduler: a row adds twice to one Effect")
		}
	}
	return addends
}
