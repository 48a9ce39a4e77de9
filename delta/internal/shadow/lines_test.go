package shadow

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
)

func TestLinesAreComparedAsByteByByte(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	for round := range 2000 {
		offset, length := round%17, (1+round%64)*lineSize
		kept, now := make([]byte, offset+length)[offset:], make([]byte, length)
		for i := range kept {
			kept[i] = byte(dice.Uint32())
		}
		copy(now, kept)
		for range dice.IntN(40) {
			now[dice.IntN(length)] ^= 1 << dice.IntN(8)
		}
		var lines, firstLine uint64
		for i := range now {
			if now[i] != kept[i] {
				lines |= 1 << (i / lineSize)
				firstLine |= 1 << i // nothing past the first line
			}
		}
		check.Equal(t, "lines", differingLines(kept, now), lines)
		check.Equal(t, "lines in Go", differingLinesGeneric(kept, now), lines)
		for _, overwrite := range []func(kept, now *line) uint64{overwriteLine, overwriteLineGeneric} {
			copied := bytes.Clone(kept)
			check.Equal(t, "bytes", overwrite((*line)(copied), (*line)(now)), firstLine)
			check.Slice(t, "the line", copied[:lineSize], now[:lineSize]...)
			check.Slice(t, "what follows it", copied[lineSize:], kept[lineSize:]...)
		}
	}
}
