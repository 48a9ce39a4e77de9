package lattice

import (
	"fmt"
	"iter"
	"sync"
	"sync/atomic"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/gotype"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// A Board knows which entities stand on each cell. An entity's cell is an ordinary
// component, which may be written in any way, and the board follows it as an index
// does. A disabled entity stands on no cell, nor does one whose value is outside the lattice.
//
// A step that reads a board declares so with [scheduler.Setup.Consults] or [Moves].
type Board struct {
	_     gotype.Machinery
	shape Shape
	cells store.Component[Cell]
	query *store.Query
	stop  func()

	taken vacancy
	lists occupants

	rankOn   []int32 // by cell
	ranked   bool    // no entity has changed cells since, but through rankOn
	rankedAt uint64  // the world's epoch

	// Many moves cost less without the lists, unless somebody asks for those.
	moves int // since the lists were last made or asked for
	asked atomic.Bool

	mu      sync.Mutex     // lets concurrent readers catch up once
	known   atomic.Int32   // a knowledge
	mark    atomic.Uint64  // views up to this tick have been read
	edits   atomic.Uint64  // how many of the type's edits have been
	pending []store.Entity // those that watchers have reported since
}

// A knowledge says how much of a board is right, unless the component has been written unseen.
type knowledge = int32

const (
	knowsNothing    knowledge = iota
	knowsVacancy              // which cells are taken, and that none is taken twice
	knowsButPending           // everything, but for the pending entities
	knowsAll
)

// maxPending is the number of reported entities past which all are read instead.
const maxPending = 1024

// NewBoard returns a board for the entities that have the component. It is an
// error if the shape makes no sense or is too large.
func NewBoard(cells store.Component[Cell], shape Shape) (*Board, error) {
	if err := shape.check(); err != nil {
		return nil, err
	}
	// A cell takes a bit, the head of a list, a rank, and a place among the empty cells.
	if err := checkMemory(fmt.Sprintf("a board of %v", shape), 12.125*float64(shape.Len())); err != nil {
		return nil, err
	}
	t := (*core.Type)(cells.Type())
	w := (*store.World)(t.LiveWorld())
	b := &Board{shape: shape, cells: cells, query: w.View().Query(store.With(cells)), taken: newVacancy(shape.Len())}
	b.stop = t.Watch(&core.Watcher{Touched: b.note, Opened: b.note, Bytes: b.bytes})
	core.Attached[boardShapes](t.LiveWorld()).Store(t, shape)
	return b, nil
}

// Close stops the board from following the component. It must not be used afterwards.
func (b *Board) Close() {
	b.stop()
	b.known.Store(knowsNothing)
	b.query, b.taken, b.lists, b.rankOn, b.pending = nil, vacancy{}, occupants{}, nil, nil
}

// Shape returns the shape that the board was made with.
func (b *Board) Shape() Shape { return b.shape }

// Empty reports whether c is a cell on which nobody stands.
func (b *Board) Empty(c Cell) bool {
	b.learn(knowsVacancy)
	return Vacancies(b.taken.words).Empty(c)
}

// Vacancies tell a kernel which cells of a board are empty. It gets them from [Board.Vacancies].
// The words are for compiled code to reach; use [Vacancies.Empty].
type Vacancies []uint64

// Empty is [Board.Empty].
func (v Vacancies) Empty(c Cell) bool {
	word := uint32(c) / 64
	return uint(word) < uint(len(v)) && v[word]>>(uint32(c)%64)&1 == 0
}

// Vacancies is a [scheduler.Input] that shows a kernel the board. It counts as [scheduler.Setup.Consults].
func (b *Board) Vacancies(s *scheduler.Setup) func(scheduler.Tile) Vacancies {
	s.Consults(vacancyIndex{b})
	return func(scheduler.Tile) Vacancies { return b.taken.words }
}

// A vacancyIndex is a board that need not know who stands where.
type vacancyIndex struct{ *Board }

func (v vacancyIndex) Refresh() { v.learn(knowsVacancy) }

// On yields the entities on c, in the order of their indexes. The loop may move
// the current entity, but no other that is on c.
func (b *Board) On(c Cell) iter.Seq[store.Entity] {
	return func(yield func(store.Entity) bool) {
		if !b.asked.Load() {
			b.asked.Store(true)
		}
		if b.Refresh(); b.shape.has(c) {
			b.lists.each(c, yield)
		}
	}
}

// RandomEmpty returns an empty cell, each with the same chance, or [Nowhere] if there is none.
func (b *Board) RandomEmpty(dice store.Chooser) Cell {
	b.learn(knowsVacancy)
	return b.taken.random(dice)
}

// DerivesFrom makes the board a [scheduler.Index].
func (b *Board) DerivesFrom() []*store.Type { return []*store.Type{b.cells.Type()} }

// Refresh brings the board up to date, as every read does.
func (b *Board) Refresh() { b.learn(knowsAll) }

func (b *Board) core() *core.Type { return (*core.Type)(b.cells.Type()) }

func (b *Board) bytes() (used, reserved int64) {
	used = int64(len(b.taken.words))*8 + int64(len(b.rankOn))*4 + b.lists.bytes()
	return used, used + int64(cap(b.pending))*8
}

// note hears of a change to one entity.
func (b *Board) note(e store.Entity) {
	if b.known.Load() < knowsButPending || len(b.pending) == maxPending {
		b.known.Store(knowsNothing)
		return
	}
	b.pending = append(b.pending, e)
	b.known.Store(knowsButPending)
}

// writtenUnseen reports whether the component may have changed without a word to watchers.
func (b *Board) writtenUnseen() bool {
	t := b.core()
	uninstalled := t.World() == nil
	return uninstalled || t.ViewedSince(core.Tick(b.mark.Load())) || t.Edits() != b.edits.Load()
}

func (b *Board) knows(needed knowledge) bool {
	known := b.known.Load()
	return (known == knowsAll || known == needed) && !b.writtenUnseen()
}

// learn makes sure of knowsVacancy or knowsAll.
func (b *Board) learn(needed knowledge) {
	if !b.knows(needed) {
		b.catchUp(needed)
	}
}

func (b *Board) catchUp(needed knowledge) {
	b.mu.Lock()
	defer b.mu.Unlock()
	t := b.core()
	w := t.LiveWorld()
	known, unseen := b.known.Load(), b.writtenUnseen()
	switch {
	case b.query == nil:
		panic(fmt.Sprintf("lattice: a board of %q is used after Close", t.Name()))
	case b.knows(needed):
		return
	case unseen || known == knowsNothing:
		b.known.Store(knowsNothing)
		known = knowsVacancy
		// Changes that were reported one by one are likely to go on, and only the lists can follow those.
		if crowded := b.findTaken(); crowded || !unseen && !b.busy() || needed == knowsAll {
			b.findOccupants()
			known = knowsAll
		}
		b.moves = 0
	case known == knowsVacancy:
		// Other readers may be at the vacancy, which stays as it is.
		b.findOccupants()
		known = knowsAll
	default:
		for _, e := range b.pending {
			b.refile(e)
		}
		known = knowsAll
	}
	b.pending = b.pending[:0]
	// The mark also makes a loop in progress stamp its views again when it ends.
	b.mark.Store(uint64(w.Mark()))
	b.edits.Store(t.Edits())
	b.known.Store(known)
}

// findTaken reads every entity's cell, and reports whether any two are the same.
func (b *Board) findTaken() (crowded bool) {
	b.ranked = false
	b.taken.reset()
	standing, cells := 0, uint(b.shape.Len())
	for rows := range b.query.Tables() {
		for _, c := range b.cells.Read(rows) {
			if uint(c) < cells {
				b.taken.set(c)
				standing++
			}
		}
	}
	b.taken.recount()
	return standing > b.taken.count
}

// busy reports whether there have been enough moves to pay for making the lists anew.
func (b *Board) busy() bool { return b.moves > b.taken.count/16+b.taken.cells/256 }

func (b *Board) findOccupants() {
	b.moves = 0
	b.lists.reset(b.shape.Len(), len(b.core().World().Slots().List))
	for rows := range b.query.Tables() {
		entities := rows.Entities()
		for i, c := range b.cells.Read(rows) {
			if b.shape.has(c) {
				b.lists.slots[entities[i].Index()] = occupant{entity: entities[i], cell: c}
			}
		}
	}
	b.lists.linkAll()
}

// refile moves e to the list that it now belongs in, if any.
func (b *Board) refile(e store.Entity) {
	b.ranked = false
	c, _ := b.cells.Get(e)
	stands := b.query.Contains(e) && b.shape.has(c)
	// The slot may have passed to another entity, which is reported too.
	if filed := b.lists.at(e); filed.entity == e || filed.entity != 0 && stands {
		if emptied := b.lists.remove(filed); emptied {
			b.taken.release(filed.cell)
		}
	}
	if stands {
		b.lists.add(e, c)
		b.taken.take(c)
	}
}
