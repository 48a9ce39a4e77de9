package backend

import (
	"fmt"
	"strings"

	"github.com/swath-ecs/swath/swathgen/internal/vec"
)

// neon is arm64. R19 and R20 are scratch. An operand is a register's number,
// so the text of an instruction supplies the letter.
type neon struct{}

// A neonSelector lowers one instruction.
type neonSelector struct{ *Routine }

func (neon) lower(r *Routine, in vec.Instr) reg { return selectFor(neonSelector{r}, in) }

func (s neonSelector) control(in vec.Instr) reg {
	word := func(text string, operands ...reg) reg { return s.define(vec.Word, instr{text: text}, operands...) }
	switch in.Op {
	case vec.LoadWord:
		if in.Size == 4 {
			return word(fmt.Sprintf("MOVWU %d(R{1}), R{0}", in.Imm), in.A)
		}
		return word(fmt.Sprintf("MOVD %d(R{1}), R{0}", in.Imm), in.A)
	case vec.Parameter:
		return word("MOVD " + s.param(in.Param) + ", R{0}")
	case vec.RowOf:
		return word(fmt.Sprintf("MOVD %s, R19\nMOVD $%d, R20\nMADD R20, R19, R{1}, R{0}", s.param(in.Param), in.Stride), in.A)
	case vec.Number:
		return word(fmt.Sprintf("MOVD $%d, R{0}", in.Imm))
	case vec.Advance:
		return word(fmt.Sprintf("ADD $%d, R{1}, R{0}", in.Imm), in.A)
	case vec.Remaining:
		return word("MOVD "+s.param(in.Param)+", R19\nSUB R{1}, R19, R{0}", in.A)
	case vec.Jump:
		s.jump("B", in.Label)
	case vec.JumpIfAny, vec.JumpIfNone:
		jump := map[vec.Op]string{vec.JumpIfAny: "CBNZ", vec.JumpIfNone: "CBZ"}[in.Op]
		s.jump("FMOVD F{1}, R19\n"+jump+" R19,", in.Label, s.vector("VUZP1 V{1}.H8, V{1}.H8, V{0}.H8", in.A))
	case vec.JumpIfBelow, vec.JumpIfAtLeast:
		jump := map[vec.Op]string{vec.JumpIfBelow: "BLT", vec.JumpIfAtLeast: "BGE"}[in.Op]
		s.jump(fmt.Sprintf("CMP $%d, R{1}\n%s", in.Imm, jump), in.Label, in.A)
	case vec.Return:
		if in.A != 0 {
			s.effect("MOVD R{1}, "+s.param(len(s.source.Params)), in.A)
		}
		s.effect("RET")
	}
	return 0
}

// By the size of a piece: the move between memory and a general register that
// fills with zeros, and the letter of a lane.
var (
	neonMoves   = map[int]string{1: "MOVBU", 2: "MOVHU", 4: "MOVWU", 8: "MOVD"}
	neonLetters = map[int]string{1: "B", 2: "H", 4: "S", 8: "D"}
)

func (s neonSelector) splatScratch(t vec.Type) reg {
	return s.vector("VDUP R19, V{0}." + bySize(t, "S4", "D2"))
}

// fetch lowers the reads through a parameter.
func (s neonSelector) fetch(in vec.Instr) reg {
	if in.Op == vec.Stash {
		return in.A
	}
	if in.Op == vec.SplatWord {
		s.effect("MOVD " + s.param(in.Param) + ", R19")
		return s.splatScratch(vec.I64)
	}
	if in.B != 0 {
		s.effect("MOVD R{1}, R20", in.B)
	} else {
		s.effect("MOVD " + s.param(in.Param) + ", R20")
	}
	indexed := func(lane int) string {
		return fmt.Sprintf("VMOV V{1}.S[%d], R19\nADD R20, R19\n%s %d(R19), R19", lane, neonMoves[in.Size], in.Imm)
	}
	switch {
	case in.Op == vec.Gather:
		return s.assemble(in, func(i int) string { return indexed(2*in.Stride + i) })
	case in.Op == vec.GatherPieces:
		return s.vector(fmt.Sprintf("VMOV V{1}.S[%d], R19\nADD R20, R19\nFMOVQ %d(R19), F{0}", in.Stride, in.Imm), in.A)
	case in.A != 0:
		s.effect(indexed(0), in.A)
	default:
		s.effect(fmt.Sprintf("%s %d(R20), R19", neonMoves[in.Size], in.Imm))
	}
	return s.splatScratch(in.Type)
}

// assemble builds a vector from the pieces that load leaves in R19.
func (s neonSelector) assemble(in vec.Instr, load func(i int) string) reg {
	pitch := max(in.Size, in.Type.Size())
	s.effect(load(0), in.A)
	result := s.vector("FMOVD R19, F{0}")
	for i := 1; i < 16/pitch; i++ {
		s.effect(load(i), in.A)
		result = s.update(result, instr{text: fmt.Sprintf("VMOV R19, V{0}.%s[%d]", neonLetters[pitch], i)})
	}
	return result
}

func (s neonSelector) access(in vec.Instr) reg {
	at := func(piece int) string { return fmt.Sprintf("%d(R{1})", int(in.Imm)+piece*in.Stride) }
	switch whole := in.Size == 16; {
	case in.Op == vec.Load, in.Op == vec.LoadPieces && whole:
		return s.vector("FMOVQ "+at(0)+", F{0}", in.A)
	case in.Op == vec.Store, in.Op == vec.StorePieces && whole:
		s.effect("FMOVQ F{2}, "+at(0), in.A, in.B)
	case in.Op == vec.Splat:
		s.effect(neonMoves[in.Type.Size()]+" "+at(0)+", R19", in.A)
		return s.splatScratch(in.Type)
	case in.Op == vec.LoadBits:
		s.effect(fmt.Sprintf("ADD $%d, R{1}, R20\nADD R20>>3, R{2}, R19\nMOVBU (R19), R19\nAND $4, R20\nLSR R20, R19", in.Imm), in.A, in.B)
		return s.vector("VCMTST V{2}.S4, V{1}.S4, V{0}.S4", s.splatScratch(vec.I32), s.lanes(4, func(i int) int { return 1 << i }))
	case in.Op == vec.LoadPieces:
		return s.assemble(in, func(i int) string { return neonMoves[in.Size] + " " + at(i) + ", R19" })
	case in.Op == vec.StorePieces:
		pitch := max(in.Size, in.Type.Size())
		for i := range 16 / pitch {
			s.effect(fmt.Sprintf("VMOV V{2}.%s[%d], R19\n%s R19, %s", neonLetters[pitch], i, strings.TrimSuffix(neonMoves[in.Size], "U"), at(i)), in.A, in.B)
		}
	case in.Op == vec.StoreFirst:
		s.effect("FMOV"+bySize(in.Type, "S", "D")+" F{2}, "+at(0), in.A, in.B)
	case in.Op == vec.StoreBits:
		bits := func(mask reg, first int) reg {
			return s.encode(vec.And, vec.I32, mask, s.lanes(4, func(i int) int { return first << i }))
		}
		sum := s.vector("VADDV V{1}.S4, V{0}", s.encode(vec.Or, vec.I32, bits(in.B, 1), bits(in.C, 16)))
		s.effect("FMOVS F{2}, R19\nMOVB R19, "+at(0), in.A, sum)
	}
	// Prefetch is left to the hardware, for want of a measured gain.
	return 0
}

func (neon) operand(p *printer, r reg, _ byte) string { return fmt.Sprint(p.regs[r].physical) }

func (neon) move(p *printer, dst, src reg) string {
	isWord := p.regs[dst].class == vec.Word
	if !isWord && !p.regs[dst].inMemory && !p.regs[src].inMemory {
		return fmt.Sprintf("VMOV V%d.B16, V%d.B16", p.regs[src].physical, p.regs[dst].physical)
	}
	mnemonic, letter := "FMOVQ", "F"
	if isWord {
		mnemonic, letter = "MOVD", "R"
	}
	// The slots come after the scratch area, and so after the link register.
	name := func(r reg) string {
		if p.regs[r].inMemory {
			return fmt.Sprintf("%d(RSP)", p.regs[r].slot)
		}
		return fmt.Sprint(letter, p.regs[r].physical)
	}
	return mnemonic + " " + name(src) + ", " + name(dst)
}

func (neon) loadConstant(p *printer, dst reg) string {
	data := p.regs[dst].data
	return fmt.Sprintf("VMOVQ $%#x, $%#x, V%d", wordAt(data, 0), wordAt(data, 8), p.regs[dst].physical)
}

func (neon) enter(*printer) string     { return "" }
func (neon) callPause(*printer) string { return "CALL pause<>(SB)" }
