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
