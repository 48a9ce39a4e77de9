package backend

import (
	"fmt"

	"github.com/swath-ecs/swath/swathgen/internal/vec"
)

var sizeLetters = map[int]string{1: "B", 2: "W", 4: "D", 8: "Q"}

// fetch lowers the reads through a parameter.
func (s x86Selector) fetch(in vec.Instr) reg {
	if in.Op == vec.Stash {
		return s.stash(in.A)
	}
	if in.B != 0 {
		s.effect("MOVQ {1}, AX", in.B)
	} else {
		s.effect("MOVQ " + s.param(in.Param) + ", AX")
	}
	at := fmt.Sprintf("%d(AX)", in.Imm)
	switch {
	case in.Op == vec.SplatWord:
		return s.vector("VMOVQ AX, {0x}\nVPBROADCASTQ {0x}, {0}")
	case in.Op == vec.Gather:
		return s.gather(in)
	case in.Op == vec.GatherPieces:
		return s.gatherPieces(in)
	case in.A != 0:
		s.effect("VMOVD {1x}, DX", in.A)
		at += "(DX*1)"
	}
	if in.Size < 4 {
		return s.vector(fmt.Sprintf("MOV%sLZX %s, DX\nVMOVD DX, {0x}\nVPBROADCASTD {0x}, {0}", sizeLetters[in.Size], at))
	}
	return s.vector("VBROADCASTS" + floatLetter(in.Type) + " " + at + ", {0}")
}

func (s x86Selector) gather(in vec.Instr) reg {
	if in.Size < 4 {
		// The instruction reads four bytes, which could pass the end of the table.
		s.useScratch()
		s.effect("VMOVUPS {1}, (BX)", in.A)
		return s.assemble(in, 0, func(i int) (setup, at string) {
			return fmt.Sprintf("MOVL %d(BX), DX\n", 4*i), fmt.Sprintf("%d(AX)(DX*1)", in.Imm)
		})
	}
	offsets := s.half(in.A, in.Stride)
	mnemonic, at := "VPGATHERD"+intLetter(in.Type), fmt.Sprintf("%d(AX)(%s*1)", in.Imm, bySize(in.Type, "{1}", "{1h}"))
	// The instruction clears its mask, and needs three different registers.
	all := s.define(vec.Mask, instr{text: s.either("VPCMPEQD {0}, {0}, {0}", "KXNORW K0, K0, {0}")})
	result := s.vector("VXORPS {0x}, {0x}, {0x}")
	text := mnemonic + s.either(" {2}, "+at+", {0}", " "+at+", {2}, {0}")
	s.add(instr{text: text, tied: true, operands: []reg{result, offsets, all}})
	return result
}

// stash copies x to the frame, from where a lane is read without a vector instruction.
func (s x86Selector) stash(x reg) reg {
	kept := s.newReg(vec.Vector)
	s.regs[kept].inMemory = true
	s.giveSlot(kept)
	s.Routine.move(kept, x)
	return kept
}

func (s x86Selector) gatherPieces(in vec.Instr) (whole reg) {
	insert, view := s.either("VINSERTF128", "VINSERTF32X4"), "x"
	if in.Size == 32 {
		insert, view = "VINSERTF64X4", "y"
	}
	for i := range s.target.Bytes / in.Size {
		s.effect(fmt.Sprintf("MOVL %d(BX), DX", s.regs[in.A].slot+4*(in.Stride+i)))
		if i == 0 {
			whole = s.vector(fmt.Sprintf("VMOVUPS %d(AX)(DX*1), {0%s}", in.Imm, view))
		} else {
			whole = s.vector(fmt.Sprintf("%s $%d, %d(AX)(DX*1), {1}, {0}", insert, i, in.Imm), whole)
		}
	}
	return whole
}

func (s x86Selector) access(in vec.Instr) reg {
	t := in.Type
	at := fmt.Sprintf("%d({1})", in.Imm)
	switch in.Op {
	case vec.Load:
		return s.define(vec.Vector, instr{text: "VMOVUPS " + at + ", {0}", address: at}, in.A)
	case vec.Splat:
		return s.vector("VBROADCASTS"+floatLetter(t)+" "+at+", {0}", in.A)
	case vec.LoadBits:
		s.effect("MOVQ {1}, DX\nSHRQ $3, DX", in.A)
		at = fmt.Sprintf("%d({1})(DX*1)", in.Imm/8)
		if s.evex {
			return s.define(vec.Mask, instr{text: "KMOVW " + at + ", {0}"}, in.B)
		}
		bits := s.lanes(4, func(i int) int { return 1 << i })
		own := s.vector("VPAND {2}, {1}, {0}", s.vector("VPBROADCASTB "+at+", {0}", in.B), bits)
		return s.vector("VPCMPEQD {2}, {1}, {0}", own, bits)
	case vec.LoadPieces:
		if in.Size == in.Stride {
			return s.vector("VPMOVZX"+sizeLetters[in.Size]+intLetter(t)+" "+at+", {0}", in.A)
		}
		return s.assemble(in, in.A, func(i int) (_, at string) { return "", fmt.Sprintf("%d({2})", int(in.Imm)+i*in.Stride) })
	case vec.Store:
		if in.Size == 0 {
			s.effect("VMOVUPS {2}, "+at, in.A, in.B)
		} else {
			s.effect("VMOVUP"+floatLetter(t)+" {2}, {3}, "+at, in.A, in.B, s.constant(vec.Mask, s.repeat(2, uint64(in.Size))))
		}
	case vec.StoreFirst:
		s.effect("VMOVS"+floatLetter(t)+" {2x}, "+at, in.A, in.B)
	case vec.StoreBits:
		s.effect(s.either("VMOVMSKPS {2}, AX\nMOVB AX, ", "KMOVW {2}, ")+at, in.A, in.B)
	case vec.Prefetch:
		s.effect("PREFETCHT0 "+at, in.A)
	case vec.PrefetchFar:
		s.effect("PREFETCHT1 "+at, in.A)
	case vec.StorePieces:
		switch {
		case in.Size != in.Stride:
			s.scatter(in)
		case s.evex:
			s.effect("VPMOV"+intLetter(t)+sizeLetters[in.Size]+" {2}, "+at, in.A, in.B)
		default:
			s.storeNarrowed(in)
		}
	}
	return 0
}

// assemble builds a vector from pieces of memory, 128 bits at a time. The
// address of a piece may use base as operand 2.
func (s x86Selector) assemble(in vec.Instr, base reg, piece func(i int) (setup, at string)) reg {
	pitch := max(in.Size, in.Type.Size())
	var whole reg
	for chunk := range s.target.Bytes / 16 {
		var part reg
		for i := range 16 / pitch {
			setup, at := piece(chunk*16/pitch + i)
			switch {
			case in.Size == 16 && chunk > 0:
				whole = s.vector(fmt.Sprintf("%s $%d, %s, {1}, {0}", s.either("VINSERTF128", "VINSERTF32X4"), chunk, at), whole, base)
				continue
			case i == 0 && in.Size >= 4:
				part = s.vector(map[int]string{4: "VMOVSS ", 8: "VMOVSD ", 16: "VMOVUPS "}[in.Size]+at+", {0x}", 0, base)
				continue
			case i == 0:
				part = s.vector("VXORPS {0x}, {0x}, {0x}")
			}
			part = s.vector(fmt.Sprintf("%sVPINSR%s $%d, %s, {1x}, {0x}", setup, sizeLetters[in.Size], i*pitch/in.Size, at), part, base)
		}
		if chunk == 0 {
			whole = part
		} else if part != 0 {
			whole = s.vector(fmt.Sprintf("%s $%d, {2x}, {1}, {0}", s.either("VINSERTF128", "VINSERTF32X4"), chunk), whole, part)
		}
	}
	return whole
}

// scatter is the inverse of assemble.
func (s x86Selector) scatter(in vec.Instr) {
	pitch := max(in.Size, in.Type.Size())
	for chunk := range s.target.Bytes / 16 {
		at := func(i int) string { return fmt.Sprintf("%d({1})", int(in.Imm)+(chunk*16/pitch+i)*in.Stride) }
		extract := fmt.Sprintf("%s $%d, ", s.either("VEXTRACTF128", "VEXTRACTF32X4"), chunk)
		switch {
		case in.Size == 16 && chunk == 0:
			s.effect("VMOVUPS {2x}, "+at(0), in.A, in.B)
		case in.Size == 16:
			s.effect(extract+"{2}, "+at(0), in.A, in.B)
		default:
			part := in.B
			if chunk > 0 {
				part = s.vector(extract+"{1}, {0x}", in.B)
			}
			for i := range 16 / pitch {
				s.effect(fmt.Sprintf("VPEXTR%s $%d, {2x}, %s", sizeLetters[in.Size], i*pitch/in.Size, at(i)), in.A, part)
			}
		}
	}
}

// storeNarrowed stores the low bytes of each lane side by side, on AVX2. Each
// 128 bits moves its bytes to their final places, and the two are merged.
func (s x86Selector) storeNarrowed(in vec.Instr) {
	total := in.Size * s.target.Lanes(in.Type)
	order := s.lanes(1, func(i int) int {
		if from := i%16/in.Size*in.Type.Size() + i%in.Size; i%16 < total && from/16 == i/16 {
			return from % 16
		}
		return 0x80
	})
	spread := s.define(vec.Vector, instr{text: "VPSHUFB {2}, {1}, {0}", memory: 2}, in.B, order)
	merged := s.vector("VORPS {2x}, {1x}, {0x}", spread, s.half(spread, 1))
	s.effect(fmt.Sprintf("%s {2x}, %d({1})", map[int]string{4: "VMOVSS", 8: "VMOVSD", 16: "VMOVUPS"}[total], in.Imm), in.A, merged)
}
