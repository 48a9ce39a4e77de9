package lattice

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// Scatter moves the entities on the marked cells, one after another in random order,
// each to a random cell that is empty when its turn comes. There is a mark for each
// cell. If no cell is empty, nobody moves.
//
// It returns the moves in order, so that values in fields can follow them.
// The slice lasts until the mover's next call.
func (m *Mover) Scatter(dice *scheduler.Dice, marked []bool) []Move {
	b := m.board
	if len(marked) != b.shape.Len() {
		panic(fmt.Sprintf("lattice: Scatter with %d marks on a board of %v", len(marked), b.shape))
	}
	b.learn(knowsVacancy)
	m.empty = b.taken.listEmpty(m.empty)
	moves := m.findMarked(marked)
	if len(m.empty) == 0 || len(moves) == 0 {
		return nil
	}
	if b.crowded() {
		return m.scatterCrowds(dice, moves)
	}
	m.scatterSingles(dice, moves)
	return moves
}

// crowded reports whether any cell has two entities. The board must know its vacancy.
func (b *Board) crowded() bool {
	return b.known.Load() == knowsAll && b.lists.count > b.taken.count
}

// below returns a number in [0, n). No chance is off by more than 2⁻⁶⁴.
func below(dice *scheduler.Dice, n int) int {
	i, _ := bits.Mul64(dice.Uint64(), uint64(n))
	return int(i)
}

func shuffle(dice *scheduler.Dice, moves []Move) {
	random := *dice
	for i, move := range moves {
		j := below(&random, i+1)
		moves[i] = moves[j]
		moves[j] = move
	}
	*dice = random
}

// batch is how many moves go through one stage of scatterSingles before the next.
const batch = 256

// scatterSingles knows that each move empties a cell, and so needs no lists of occupants.
// It works in stages, so that the cache misses of each overlap. Until a move is made, its To is the entity's rank.
func (m *Mover) scatterSingles(dice *scheduler.Dice, moves []Move) {
	b := m.board
	rankOn, roster := b.ranksByCell(), b.openRoster()
	b.known.Store(knowsVacancy)
	for i, move := range moves {
		moves[i].To = Cell(rankOn[move.From])
	}
	shuffle(dice, moves)
	var targets [batch]Cell
	var homes [batch]*Cell
	var ranks [batch]*int32
	for some := range slices.Chunk(moves, batch) {
		for i, move := range some {
			homes[i] = roster.at(int(move.To))
		}
		core.Prefetch(homes[:len(some)])
		tradeCells(dice, some, m.empty, targets[:len(some)])
		for i, to := range targets[:len(some)] {
			ranks[i] = &rankOn[to]
		}
		core.Prefetch(ranks[:len(some)])
		for i, to := range targets[:len(some)] {
			*homes[i], *ranks[i], some[i].To = to, int32(some[i].To), to
		}
		b.taken.follow(some)
	}
}

// tradeCells takes a random empty cell for each move, and leaves the move's own in its place.
func tradeCells(dice *scheduler.Dice, moves []Move, empty, targets []Cell) {
	random := *dice
	for i, move := range moves {
		choice := &empty[below(&random, len(empty))]
		targets[i] = *choice
		*choice = move.From
	}
	*dice = random
}

// scatterCrowds is for a board on which a move need not empty a cell, so the empty ones can run out.
// Until a move is made, its To is the entity's index.
func (m *Mover) scatterCrowds(dice *scheduler.Dice, byCell []Move) []Move {
	b, empty := m.board, m.empty
	moves := core.Resize(m.crowds, b.lists.count)[:0]
	for _, move := range byCell {
		b.lists.each(move.From, func(e store.Entity) bool {
			moves = append(moves, Move{move.From, Cell(e.Index())})
			return true
		})
	}
	m.crowds = moves
	shuffle(dice, moves)
	for i, move := range moves {
		if len(empty) == 0 {
			return moves[:i]
		}
		choice := below(dice, len(empty))
		moves[i].To = empty[choice]
		m.Move(b.lists.slots[move.To].entity, empty[choice])
		if b.Empty(move.From) {
			empty[choice] = move.From
		} else {
			empty[choice] = empty[len(empty)-1]
			empty = empty[:len(empty)-1]
		}
	}
	return moves
}
