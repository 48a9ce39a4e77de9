package lattice

import (
	"encoding/binary"
	"math/bits"

	"github.com/swath-ecs/swath/internal/core"
)

// findMarked returns a move for each entity on a marked cell, with its rank in place of To.
func (m *Mover) findMarked(marked []bool) []Move {
	b, found, rank := m.board, 0, 0
	m.marks = packMarks(m.marks, marked)
	m.moves = core.Resize(m.moves, b.query.Len())
	for rows := range b.query.Tables() {
		found += selectMarked(m.moves[found:], b.cells.Read(rows), m.marks, rank)
		rank += rows.Len()
	}
	return m.moves[:found]
}

// packMarks turns booleans into bits, which stay in cache while entities look at them in no order.
func packMarks(packed []uint64, marked []bool) []uint64 {
	// The product gathers the low bit of every byte in the top byte.
	const gather = 0x0102040810204080
	marks, whole := core.ArrayOf(marked).Bytes(), len(marked)/64
	packed = core.Resize(packed, whole+1)
	for i := range whole {
		var word uint64
		for at, group := 0, (*[64]byte)(marks[64*i:]); at < 64; at += 8 {
			word = word>>8 | binary.LittleEndian.Uint64(group[at:at+8])*gather&(0xff<<56)
		}
		packed[i] = word
	}
	packed[whole] = 0
	for i, mark := range marks[64*whole:] {
		packed[whole] |= uint64(mark) << i
	}
	return packed
}

// selectMarked looks up many marks before it acts on any. No CPU could predict a branch on
// each, and a store whose address depends on one would hold up the next.
func selectMarked(moves []Move, cells []Cell, marks []uint64, firstRank int) (found int) {
	for first := 0; first < len(cells); first += 64 {
		group := cells[first:min(first+64, len(cells))]
		for picked := marksAt(group, marks); picked != 0; picked &= picked - 1 {
			i := bits.TrailingZeros64(picked)
			moves[found] = Move{group[i], Cell(firstRank + first + i)}
			found++
		}
	}
	return found
}

// marksAt returns a bit for each of up to 64 cells. It is apart so that its loop stays in registers.
//
//go:noinline
func marksAt(cells []Cell, marks []uint64) (picked uint64) {
	for _, c := range cells {
		picked >>= 1
		if at := uint(uint32(c) / 64); at < uint(len(marks)) {
			picked |= marks[at] >> (c & 63) << 63
		}
	}
	return picked >> (64 - len(cells))
}
