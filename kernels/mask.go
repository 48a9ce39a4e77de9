package kernels

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/swath-ecs/swath/kernels/asm"
	"github.com/swath-ecs/swath/kernels/internal/isa"
)

// LessEqualVec sets mask[i] = src[i] <= vec[i%len(vec)]. See [AddVec] for vec.
func LessEqualVec[F Float](mask []bool, src []F, vec ...F) {
	checkLen("LessEqualVec", "mask and src", len(mask), len(src))
	if len(vec) == 3 && len(src)%3 == 0 {
		n := 3 * asm.Run(routine[F](isa.LessEqualVec3), len(src)/3, data(mask), data(src), data(vec), nil)
		for i := n; i < len(src); i += 3 {
			mask[i], mask[i+1], mask[i+2] = src[i] <= vec[0], src[i+1] <= vec[1], src[i+2] <= vec[2]
		}
		return
	}
	v := repeat4("LessEqualVec", len(src), vec)
	n := asm.Run(routine[F](isa.LessEqualVec4), len(src), data(mask), data(src), addr(&v), nil)
	for i := n; i < len(src); i++ {
		mask[i] = src[i] <= v[i&3]
	}
}

// Indices appends to dst[:0] the index of every true element of mask, in
// order, and returns the result. It allocates only if dst has too little
// capacity.
func Indices(dst []int32, mask []bool) []int32 {
	if len(mask) > math.MaxInt32 {
		panic(misuse("Indices", "length %d of mask does not fit an int32", len(mask)))
	}
	dst = dst[:0]
	rest, base := maskBytes(mask), int32(0)
	for ; len(rest) >= 32; rest, base = rest[32:], base+32 {
		a, b := binary.LittleEndian.Uint64(rest), binary.LittleEndian.Uint64(rest[8:])
		c, d := binary.LittleEndian.Uint64(rest[16:]), binary.LittleEndian.Uint64(rest[24:])
		if a|b|c|d == 0 {
			continue
		}
		for set := packBits(a) | packBits(b)<<8 | packBits(c)<<16 | packBits(d)<<24; set != 0; set &= set - 1 {
			dst = append(dst, base+int32(bits.TrailingZeros32(set)))
		}
	}
	for i, set := range rest {
		if set != 0 {
			dst = append(dst, base+int32(i))
		}
	}
	return dst
}

// packBits turns eight bytes, each 0 or 1, into eight bits. The multiplication
// moves byte i's bit to position 56+i, and no two partial products collide.
func packBits(bytes uint64) uint32 { return uint32(bytes * 0x0102040810204080 >> 56) }
