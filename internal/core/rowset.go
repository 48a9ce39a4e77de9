package core

import "math/bits"

// A rowSet is some of a table's rows. No bit is set past the table's length.
type rowSet struct {
	words []uint64 // one for each block, once any row has been in the set
	count int
}

func (s *rowSet) has(row int) bool {
	return s.count > 0 && s.words[uint(row)/BlockRows]>>(uint(row)%BlockRows)&1 != 0
}

// block returns the bits of a block's rows.
func (s *rowSet) block(b int) uint64 {
	if s.count == 0 {
		return 0
	}
	return s.words[b]
}

// upTo returns the bits of that many rows, or nil if the set is empty.
func (s *rowSet) upTo(rows int) []uint64 {
	if s.count == 0 {
		return nil
	}
	return s.words[:BlocksIn(rows)]
}

// put adds a row or takes it out.
func (s *rowSet) put(row int, in bool) {
	switch was := s.has(row); {
	case in && !was:
		s.flip(row, +1)
	case was && !in:
		s.flip(row, -1)
	}
}

// flip is put for a caller that knows how the count changes.
func (s *rowSet) flip(row, change int) {
	s.words[uint(row)/BlockRows] ^= 1 << (uint(row) % BlockRows)
	s.count += change
}

func (s *rowSet) putBlock(b int, word uint64) {
	s.count += bits.OnesCount64(word) - bits.OnesCount64(s.words[b])
	s.words[b] = word
}

// Within returns the bits of a block that stand for rows in [lo, hi), which must reach it.
func Within(block, lo, hi int) uint64 {
	first := block * BlockRows
	return ^uint64(0) << max(lo-first, 0) & (^uint64(0) >> max(first+BlockRows-hi, 0))
}

// RowsSlack is how far ListRows may write past the end of its list.
const RowsSlack = 2

// ListRows writes first plus the position of each set bit from list[n] on, and returns the new
// length. The first two are written even if there are none, which spares sparse words a branch.
func ListRows(list []int32, n int, word uint64, first int) int {
	end := n + bits.OnesCount64(word)
	list[n], word = int32(first+bits.TrailingZeros64(word)), word&(word-1)
	list[n+1], word = int32(first+bits.TrailingZeros64(word)), word&(word-1)
	for n += RowsSlack; word != 0; n++ {
		list[n], word = int32(first+bits.TrailingZeros64(word)), word&(word-1)
	}
	return end
}
