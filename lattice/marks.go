package lattice

import (
	"encoding/binary"
	"math/bits"

	"github.com/swath-ecs/swath/internal/core"
)

// findMarked returns a move from each marked cell that is taken, in order.
func (m *Mover) findMarked(marked []bool) []Move {
	taken, marks := &m.board.taken, core.ArrayOf(marked).Bytes()
	m.moves = core.Resize(m.moves, taken.count)
	moves, found := m.moves, 0
	for i, word := range taken.words {
		for word &= packMarks(marks[64*i:]); word != 0; word &= word - 1 {
			moves[found].From = Cell(64*i + bits.TrailingZeros64(word))
			found++
		}
	}
	return moves[:found]
}

// packMarks turns the first 64 booleans into bits, so that no branch depends on one of them.
func packMarks(marks []byte) (word uint64) {
	if len(marks) < 64 {
		for i, mark := range marks {
			word |= uint64(mark) << i
		}
		return word
	}
	// The product gathers the low bit of every byte in the top byte.
	const gather = 0x0102040810204080
	for at, group := 0, (*[64]byte)(marks); at < 64; at += 8 {
		word = word>>8 | binary.LittleEndian.Uint64(group[at:at+8])*gather&(0xff<<56)
	}
	return word
}
