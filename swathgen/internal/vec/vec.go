// Package vec is the vector form of a routine: a list of instructions on
// virtual registers as wide as the target's, with labels and jumps.
//
// Most registers are written once. The others are variables, which only
// [Builder.Assign], [Builder.Read] and the operations on words touch, until
// [Coalesce] has run.
package vec

import "iter"

// A Type is what the lanes of a vector hold. A mask has the type of the
// vectors that it selects among.
type Type uint8

// The types of a lane.
const (
	I32 Type = iota
	I64
	F32
	F64
)

// Size returns the bytes in a lane.
func (t Type) Size() int { return 4 << (t & 1) }

// Bits returns the bits in a lane.
func (t Type) Bits() int { return 8 * t.Size() }

// IsFloat reports whether t is F32 or F64.
func (t Type) IsFloat() bool { return t >= F32 }

// Int returns the integer type of t's size.
func (t Type) Int() Type { return t & 1 }

// A Class is a kind of register.
type Class uint8

// The classes.
const (
	Vector Class = iota
	Mask         // a truth value for each lane
	Word         // a pointer or a count
)

// A Reg is a virtual register. Zero is none.
type Reg int32

// A Label is a place to jump to. Zero is none.
type Label int32

// An Address is a byte offset from a word.
type Address struct {
	Base   Reg
	Offset int
}

// An Instr is one instruction. [Op] says which fields it uses.
type Instr struct {
	Op           Op
	Type         Type
	Dst, A, B, C Reg
	Imm          int64
	Param        int
	Size, Stride int
	Label        Label
	Data         string

	// [FuseMasks] sets these. Lanes outside Where take Else, or are false if the
	// result is a mask. Negated inverts a comparison first.
	Where, Else Reg
	Negated     bool
}

// Operands yields the registers that the instruction reads, for changing too.
func (in *Instr) Operands() iter.Seq[*Reg] {
	return func(yield func(*Reg) bool) {
		for _, r := range [...]*Reg{&in.A, &in.B, &in.C, &in.Where, &in.Else} {
			if *r != 0 && !yield(r) {
				return
			}
		}
	}
}

// A Func is a routine. Each of its parameters is one word.
type Func struct {
	Features
	Name    string
	Params  []string
	Returns bool // it has one result, a word
	Code    []Instr
	Classes []Class // by register
}

// Features describes a target to the code that is built for it.
type Features struct {
	Bytes int // in a vector

	// A target without one of these never sees the instructions named.
	Mul64     bool // Mul on I64
	Sar64     bool // Sar and SarBy on I64
	Convert64 bool // ToFloat and ToInt on 64-bit lanes
	Unsigned  bool // Below
	Permutes  bool // PermuteBy
	Masked    bool // Where, Else and Negated
}

// Lanes returns how many lanes of type t a vector has.
func (f Features) Lanes(t Type) int { return f.Bytes / t.Size() }

// counts returns how often each register is written and read.
func (f *Func) counts() (writes, reads []int) {
	writes, reads = make([]int, len(f.Classes)), make([]int, len(f.Classes))
	for i := range f.Code {
		writes[f.Code[i].Dst]++
		for r := range f.Code[i].Operands() {
			reads[*r]++
		}
	}
	return writes, reads
}

// A span is the positions from first to last, inclusive.
type span struct{ first, last int }

// loops returns the span from each label to its last backward jump, inner
// loops first.
func (f *Func) loops() []span {
	tops, lastJump := make(map[Label]int), make(map[Label]int)
	for i, in := range f.Code {
		if in.Op == Here {
			tops[in.Label] = i
		} else if _, behind := tops[in.Label]; behind {
			lastJump[in.Label] = i
		}
	}
	var loops []span
	for i, in := range f.Code {
		if end, ok := lastJump[in.Label]; ok && end == i {
			loops = append(loops, span{tops[in.Label], i})
		}
	}
	return loops
}

// Each returns f(0), f(1), ..., f(n-1).
func Each[T any](n int, f func(int) T) []T {
	s := make([]T, n)
	for i := range s {
		s[i] = f(i)
	}
	return s
}
