package lattice

import (
	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/mix"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// Settle returns a system that moves entities to the cells that they claim, all at once.
//
// A claim counts only if its cell is empty when the system begins. Of several claims
// to one cell, each wins with the same chance. The others stay where they are.
// The lots depend on the world's seed, the frame number, the system's name and the
// entity, and not on the order of rows. The claims are left as they are.
//
//go:noinline
func Settle(name string, b *Board, claims store.Readable[Cell]) scheduler.System {
	return scheduler.System{Name: name, Create: func(s *scheduler.Setup) scheduler.Step {
		st := &settlement{mover: Moves(s, b), claims: scheduler.LooksUp(s, claims), claimants: s.Query(store.With(b.cells, claims))}
		if err := checkMemory("settling claims on a board of "+b.shape.String(), 4*float64(b.shape.Len())); err != nil {
			s.Fail(err)
		}
		st.leaderOn = core.NewPlain[int32](b.shape.Len())
		return s.Task(st.run)
	}}
}

type settlement struct {
	mover     *Mover
	claims    store.Reader[Cell]
	claimants *store.Query

	leaders  []claim // the best claim so far to each cell that has any
	leaderOn []int32 // by cell, its place in leaders plus one; zero between frames
}

type claim struct {
	entity store.Entity
	lot    uint64
	cell   Cell
}

func (st *settlement) run(t scheduler.Task) error {
	key, b, claimants := t.Dice(0).Uint64(), st.mover.board, st.claimants.Len()
	b.learn(knowsVacancy)
	st.leaders = core.Resize(st.leaders, claimants)[:0]
	for rows := range st.claimants.Tables() {
		entities, claims := rows.Entities(), st.claims.Read(rows)
		for lo := 0; lo < len(claims); lo += batch {
			st.enterBatch(key, entities[lo:], claims[lo:min(lo+batch, len(claims))])
		}
	}
	for _, winner := range st.leaders {
		st.leaderOn[winner.cell] = 0
	}
	// After many moves the board is quicker to read every cell than to follow each.
	many := len(st.leaders) > b.taken.count/8+b.taken.cells/1024
	for _, winner := range st.leaders {
		if many {
			st.mover.cells.Set(winner.entity, winner.cell)
		} else {
			st.mover.Move(winner.entity, winner.cell)
		}
	}
	return nil
}

// enterBatch enters the claims to empty cells. It finds them first, so that their cache misses overlap.
func (st *settlement) enterBatch(key uint64, entities []store.Entity, claims []Cell) {
	var rows [batch]int
	var leaders [batch]*int32
	vacancies, n := Vacancies(st.mover.board.taken.words), 0
	for i, c := range claims {
		if vacancies.Empty(c) {
			rows[n], leaders[n] = i, &st.leaderOn[c]
			n++
		}
	}
	core.Prefetch(leaders[:n])
	for _, i := range rows[:n] {
		// Distinct entities get distinct lots, since the hash can be inverted.
		st.enter(claim{entities[i], mix.Hash(key + uint64(entities[i])*mix.Gamma), claims[i]})
	}
}

func (st *settlement) enter(c claim) {
	switch at := st.leaderOn[c.cell]; {
	case at == 0:
		st.leaders = append(st.leaders, c)
		st.leaderOn[c.cell] = int32(len(st.leaders))
	case c.lot < st.leaders[at-1].lot:
		st.leaders[at-1] = c
	}
}
