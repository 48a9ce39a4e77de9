package vec

import "math"

// A Builder writes a routine. It simplifies each instruction as it arrives,
// and returns the earlier result of one that it has seen on every path.
type Builder struct {
	Features
	f         *Func
	constants []Instr // they go first, so every path has them
	defs      []Instr // by register; a variable's is Undefined

	known     map[Instr]Reg
	learned   []Instr       // the keys of known in order, except the constants
	loads     []Instr       // those that are not pure
	firstJump map[Label]int // len(learned) at the first jump to a label
	labels    Label
}

// NewBuilder starts a routine for a target.
func NewBuilder(target Features, name string, params []string) *Builder {
	return &Builder{
		Features:  target,
		f:         &Func{Features: target, Name: name, Params: params, Classes: make([]Class, 1)},
		defs:      []Instr{{Op: Undefined}},
		known:     make(map[Instr]Reg),
		firstJump: make(map[Label]int),
	}
}

// Finish returns the routine.
func (b *Builder) Finish() *Func {
	b.f.Code = append(b.constants, b.f.Code...)
	return b.f
}

// Len returns the number of instructions so far, constants apart.
func (b *Builder) Len() int { return len(b.f.Code) }

// Def returns the instruction that wrote r.
func (b *Builder) Def(r Reg) Instr { return b.defs[r] }

// ClassOf returns the class of r.
func (b *Builder) ClassOf(r Reg) Class { return b.f.Classes[r] }

// Emit adds an instruction with a result of class c.
func (b *Builder) Emit(c Class, in Instr) Reg {
	if r := b.simplify(c, in); r != 0 {
		return r
	}
	reusable := in.Op.pure() || in.Op == Load || in.Op == LoadPieces || in.Op == RowOf
	if !reusable {
		return b.define(c, in)
	}
	key := in
	key.Dst = Reg(c)
	if in.Op.Commutes() && in.A > in.B {
		key.A, key.B = in.B, in.A
	}
	r, seen := b.known[key]
	if !seen {
		r = b.define(c, in)
		b.known[key] = r
		if in.Op != Const && in.Op != Literal {
			b.learned = append(b.learned, key)
		}
		if !in.Op.pure() {
			b.loads = append(b.loads, key)
		}
	}
	return r
}

func (b *Builder) define(c Class, in Instr) Reg {
	in.Dst = Reg(len(b.defs))
	b.f.Classes, b.defs = append(b.f.Classes, c), append(b.defs, in)
	if in.Op == Const || in.Op == Literal {
		b.constants = append(b.constants, in)
	} else {
		b.f.Code = append(b.f.Code, in)
	}
	return in.Dst
}

// Do adds an instruction without a result.
func (b *Builder) Do(in Instr) {
	switch {
	case in.Op == Return:
		b.f.Returns = in.A != 0
	case in.Op >= Store && in.Op <= StoreBits:
		b.ForgetLoads()
	case in.Op >= Jump:
		if _, seen := b.firstJump[in.Label]; !seen {
			b.firstJump[in.Label] = len(b.learned)
		}
	}
	b.f.Code = append(b.f.Code, in)
}

// ForgetLoads makes later loads run anew, and [RowOf] too, since a pause may move what it points into.
func (b *Builder) ForgetLoads() {
	for _, key := range b.loads {
		delete(b.known, key)
	}
	b.loads = b.loads[:0]
}

// NewLabel returns a label for [Builder.Place] or [Builder.PlaceLoop].
func (b *Builder) NewLabel() Label {
	b.labels++
	return b.labels
}

// Place puts a label here that only earlier instructions jump to.
func (b *Builder) Place(l Label) {
	if from, jumped := b.firstJump[l]; jumped {
		for _, key := range b.learned[from:] {
			delete(b.known, key)
		}
		b.learned = b.learned[:from]
		for other, at := range b.firstJump {
			b.firstJump[other] = min(at, from)
		}
		delete(b.firstJump, l)
	}
	b.Do(Instr{Op: Here, Label: l})
}

// PlaceLoop puts a label here that later instructions jump back to.
func (b *Builder) PlaceLoop(l Label) {
	b.ForgetLoads()
	b.Place(l)
}

// Jump adds a jump on a mask, on a word and a limit, or on nothing.
func (b *Builder) Jump(op Op, on Reg, limit int, to Label) {
	b.Do(Instr{Op: op, A: on, Imm: int64(limit), Label: to})
}

// Variable returns a register that holds nothing until it is assigned.
func (b *Builder) Variable(c Class) Reg { return b.define(c, Instr{Op: Undefined}) }

// Assign sets a variable.
func (b *Builder) Assign(variable, value Reg) { b.Do(Instr{Op: Copy, Dst: variable, A: value}) }

// Read returns what r holds now, in a register of which nothing is known.
func (b *Builder) Read(r Reg) Reg { return b.define(b.ClassOf(r), Instr{Op: Copy, A: r}) }

// Advance adds to a word in place.
func (b *Builder) Advance(word Reg, by int) {
	b.ForgetLoads()
	b.Do(Instr{Op: Advance, Dst: word, A: word, Imm: int64(by)})
}

// Op adds an operation on one or two registers, or on three for Select.
func (b *Builder) Op(op Op, t Type, operands ...Reg) Reg {
	var r [3]Reg
	copy(r[:], operands)
	class := b.ClassOf(r[0])
	switch {
	case op.compares():
		class = Mask
	case op == Select:
		class, t = b.ClassOf(r[1]), t.Int()
	case And <= op && op <= Not, Even <= op && op <= ZipHigh:
		t = t.Int()
	}
	return b.Emit(class, Instr{Op: op, Type: t, A: r[0], B: r[1], C: r[2]})
}

// Shift adds Shl, Shr or Sar.
func (b *Builder) Shift(op Op, t Type, x Reg, by int) Reg {
	return b.Emit(Vector, Instr{Op: op, Type: t.Int(), A: x, Imm: int64(by)})
}

// Widen adds one of the operations that widen a half of x.
func (b *Builder) Widen(op Op, x Reg, half int) Reg {
	return b.Emit(b.ClassOf(x), Instr{Op: op, Type: I64, A: x, Imm: int64(half)})
}

// Bits returns a vector with the same bits in every lane.
func (b *Builder) Bits(t Type, bits uint64) Reg {
	if t.Size() == 4 {
		bits = bits<<32 | bits&math.MaxUint32
	}
	return b.Emit(Vector, Instr{Op: Const, Imm: int64(bits)})
}

// Float returns x, rounded to t, in every lane.
func (b *Builder) Float(t Type, x float64) Reg {
	if t == F32 {
		return b.Bits(t, uint64(math.Float32bits(float32(x))))
	}
	return b.Bits(t, math.Float64bits(x))
}

// Truth returns a mask that is the same in every lane.
func (b *Builder) Truth(truth bool) Reg {
	if truth {
		return b.Emit(Mask, Instr{Op: Const, Imm: -1})
	}
	return b.Emit(Mask, Instr{Op: Const})
}

// ConstOf returns the bits of each lane of r, if it is a constant.
func (b *Builder) ConstOf(t Type, r Reg) (bits uint64, ok bool) {
	def := b.defs[r]
	bits = uint64(def.Imm)
	if t.Size() == 4 {
		return bits >> 32, def.Op == Const && uint32(bits) == uint32(bits>>32)
	}
	return bits, def.Op == Const
}

// LoadAt adds Load, Splat or LoadWord.
func (b *Builder) LoadAt(op Op, t Type, at Address) Reg {
	class := Vector
	if op == LoadWord {
		class = Word
	}
	return b.Emit(class, Instr{Op: op, Type: t.Int(), A: at.Base, Imm: int64(at.Offset)})
}

// StoreAt adds Store, StoreFirst or Prefetch.
func (b *Builder) StoreAt(op Op, t Type, at Address, x Reg) {
	b.Do(Instr{Op: op, Type: t.Int(), A: at.Base, Imm: int64(at.Offset), B: x})
}
