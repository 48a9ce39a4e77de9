//go:build !purego && !race

#include "textflag.h"

#define AHEAD 4096

// func differingLines(chunk, other []byte) (lines uint64)
// SI, DI: the next line of each. CX: lines left. BX: lines in all.
// AX: a bit for each line so far, entering at the top.
TEXT ·differingLines(SB), NOSPLIT, $0-56
	MOVQ chunk_base+0(FP), SI
	MOVQ chunk_len+8(FP), CX
	MOVQ other_base+24(FP), DI
	SHRQ $6, CX
	MOVQ CX, BX
	XORL AX, AX

line:
	PREFETCHT0 AHEAD(SI)
	PREFETCHT0 AHEAD(DI)
	MOVOU      0(SI), X0
	MOVOU      16(SI), X1
	MOVOU      32(SI), X2
	MOVOU      48(SI), X3
	MOVOU      0(DI), X4
	MOVOU      16(DI), X5
	MOVOU      32(DI), X6
	MOVOU      48(DI), X7
	PCMPEQB    X4, X0
	PCMPEQB    X5, X1
	PCMPEQB    X6, X2
	PCMPEQB    X7, X3
	PAND       X1, X0
	PAND       X3, X2
	PAND       X2, X0
	PMOVMSKB   X0, DX

	// Unless all 16 bits are set, the subtraction makes the sign bit 1.
	SUBQ $0xffff, DX
	SHRQ $63, DX
	SHLQ $63, DX
	SHRQ $1, AX
	ORQ  DX, AX
	ADDQ $64, SI
	ADDQ $64, DI
	DECQ CX
	JNE  line

	// Shift by 64 less the number of lines, so that the first is at bit 0.
	SUBQ BX, CX
	SHRQ CX, AX
	MOVQ AX, lines+48(FP)
	RET

// QUARTER overwrites 16 bytes, and adds a bit to AX for each that was the same.
#define QUARTER(at) \
	MOVOU    at(SI), X0 \
	MOVOU    at(DI), X1 \
	MOVOU    X0, at(DI) \
	PCMPEQB  X0, X1     \
	PMOVMSKB X1, DX     \
	SHLQ     $at, DX    \
	ORQ      DX, AX

// func overwriteLine(kept, now *line) (changed uint64)
// DI: kept. SI: now.
TEXT ·overwriteLine(SB), NOSPLIT, $0-24
	MOVQ kept+0(FP), DI
	MOVQ now+8(FP), SI
	XORL AX, AX
	QUARTER(0)
	QUARTER(16)
	QUARTER(32)
	QUARTER(48)
	NOTQ AX
	MOVQ AX, changed+16(FP)
	RET
