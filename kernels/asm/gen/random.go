package main

import "github.com/swath-ecs/swath/swathgen/internal/vec"

// abreast vectors are hashed side by side, as each step waits for the last.
const abreast = 4

// A scrambler is the twin of scramble in package kernels. A float64 lane is two
// words, each hashed under its own half of the keys.
type scrambler struct {
	*builder
	keys, factors []vec.Reg
}

func newScrambler(b *builder, keys stream) scrambler {
	return scrambler{
		b, []vec.Reg{b.splat(keys.ptr, 0), b.splat(keys.ptr, 8)},
		[]vec.Reg{b.Bits(vec.I32, 0xed5ad4bb), b.Bits(vec.I32, 0xac4c1b51), b.Bits(vec.I32, 0x31848bab)},
	}
}

func (s scrambler) foldBits(x vec.Reg, by int) vec.Reg {
	return s.op(vec.Xor, x, s.Shift(vec.Shr, vec.I32, x, by))
}

func (s scrambler) round(x, input vec.Reg, factor int) vec.Reg {
	return s.Op(vec.Mul, vec.I32, s.op(vec.Xor, x, input), s.factors[factor])
}

// scramble hashes the current group of counters.
func (s scrambler) scramble(counters stream) []vec.Reg {
	s.fetchAhead(counters)
	x := vec.Each(abreast, func(i int) vec.Reg {
		low, high := s.halves(counters, i)
		return s.round(s.foldBits(s.round(low, s.keys[0], 0), 16), high, 1)
	})
	return vec.Each(abreast, func(i int) vec.Reg { return s.round(s.foldBits(x[i], 15), s.keys[1], 2) })
}

// halves returns the low and high halves of the 64-bit numbers that go with
// the i'th vector of the current group, each in every word of its lane.
func (s scrambler) halves(counters stream, i int) (low, high vec.Reg) {
	if s.lane == vec.F32 {
		first, second := s.get(counters, 2*i), s.get(counters, 2*i+1)
		return s.op(vec.Even, first, second), s.op(vec.Odd, first, second)
	}
	x := s.get(counters, i)
	low, high = s.Shift(vec.Shl, s.lane, x, 32), s.Shift(vec.Shr, s.lane, x, 32)
	return s.op(vec.Or, low, s.Shift(vec.Shr, s.lane, low, 32)), s.op(vec.Or, high, s.Shift(vec.Shl, s.lane, high, 32))
}

var random = description{"Random", []param{floats("dst", 1), {name: "counters", bytes: 8}, fixed("keys")}, func(b *builder, p []stream) {
	s, one := newScrambler(b, p[2]), b.number(1)
	signAndExponent := map[vec.Type]int{vec.F32: 9, vec.F64: 12}[b.lane]
	b.group *= abreast
	b.loop(1, func() {
		for i, x := range s.scramble(p[1]) {
			x = b.Op(vec.Mul, vec.I32, s.foldBits(x, 14), s.factors[0])
			b.put(p[0], i, b.sub(b.op(vec.Or, b.Shift(vec.Shr, b.lane, x, signAndExponent), one), one))
		}
	})
}}

// An item of sample is eight counters, which give one byte of bits.
var sample = description{"Sample", []param{{name: "bits", bytes: 1}, {name: "counters", bytes: 64}, fixed("keys"), fixed("limit")}, func(b *builder, p []stream) {
	s, limit := newScrambler(b, p[2]), b.scalar(p[3], 0)
	b.group = b.lanes * abreast / 8
	b.loop(1, func() {
		hashes := s.scramble(p[1])
		picked := func(i int) vec.Reg { return b.Op(vec.Less, vec.I32, hashes[i], limit) }
		for i := 0; i < abreast; i++ {
			store := vec.Instr{Op: vec.StoreBits, A: p[0].ptr, Imm: int64(i * b.lanes / 8), B: picked(i)}
			if b.lanes < 8 {
				i++
				store.C = picked(i)
			}
			b.Do(store)
		}
	})
}}
