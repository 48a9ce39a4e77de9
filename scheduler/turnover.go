package scheduler

import (
	"context"
	"encoding/binary"
	"fmt"
	"reflect"
	"runtime/trace"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/scheduler/internal/pagelog"
	"github.com/swath-ecs/swath/store"
)

// Deaths lets a tile step destroy the entities of its rows in bulk.
type Deaths struct {
	turnover *core.Turnover
	rows     Buffer[int32]
}

// Deaths declares that a tile step marks rows to die. They go at the end of
// its tier, together with all the tier's [Births] and before its commands.
func (s *Setup) Deaths() Deaths {
	s.system().kills = true
	return Deaths{s.turnover(), newBuffer[int32](s, 1, s.scheduler.largestTile()+core.RowsSlack)}
}

func (s *Setup) turnover() *core.Turnover {
	s.needPlayback()
	if s.scheduler.turnover == nil {
		s.scheduler.turnover = s.scheduler.world.NewTurnover()
	}
	s.system().hooks.discard = append(s.system().hooks.discard, s.scheduler.turnover.Discard)
	return s.scheduler.turnover
}

// Mark dooms one row of the tile. Doing so twice is harmless.
func (d Deaths) Mark(t Tile, row int) {
	at := placeOf(t, d.rows.owner)
	if uint(row) >= uint(at.rows) {
		panic(fmt.Sprintf("scheduler: Mark of row %d in a tile of %d", row, at.rows))
	}
	table := at.table
	if at.bundled {
		spot := at.spots[at.spotsFrom+row]
		table, row = at.system.query.World().TablesByID()[spot.Table], int(spot.Row)
	} else {
		row += at.first
	}
	if table.ID() != core.NoTable {
		d.turnover.Mark(table, row/core.BlockRows, 1<<(row%core.BlockRows))
	}
}

// MarkAll dooms the rows of the tile for which dies is true. It returns their
// indexes, which last until its next call.
func (d Deaths) MarkAll(t Tile, dies []bool) []int32 {
	at := placeOf(t, d.rows.owner)
	if len(dies) != at.rows {
		panic(fmt.Sprintf("scheduler: MarkAll of %d rows in a tile of %d", len(dies), at.rows))
	}
	rows, n := (*d.rows.perWorker)[at.index], 0
	for i := 0; i < len(dies); {
		row := at.first + i
		end := min(core.BlockEnd(row)-at.first, len(dies))
		word := bitsOf(dies[i:end])
		if n = core.ListRows(rows, n, word, i); word != 0 && !at.bundled {
			d.turnover.Mark(at.table, row/core.BlockRows, word<<(row%core.BlockRows))
		}
		i = end
	}
	for i := 0; at.bundled && i < n; i++ {
		d.Mark(t, int(rows[i]))
	}
	return rows[:n]
}

// bitsOf packs up to 64 booleans.
func bitsOf(flags []bool) (word uint64) {
	bytes := core.ArrayOf(flags).Bytes()
	if len(bytes) < 64 {
		for i, flag := range bytes {
			word |= uint64(flag) << i
		}
		return word
	}
	// The product has the bits of eight bytes in its top one.
	eight := func(i int) uint64 { return binary.LittleEndian.Uint64(bytes[i:]) * 0x0102040810204080 >> 56 << i }
	return eight(0) | eight(8) | eight(16) | eight(24) | eight(32) | eight(40) | eight(48) | eight(56)
}

// A Nursery lets a step create entities in bulk, each from a T.
type Nursery[T any] struct {
	logs  *pagelog.Set[T]
	owner *system
}

// Births declares that a step creates entities with these components. The fields
// of T are their values, in the same order and without the tags:
//
//	type lamb struct {
//		Place vec
//		Food  float32
//	}
//	lambs := scheduler.Births[lamb](s, position, food, sheep)
//
// If just one component has a value, T may be its type. A one-to-many relation's value is its target.
//
// Newborns come at the end of the tier, before its commands, in the order of system
// names, tables and rows. In each table they take the rows and slots of the entities
// that [Deaths] has marked, under new handles, so a steady population moves nothing.
func Births[T any](s *Setup, components ...store.AnyComponent) Nursery[T] {
	sys, types := s.system(), make([]*core.Type, len(components))
	for i, c := range components {
		if types[i] = s.own(c); core.IsReader(c) {
			core.PanicReadOnly(types[i], "Births")
		}
	}
	s.turnover()
	logs := newLogs[T](sys)
	b, err := s.scheduler.world.NewBrood(reflect.TypeFor[T](), types, litters[T]{logs})
	if err != nil {
		s.Fail(fmt.Errorf("declares Births, where %w", err))
	}
	sys.broods = append(sys.broods, brood{b, types, logs.Reset})
	return Nursery[T]{logs, sys}
}

// In returns the list for a tile or task, valid for as long as that is.
func (n Nursery[T]) In(at Context) *Litter[T] {
	return (*Litter[T])(n.logs.Log(placeOf(at, n.owner).job))
}

// A Litter lists newborns.
type Litter[T any] pagelog.Log[T]

// Add creates one entity. For a result that does not depend on the size of
// tiles, add the children of one row before going on to the next.
func (l *Litter[T]) Add(child T) { (*pagelog.Log[T])(l).Push(child) }

// A Birth lets a kernel create one entity from its row.
type Birth[T any] Outbox[T]

// Add creates the entity. The frame fails if a row adds two to one Birth.
func (b *Birth[T]) Add(child T) { b.Value, b.Sent = child, b.Sent+1 }

// Port declares [Births] of the components.
func (*Birth[T]) Port(s *Setup, components []store.AnyComponent) Port[Birth[T]] {
	nursery := Births[T](s, components...)
	return newOutlet[Birth[T]](s, "adds twice to one Birth", func(t Tile, rows []Outbox[T], senders []int32) {
		litter := nursery.In(t)
		for _, i := range senders {
			litter.Add(rows[i].Value)
		}
	})
}

type brood struct {
	*core.Brood
	types []*core.Type
	reset func()
}

func (s *system) newbornTypes() (types []*core.Type) {
	for _, b := range s.broods {
		types = append(types, b.types...)
	}
	return types
}

type litters[T any] struct{ logs *pagelog.Set[T] }

func (l litters[T]) Litters() int       { return l.logs.Len() }
func (l litters[T]) Len(litter int) int { return l.logs.Log(litter).Len() }

func (l litters[T]) Deliver(litter int, to *core.Cradle) {
	for r := l.logs.Log(litter).Reader(); r.More(); {
		to.Take(core.ArrayOf(r.Next(len(r.Page()))))
	}
}

// thaw lets a step or a host change the world in the middle of a tier.
func (s *Scheduler) thaw() {
	if s.turnover != nil {
		s.turnover.Pin()
	}
	s.world.Thaw()
}

// applyTurnover applies the births and deaths that are waiting, in the name of one of the tier's systems.
func (s *Scheduler) applyTurnover(of *system) {
	if s.turnover == nil {
		return
	}
	var first *system
	s.broods = s.broods[:0]
	for _, sys := range s.tiers[of.tier] {
		if first == nil && (sys.kills || sys.broods != nil) {
			first = sys
		}
		for _, b := range sys.broods {
			s.broods = append(s.broods, b.Brood)
		}
	}
	if first == nil {
		return
	}
	s.home.system = first
	if s.frame.tracing {
		defer trace.StartRegion(context.Background(), "births and deaths").End()
	}
	if first.timers != nil {
		defer first.timers[0].stop(now())
	}
	if s.probe != nil {
		s.beginTurnover(s.tiers[of.tier])
		defer s.endTurnover(s.tiers[of.tier])
	}
	s.turnover.Apply(s.broods, s.frame.backward())
	for _, sys := range s.tiers[of.tier] {
		for _, b := range sys.broods {
			b.reset()
		}
	}
}
