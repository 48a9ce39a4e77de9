package backend

import (
	"fmt"

	"github.com/swath-ecs/swath/swathgen/internal/vec"
)

// An encoding is a vector instruction in its form for four 32-bit lanes, with
// every register zero. Go's assembler lacks most of them, so they are written as
// words, with Arm's own syntax in a comment.
type encoding struct {
	mnemonic string
	bits     uint32
}

const (
	doubleLanes = 1 << 22 // makes an encoding work on two 64-bit lanes
	upperHalf   = 1 << 30 // makes one that widens or narrows use the upper half
)

var (
	neonFloats = map[vec.Op]encoding{
		vec.Add: {"fadd", 0x4e20d400}, vec.Sub: {"fsub", 0x4ea0d400}, vec.Mul: {"fmul", 0x6e20dc00}, vec.Div: {"fdiv", 0x6e20fc00},
		vec.Min: {"fmin", 0x4ea0f400}, vec.Max: {"fmax", 0x4e20f400}, vec.Sqrt: {"fsqrt", 0x6ea1f800},
		vec.Floor: {"frintm", 0x4e219800}, vec.Ceil: {"frintp", 0x4ea18800}, vec.Trunc: {"frintz", 0x4ea19800}, vec.Nearest: {"frintn", 0x4e218800},
		vec.Equal: {"fcmeq", 0x4e20e400}, vec.Less: {"fcmgt", 0x6ea0e400}, vec.LessEqual: {"fcmge", 0x6e20e400},
		vec.ToFloat: {"scvtf", 0x4e21d800}, vec.ToInt: {"fcvtzs", 0x4ea1b800},
	}
	neonIntegers = map[vec.Op]encoding{
		vec.Add: {"add", 0x4ea08400}, vec.Sub: {"sub", 0x6ea08400}, vec.Mul: {"mul", 0x4ea09c00},
		vec.Min: {"smin", 0x4ea06c00}, vec.Max: {"smax", 0x4ea06400}, vec.MinU: {"umin", 0x6ea06c00}, vec.MaxU: {"umax", 0x6ea06400},
		vec.Equal: {"cmeq", 0x6ea08c00}, vec.Less: {"cmgt", 0x4ea03400}, vec.Below: {"cmhi", 0x6ea03400},
		vec.ShlBy: {"ushl", 0x6ea04400}, vec.ShrBy: {"ushl", 0x6ea04400}, vec.SarBy: {"sshl", 0x4ea04400},
		vec.Even: {"uzp1", 0x4e801800}, vec.Odd: {"uzp2", 0x4e805800}, vec.ZipLow: {"zip1", 0x4e803800}, vec.ZipHigh: {"zip2", 0x4e807800},
	}
	neonBitwise = map[vec.Op]encoding{
		vec.And: {"and", 0x4e201c00}, vec.Or: {"orr", 0x4ea01c00}, vec.Xor: {"eor", 0x6e201c00},
		vec.AndNot: {"bic", 0x4e601c00}, vec.Not: {"mvn", 0x6e205800},
	}
	neonShifts = map[vec.Op]encoding{vec.Shl: {"shl", 0x4f005400}, vec.Shr: {"ushr", 0x6f000400}, vec.Sar: {"sshr", 0x4f000400}}

	neonWidenings = map[vec.Op]encoding{
		vec.WidenSigned: {"sxtl", 0x0f20a400}, vec.WidenMask: {"sxtl", 0x0f20a400}, vec.WidenToFloat: {"sxtl", 0x0f20a400},
		vec.WidenUnsigned: {"uxtl", 0x2f20a400}, vec.WidenFloat: {"fcvtl", 0x0e617800},
	}
)

// encode returns the word of an instruction whose registers are allocated.
func (p *printer) encode(in instr) uint32 {
	word := in.encoding
	for i, x := range in.operands {
		word |= uint32(p.regs[x].physical) << [...]int{0, 5, 16}[i]
	}
	return word
}

func (s neonSelector) word(bits uint32, text string, operands ...reg) reg {
	return s.define(vec.Vector, instr{encoding: bits, text: text}, operands...)
}

// encode adds the one instruction that does op.
func (s neonSelector) encode(op vec.Op, t vec.Type, operands ...reg) reg {
	e, bitwise := neonBitwise[op]
	shape := "16b"
	if !bitwise {
		if e = neonIntegers[op]; t.IsFloat() {
			e = neonFloats[op]
		}
		e.bits, shape = e.bits|bySize[uint32](t, 0, doubleLanes), bySize(t, "4s", "2d")
	}
	text := e.mnemonic + " v{0}." + shape
	for i := range operands {
		text += fmt.Sprintf(", v{%d}.%s", i+1, shape)
	}
	return s.word(e.bits, text, operands...)
}

func (s neonSelector) laneWise(in vec.Instr) reg {
	t, a, b := in.Type, in.A, in.B
	switch in.Op {
	case vec.Less, vec.LessEqual, vec.Below:
		return s.encode(in.Op, t, b, a)
	case vec.Select:
		return s.choose(a, b, in.C)
	case vec.AtMost:
		return s.choose(s.encode(vec.Less, t, a, b), b, a)
	case vec.AtLeast:
		return s.choose(s.encode(vec.Less, t, b, a), b, a)
	case vec.ShrBy, vec.SarBy:
		return s.encode(in.Op, t, a, s.encode(vec.Sub, t, s.zero(), b))
	case vec.Shl, vec.Shr, vec.Sar:
		e, field := neonShifts[in.Op], 2*t.Bits()-int(in.Imm)
		if in.Op == vec.Shl {
			field = t.Bits() + int(in.Imm)
		}
		return s.word(e.bits|uint32(field)<<16, fmt.Sprintf("%s v{0}.%s, v{1}.%[2]s, #%d", e.mnemonic, bySize(t, "4s", "2d"), in.Imm), a)
	case vec.MulWide:
		low := func(x reg) reg { return s.word(0x0ea12800, "xtn v{0}.2s, v{1}.2d", x) }
		return s.word(0x2ea0c000, "umull v{0}.2d, v{1}.2s, v{2}.2s", low(a), low(b))
	case vec.Div:
		if !t.IsFloat() {
			const lane = "VMOV V{1}.D[%d], R19\nVMOV V{2}.D[%[1]d], R20\nUDIV R20, R19\n"
			first := s.vector(fmt.Sprintf(lane+"FMOVD R19, F{0}", 0), a, b)
			return s.update(first, instr{text: fmt.Sprintf(lane+"VMOV R19, V{0}.D[1]", 1)}, a, b)
		}
	}
	if b == 0 {
		return s.encode(in.Op, t, a)
	}
	return s.encode(in.Op, t, a, b)
}

func (s neonSelector) choose(mask, yes, no reg) reg {
	return s.update(no, instr{encoding: 0x6ea01c00, text: "bit v{0}.16b, v{1}.16b, v{2}.16b"}, yes, mask)
}

func (s neonSelector) shuffle(in vec.Instr) reg {
	size := in.Type.Size()
	switch in.Op {
	case vec.NarrowFloat:
		low := s.word(0x0e616800, "fcvtn v{0}.2s, v{1}.2d", in.A)
		return s.update(low, instr{encoding: 0x0e616800 | upperHalf, text: "fcvtn2 v{0}.4s, v{1}.2d"}, in.B)
	case vec.NarrowToInt:
		return s.encode(vec.Even, vec.I32, s.encode(vec.ToInt, vec.F64, in.A), s.encode(vec.ToInt, vec.F64, in.B))
	case vec.NarrowMask:
		return s.encode(vec.Even, vec.I32, in.A, in.B)
	case vec.Even, vec.Odd, vec.ZipLow, vec.ZipHigh:
		return s.encode(in.Op, in.Type, in.A, in.B)
	case vec.Blend:
		return s.choose(s.lanes(size, func(i int) int { return -int(in.Imm >> i & 1) }), in.B, in.A)
	case vec.Permute:
		return s.vector("VTBL V{2}.B16, [V{1}.B16], V{0}.B16", in.A, s.lanes(1, func(i int) int { return int(in.Data[i/size])*size + i%size }))
	}
	e := neonWidenings[in.Op]
	wide := s.word(e.bits|uint32(in.Imm)*upperHalf, e.mnemonic+[...]string{" v{0}.2d, v{1}.2s", "2 v{0}.2d, v{1}.4s"}[in.Imm], in.A)
	if in.Op == vec.WidenToFloat {
		return s.encode(vec.ToFloat, vec.F64, wide)
	}
	return wide
}
