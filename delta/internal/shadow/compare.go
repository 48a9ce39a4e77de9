package shadow

import (
	"bytes"
	"encoding/binary"
	"math/bits"

	"github.com/swath-ecs/swath/internal/wire"
	"github.com/swath-ecs/swath/store"
)

type line = [lineSize]byte

const (
	lineSize  = 64
	chunkSize = 64 * lineSize // a line for each bit of a word
	pieceSize = 16 * chunkSize
)

// A difference has a bit for each of some values that differ within one block.
type difference struct {
	block int
	mask  uint64
}

// A scratch is what one comparison leaves to the next.
type scratch struct {
	encoded     []byte
	differences []difference
	dense       bool // many values of the last piece differed, so those of the next may too
}

// overwrite brings values [lo, hi) of an encoded copy up to date, and tells found which differed, in order.
// It goes a piece at a time, so that those are still in the cache. A block must begin at lo.
func overwrite(codec *wire.Codec, kept []byte, values wire.Values, lo, hi int, room *scratch, found func([]difference)) {
	size, _ := codec.Size()
	if size == 0 {
		return
	}
	// The first piece is one block, which shows how the rest is best compared.
	blocks := 1
	for lo < hi {
		end := min(lo+blocks*store.BlockRows, hi)
		now, _ := codec.Encoded(values.Slice(lo, end), &room.encoded) // only references can fail
		piece := kept[lo*size : end*size]
		if room.dense || size >= lineSize {
			room.differences = overwriteByValues(room.differences[:0], piece, now, lo, size)
		} else {
			room.differences = overwriteByLines(room.differences[:0], piece, now, lo, size)
		}
		room.dense = countOf(room.differences)*valuesPerDifference > end-lo
		found(room.differences)
		lo, blocks = end, max(pieceSize/store.BlockRows/size, 1)
	}
}

// Looking into a line that differs takes about as long as comparing this many values.
const valuesPerDifference = 16

func countOf(differences []difference) (count int) {
	for _, d := range differences {
		count += bits.OnesCount64(d.mask)
	}
	return count
}

// overwriteByValues copies now to kept, and appends the differences. The first of their values has the index lo.
func overwriteByValues(differences []difference, kept, now []byte, lo, size int) []difference {
	for block := lo / store.BlockRows; len(now) > 0; block++ {
		n := min(store.BlockRows*size, len(now))
		if mask := differingValues(kept[:n], now[:n], size); mask != 0 {
			copy(kept, now[:n])
			differences = append(differences, difference{block, mask})
		}
		kept, now = kept[n:], now[n:]
	}
	return differences
}

// overwriteByLines is overwriteByValues for when few values differ.
//
// Scattered changes would make any branch on the comparison hard to predict, and each wrong
// guess would stall the stream from memory. So lines are compared without one, and only those that differ are looked into.
func overwriteByLines(differences []difference, kept, now []byte, lo, size int) []difference {
	note := func(i uint32) {
		index := uint(lo) + uint(i)
		differences = append(differences, difference{int(index / store.BlockRows), 1 << (index % store.BlockRows)})
	}
	var next uint32 // the values before it are settled
	whole := len(now) / lineSize * lineSize
	for chunk := 0; chunk < whole; chunk += chunkSize {
		end := min(chunk+chunkSize, whole)
		for lines := differingLines(kept[chunk:end], now[chunk:end]); lines != 0; lines &= lines - 1 {
			at := chunk + bits.TrailingZeros64(lines)*lineSize
			for changed := overwriteLine((*line)(kept[at:]), (*line)(now[at:])); changed != 0; {
				i := uint32(at+bits.TrailingZeros64(changed)) / uint32(size)
				if i >= next {
					note(i)
				}
				next = i + 1
				changed &^= bitsBelow(int(next)*size - at)
			}
		}
	}
	for i := max(next, uint32(whole/size)); int(i)*size < len(now); i++ {
		if at := int(i) * size; !bytes.Equal(kept[at:at+size], now[at:at+size]) {
			note(i)
		}
	}
	copy(kept[whole:], now[whole:])
	return differences
}

func xor(a, b *line, word int) uint64 {
	return binary.LittleEndian.Uint64(a[8*word:]) ^ binary.LittleEndian.Uint64(b[8*word:])
}

// push shifts a mask down, and sets its top bit unless x is zero.
func push(mask, x uint64) uint64 { return mask>>1 | (x|-x)&(1<<63) }

// differingLinesGeneric returns a bit for each line of a chunk that differs.
func differingLinesGeneric(chunk, other []byte) (lines uint64) {
	other = other[:len(chunk)]
	for at := 0; at+lineSize <= len(chunk); at += lineSize {
		a, b := (*line)(chunk[at:at+lineSize]), (*line)(other[at:at+lineSize])
		lines = push(lines, xor(a, b, 0)|xor(a, b, 1)|xor(a, b, 2)|xor(a, b, 3)|xor(a, b, 4)|xor(a, b, 5)|xor(a, b, 6)|xor(a, b, 7))
	}
	return lines >> (64 - len(chunk)/lineSize)
}

// overwriteLineGeneric copies now to kept, and returns a bit for each byte that differed.
func overwriteLineGeneric(kept, now *line) (changed uint64) {
	const (
		lowBits = 0x7f7f7f7f7f7f7f7f
		gather  = 0x0002040810204081 // multiplies the top bit of each byte into the top byte
	)
	for word := range lineSize / 8 {
		x := xor(kept, now, word)
		topBits := (x | (x&lowBits + lowBits)) &^ lowBits
		changed |= topBits * gather >> 56 << (8 * word)
	}
	*kept = *now
	return changed
}
