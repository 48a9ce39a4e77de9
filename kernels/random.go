package kernels

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/swath-ecs/swath/internal/floats"
	"github.com/swath-ecs/swath/internal/isa"
	"github.com/swath-ecs/swath/internal/mix"
	"github.com/swath-ecs/swath/kernels/asm"
)

// Random sets dst[i] to a number uniform in [0, 1) that depends only on key
// and counters[i]. With entities as counters, each entity gets the same number
// whatever its row, tile or worker. Change the key for each further draw; keys
// that differ by one give unrelated numbers.
//
// A float32 is a multiple of 2⁻²³ and a float64 of 2⁻⁵². They come from a keyed
// hash, which is no use for secrets.
func Random[F Float, C ~uint64](dst []F, key uint64, counters []C) {
	checkLen("Random", "dst and counters", len(dst), len(counters))
	dst = dst[:len(counters)]
	keys := keysOf(key)
	n := asm.Run(routine[F](isa.Random), len(dst), data(dst), data(counters), addr(&keys), nil)
	for i := n; i < len(dst); i++ {
		x := spread(scramble(uint64(counters[i]), keys[0], keys[1]))
		if floats.Is32[F]() {
			dst[i] = F(int32(x>>9)) * 0x1p-23
		} else {
			high := spread(scramble(uint64(counters[i]), keys[0]>>32, keys[1]>>32))
			dst[i] = F(int64(high)<<20|int64(x>>12)) * 0x1p-52
		}
	}
}

// Sample picks each counter with the given chance, appends the indexes of those
// picked to dst[:0] in order, and returns the result. It allocates only if dst
// has too little capacity. A chance of 1 or more picks all, and one of 0 or
// less, or NaN, none.
//
// As with [Random], a counter's luck depends only on itself and key: raising
// the chance adds to the picks.
func Sample[C ~uint64](dst []int32, key uint64, counters []C, chance float64) []int32 {
	if len(counters) > math.MaxInt32 {
		panic(misuse("Sample", "length %d of counters does not fit an int32", len(counters)))
	}
	dst = dst[:0]
	// Rounding at random keeps even a chance far below 2⁻³² right on average.
	winners := math.Floor(float64(chance*0x1p32) + float64(float64(mix.Fold(key, 2)>>44)*0x1p-20))
	if winners >= 1<<32 {
		for i := range counters {
			dst = append(dst, int32(i))
		}
	} else if winners >= 1 {
		return sample(dst, keysOf(key), counters, int32(int64(winners)+math.MinInt32))
	}
	return dst
}

// sample appends the index of each counter whose hash is less than limit.
func sample[C ~uint64](dst []int32, keys [2]uint64, counters []C, limit int32) []int32 {
	done := 0
	for {
		var picked [256]byte // a bit for each counter
		rest := counters[done:]
		n := asm.Run(routine[float32](isa.Sample), min(len(rest)/8, len(picked)), addr(&picked), data(rest), addr(&keys), addr(&limit))
		for i := 0; i < n; i += 8 {
			for set := binary.LittleEndian.Uint64(picked[i:]); set != 0; set &= set - 1 {
				dst = append(dst, int32(done+8*i+bits.TrailingZeros64(set)))
			}
		}
		if done += 8 * n; n < len(picked) || done == len(counters) {
			break
		}
	}
	for i := done; i < len(counters); i++ {
		if int32(scramble(uint64(counters[i]), keys[0], keys[1])) < limit {
			dst = append(dst, int32(i))
		}
	}
	return dst
}

func keysOf(key uint64) [2]uint64 { return [2]uint64{mix.Fold(key, 0), mix.Fold(key, 1)} }

// scramble hashes a counter under the low halves of two keys. It multiplies
// 32-bit words because AVX2 and NEON can multiply no wider ones. The factors are
// those of Chris Wellons's triple32.
func scramble(counter, first, second uint64) uint32 {
	x := uint32(counter^first) * 0xed5ad4bb
	x = (x ^ x>>16 ^ uint32(counter>>32)) * 0xac4c1b51
	return (x ^ x>>15 ^ uint32(second)) * 0x31848bab
}

// spread makes the lower bits of a hash as good as the top ones.
func spread(x uint32) uint32 { return (x ^ x>>14) * 0xed5ad4bb }
