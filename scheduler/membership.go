package scheduler

import (
	"math/bits"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/scheduler/internal/command"
	"github.com/swath-ecs/swath/scheduler/internal/pagelog"
	"github.com/swath-ecs/swath/store"
)

// An Optional shows a kernel a component that the entity of its row may lack, such as a status.
// A plain step can use [store.Optional] instead.
type Optional[T any] struct {
	Value T // zero unless it is found
	Found bool
}

// Port gives each row its own value of c. It counts as [LooksUp] of c.
func (*Optional[T]) Port(s *Setup, c store.Readable[T]) Port[Optional[T]] {
	typ, reader := s.own(c), LooksUp(s, c)
	return NewPort(s, func(t Tile, rows []Optional[T]) {
		if !t.at.bundled {
			fillOptionals(rows, typ, t.at)
			return
		}
		for i, e := range t.Entities() {
			rows[i].Value, rows[i].Found = reader.Get(e)
		}
	}, nil)
}

func fillOptionals[T any](rows []Optional[T], t *core.Type, at *place) {
	clear(rows)
	values, end := core.Slice[T](t, at.tableID, at.first, at.rows), at.first+at.rows
	for b := at.first / core.BlockRows; b*core.BlockRows < end; b++ {
		for word := t.Block(at.table, b) & core.Within(b, at.first, end); word != 0; word &= word - 1 {
			i := b*core.BlockRows + bits.TrailingZeros64(word) - at.first
			rows[i] = Optional[T]{values[i], true}
		}
	}
}

// A Gain lets a kernel give the entity of its row a component, or a new value for it.
type Gain[T any] Outbox[T]

// Add gives the value at the end of the system's tier. Of several, the last counts.
func (g *Gain[T]) Add(value T) { g.Value, g.Sent = value, 1 }

// Port queues [CommandBuffer.Add] of c for the rows that gain it. Those follow the step's
// own commands, and those of the Gain and [Loses] parameters before this one.
func (*Gain[T]) Port(s *Setup, c store.Component[T]) Port[Gain[T]] {
	type gift struct {
		to    store.Entity
		value T
	}
	s.changeable(c, "Gain")
	gifts := queuedAfter(s, func(b *command.Buffer, g *gift) { b.Add(g.to, c.Of(g.value)) })
	return newOutlet[Gain[T]](s, "", func(t Tile, rows []Outbox[T], senders []int32) {
		for _, i := range senders {
			gifts.Log(t.at.job).Push(gift{t.Entities()[i], rows[i].Value})
		}
	})
}

// Loses lets a kernel take a component from the entity of its row, by setting it to
// true. The component goes at the end of the system's tier.
type Loses bool

// Port queues [CommandBuffer.Remove] of c for the rows that lose it, in the order that [Gain.Port] describes.
func (*Loses) Port(s *Setup, c store.AnyComponent) Port[Loses] {
	typ := s.changeable(c, "Loses")
	losers := queuedAfter(s, func(b *command.Buffer, e *store.Entity) { b.Remove(*e, typ) })
	return NewPort(s, zeroRows, func(t Tile, rows []Loses) {
		for lo := 0; lo < len(rows); lo += core.BlockRows {
			for word := bitsOf(maskOf(rows[lo:min(lo+core.BlockRows, len(rows))])); word != 0; word &= word - 1 {
				losers.Log(t.at.job).Push(t.Entities()[lo+bits.TrailingZeros64(word)])
			}
		}
	})
}

// queuedAfter returns logs whose items become commands when the step has ended.
// Queued by each tile, those of two ports would be in an order that depends on the size of tiles.
func queuedAfter[T any](s *Setup, queue func(*command.Buffer, *T)) *pagelog.Set[T] {
	sys := s.system()
	logs, last := newLogs[T](sys), s.lastCommands()
	sys.hooks.after = append(sys.hooks.after, func() {
		for page := range logs.Pages {
			for i := range page {
				queue(last.buffer(), &page[i])
			}
		}
		logs.Reset()
	})
	return logs
}

// changeable returns the type of a component that a port adds or removes.
func (s *Setup) changeable(c store.AnyComponent, port string) *core.Type {
	t := core.Writable(s.own(c), c, port)
	s.scheduler.world.OwnComponent(t)
	return t
}
