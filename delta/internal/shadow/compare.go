package shadow

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

type line = [lineSize]byte

const (
	lineSize  = 64
	chunkSize = 64 * lineSize // a line for each bit of a word
)

// overwrite makes kept equal to now, and appends first plus the index of each value of that size which differed.
//
// Scattered changes would make any branch on the comparison hard to predict, and each
// wrong guess would stall the stream from memory. So the lines that differ are found without one.
func overwrite(kept, now []byte, size, first int, changed []uint32) []uint32 {
	whole := len(now) / lineSize * lineSize
	for chunk := 0; chunk < whole; chunk += chunkSize {
		end := min(chunk+chunkSize, whole)
		for lines := differingLines(kept[chunk:end], now[chunk:end]); lines != 0; lines &= lines - 1 {
			at := chunk + bits.TrailingZeros64(lines)*lineSize
			for {
				offset := firstDifference((*line)(kept[at:]), (*line)(now[at:]))
				if offset >= lineSize {
					break
				}
				changed = overwriteRun(kept, now, size, (at+offset)/size, first, changed)
			}
		}
	}
	for i := whole / size; i*size < len(now); i++ {
		if differs(kept, now, size, i) {
			changed = overwriteRun(kept, now, size, i, first, changed)
		}
	}
	return changed
}

func differs(kept, now []byte, size, i int) bool {
	return !bytes.Equal(kept[i*size:][:size], now[i*size:][:size])
}

// overwriteRun is overwrite from value lo, which differs, up to the first that does not.
func overwriteRun(kept, now []byte, size, lo, first int, changed []uint32) []uint32 {
	changed = append(changed, uint32(first+lo))
	hi := lo + 1
	for ; hi*size < len(now) && differs(kept, now, size, hi); hi++ {
		changed = append(changed, uint32(first+hi))
	}
	copy(kept[lo*size:hi*size], now[lo*size:])
	return changed
}

func xor(a, b *line, word int) uint64 {
	return binary.LittleEndian.Uint64(a[8*word:]) ^ binary.LittleEndian.Uint64(b[8*word:])
}

// nonzero returns 1 unless x is zero.
func nonzero(x uint64) uint { return uint((x | -x) >> 63) }

// differingLines returns a bit for each line of a chunk that differs.
func differingLines(kept, now []byte) (lines uint64) {
	kept = kept[:len(now)]
	for at := 0; at+lineSize <= len(now); at += lineSize {
		a, b := (*line)(kept[at:at+lineSize]), (*line)(now[at:at+lineSize])
		x := xor(a, b, 0) | xor(a, b, 1) | xor(a, b, 2) | xor(a, b, 3) | xor(a, b, 4) | xor(a, b, 5) | xor(a, b, 6) | xor(a, b, 7)
		lines = lines>>1 | (x|-x)&(1<<63)
	}
	return lines >> (64 - len(now)/lineSize)
}

// firstDifference returns the offset of the first byte that differs, or at least lineSize.
func firstDifference(a, b *line) int {
	words := nonzero(xor(a, b, 0)) | nonzero(xor(a, b, 1))<<1 | nonzero(xor(a, b, 2))<<2 | nonzero(xor(a, b, 3))<<3 |
		nonzero(xor(a, b, 4))<<4 | nonzero(xor(a, b, 5))<<5 | nonzero(xor(a, b, 6))<<6 | nonzero(xor(a, b, 7))<<7
	word := bits.TrailingZeros8(uint8(words))
	return 8*word + bits.TrailingZeros64(xor(a, b, word%8))/8
}
