//go:build !purego

#include "textflag.h"

// func Ranges(ranges []Range)
// R0: next range. R1: ranges left. R2: line. R3: end of the range.
TEXT ·Ranges(SB), NOSPLIT, $0-24
	MOVD ranges_base+0(FP), R0
	MOVD ranges_len+8(FP), R1

range:
	CBZ   R1, done
	SUB   $1, R1
	LDP.P 16(R0), (R2, R3)
	AND   $-64, R2

line:
	PRFM (R2), PLDL1KEEP
	ADD  $64, R2
	CMP  R3, R2
	BLO  line
	B    range

done:
	RET

// func Lines(addresses []uintptr, size uintptr)
// R0: next address. R1: addresses left. R3: from a value's first byte to its last.
TEXT ·Lines(SB), NOSPLIT, $0-32
	MOVD size+24(FP), R3
	SUB  $1, R3
	MOVD addresses_base+0(FP), R0
	MOVD addresses_len+8(FP), R1

line:
	CBZ    R1, done
	SUB    $1, R1
	MOVD.P 8(R0), R2
	PRFM   (R2), PLDL1KEEP
	ADD    R3, R2
	PRFM   (R2), PLDL1KEEP
	B      line

done:
	RET
