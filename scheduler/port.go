package scheduler

import (
	"fmt"
	"slices"

	"github.com/swath-ecs/swath/kernels"
	"github.com/swath-ecs/swath/store"
)

// A Port is a column that is no component: the scheduler fills it before a
// kernel runs on a tile, and acts on it afterwards. The systems that swathgen
// writes get one from the Port method of each parameter that has such a method:
// [Dice], [Self], [Dies], [Outbox], [Total], [Least] and [Greatest].
type Port[T any] struct {
	rows        Buffer[T]
	fill, flush func(Tile, []T)
}

func newPort[T any](s *Setup, fill, flush func(Tile, []T)) Port[T] {
	return Port[T]{Scratch[T](s, 1), fill, flush}
}

// In returns the tile's rows, as they start.
func (p Port[T]) In(t Tile) []T {
	rows := p.rows.In(t)
	p.fill(t, rows)
	return rows
}

// Flush acts on what has been written to the rows.
func (p Port[T]) Flush(t Tile) {
	if p.flush != nil {
		p.flush(t, p.rows.In(t))
	}
}

// once refuses a second port of a kind that a row can have only one of.
func (s *Setup) once(port string) {
	if slices.Contains(s.ports, port) {
		s.Fail(fmt.Errorf("takes %s twice; use one parameter", port))
	}
	s.ports = append(s.ports, port)
}

func zeroRows[T any](_ Tile, rows []T) { clear(rows) }

// Self tells a kernel the entity of its row.
type Self struct{ Entity store.Entity }

// Port gives each row its entity.
func (*Self) Port(s *Setup) Port[Self] {
	return newPort(s, func(t Tile, rows []Self) { copy(entitiesOf(rows), t.Entities()) }, nil)
}

// Dies lets a kernel destroy the entity of its row, by setting it to true. The
// entity goes at the end of the system's tier.
type Dies bool

// Port queues the destruction of the rows that die.
func (*Dies) Port(s *Setup) Port[Dies] {
	s.once("Dies")
	commands, dying := s.Commands(), newBuffer[int32](s, 1, s.scheduler.maxScratchRows())
	return newPort(s, zeroRows, func(t Tile, rows []Dies) {
		entities, buffer := t.Entities(), commands.In(t)
		for _, row := range kernels.Indices(dying.In(t), maskOf(rows)) {
			buffer.Destroy(entities[row])
		}
	})
}

// An Outbox lets a kernel emit one event from its row.
type Outbox[T any] struct {
	Event T
	Full  bool
}

// Emit sends the event. It panics if the row has sent one through this outbox already.
func (o *Outbox[T]) Emit(event T) {
	if o.Full {
		panic("scheduler: a row emits twice through one Outbox")
	}
	o.Event, o.Full = event, true
}

// Port emits e for the rows whose outboxes are full.
func (*Outbox[T]) Port(s *Setup, e Event[T]) Port[Outbox[T]] {
	emitter := Emits(s, e)
	return newPort(s, zeroRows, func(t Tile, rows []Outbox[T]) {
		for i := range rows {
			if rows[i].Full {
				emitter.Emit(t, rows[i].Event)
			}
		}
	})
}
