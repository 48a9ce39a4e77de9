package shadow

import (
	"math/bits"
	"slices"

	"github.com/swath-ecs/swath/internal/hugepage"
)

// Bits has a bit for each number. Those past its end are zero.
type Bits []uint64

// Has reports whether bit i is set.
func (b Bits) Has(i uint32) bool { return uint(i/64) < uint(len(b)) && b[i/64]>>(i%64)&1 != 0 }

// Set sets bit i, which must be within b.
func (b Bits) Set(i uint32) { b[i/64] |= 1 << (i % 64) }

// AppendTo appends the numbers of the set bits, in order.
func (b Bits) AppendTo(list []uint32) []uint32 {
	for i, word := range b {
		list = AppendBits(list, word, i*64)
	}
	return list
}

// AppendBits appends first plus the position of each set bit.
func AppendBits(list []uint32, word uint64, first int) []uint32 {
	for ; word != 0; word &= word - 1 {
		list = append(list, uint32(first+bits.TrailingZeros64(word)))
	}
	return list
}

// Resized returns s with length n. What it gains is zero.
func Resized[S ~[]T, T any](s S, n int) S {
	if n <= len(s) {
		return s[:n]
	}
	if n <= cap(s) {
		clear(s[len(s):n])
		return s[:n]
	}
	grown := make(S, n, max(n, cap(s)+cap(s)/2))
	hugepage.Advise(grown)
	copy(grown, s)
	return grown
}

// A Set collects numbers, and takes time in proportion to how many there are. The zero Set is empty.
type Set struct {
	bits  Bits
	list  []uint32
	below []uint32 // for each word that has a bit, the set's numbers in earlier ones
}

// Reset empties the set, and makes room for the numbers below limit.
func (s *Set) Reset(limit int) {
	for _, i := range s.list {
		s.bits[i/64] = 0
	}
	s.list = s.list[:0]
	s.bits = Resized(s.bits, max(len(s.bits), (limit+63)/64))
}

// Add adds i, and reports whether it is new.
func (s *Set) Add(i uint32) bool {
	if s.bits.Has(i) {
		return false
	}
	s.bits.Set(i)
	s.list = append(s.list, i)
	return true
}

// Has reports whether i is in the set.
func (s *Set) Has(i uint32) bool { return s.bits.Has(i) }

// Len returns the size of the set.
func (s *Set) Len() int { return len(s.list) }

// Sorted returns the numbers in order, until the set next changes.
func (s *Set) Sorted() []uint32 {
	// Sorting takes about as long for a number as reading the bits does for this many words.
	const wordsPerNumber = 16
	switch {
	case slices.IsSorted(s.list):
	case len(s.list) < len(s.bits)/wordsPerNumber:
		slices.Sort(s.list)
	default:
		s.list = s.readBits()
	}
	return s.list
}

// AppendAmong appends the set's numbers that are in a mask, in no particular order.
func (s *Set) AppendAmong(list []uint32, mask Bits) []uint32 {
	if len(s.list) > len(mask) {
		for i, word := range mask {
			list = AppendBits(list, word&s.bits[i], i*64)
		}
		return list
	}
	for _, i := range s.list {
		if mask.Has(i) {
			list = append(list, i)
		}
	}
	return list
}

// Rank prepares Position, once the set is sorted.
func (s *Set) Rank() {
	s.below = Resized(s.below, len(s.bits))
	for position, i := range slices.Backward(s.list) {
		s.below[i/64] = uint32(position)
	}
}

// Position returns how many of the set's numbers are below i, which is one of them.
func (s *Set) Position(i uint32) int {
	return int(s.below[i/64]) + bits.OnesCount64(s.bits[i/64]&(1<<(i%64)-1))
}

// readBits is Bits.AppendTo in the list's memory. It writes three numbers for each word whether
// or not that has so many, since a branch on the count of a sparse word is hard to predict.
func (s *Set) readBits() []uint32 {
	const always = 3
	list, n := slices.Grow(s.list, always)[:len(s.list)+always], 0
	for i, word := range s.bits {
		first, count, out := uint32(i*64), bits.OnesCount64(word), (*[always]uint32)(list[n:])
		out[0], word = first+uint32(bits.TrailingZeros64(word)), word&(word-1)
		out[1], word = first+uint32(bits.TrailingZeros64(word)), word&(word-1)
		out[2], word = first+uint32(bits.TrailingZeros64(word)), word&(word-1)
		if word != 0 {
			AppendBits(list[:n+always], word, i*64)
		}
		n += count
	}
	return list[:n]
}
