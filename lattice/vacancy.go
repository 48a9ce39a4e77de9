package lattice

import (
	"math/bits"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/store"
)

// A vacancy has a bit for each cell that is taken. The bits past the last cell are set.
type vacancy struct {
	words        []uint64
	cells, count int
}

func newVacancy(cells int) vacancy { return vacancy{words: make([]uint64, cells/64+1), cells: cells} }

func (v *vacancy) reset() {
	clear(v.words)
	v.words[v.cells/64] = ^uint64(0) << (v.cells % 64)
}

func (v *vacancy) has(c Cell) bool { return v.words[uint32(c)/64]>>(uint32(c)%64)&1 != 0 }

// set leaves the count to recount.
func (v *vacancy) set(c Cell) { v.words[uint32(c)/64] |= 1 << (uint32(c) % 64) }

func (v *vacancy) recount() {
	v.count = v.cells
	for _, word := range v.words {
		v.count -= bits.OnesCount64(^word)
	}
}

func (v *vacancy) take(c Cell) {
	if !v.has(c) {
		v.set(c)
		v.count++
	}
}

// release empties a cell that is taken.
func (v *vacancy) release(c Cell) {
	v.words[uint32(c)/64] &^= 1 << (uint32(c) % 64)
	v.count--
}

// follow applies moves that each empty one cell and take another.
func (v *vacancy) follow(moves []Move) {
	words := v.words
	for _, m := range moves {
		words[uint32(m.From)/64] ^= 1 << (uint32(m.From) % 64)
		words[uint32(m.To)/64] ^= 1 << (uint32(m.To) % 64)
	}
}

// random depends only on which cells are taken, so a loaded world draws the same ones.
func (v *vacancy) random(dice store.Chooser) Cell {
	empty := v.cells - v.count
	if empty == 0 {
		return Nowhere
	}
	// Guessing takes cells/empty tries, each as dear as counting about 16 words.
	if v.cells/empty <= 4+len(v.words)/16 {
		for {
			if c := Cell(dice.IntN(v.cells)); !v.has(c) {
				return c
			}
		}
	}
	return v.nthEmpty(dice.IntN(empty))
}

func (v *vacancy) nthEmpty(n int) Cell {
	i := 0
	for ; n >= bits.OnesCount64(^v.words[i]); i++ {
		n -= bits.OnesCount64(^v.words[i])
	}
	empty := ^v.words[i]
	for range n {
		empty &= empty - 1
	}
	return Cell(i*64 + bits.TrailingZeros64(empty))
}

// listEmpty returns the empty cells in order, in the memory of list if that is enough.
func (v *vacancy) listEmpty(list []Cell) []Cell {
	list = core.Resize(list, v.cells-v.count)
	n := 0
	for i, word := range v.words {
		for empty := ^word; empty != 0; empty &= empty - 1 {
			list[n] = Cell(i*64 + bits.TrailingZeros64(empty))
			n++
		}
	}
	return list
}
