//go:build !purego

#include "textflag.h"

// func Ranges(ranges []Range)
// SI: next range. CX: ranges left. AX: line. BX: end of the range.
TEXT ·Ranges(SB), NOSPLIT, $0-24
	MOVQ ranges_base+0(FP), SI
	MOVQ ranges_len+8(FP), CX

range:
	DECQ CX
	JLT  done
	MOVQ 0(SI), AX
	MOVQ 8(SI), BX
	ADDQ $16, SI
	ANDQ $-64, AX

line:
	PREFETCHT0 (AX)
	ADDQ       $64, AX
	CMPQ       AX, BX
	JCS        line
	JMP        range

done:
	RET

// func Lines(addresses []uintptr, size uintptr)
// SI: next address. CX: addresses left. BX: size.
TEXT ·Lines(SB), NOSPLIT, $0-32
	MOVQ size+24(FP), BX
	MOVQ addresses_base+0(FP), SI
	MOVQ addresses_len+8(FP), CX
	JMP  test

line:
	MOVQ       (SI), AX
	ADDQ       $8, SI
	PREFETCHT0 (AX)
	PREFETCHT0 -1(AX)(BX*1)

test:
	DECQ CX
	JGE  line
	RET
