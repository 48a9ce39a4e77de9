// Package backend turns vector routines into Go assembly for AVX2, AVX-512 and
// NEON. [Target.Select] chooses instructions, [Routine.Allocate] gives them
// registers, and a [File] prints them.
package backend

import "github.com/swath-ecs/swath/swathgen/internal/vec"

// A Target is an instruction set.
type Target struct {
	Name string // as the level is called in package kernels
	Arch string
	vec.Features

	registers [3][]int // those that may be allocated, by class
	isa       isa
}

// An isa is what differs between architectures.
type isa interface {
	// lower adds the machine's instructions for in, and returns their result.
	// The operands of in are already the routine's registers.
	lower(r *Routine, in vec.Instr) reg

	// The rest return lines of assembly, once registers are allocated.
	operand(p *printer, x reg, view byte) string
	move(p *printer, dst, src reg) string
	loadConstant(p *printer, dst reg) string
	enter(p *printer) string
	callPause(p *printer) string
}

// The targets. On amd64, AX and DX are scratch and BX points to the frame.
var (
	AVX2 = &Target{
		"AVX2", "amd64", vec.Features{Bytes: 32, Permutes: true},
		[3][]int{vec.Vector: upTo(16), vec.Word: upTo(len(x86Words))}, x86{},
	}
	AVX512 = &Target{
		"AVX512", "amd64", vec.Features{Bytes: 64, Mul64: true, Sar64: true, Convert64: true, Unsigned: true, Permutes: true, Masked: true},
		[3][]int{vec.Vector: upTo(32), vec.Mask: upTo(8)[1:], vec.Word: upTo(len(x86Words))}, x86{evex: true},
	}
	NEON = &Target{
		"NEON", "arm64", vec.Features{Bytes: 16, Sar64: true, Convert64: true, Unsigned: true},
		[3][]int{vec.Vector: upTo(32), vec.Word: upTo(16)}, neon{},
	}

	Targets = []*Target{AVX2, AVX512, NEON}
)

func upTo(n int) []int { return vec.Each(n, func(i int) int { return i }) }

// classFor returns where the target keeps a value of class c.
func (t *Target) classFor(c vec.Class) vec.Class {
	if c == vec.Mask && !t.Masked {
		return vec.Vector
	}
	return c
}
