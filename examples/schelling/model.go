package main

import (
	"cmp"

	"github.com/swath-ecs/swath/lattice"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

//go:generate go run -C ../../swathgen . ../examples/schelling

// A kind is 1 or 2. An empty cell has 0.
type kind uint8

//swath:kernel
func judge(unhappy *bool, near *lattice.Near[kind], wanted int32) {
	own, alike := near.At(0, 0), int32(0)
	for _, other := range near.Moore(1) {
		if other == own {
			alike++
		}
	}
	*unhappy = own != 0 && alike < wanted
}

type town struct {
	board   *lattice.Board
	kinds   *lattice.Field[kind]
	unhappy *lattice.Field[bool]
	moved   store.Resource[int]
}

func (t town) move(s *scheduler.Setup) scheduler.Step {
	mover, moved := lattice.Moves(s, t.board), scheduler.WritesResource(s, t.moved)
	kinds, unhappy := lattice.Writes(s, t.kinds), lattice.Reads(s, t.unhappy)
	return s.Task(func(task scheduler.Task) error {
		moves, kinds := mover.Scatter(task.Dice(0), unhappy.All()), kinds.All()
		for _, m := range moves {
			kinds[m.To], kinds[m.From] = kinds[m.From], 0
		}
		*moved = len(moves)
		return nil
	})
}

func newTown(w *store.World, side, agents int) (t town, err error) {
	shape := lattice.Shape{Width: side, Height: side, Periodic: true}
	homes, kinds := store.Register[lattice.Cell](w, "town.home"), store.Register[kind](w, "town.kind")
	t.moved = store.RegisterResource(w, "town.moved", 0)
	var errs [3]error
	t.board, errs[0] = lattice.NewBoard(homes, shape)
	t.kinds, errs[1] = lattice.Register(w, "town.kinds", shape, kind(0))
	t.unhappy, errs[2] = lattice.Register(w, "town.unhappy", shape, false)
	if err := cmp.Or(errs[:]...); err != nil {
		return t, err
	}
	dice := scheduler.Dice(w.Seed())
	for i := range agents {
		home, own := t.board.RandomEmpty(&dice), kind(1+i%2)
		w.Spawn(homes.Of(home), kinds.Of(own))
		t.kinds.Set(home, own)
	}
	return t, nil
}

func (t town) systems(wanted int32) []scheduler.System {
	return scheduler.Chain(judgeSystem(t.unhappy, t.kinds, scheduler.Const(wanted)), scheduler.System{Name: "move", Create: t.move})
}
