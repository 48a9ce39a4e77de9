package backend

import (
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/swath-ecs/swath/swathgen/internal/vec"
)

// A Routine is a function in a machine's own instructions.
type Routine struct {
	target  *Target
	source  *vec.Func
	code    []instr
	regs    []register
	known   map[string]reg // the constants, by class and contents
	prelude []instr        // loads them
	frame   int            // bytes of scratch and spilled registers
}

// A reg indexes a routine's registers. Zero is none.
type reg = vec.Reg

type register struct {
	class     vec.Class
	data      string // its contents, if it is a constant
	physical  int
	inMemory  bool
	slot      int  // where in the frame, if it has a place there
	temporary bool // it carries a spilled value to or from one instruction
}

// scratchBytes at the start of a frame are for an instruction's own use.
const scratchBytes = 128

type kind uint8

const (
	plain     kind = iota
	move           // from operand 1 to operand 0
	constant       // loads operand 0 with its data
	undefined      // begins the life of operand 0
	label
	pause
)

// An instr is one or a few lines of assembly. In text, {n} stands for operand
// n, and a letter after the digit asks for a narrower view of it.
type instr struct {
	kind     kind
	text     string
	operands []reg  // operand 0 is the result, or none
	tied     bool   // the result is read as well
	memory   int    // the operand that may be in memory, unless 0
	commutes bool   // operands 1 and 2 may change places
	lane     int    // the size of a lane that the memory operand may repeat, unless 0
	address  string // what it loads, if an operand could name that instead
	encoding uint32
	label    vec.Label // which it is, or jumps to
	saved    []reg     // what is alive across a pause
}

// Select chooses the instructions for f.
func (t *Target) Select(f *vec.Func) *Routine {
	r := &Routine{target: t, source: f, regs: make([]register, 1), known: make(map[string]reg)}
	writes := make([]int, len(f.Classes))
	for _, in := range f.Code {
		writes[in.Dst]++
	}
	regs := make([]reg, len(f.Classes))
	for _, in := range f.Code {
		for operand := range in.Operands() {
			*operand = regs[*operand]
		}
		class, isVariable := t.classFor(f.Classes[in.Dst]), writes[in.Dst] > 1
		if regs[in.Dst] == 0 && (isVariable && in.Dst != 0 || in.Op == vec.Copy || in.Op == vec.Undefined) {
			regs[in.Dst] = r.newReg(class)
		}
		switch in.Op {
		case vec.Const:
			regs[in.Dst] = r.constant(class, r.repeat(8, uint64(in.Imm)))
		case vec.Literal:
			regs[in.Dst] = r.constant(class, in.Data)
		case vec.Undefined:
			r.add(instr{kind: undefined, operands: []reg{regs[in.Dst]}})
		case vec.Copy:
			r.move(regs[in.Dst], in.A)
		case vec.Here:
			r.add(instr{kind: label, label: in.Label})
		case vec.Pause:
			r.useScratch()
			r.add(instr{kind: pause})
		default:
			if result := t.isa.lower(r, in); regs[in.Dst] != 0 {
				r.deliver(regs[in.Dst], result)
			} else if in.Dst != 0 {
				regs[in.Dst] = result
			}
		}
	}
	r.code = append(r.prelude, r.code...)
	return r
}

// deliver puts the last instruction's result into a variable, without a move if it can.
func (r *Routine) deliver(variable, result reg) {
	n := len(r.code)
	last := r.code[n-1]
	switch {
	case last.operands[0] == result && !last.tied:
		last.operands[0] = variable
	case last.operands[0] == result && r.code[n-2].kind == move && r.code[n-2].operands[1] == variable:
		last.operands[0] = variable
		r.code = append(r.code[:n-2], last)
	default:
		r.move(variable, result)
	}
}

func (r *Routine) newReg(c vec.Class) reg {
	r.regs = append(r.regs, register{class: c})
	return reg(len(r.regs) - 1)
}

func (r *Routine) add(in instr) {
	if in.operands == nil {
		in.operands = []reg{0}
	}
	r.code = append(r.code, in)
}

func (r *Routine) move(dst, src reg) { r.add(instr{kind: move, operands: []reg{dst, src}}) }

// define adds in with a new register of class c as its result.
func (r *Routine) define(c vec.Class, in instr, operands ...reg) reg {
	dst := r.newReg(r.target.classFor(c))
	in.operands = append([]reg{dst}, operands...)
	r.add(in)
	return dst
}

// vector adds a line of text whose result is a new vector.
func (r *Routine) vector(text string, operands ...reg) reg {
	return r.define(vec.Vector, instr{text: text}, operands...)
}

// update adds in, which changes its result in place, on a copy of from.
func (r *Routine) update(from reg, in instr, operands ...reg) reg {
	dst := r.newReg(r.regs[from].class)
	r.move(dst, from)
	in.tied, in.operands = true, append([]reg{dst}, operands...)
	r.add(in)
	return dst
}

// effect adds text that has no result.
func (r *Routine) effect(text string, operands ...reg) {
	r.add(instr{text: text, operands: append([]reg{0}, operands...)})
}

func (r *Routine) jump(text string, to vec.Label, operands ...reg) {
	r.add(instr{text: fmt.Sprintf("%s L%d", text, to), label: to, operands: append([]reg{0}, operands...)})
}

func (r *Routine) useScratch() { r.frame = max(r.frame, scratchBytes) }

// param names a parameter as Go's assembler wants it. The result follows the last.
func (r *Routine) param(i int) string {
	if i == len(r.source.Params) {
		return fmt.Sprintf("ret+%d(FP)", 8*i)
	}
	return fmt.Sprintf("%s+%d(FP)", r.source.Params[i], 8*i)
}

func (r *Routine) constant(c vec.Class, data string) reg {
	key := fmt.Sprint(c, data)
	if r.known[key] == 0 {
		x := r.newReg(c)
		r.regs[x].data, r.known[key] = data, x
		r.prelude = append(r.prelude, instr{kind: constant, operands: []reg{x}})
	}
	return r.known[key]
}

// lanes returns a constant vector with lanes of that size.
func (r *Routine) lanes(size int, lane func(i int) int) reg {
	var data []byte
	for i := range r.target.Bytes / size {
		data = append(data, binary.LittleEndian.AppendUint64(nil, uint64(lane(i)))[:size]...)
	}
	return r.constant(vec.Vector, string(data))
}

// repeat returns a vector's worth of the low bytes of bits.
func (r *Routine) repeat(size int, bits uint64) string {
	return strings.Repeat(string(binary.LittleEndian.AppendUint64(nil, bits)[:size]), r.target.Bytes/size)
}

func (r *Routine) zero() reg { return r.constant(vec.Vector, r.repeat(8, 0)) }

func repeatsEvery(data string, size int) bool { return data[size:] == data[:len(data)-size] }

// bySize chooses by the size of a lane.
func bySize[T any](t vec.Type, single, double T) T {
	if t.Size() == 4 {
		return single
	}
	return double
}
