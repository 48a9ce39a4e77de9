package backend

import (
	"fmt"

	"github.com/swath-ecs/swath/swathgen/internal/vec"
)

var x86Widenings = map[vec.Op]string{
	vec.WidenSigned: "VPMOVSXDQ", vec.WidenMask: "VPMOVSXDQ", vec.WidenUnsigned: "VPMOVZXDQ",
	vec.WidenFloat: "VCVTPS2PD", vec.WidenToFloat: "VCVTDQ2PD",
}

func (s x86Selector) shuffle(in vec.Instr) reg {
	t := in.Type
	switch {
	case in.Op == vec.WidenMask && s.evex:
		return s.define(vec.Mask, instr{text: [...]string{"KMOVB {1}, {0}", "KSHIFTRW $8, {1}, {0}"}[in.Imm]}, in.A)
	case in.Op <= vec.WidenMask:
		return s.vector(x86Widenings[in.Op]+" {1h}, {0}", s.half(in.A, int(in.Imm)))
	case in.Op == vec.NarrowFloat:
		return s.narrow(s.either("VCVTPD2PSY", "VCVTPD2PS"), in)
	case in.Op == vec.NarrowToInt:
		return s.narrow(s.either("VCVTTPD2DQY", "VCVTTPD2DQ"), in)
	case in.Op == vec.NarrowMask && s.evex:
		return s.define(vec.Mask, instr{text: "KUNPCKBW {1}, {2}, {0}"}, in.A, in.B)
	case in.Op == vec.NarrowMask:
		return s.interleave(vec.Instr{Op: vec.Even, A: in.A, B: in.B})
	case in.Op == vec.Blend && s.evex:
		return s.choose(t, s.constant(vec.Mask, s.repeat(2, uint64(in.Imm))), in.B, in.A)
	case in.Op == vec.Blend:
		return s.define(vec.Vector, s.reading(2, t, fmt.Sprintf("VBLENDP%s $%#x, {2}, {1}, {0}", floatLetter(t), in.Imm)), in.A, in.B)
	case in.Op == vec.PermuteBy:
		return s.define(vec.Vector, instr{text: "VPERMD {2}, {1}, {0}", memory: 2}, in.B, in.A)
	case in.Op == vec.Permute && in.B != 0:
		return s.permuteTwo(in, func(i int) int { return int(in.Data[i]) })
	case in.Op == vec.Permute:
		return s.permute(t, in.A, in.Data)
	}
	return s.interleave(in)
}

// half returns a register that begins with that half of x.
func (s x86Selector) half(x reg, half int) reg {
	if half == 0 {
		return x
	}
	return s.vector(s.either("VEXTRACTF128", "VEXTRACTF64X4")+" $1, {1}, {0h}", x)
}

func (s x86Selector) narrow(mnemonic string, in vec.Instr) reg {
	low, high := s.vector(mnemonic+" {1}, {0h}", in.A), s.vector(mnemonic+" {1}, {0h}", in.B)
	return s.vector(s.either("VINSERTF128", "VINSERTF64X4")+" $1, {2h}, {1}, {0}", low, high)
}

func (s x86Selector) permute(t vec.Type, x reg, order string) reg {
	if len(order) == 4 {
		return s.define(vec.Vector, instr{text: fmt.Sprintf("VPERMPD $%#x, {1}, {0}", order[0]|order[1]<<2|order[2]<<4|order[3]<<6), memory: 1}, x)
	}
	index := s.lanes(t.Size(), func(i int) int { return int(order[i]) })
	return s.define(vec.Vector, instr{text: "VPERM" + intLetter(t) + " {2}, {1}, {0}", memory: 2}, index, x)
}

func (s x86Selector) permuteTwo(in vec.Instr, from func(lane int) int) reg {
	return s.update(in.A, instr{text: "VPERMT2" + intLetter(in.Type) + " {2}, {1}, {0}", memory: 2}, s.lanes(in.Type.Size(), from), in.B)
}

// interleave lowers Even, Odd, ZipLow and ZipHigh.
func (s x86Selector) interleave(in vec.Instr) reg {
	t, lanes := in.Type, s.target.Lanes(in.Type)
	second := int(in.Op-vec.Even) % 2
	if s.evex {
		return s.permuteTwo(in, func(i int) int {
			if in.Op <= vec.Odd {
				return 2*i + second
			}
			return i%2*lanes + second*lanes/2 + i/2
		})
	}
	// AVX2 mixes two vectors only within each 128 bits.
	within := func(mnemonic string, a, b reg) reg {
		return s.define(vec.Vector, instr{text: mnemonic + " {2}, {1}, {0}", memory: 2}, a, b)
	}
	swapMiddle := func(x reg) reg { return s.permute(vec.I64, x, "\x00\x02\x01\x03") }
	unpack := [...]string{"VUNPCKLP", "VUNPCKHP"}[second] + floatLetter(t)
	switch {
	case in.Op > vec.Odd:
		return within(unpack, swapMiddle(in.A), swapMiddle(in.B))
	case t.Size() == 4:
		return swapMiddle(within([...]string{"VSHUFPS $0x88,", "VSHUFPS $0xdd,"}[second], in.A, in.B))
	}
	return swapMiddle(within(unpack, in.A, in.B))
}
