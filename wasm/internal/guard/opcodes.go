package guard

import "slices"

const (
	opUnreachable  = 0x00
	opNop          = 0x01
	opBlock        = 0x02
	opLoop         = 0x03
	opIf           = 0x04
	opElse         = 0x05
	opEnd          = 0x0b
	opBr           = 0x0c
	opBrIf         = 0x0d
	opBrTable      = 0x0e
	opReturn       = 0x0f
	opCall         = 0x10
	opCallIndirect = 0x11
	opDrop         = 0x1a
	opSelect       = 0x1b
	opSelectTyped  = 0x1c
	opLocalGet     = 0x20
	opLocalSet     = 0x21
	opLocalTee     = 0x22
	opGlobalGet    = 0x23
	opGlobalSet    = 0x24
	opTableGet     = 0x25
	opTableSet     = 0x26
	opFirstAccess  = 0x28 // i32.load
	opLastAccess   = 0x3e // i64.store32
	opMemorySize   = 0x3f
	opMemoryGrow   = 0x40
	opI32Const     = 0x41
	opI64Const     = 0x42
	opF32Const     = 0x43
	opF64Const     = 0x44
	opFirstNumeric = 0x45 // i32.eqz
	opI32Eq        = 0x46
	opI64GeS       = 0x59
	opF32Eq        = 0x5b
	opF32Ne        = 0x5c
	opF64Eq        = 0x61
	opF64Ne        = 0x62
	opI32Or        = 0x72
	opI64Sub       = 0x7d
	opI64Or        = 0x84
	opI64ShrU      = 0x88
	opI64ExtendU   = 0xad
	opF32Bits      = 0xbc // i32.reinterpret_f32
	opF64Bits      = 0xbd
	opF32FromBits  = 0xbe
	opF64FromBits  = 0xbf
	opLastNumeric  = 0xc4 // i64.extend32_s
	opRefNull      = 0xd0
	opRefIsNull    = 0xd1
	opRefFunc      = 0xd2
	opPrefixGC     = 0xfb
	opPrefixMisc   = 0xfc
	opPrefixVector = 0xfd
	opPrefixAtomic = 0xfe
)

// Opcodes after opPrefixMisc. Those below are saturating truncations.
const (
	miscMemoryInit = 8 + iota
	miscDataDrop
	miscMemoryCopy
	miscMemoryFill
	miscTableInit
	miscElemDrop
	miscTableCopy
	miscTableGrow
	miscTableSize
	miscTableFill
)

// Opcodes after opPrefixVector.
const (
	vectorConst     = 0x0c
	vectorF32Eq     = 0x41
	vectorF32Ne     = 0x42
	vectorF64Eq     = 0x47
	vectorF64Ne     = 0x48
	vectorAnd       = 0x4e
	vectorOr        = 0x50
	vectorBitselect = 0x52
	vectorAllTrue   = 0x63 // of bytes
)

// unassignedVector lists the gaps among the opcodes after opPrefixVector.
var unassignedVector = []uint32{
	0x9a, 0xa2, 0xa5, 0xa6, 0xaf, 0xb0, 0xb2, 0xb3, 0xb4, 0xbb,
	0xc2, 0xc5, 0xc6, 0xcf, 0xd0, 0xd2, 0xd3, 0xd4, 0xe2, 0xee,
}

func (r *reader) refuseOpcode(op byte) {
	switch op {
	case 0x06, 0x07, 0x08, 0x09, 0x0a, 0x18, 0x19, 0x1f:
		r.unsupported(exceptions)
	case 0x12, 0x13:
		r.unsupported(tailCalls)
	case 0x14, 0x15, 0xd3, 0xd4, 0xd5, 0xd6, opPrefixGC:
		r.unsupported(gcTypes)
	case opPrefixAtomic:
		r.unsupported(threads)
	default:
		r.failf("unknown opcode %#x", op)
	}
}

// vectorOpcode refuses padding, which wazero would take for further
// instructions, and so run other code than was metered.
func (r *reader) vectorOpcode() uint32 {
	start := r.pos
	op := r.u32()
	if r.pos-start > 1 && r.data[r.pos-1] == 0 {
		r.unsupported("a padded opcode")
	}
	return op
}

func (r *reader) skipNumber(op byte) {
	switch op {
	case opI32Const:
		r.skipSigned(32)
	case opI64Const:
		r.skipSigned(64)
	case opF32Const:
		r.bytes(4)
	case opF64Const:
		r.bytes(8)
	}
}

func (r *reader) memoryIndex() {
	if r.byte() != 0 {
		r.unsupported(multiMemory)
	}
}

// skipAccess passes the alignment and offset of a load or store.
func (r *reader) skipAccess() {
	const hasMemory = 0x40
	if r.u32()&hasMemory != 0 {
		r.unsupported(multiMemory)
	}
	r.u32()
}

// skipVector passes what follows opPrefixVector and returns its opcode.
func (r *reader) skipVector() byte {
	op := r.vectorOpcode()
	switch {
	case op < vectorConst, op == 92, op == 93: // loads and stores
		r.skipAccess()
	case op <= 13: // constant, shuffle
		r.bytes(16)
	case 21 <= op && op <= 34: // extract or replace a lane
		r.byte()
	case 84 <= op && op <= 91: // load or store a lane
		r.skipAccess()
		r.byte()
	case 0x100 <= op && op <= 0x113:
		r.unsupported(relaxedSIMD)
	case op > 0xff, slices.Contains(unassignedVector, op):
		r.failf("unknown vector opcode %#x", op)
	}
	return byte(op)
}
