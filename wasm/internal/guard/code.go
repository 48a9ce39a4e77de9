package guard

import "fmt"

// A function is the state of rewriting one body.
type function struct {
	*module
	effort
	r           *reader
	out         []byte  // the instructions so far
	frames      []frame // the open blocks; the first is the function itself
	localCount  uint32
	usesScratch bool
	debt        int // see meter.go
	callDebt    int // the greatest debt at a call of guest code

	usesFloatLocals bool // which follow the scratch local; see nan.go
	nanBranches     int
}

func (m *module) codeSection(r *reader) []byte {
	m.bodies = r.count("functions", MaxFunctions)
	if declared := uint32(len(m.funcs)) - m.imports; declared != m.bodies {
		r.failf("%d functions declared, but %d bodies", declared, m.bodies)
	}
	out := appendU32(make([]byte, 0, len(r.data)-r.pos+5), m.bodies)
	var f function
	for i := m.imports; i < m.imports+m.bodies && r.ok(); i++ {
		f = function{module: m, effort: newEffort(), r: r.sized(fmt.Sprint("function ", i)), out: f.out[:0], frames: f.frames[:0]}
		out = f.rewrite(out, m.types[m.funcs[i]])
	}
	return out
}

// rewrite appends the function's entry in the code section to out.
func (f *function) rewrite(out []byte, sig signature) []byte {
	r := f.r
	r.limit("bytes of code", uint64(len(r.data)-r.pos), MaxFunctionBytes)
	head := f.readLocals(sig)
	f.frames = append(f.frames, frame{op: opBlock, signature: sig, joined: deadPath})
	for len(f.frames) > 0 && r.ok() {
		f.instruction()
	}
	r.finish()

	// Only now is it known what must precede the instructions.
	body := len(f.out)
	if f.usesScratch {
		head = extend(head, 1, []byte{1, typeI32})
	}
	if f.usesFloatLocals {
		head = extend(head, uint32(len(floatLocals)/2), floatLocals)
	}
	f.emit(head...)
	f.meterEntry()
	f.checkEffort()
	out = appendU32(out, uint32(len(f.out)))
	return append(append(out, f.out[body:]...), f.out[:body]...)
}

func (f *function) readLocals(sig signature) []byte {
	r, start := f.r, f.r.pos
	n := uint64(sig.params)
	for range r.count("groups of locals", MaxLocals) {
		n += uint64(r.u32())
		r.valueType()
	}
	f.locals += n
	r.limit("locals", n, MaxLocals)
	r.limit("locals in the module", f.locals, MaxTotalLocals)
	f.localCount = uint32(n)
	return r.since(start)
}

// scratch returns an i32 local that the guest cannot name.
func (f *function) scratch() uint32 {
	f.usesScratch = true
	return f.localCount
}

func (f *function) emit(code ...byte)             { f.out = append(f.out, code...) }
func (f *function) emitIndexed(op byte, i uint32) { f.out = appendU32(append(f.out, op), i) }

// instruction rewrites one instruction. The cases that do not return copy it.
func (f *function) instruction() {
	r, start := f.r, f.r.pos
	op := r.byte()
	f.meterInstruction(op)
	f.countInstruction(op)
	switch op {
	case opBlock, opLoop, opIf, opElse, opEnd, opBr, opBrIf, opBrTable, opReturn, opUnreachable:
		f.control(op)
		return
	case opCall:
		f.call()
		return
	case opRefFunc:
		f.refFunc()
		return
	case opPrefixMisc:
		f.misc(start)
		return
	case opMemoryGrow:
		r.memoryIndex()
		f.emit(op, 0)
		f.grown(exhaustedMemory)
		return
	case opCallIndirect:
		typ := f.typeIndex(r)
		if f.tableIndex(r); r.ok() {
			f.countCall(f.types[typ])
			f.meterCall(f.types[typ], false)
		}
	case opLocalGet, opLocalSet, opLocalTee:
		f.countLocal(op, r.index("local", f.localCount))
	case opGlobalGet, opGlobalSet:
		r.index("global", f.globals)
	case opTableGet, opTableSet:
		f.tableIndex(r)
	case opSelectTyped:
		if r.byte() != 1 {
			r.failf("select must name one type")
		}
		r.valueType()
	case opMemorySize:
		r.memoryIndex()
	case opI32Const, opI64Const, opF32Const, opF64Const:
		r.skipNumber(op)
	case opRefNull:
		r.refType()
	case opPrefixVector:
		op := r.skipVector()
		f.countVector(op)
		s, rule := vectorNaN(op)
		f.arithmetic(r.since(start), s, rule)
		return
	case opNop, opDrop, opSelect, opRefIsNull:
	default:
		if opFirstAccess <= op && op <= opLastAccess {
			r.skipAccess()
			f.countAccess()
		} else if op < opFirstNumeric || op > opLastNumeric {
			r.refuseOpcode(op)
		}
		s, rule := scalarNaN(op)
		f.arithmetic(r.since(start), s, rule)
		return
	}
	f.emit(r.since(start)...)
}

func (f *function) call() {
	if callee := f.funcIndex(f.r); f.r.ok() {
		sig := f.types[f.funcs[callee]]
		f.countCall(sig)
		f.meterCall(sig, callee < f.imports)
		f.emitIndexed(opCall, f.shift(callee))
	}
}

// refFunc reads the reference from an added global, because wazero allocates
// for each ref.func that it executes and frees that only with the instance.
func (f *function) refFunc() {
	target := f.funcIndex(f.r)
	if !f.declared[target] {
		f.r.failf("ref.func of undeclared function %d", target)
	}
	global, ok := f.refs[target]
	if !ok {
		f.refOrder = append(f.refOrder, target)
		f.r.limit("functions named by ref.func", uint64(len(f.refOrder)), MaxGlobals)
		global = f.fuelGlobal() + uint32(len(f.refOrder))
		f.refs[target] = global
	}
	f.emitIndexed(opGlobalGet, global)
}

// misc rewrites the instruction at start, whose prefix has been read.
func (f *function) misc(start int) {
	r := f.r
	op := r.u32()
	f.push(miscStackChange(op))
	f.countCall(signature{}) // most are calls of wazero's runtime
	if op == miscMemoryFill || op == miscTableFill {
		f.addBlocks(blocksPerFill)
	}
	switch op {
	case miscMemoryInit:
		r.index("data segment", f.data)
		r.memoryIndex()
		f.meterLength(bytesPerFuelLog)
	case miscMemoryCopy:
		r.memoryIndex()
		fallthrough
	case miscMemoryFill:
		r.memoryIndex()
		f.meterLength(bytesPerFuelLog)
	case miscTableInit:
		r.index("element segment", f.elements)
		f.tableIndex(r)
		f.meterLength(0)
	case miscTableCopy:
		f.tableIndex(r)
		fallthrough
	case miscTableFill:
		f.tableIndex(r)
		f.meterLength(0)
	case miscDataDrop:
		r.index("data segment", f.data)
	case miscElemDrop:
		r.index("element segment", f.elements)
	case miscTableGrow, miscTableSize:
		f.tableIndex(r)
	default:
		if op > miscTableFill {
			r.failf("unknown opcode %#x %d", opPrefixMisc, op)
		}
	}
	f.emit(r.since(start)...)
	if op == miscTableGrow {
		f.grown(exhaustedTable)
	}
}
