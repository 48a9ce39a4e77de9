package lattice

import (
	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// A Mover lets a task move entities, and keeps their board up to date as it does.
type Mover struct {
	board *Board
	cells scheduler.Updater[Cell]

	moves, crowds []Move
	empty         []Cell
}

// A Move is one entity's change of cell.
type Move struct{ From, To Cell }

// Moves declares that a task reads b, and moves the entities on it.
func Moves(s *scheduler.Setup, b *Board) *Mover {
	return &Mover{board: b, cells: scheduler.Updates(s, b.cells)}
}

// Move puts e on a cell, whoever else is there, or takes it off the board if
// the cell is [Nowhere]. It reports whether e is alive and has the component.
func (m *Mover) Move(e store.Entity, to Cell) bool {
	b, t := m.board, m.board.core()
	if to != Nowhere {
		b.shape.mustHave(to)
	}
	if !t.World().Frozen() {
		return b.cells.Set(e, to)
	}
	cell := core.Find[Cell](t, e)
	if cell == nil {
		return false
	}
	unlisted := b.movesUnlisted(e, *cell, to)
	if !unlisted {
		b.Refresh()
	}
	t.StampEntity(e)
	b.edits.Store(t.NoteEdit())
	*cell = to
	if !unlisted {
		b.refile(e)
	}
	return true
}

// movesUnlisted follows a move in the vacancy alone, and reports whether that was enough.
func (b *Board) movesUnlisted(e store.Entity, from, to Cell) bool {
	b.learn(knowsVacancy)
	if b.asked.Load() {
		b.asked.Store(false)
		b.moves = 0
	}
	b.moves++
	listed := b.known.Load() == knowsAll
	if listed && (!b.busy() || b.crowded()) || to != from && to != Nowhere && b.taken.has(to) || !b.core().World().Enabled(e) {
		return false
	}
	if listed {
		b.known.Store(knowsVacancy)
	}
	b.ranked = false
	if b.shape.has(from) {
		b.taken.release(from)
	}
	if to != Nowhere {
		b.taken.take(to)
	}
	return true
}

// ranksByCell returns the rank of the entity on each cell that is taken. No two may share one.
func (b *Board) ranksByCell() []int32 {
	epoch := b.core().World().Epoch()
	if b.ranked && b.rankedAt == epoch {
		return b.rankOn
	}
	if b.rankOn == nil {
		b.rankOn = core.NewPlain[int32](b.shape.Len())
	}
	rankOn, rank := b.rankOn, int32(0)
	for rows := range b.query.Tables() {
		for _, c := range b.cells.Read(rows) {
			if uint(c) < uint(len(rankOn)) {
				rankOn[c] = rank
			}
			rank++
		}
	}
	b.ranked, b.rankedAt = true, epoch
	return rankOn
}

// A roster is the cells of a board's entities by rank, open for writing.
type roster struct {
	typ   *core.Type
	ranks *core.Ranks
	whole []Cell // if they are one column
}

// openRoster begins a batch of moves, which must keep the board's vacancy right.
func (b *Board) openRoster() roster {
	t, query := b.core(), (*core.Query)(b.query)
	if t.World().Frozen() {
		t.StampAll()
		b.edits.Store(t.NoteEdit())
	} else {
		// An exclusive step may be in a transaction, which must record the rows.
		core.NewLineup[Cell](t, query, true)
	}
	r := roster{typ: t, ranks: query.Ranks()}
	if table := r.ranks.Whole(); table != nil {
		r.whole = core.Whole[Cell](t, table.ID())
	}
	return r
}

func (r *roster) at(rank int) *Cell {
	if rank < len(r.whole) {
		return &r.whole[rank]
	}
	return r.find(rank)
}

func (r *roster) find(rank int) *Cell {
	table, row := r.ranks.Locate(rank)
	return &core.Whole[Cell](r.typ, table.ID())[row]
}
