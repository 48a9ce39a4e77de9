package shadow

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/swath-ecs/swath/internal/wire"
)

type line = [lineSize]byte

const (
	lineSize  = 64
	chunkSize = 64 * lineSize // a line for each bit of a word
	pieceSize = 16 * chunkSize
)

// overwrite brings values [lo, hi) of an encoded copy up to date, and tells found which
// differed. It goes a piece at a time, so that those are still in the cache.
func overwrite(codec *wire.Codec, kept []byte, values wire.Values, lo, hi int, room *scratch, found func(indexes []uint32)) {
	size, _ := codec.Size()
	for size > 0 && lo < hi {
		end := min(lo+max(pieceSize/size, 1), hi)
		now, _ := codec.Encoded(values.Slice(lo, end), &room.encoded) // only references can fail
		indexes := appendDiffering(room.indexes[:0], kept[lo*size:end*size], now, size)
		for i, n := 0, 0; i < len(indexes); i += n {
			n = RunLength(indexes[i:])
			first := int(indexes[i])
			copy(kept[(lo+first)*size:], now[first*size:][:n*size])
		}
		for i := range indexes {
			indexes[i] += uint32(lo)
		}
		found(indexes)
		room.indexes, lo = indexes, end
	}
}

// A scratch is memory to reuse.
type scratch struct {
	encoded []byte
	indexes []uint32
}

// RunLength returns how many of the first numbers are consecutive.
func RunLength(numbers []uint32) int {
	n := 1
	for n < len(numbers) && numbers[n] == numbers[0]+uint32(n) {
		n++
	}
	return n
}

// appendDiffering appends the index of each value of that size which differs between a and b.
//
// Scattered changes would make any branch on the comparison hard to predict, and each wrong
// guess would stall the stream from memory. So lines are compared without one, and only those that differ are looked into.
func appendDiffering(indexes []uint32, a, b []byte, size int) []uint32 {
	differs := func(i uint32) bool { return !bytes.Equal(a[int(i)*size:][:size], b[int(i)*size:][:size]) }
	var next uint32 // the values before it are settled
	whole := len(a) / lineSize * lineSize
	for chunk := 0; chunk < whole; chunk += chunkSize {
		end := min(chunk+chunkSize, whole)
		for lines := differingLines(a[chunk:end], b[chunk:end]); lines != 0; lines &= lines - 1 {
			at := chunk + bits.TrailingZeros64(lines)*lineSize
			firstByte, lastByte := differingBytes((*line)(a[at:]), (*line)(b[at:]))
			first, last := uint32(at+firstByte)/uint32(size), uint32(at+lastByte)/uint32(size)
			if first >= next {
				indexes = append(indexes, first)
			}
			for i := first + 1; i <= last; i++ {
				if i == last || differs(i) {
					indexes = append(indexes, i)
				}
			}
			next = last + 1
		}
	}
	for i := max(next, uint32(whole/size)); int(i)*size < len(a); i++ {
		if differs(i) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func xor(a, b *line, word int) uint64 {
	return binary.LittleEndian.Uint64(a[8*word:]) ^ binary.LittleEndian.Uint64(b[8*word:])
}

// push shifts a mask down, and sets its top bit unless x is zero.
func push(mask, x uint64) uint64 { return mask>>1 | (x|-x)&(1<<63) }

// differingLines returns a bit for each line of a chunk that differs.
func differingLines(chunk, other []byte) (lines uint64) {
	other = other[:len(chunk)]
	for at := 0; at+lineSize <= len(chunk); at += lineSize {
		a, b := (*line)(chunk[at:at+lineSize]), (*line)(other[at:at+lineSize])
		lines = push(lines, xor(a, b, 0)|xor(a, b, 1)|xor(a, b, 2)|xor(a, b, 3)|xor(a, b, 4)|xor(a, b, 5)|xor(a, b, 6)|xor(a, b, 7))
	}
	return lines >> (64 - len(chunk)/lineSize)
}

// differingBytes returns the offsets of the first and the last byte in which two lines differ, as they must somewhere.
func differingBytes(a, b *line) (first, last int) {
	low := push(push(push(push(0, xor(a, b, 0)), xor(a, b, 1)), xor(a, b, 2)), xor(a, b, 3))
	high := push(push(push(push(0, xor(a, b, 4)), xor(a, b, 5)), xor(a, b, 6)), xor(a, b, 7))
	words := low>>60 | high>>56
	first, last = bits.TrailingZeros64(words)&7, (bits.Len64(words)-1)&7
	return 8*first + bits.TrailingZeros64(xor(a, b, first))/8, 8*last + (bits.Len64(xor(a, b, last))-1)/8
}
