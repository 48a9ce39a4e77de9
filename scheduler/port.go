package scheduler

import (
	"fmt"
	"slices"

	"github.com/swath-ecs/swath/store"
)

// A Port is a column that is no component: the scheduler fills it before a
// kernel runs on a tile, and acts on it afterwards. The systems that swathgen
// writes get one from the Port method of each parameter that has such a method:
// [Dice], [Self], [Dies], [Birth], [Optional], [Gain], [Loses], [Outbox], [Effect],
// [Other], [Parent], [Total], [Least] and [Greatest].
type Port[T any] struct {
	rows        Buffer[T]
	fill, flush func(Tile, []T)
}

// NewPort is for the Port method of a type of your own. Fill sets a tile's rows before the
// kernel runs, and flush, unless nil, acts on them afterwards. Both run on several goroutines at once.
func NewPort[T any](s *Setup, fill, flush func(Tile, []T)) Port[T] {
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
	return NewPort(s, func(t Tile, rows []Self) { copy(entitiesOf(rows), t.Entities()) }, nil)
}

// Dies lets a kernel destroy the entity of its row, by setting it to true. The
// entity goes at the end of the system's tier.
type Dies bool

// Port marks the rows that die, as [Deaths.MarkAll] does.
func (*Dies) Port(s *Setup) Port[Dies] {
	s.once("Dies")
	deaths := s.Deaths()
	return NewPort(s, zeroRows, func(t Tile, rows []Dies) { deaths.MarkAll(t, maskOf(rows)) })
}

// An Other shows a kernel the value that another entity has.
type Other[T any] struct {
	Value T // zero unless it is found
	Found bool
}

// Port gives each row the value of c on the entity that the row's own value of via
// names, such as the target of a relation. It counts as [LooksUp] of c.
func (*Other[T]) Port(s *Setup, via store.Readable[store.Entity], c store.Readable[T]) Port[Other[T]] {
	entities, reader := Reads(s, via), LooksUp(s, c)
	values, found := Scratch[T](s, 1), Scratch[bool](s, 1)
	return NewPort(s, func(t Tile, rows []Other[T]) {
		values, found := values.In(t), found.In(t)
		reader.GetEach(entities.In(t), values, found)
		for i := range rows {
			rows[i] = Other[T]{values[i], found[i]}
		}
	}, nil)
}
