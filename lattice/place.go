package lattice

import (
	"cmp"
	"slices"

	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// Place returns a system that moves each entity that is [Nowhere], such as a newborn,
// to a random empty cell. They go in the order of their indexes, and once the board is full the rest stay.
// The terms narrow which entities it places.
//
//go:noinline
func Place(name string, b *Board, terms ...store.Term) scheduler.System {
	terms = append(slices.Clone(terms), store.With(b.cells))
	return scheduler.System{Name: name, Create: func(s *scheduler.Setup) scheduler.Step {
		mover, candidates := Moves(s, b), s.Query(terms...)
		var waiting []store.Entity
		return s.Task(func(t scheduler.Task) error {
			waiting = b.appendHomeless(waiting[:0], candidates)
			slices.SortFunc(waiting, func(a, b store.Entity) int { return cmp.Compare(a.Index(), b.Index()) })
			dice := t.Dice(0)
			for _, e := range waiting {
				mover.Move(e, b.RandomEmpty(dice))
			}
			return nil
		})
	}}
}

func (b *Board) appendHomeless(entities []store.Entity, among *store.Query) []store.Entity {
	for rows := range among.Tables() {
		for i, c := range b.cells.Read(rows) {
			if c == Nowhere {
				entities = append(entities, rows.Entities()[i])
			}
		}
	}
	return entities
}
