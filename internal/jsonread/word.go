package jsonread

import (
	"encoding/binary"
	"math/bits"
)

// The functions here look at eight bytes at a time, which spares a loop over a
// short token its mispredicted exit.

// ones times a byte repeats the byte.
const ones = 0x0101010101010101

// below marks the bytes of w that are less than c. Only the first mark is sure.
func below(w, c uint64) uint64 { return (w - c*ones) &^ w & (0x80 * ones) }

// equal is below for the bytes that are c.
func equal(w, c uint64) uint64 { return below(w^(c*ones), 1) }

func firstMarked(marks uint64) int { return bits.TrailingZeros64(marks) >> 3 }

// stringStop returns the index of the first quote, backslash or control
// character from data[i] on, or at least len(data) if there is none.
func stringStop(data []byte, i int) int {
	for ; i+8 <= len(data); i += 8 {
		w := binary.LittleEndian.Uint64(data[i:])
		if marks := equal(w, '"') | equal(w, '\\') | below(w, ' '); marks != 0 {
			return i + firstMarked(marks)
		}
	}
	for i < len(data) && data[i] != '"' && data[i] != '\\' && data[i] >= ' ' {
		i++
	}
	return i
}

// pastNumbers returns an index from i on that passes no quote or bracket.
// Brackets have bit 6 set, unlike digits, commas and white space.
func pastNumbers(data []byte, i int) int {
	for ; i+8 <= len(data); i += 8 {
		w := binary.LittleEndian.Uint64(data[i:])
		if marks := equal(w, '"') | w&(0x40*ones); marks != 0 {
			return i + firstMarked(marks)
		}
	}
	return i
}

var tens = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

// digits appends the digits from data[i] on to n, and returns their end.
func digits(data []byte, i int, n uint64) (int, uint64) {
	for i+8 <= len(data) {
		w := binary.LittleEndian.Uint64(data[i:]) ^ ('0' * ones)
		count := firstMarked((w + 0x76*ones | w) & (0x80 * ones)) // of bytes below 10
		// Shift out the rest, then join the digits in twos, fours and eights.
		w <<= uint(64 - 8*count)
		w = (w*10 + w>>8) & 0x00ff00ff00ff00ff
		w = (w*100 + w>>16) & 0x0000ffff0000ffff
		w = (w*10000 + w>>32) & 0xffffffff
		if i, n = i+count, n*tens[count]+w; count < 8 {
			return i, n
		}
	}
	for ; i < len(data) && data[i]-'0' <= 9; i++ {
		n = n*10 + uint64(data[i]-'0')
	}
	return i, n
}
