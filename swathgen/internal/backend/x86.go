package backend

import (
	"fmt"

	"github.com/swath-ecs/swath/swathgen/internal/vec"
)

// x86 is AVX2 or, with evex, AVX-512. They differ mostly in masks, which AVX2
// keeps in vectors and AVX-512 in K registers.
type x86 struct{ evex bool }

// R15 is left out, because plugins and shared libraries reach globals through it.
var x86Words = [...]string{"CX", "SI", "DI", "R8", "R9", "R10", "R11", "R12", "R13", "R14"}

// An x86Selector lowers one instruction.
type x86Selector struct {
	x86
	*Routine
}

func (x x86) lower(r *Routine, in vec.Instr) reg { return selectFor(x86Selector{x, r}, in) }

func (s x86Selector) control(in vec.Instr) reg {
	word := func(text string, operands ...reg) reg { return s.define(vec.Word, instr{text: text}, operands...) }
	switch in.Op {
	case vec.LoadWord:
		if in.Size == 4 {
			return word(fmt.Sprintf("MOVL %d({1}), {0}", in.Imm), in.A)
		}
		return word(fmt.Sprintf("MOVQ %d({1}), {0}", in.Imm), in.A)
	case vec.Parameter:
		return word("MOVQ " + s.param(in.Param) + ", {0}")
	case vec.RowOf:
		return word(fmt.Sprintf("IMUL3Q $%d, {1}, {0}\nADDQ %s, {0}", in.Stride, s.param(in.Param)), in.A)
	case vec.Number:
		return word(fmt.Sprintf("MOVQ $%d, {0}", in.Imm))
	case vec.Advance:
		return s.update(in.A, instr{text: fmt.Sprintf("ADDQ $%d, {0}", in.Imm)})
	case vec.Remaining:
		return s.update(word("MOVQ "+s.param(in.Param)+", {0}"), instr{text: "SUBQ {1}, {0}"}, in.A)
	case vec.Jump:
		s.jump("JMP", in.Label)
	case vec.JumpIfAny, vec.JumpIfNone:
		jump := map[vec.Op]string{vec.JumpIfAny: "JNE", vec.JumpIfNone: "JEQ"}[in.Op]
		s.jump(s.either("VTESTPS", "KORTESTW")+" {1}, {1}\n"+jump, in.Label, in.A)
	case vec.JumpIfBelow, vec.JumpIfAtLeast:
		jump := map[vec.Op]string{vec.JumpIfBelow: "JLT", vec.JumpIfAtLeast: "JGE"}[in.Op]
		s.jump(fmt.Sprintf("CMPQ {1}, $%d\n%s", in.Imm, jump), in.Label, in.A)
	case vec.Return:
		if in.A != 0 {
			s.effect("MOVQ {1}, "+s.param(len(s.source.Params)), in.A)
		}
		s.effect("VZEROUPPER\nRET")
	}
	return 0
}

// either chooses by the instruction set.
func (x x86) either(avx2, avx512 string) string {
	if x.evex {
		return avx512
	}
	return avx2
}

// The views of a vector are x for its low 128 bits, y for 256, and h for half.
func (x x86) operand(p *printer, r reg, view byte) string {
	at := p.regs[r]
	switch {
	case at.inMemory && at.data != "":
		return p.file.symbol(at.data)
	case at.inMemory:
		return fmt.Sprintf("%d(BX)", at.slot)
	case at.class == vec.Word:
		return x86Words[at.physical]
	case at.class == vec.Mask:
		return fmt.Sprint("K", at.physical)
	}
	prefix := x.either("Y", "Z")
	switch view {
	case 'x':
		prefix = "X"
	case 'y':
		prefix = "Y"
	case 'h':
		prefix = x.either("X", "Y")
	}
	return fmt.Sprint(prefix, at.physical)
}

func (x86) move(p *printer, dst, src reg) string {
	mnemonic := [...]string{vec.Vector: "VMOVUPS", vec.Mask: "KMOVW", vec.Word: "MOVQ"}[p.regs[dst].class]
	return p.expand(instr{text: mnemonic + " {1}, {0}", operands: []reg{dst, src}})
}

func (x x86) loadConstant(p *printer, dst reg) string {
	var text string
	switch data := p.regs[dst].data; {
	case p.regs[dst].class == vec.Mask:
		text = "KMOVW " + p.file.symbol(data[:8]) + ", {0}"
	case data == p.repeat(8, 0):
		text = "VXORPS {0x}, {0x}, {0x}"
	case repeatsEvery(data, 8):
		text = "VBROADCASTSD " + p.file.symbol(data[:8]) + ", {0}"
	default:
		text = "VMOVUPS " + p.file.symbol(data) + ", {0}"
	}
	return p.expand(instr{text: text, operands: []reg{dst}})
}

// A stack that moves keeps its alignment, so BX finds the same bytes again.
func (x86) enter(*printer) string { return "LEAQ 63(SP), BX\nANDQ $-64, BX" }

func (x x86) callPause(p *printer) string { return "VZEROUPPER\nCALL pause<>(SB)\n" + x.enter(p) }
