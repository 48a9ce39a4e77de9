package lattice

import (
	"fmt"
	"math/bits"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/scheduler"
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
	moves, crowded := m.findMarked(marked), b.crowded()
	if len(m.empty) == 0 || len(moves) == 0 {
		return nil
	}
	if crowded {
		return m.scatterCrowds(dice, moves)
	}
	m.scatterSingles(dice, moves)
	return moves
}

// crowded reports whether any cell has two entities. The board must know its vacancy.
func (b *Board) crowded() bool {
	return b.known.Load() == knowsAll && b.lists.count > b.taken.count
}

// findMarked returns a move for each entity on a marked cell, with its rank in place of To.
func (m *Mover) findMarked(marked []bool) []Move {
	b, found, rank := m.board, 0, 0
	m.moves = core.Resize(m.moves, b.query.Len()+1)
	for rows := range b.query.Tables() {
		found += selectMarked(m.moves[found:], b.cells.Read(rows), marked, rank)
		rank += rows.Len()
	}
	return m.moves[:found]
}

// selectMarked does not branch on the marks, which no CPU can predict.
func selectMarked(moves []Move, cells []Cell, marked []bool, firstRank int) (found int) {
	for i, c := range cells {
		if uint(c) < uint(len(marked)) {
			moves[found] = Move{c, Cell(firstRank + i)}
			found += oneIf(marked[c])
		}
	}
	return found
}

func oneIf(b bool) int {
	if b {
		return 1
	}
	return 0
}

// drawTwo returns numbers below m and n from one draw. No chance is off by more than 2⁻⁶⁴.
func drawTwo(dice *scheduler.Dice, m, n int) (belowM, belowN int) {
	first, rest := bits.Mul64(dice.Uint64(), uint64(m))
	second, _ := bits.Mul64(rest, uint64(n))
	return int(first), int(second)
}

// scatterSingles knows that each move empties a cell, and so needs no lists of occupants.
func (m *Mover) scatterSingles(dice *scheduler.Dice, moves []Move) {
	b := m.board
	roster, empty, taken, random := b.openRoster(), m.empty, b.taken.words, *dice
	b.known.Store(knowsVacancy)
	for i := range moves {
		turn, choice := drawTwo(&random, len(moves)-i, len(empty))
		mover, to := moves[i+turn], empty[choice]
		moves[i+turn] = moves[i]
		moves[i] = Move{mover.From, to}
		empty[choice] = mover.From
		*roster.at(int(mover.To)) = to
		taken[uint32(mover.From)/64] ^= 1 << (uint32(mover.From) % 64)
		taken[uint32(to)/64] ^= 1 << (uint32(to) % 64)
	}
	*dice = random
}

// scatterCrowds is for a board on which a move need not empty a cell, so the empty ones can run out.
func (m *Mover) scatterCrowds(dice *scheduler.Dice, moves []Move) []Move {
	b, empty := m.board, m.empty
	roster := b.openRoster()
	for i := range moves {
		if len(empty) == 0 {
			return moves[:i]
		}
		turn, choice := drawTwo(dice, len(moves)-i, len(empty))
		mover, to := moves[i+turn], empty[choice]
		moves[i+turn] = moves[i]
		moves[i] = Move{mover.From, to}
		*roster.at(int(mover.To)) = to
		b.refile(roster.ranks.At(int(mover.To)))
		if empty[choice] = mover.From; b.taken.has(mover.From) {
			empty[choice] = empty[len(empty)-1]
			empty = empty[:len(empty)-1]
		}
	}
	return moves
}
