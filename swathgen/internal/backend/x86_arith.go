package backend

import (
	"fmt"
	"strings"

	"github.com/swath-ecs/swath/swathgen/internal/vec"
)

// The mnemonics of plain operations, without the letter for the type of a lane.
var (
	x86Floats = map[vec.Op]string{
		vec.Add: "VADDP", vec.Sub: "VSUBP", vec.Mul: "VMULP", vec.Div: "VDIVP",
		vec.AtMost: "VMINP", vec.AtLeast: "VMAXP",
		vec.And: "VANDP", vec.Or: "VORP", vec.Xor: "VXORP", vec.AndNot: "VANDNP",
	}
	x86Integers = map[vec.Op]string{
		vec.Add: "VPADD", vec.Sub: "VPSUB", vec.Mul: "VPMULL", vec.MulWide: "VPMULUD",
		vec.Min: "VPMINS", vec.Max: "VPMAXS", vec.MinU: "VPMINU", vec.MaxU: "VPMAXU",
		vec.Shl: "VPSLL", vec.Shr: "VPSRL", vec.Sar: "VPSRA",
		vec.ShlBy: "VPSLLV", vec.ShrBy: "VPSRLV", vec.SarBy: "VPSRAV",
	}
	x86Masks = map[vec.Op]string{vec.And: "KAND", vec.Or: "KOR", vec.Xor: "KXOR", vec.AndNot: "KANDN"}

	// The high bit of a rounding mode keeps it from signalling an inexact result.
	x86Roundings = map[vec.Op]int{vec.Nearest: 8, vec.Floor: 9, vec.Ceil: 10, vec.Trunc: 11}
)

// Predicates of VCMP and VPCMP. The bit cmpNot inverts one.
const (
	cmpEqual     = 0
	cmpLess      = 1
	cmpLessEqual = 2
	cmpUnordered = 3
	cmpNot       = 4
)

func floatLetter(t vec.Type) string { return bySize(t, "S", "D") }
func intLetter(t vec.Type) string   { return bySize(t, "D", "Q") }

// reading returns an instruction whose operand n may be in memory.
func (s x86Selector) reading(n int, t vec.Type, text string) instr {
	in := instr{text: text, memory: n}
	if s.evex {
		in.lane = t.Size()
	}
	return in
}

func (s x86Selector) laneWise(in vec.Instr) reg {
	t := in.Type
	unary := func(mnemonic string) reg { return s.define(vec.Vector, s.reading(1, t, mnemonic+" {1}, {0}"), in.A) }
	switch in.Op {
	case vec.Equal, vec.Less, vec.LessEqual, vec.Below:
		return s.compare(in)
	case vec.Select:
		return s.choose(t, in.A, in.B, in.C)
	case vec.Not:
		if s.evex {
			return s.define(vec.Mask, instr{text: "KNOT" + bySize(t, "W", "B") + " {1}, {0}"}, in.A)
		}
		return s.binary(vec.Instr{Op: vec.Xor, A: in.A, B: s.lanes(8, func(int) int { return -1 })})
	case vec.Shl, vec.Shr, vec.Sar:
		return s.vector(fmt.Sprintf("%s%s $%d, {1}, {0}", x86Integers[in.Op], intLetter(t), in.Imm), in.A)
	case vec.Sqrt:
		return unary("VSQRTP" + floatLetter(t))
	case vec.Floor, vec.Ceil, vec.Trunc, vec.Nearest:
		return unary(fmt.Sprintf("%s%s $%d,", s.either("VROUNDP", "VRNDSCALEP"), floatLetter(t), x86Roundings[in.Op]))
	case vec.ToFloat:
		return unary(bySize(t, "VCVTDQ2PS", "VCVTQQ2PD"))
	case vec.ToInt:
		return unary(bySize(t, "VCVTTPS2DQ", "VCVTTPD2QQ"))
	case vec.Min, vec.Max:
		if t.IsFloat() {
			return s.extreme(in)
		}
	case vec.Div:
		if !t.IsFloat() {
			return s.divideLanes(in)
		}
	}
	return s.binary(in)
}

func (s x86Selector) binary(in vec.Instr) reg {
	t, a, b := in.Type, in.A, in.B
	if in.Op == vec.AndNot || in.Op == vec.AtMost || in.Op == vec.AtLeast {
		a, b = b, a
	}
	if s.regs[a].class == vec.Mask {
		return s.define(vec.Mask, instr{text: x86Masks[in.Op] + bySize(t, "W", "B") + " {2}, {1}, {0}"}, a, b)
	}
	mnemonic := x86Floats[in.Op] + floatLetter(t)
	if integer, ok := x86Integers[in.Op]; ok && !t.IsFloat() {
		mnemonic = integer + intLetter(t)
	}
	op := s.reading(2, t, mnemonic+" {2}, {1}, {0}")
	op.commutes = in.Op.Commutes()
	if in.Where == 0 {
		return s.define(vec.Vector, op, a, b)
	}
	op.text = mnemonic + " {2}, {1}, {3}, {0}"
	return s.update(in.Else, op, a, b, in.Where)
}

// extreme is Go's min or max. VMINPS and VMAXPS return one fixed operand for
// NaNs and for equal zeros, so it tries both orders and merges the bits.
func (s x86Selector) extreme(in vec.Instr) reg {
	op := func(op vec.Op, a, b reg) reg { return s.binary(vec.Instr{Op: op, Type: in.Type, A: a, B: b}) }
	if in.Op == vec.Min {
		return op(vec.Or, op(vec.AtMost, in.A, in.B), op(vec.AtMost, in.B, in.A))
	}
	both := op(vec.And, op(vec.AtLeast, in.A, in.B), op(vec.AtLeast, in.B, in.A))
	nan := s.compareBy("VCMPP"+floatLetter(in.Type), cmpUnordered, in)
	if s.evex {
		return s.binary(vec.Instr{Op: vec.Add, Type: in.Type, A: in.A, B: in.B, Where: nan, Else: both})
	}
	return op(vec.Or, both, nan)
}

func (s x86Selector) compare(in vec.Instr) reg {
	t := in.Type
	predicate := map[vec.Op]int{vec.Equal: cmpEqual, vec.Less: cmpLess, vec.LessEqual: cmpLessEqual, vec.Below: cmpLess}[in.Op]
	if in.Negated {
		predicate |= cmpNot
	}
	switch {
	case t.IsFloat():
		return s.compareBy("VCMPP"+floatLetter(t), predicate, in)
	case in.Op == vec.Below:
		return s.compareBy("VPCMPU"+intLetter(t), predicate, in)
	case s.evex:
		return s.compareBy("VPCMP"+intLetter(t), predicate, in)
	case in.Op == vec.Equal:
		return s.define(vec.Mask, instr{text: "VPCMPEQ" + intLetter(t) + " {2}, {1}, {0}", memory: 2, commutes: true}, in.A, in.B)
	}
	return s.define(vec.Mask, s.reading(2, t, "VPCMPGT"+intLetter(t)+" {2}, {1}, {0}"), in.B, in.A)
}

func (s x86Selector) compareBy(mnemonic string, predicate int, in vec.Instr) reg {
	if in.Where != 0 {
		return s.define(vec.Mask, s.reading(2, in.Type, fmt.Sprintf("%s $%d, {2}, {1}, {3}, {0}", mnemonic, predicate)), in.A, in.B, in.Where)
	}
	return s.define(vec.Mask, s.reading(2, in.Type, fmt.Sprintf("%s $%d, {2}, {1}, {0}", mnemonic, predicate)), in.A, in.B)
}

func (s x86Selector) choose(t vec.Type, mask, yes, no reg) reg {
	zero := s.repeat(8, 0)
	switch {
	case s.evex:
		return s.define(vec.Vector, s.reading(2, t, "VBLENDMP"+floatLetter(t)+" {2}, {1}, {3}, {0}"), no, yes, mask)
	case s.regs[no].data == zero:
		return s.binary(vec.Instr{Op: vec.And, A: yes, B: mask})
	case s.regs[yes].data == zero:
		return s.binary(vec.Instr{Op: vec.AndNot, A: no, B: mask})
	}
	return s.define(vec.Vector, s.reading(2, t, "VBLENDVPS {3}, {2}, {1}, {0}"), no, yes, mask)
}

// divideLanes divides one lane at a time, for want of an instruction.
func (s x86Selector) divideLanes(in vec.Instr) reg {
	s.useScratch()
	var text strings.Builder
	text.WriteString("VMOVUPS {1}, (BX)\nVMOVUPS {2}, 64(BX)\n")
	for at := 0; at < s.target.Bytes; at += 8 {
		fmt.Fprintf(&text, "MOVQ %d(BX), AX\nXORL DX, DX\nDIVQ %d(BX)\nMOVQ AX, %[1]d(BX)\n", at, 64+at)
	}
	return s.vector(text.String()+"VMOVUPS (BX), {0}", in.A, in.B)
}
