package shadow

import (
	"math"
	"math/bits"
	"slices"

	"github.com/swath-ecs/swath/internal/hugepage"
)

// Bits has a bit for each number. Those past its end are zero.
type Bits []uint64

// Has reports whether bit i is set.
func (b Bits) Has(i uint32) bool { return uint(i/64) < uint(len(b)) && b[i/64]>>(i%64)&1 != 0 }

func (b Bits) word(i int) uint64 {
	if i < len(b) {
		return b[i]
	}
	return 0
}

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
	if word == math.MaxUint64 {
		return AppendRange(list, uint32(first), 64)
	}
	for ; word != 0; word &= word - 1 {
		list = append(list, uint32(first+bits.TrailingZeros64(word)))
	}
	return list
}

// AppendRange appends n numbers from first on.
func AppendRange(list []uint32, first uint32, n int) []uint32 {
	start := len(list)
	list = slices.Grow(list, n)[:start+n]
	rest := list[start:]
	for ; len(rest) > 4; rest = rest[4:] {
		rest[0] = first
		rest[1] = first + 1
		rest[2] = first + 2
		rest[3] = first + 3
		first += 4
	}
	for i := range rest {
		rest[i] = first + uint32(i)
	}
	return list
}

// RunLength returns how many of the first numbers are consecutive.
func RunLength(numbers []uint32) int {
	n := 1
	for n < len(numbers) && numbers[n] == numbers[0]+uint32(n) {
		n++
	}
	return n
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

// A Set collects numbers. It notes which words of its bits are in use, so that
// a few numbers cost little however large they are. The zero Set is empty.
type Set struct {
	bits  Bits
	used  Bits     // a bit for each word of bits that may not be zero
	below []uint32 // for each word in use, the set's numbers in earlier ones
	list  []uint32 // the result of Sorted
}

// words yields each word that is in use, with its index, in order.
func (s *Set) words(yield func(index int, word uint64) bool) {
	for i, used := range s.used {
		for ; used != 0; used &= used - 1 {
			index := i*64 + bits.TrailingZeros64(used)
			if !yield(index, s.bits[index]) {
				return
			}
		}
	}
}

// Reset empties the set, and makes room for the numbers below limit.
func (s *Set) Reset(limit int) {
	for i := range s.words {
		s.bits[i] = 0
	}
	clear(s.used)
	s.bits = Resized(s.bits, max(len(s.bits), (limit+63)/64))
	s.used = Resized(s.used, (len(s.bits)+63)/64)
}

// Add adds i, and reports whether it is new.
func (s *Set) Add(i uint32) bool {
	if s.bits.Has(i) {
		return false
	}
	s.bits.Set(i)
	s.used.Set(i / 64)
	return true
}

// AddAll adds numbers, which may repeat.
func (s *Set) AddAll(numbers []uint32) {
	words, used := s.bits, s.used
	for _, i := range numbers {
		words.Set(i)
	}
	if len(numbers) > len(words) {
		s.findUsed()
		return
	}
	for _, i := range numbers {
		used.Set(i / 64)
	}
}

func (s *Set) findUsed() {
	for i, word := range s.bits {
		if word != 0 {
			s.used.Set(uint32(i))
		}
	}
}

// Keep removes the numbers that are not in a mask, and those that are in another set.
func (s *Set) Keep(mask Bits, except *Set) {
	for i, word := range s.words {
		s.bits[i] = word & mask.word(i) &^ except.bits.word(i)
	}
}

// Has reports whether i is in the set.
func (s *Set) Has(i uint32) bool { return s.bits.Has(i) }

// Empty reports whether the set has no number.
func (s *Set) Empty() bool {
	for _, word := range s.words {
		if word != 0 {
			return false
		}
	}
	return true
}

// Sorted returns the numbers in order, until the next call.
func (s *Set) Sorted() []uint32 {
	s.list = s.AppendAmong(s.list[:0], s.bits)
	return s.list
}

// AppendAmong appends the set's numbers that are in a mask, in order.
func (s *Set) AppendAmong(list []uint32, mask Bits) []uint32 {
	for i, word := range s.words {
		list = AppendBits(list, word&mask.word(i), i*64)
	}
	return list
}

// A Run is the numbers from First up to End, which is not among them.
type Run struct{ First, End uint32 }

// AppendRuns appends the set's longest runs, in order.
func (s *Set) AppendRuns(runs []Run) []Run {
	for i, word := range s.words {
		for word != 0 {
			var lo, hi int
			lo, hi, word = cutRun(word)
			run := Run{uint32(i*64 + lo), uint32(i*64 + hi)}
			if last := len(runs) - 1; last >= 0 && runs[last].End == run.First {
				runs[last].End = run.End
			} else {
				runs = append(runs, run)
			}
		}
	}
	return runs
}

// AppendValues appends the values of that size whose indexes are in the runs.
func AppendValues(b, values []byte, size int, runs []Run) []byte {
	for _, run := range runs {
		b = append(b, values[int(run.First)*size:int(run.End)*size]...)
	}
	return b
}

// cutRun returns the lowest run [lo, hi) of set bits in a word that has one, and the word without it.
func cutRun(word uint64) (lo, hi int, rest uint64) {
	carried := word + word&-word
	return bits.TrailingZeros64(word), bits.TrailingZeros64(carried), word & carried
}

// Rank returns the size of the set, and prepares Position until the set next changes.
func (s *Set) Rank() (size int) {
	s.below = Resized(s.below, len(s.bits))
	for i, word := range s.words {
		s.below[i] = uint32(size)
		size += bits.OnesCount64(word)
	}
	return size
}

// Position returns how many of the set's numbers are below i, which is one of them.
func (s *Set) Position(i uint32) int {
	return int(s.below[i/64]) + bits.OnesCount64(s.bits[i/64]&(1<<(i%64)-1))
}
