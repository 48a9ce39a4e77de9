package guard

import (
	"bytes"
	"encoding/binary"
)

// WebAssembly leaves the bits of a NaN that arithmetic gives to the machine.
// With Options.MatchNaNs they are those of wazero's code for amd64: the first
// operand that is a NaN, made quiet, or else the negative quiet NaN. They are
// set where they arise, so it does not matter how the guest looks at them.

// maxNaNBranches is how many results in a function are mended behind a branch.
// The rest are mended without one, which runs slower, because the time to
// compile grows with the square of the branches.
const maxNaNBranches = 256

// A shape is a type that holds floats, with its code.
type shape struct {
	local      uint32 // the first of its three among the floatLocals
	allEqual   []byte // eq, giving one i32
	differ     []byte // ne
	choose     []byte // select or bitselect
	quieten    []byte // sets the quiet bit
	defaultNaN []byte
}

// floatLocals declares two operands and a result for each type.
var floatLocals = []byte{3, typeF32, 3, typeF64, 3, typeV128}

var (
	le = binary.LittleEndian

	quiet32, default32 = le.AppendUint32(nil, 1<<22), le.AppendUint32(nil, 0xffc<<20)
	quiet64, default64 = le.AppendUint64(nil, 1<<51), le.AppendUint64(nil, 0xfff8<<48)

	shapeF32 = &shape{
		local: 0, allEqual: []byte{opF32Eq}, differ: []byte{opF32Ne}, choose: []byte{opSelect},
		quieten:    append(append([]byte{opF32Bits, opF32Const}, quiet32...), opF32Bits, opI32Or, opF32FromBits),
		defaultNaN: append([]byte{opF32Const}, default32...),
	}
	shapeF64 = &shape{
		local: 3, allEqual: []byte{opF64Eq}, differ: []byte{opF64Ne}, choose: []byte{opSelect},
		quieten:    append(append([]byte{opF64Bits, opF64Const}, quiet64...), opF64Bits, opI64Or, opF64FromBits),
		defaultNaN: append([]byte{opF64Const}, default64...),
	}
	shapeF32x4 = vectorShape(vectorF32Eq, vectorF32Ne, quiet32, default32)
	shapeF64x2 = vectorShape(vectorF64Eq, vectorF64Ne, quiet64, default64)
)

func vectorShape(eq, ne byte, quiet, defaultNaN []byte) *shape {
	splat := func(lane []byte) []byte {
		return append([]byte{opPrefixVector, vectorConst}, bytes.Repeat(lane, 16/len(lane))...)
	}
	return &shape{
		local: 6, allEqual: []byte{opPrefixVector, eq, opPrefixVector, vectorAllTrue},
		differ: []byte{opPrefixVector, ne}, choose: []byte{opPrefixVector, vectorBitselect},
		quieten: append(splat(quiet), opPrefixVector, vectorOr), defaultNaN: splat(defaultNaN),
	}
}

// A nanRule says from what an instruction's NaN is made.
type nanRule int

const (
	nanOfOne nanRule = iota // its operand
	nanOfTwo                // the first of its operands that is a NaN
	nanOfMin                // nothing: a vector's min gives the default
	nanOfMax                // the signs: a vector's max is negative if either operand is
)

// scalarNaN returns a nil shape for an instruction whose bits are the same everywhere.
func scalarNaN(op byte) (*shape, nanRule) {
	switch {
	case within(op, 0x8d, 0x91): // rounding, sqrt
		return shapeF32, nanOfOne
	case within(op, 0x92, 0x97): // add, sub, mul, div, min, max
		return shapeF32, nanOfTwo
	case within(op, 0x9b, 0x9f):
		return shapeF64, nanOfOne
	case within(op, 0xa0, 0xa5):
		return shapeF64, nanOfTwo
	}
	return nil, 0
}

// vectorNaN is scalarNaN for what follows opPrefixVector.
func vectorNaN(op byte) (*shape, nanRule) {
	switch op {
	case 0x67, 0x68, 0x69, 0x6a, 0xe3: // rounding, sqrt
		return shapeF32x4, nanOfOne
	case 0xe4, 0xe5, 0xe6, 0xe7: // add, sub, mul, div
		return shapeF32x4, nanOfTwo
	case 0xe8:
		return shapeF32x4, nanOfMin
	case 0xe9:
		return shapeF32x4, nanOfMax
	case 0x74, 0x75, 0x7a, 0x94, 0xef:
		return shapeF64x2, nanOfOne
	case 0xf0, 0xf1, 0xf2, 0xf3:
		return shapeF64x2, nanOfTwo
	case 0xf4:
		return shapeF64x2, nanOfMin
	case 0xf5:
		return shapeF64x2, nanOfMax
	}
	return nil, 0
}

// arithmetic emits the instruction code, and what mends its result if s is not nil.
func (f *function) arithmetic(code []byte, s *shape, rule nanRule) {
	if s == nil || !f.MatchNaNs {
		f.emit(code...)
		return
	}
	const addedNodes = 16
	f.nodes += addedNodes
	f.usesFloatLocals = true
	a := f.scratch() + 1 + s.local
	b, result := a+1, a+2
	if rule == nanOfOne {
		f.emitIndexed(opLocalTee, a)
	} else {
		f.emitIndexed(opLocalSet, b)
		f.emitIndexed(opLocalTee, a)
		f.emitIndexed(opLocalGet, b)
	}
	f.emit(code...)
	f.emitIndexed(opLocalSet, result)

	branch := f.nanBranches < maxNaNBranches
	if branch {
		f.nanBranches++
		f.addBlocks(blocksPerIf)
		f.emitIndexed(opLocalGet, result)
		f.emitIndexed(opLocalGet, result)
		f.emit(s.allEqual...)
		f.emit(opIf, typeEmpty, opElse) // the first arm is the likely one
	}
	f.makeNaN(s, rule, a, b)
	f.emitIndexed(opLocalGet, result)
	f.isNaN(s, result)
	f.emit(s.choose...)
	if branch {
		f.emitIndexed(opLocalSet, result)
		f.emit(opEnd)
		f.emitIndexed(opLocalGet, result)
	}
}

func (f *function) isNaN(s *shape, local uint32) {
	f.emitIndexed(opLocalGet, local)
	f.emitIndexed(opLocalGet, local)
	f.emit(s.differ...)
}

// makeNaN pushes the NaN for the operands in the locals a and b.
func (f *function) makeNaN(s *shape, rule nanRule, a, b uint32) {
	if rule == nanOfMin {
		f.emit(s.defaultNaN...)
		return
	}
	f.emitIndexed(opLocalGet, a)
	if rule != nanOfOne {
		f.emitIndexed(opLocalGet, b)
	}
	if rule == nanOfMax {
		f.emit(opPrefixVector, vectorOr)
		f.emit(s.defaultNaN...)
		f.emit(opPrefixVector, vectorAnd)
	} else {
		f.emit(s.defaultNaN...)
		if rule == nanOfTwo {
			f.isNaN(s, b)
			f.emit(s.choose...)
		}
		f.isNaN(s, a)
		f.emit(s.choose...)
	}
	f.emit(s.quieten...)
}
