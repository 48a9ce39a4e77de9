package vec

import (
	"math"
	"math/bits"
)

// simplify returns a cheaper way to the instruction's result, or zero.
func (b *Builder) simplify(c Class, in Instr) Reg {
	if !in.Op.pure() || in.Op < Add {
		return 0
	}
	if in.Op.Commutes() && b.defs[in.A].Op == Const {
		in.A, in.B = in.B, in.A
	}
	switch {
	case in.Op == Select:
		return b.simplifySelect(c, in)
	case And <= in.Op && in.Op <= Not:
		return b.simplifyLogic(c, in)
	case in.Op >= WidenSigned:
		return b.simplifyShuffle(in)
	case in.Type.IsFloat():
		return b.simplifyFloat(in)
	}
	if r := b.foldInteger(in); r != 0 {
		return r
	}
	y, constant := b.ConstOf(in.Type, in.B)
	switch {
	case Shl <= in.Op && in.Op <= Sar && in.Imm == 0, (in.Op == Add || in.Op == Sub) && constant && y == 0:
		return in.A
	case (in.Op == Mul || in.Op == MulWide) && constant && y == 0:
		return in.B
	case in.Op == Mul && constant && y&(y-1) == 0:
		return b.Shift(Shl, in.Type, in.A, bits.TrailingZeros64(y))
	case in.Op == Shr && b.Width(in.Type, in.A) <= int(in.Imm):
		return b.Bits(in.Type, 0)
	}
	return 0
}

// Width returns how many of the low bits of x's lanes may be set.
func (b *Builder) Width(t Type, x Reg) int {
	if value, ok := b.ConstOf(t, x); ok {
		return bits.Len64(value)
	}
	switch def := b.defs[x]; {
	case def.Type != t:
	case def.Op == Shr:
		return max(b.Width(t, def.A)-int(def.Imm), 0)
	case def.Op == And:
		for _, operand := range [...]Reg{def.A, def.B} {
			if value, ok := b.ConstOf(t, operand); ok {
				return bits.Len64(value)
			}
		}
	case def.Op == WidenUnsigned:
		return b.Width(I32, def.A)
	case def.Op == LoadPieces, def.Op == Gather, def.Op == Fetch:
		return min(8*def.Size, t.Bits())
	}
	return t.Bits()
}

// foldInteger works out what the counters of unrolled loops need.
func (b *Builder) foldInteger(in Instr) Reg {
	x, constantX := b.ConstOf(in.Type, in.A)
	y, constantY := b.ConstOf(in.Type, in.B)
	if !constantX || in.B != 0 && !constantY {
		return 0
	}
	signed := func(v uint64) int64 { return int64(v) << (64 - in.Type.Bits()) >> (64 - in.Type.Bits()) }
	switch in.Op {
	case Add:
		return b.Bits(in.Type, x+y)
	case Sub:
		return b.Bits(in.Type, x-y)
	case Mul:
		return b.Bits(in.Type, x*y)
	case MulWide:
		return b.Bits(in.Type, (x&math.MaxUint32)*(y&math.MaxUint32))
	case Shl:
		return b.Bits(in.Type, x<<in.Imm)
	case Shr:
		return b.Bits(in.Type, x>>in.Imm)
	case Sar:
		return b.Bits(in.Type, uint64(signed(x)>>in.Imm))
	case Equal:
		return b.Truth(x == y)
	case Less:
		return b.Truth(signed(x) < signed(y))
	case Below:
		return b.Truth(x < y)
	}
	return 0
}

// simplifyFloat uses that a constant which is neither zero nor NaN needs none
// of the care that Go's min and max take.
func (b *Builder) simplifyFloat(in Instr) Reg {
	pattern, constant := b.ConstOf(in.Type, in.B)
	y := math.Float64frombits(pattern)
	if in.Type == F32 {
		y = float64(math.Float32frombits(uint32(pattern)))
	}
	if !constant || y == 0 || math.IsNaN(y) {
		return 0
	}
	switch fraction, exponent := math.Frexp(y); {
	case in.Op == Min:
		return b.Op(AtMost, in.Type, in.A, in.B)
	case in.Op == Max:
		return b.Op(AtLeast, in.Type, in.A, in.B)
	case in.Op == Div && math.Abs(fraction) == 0.5 && -100 < exponent && exponent < 100:
		return b.Op(Mul, in.Type, in.A, b.Float(in.Type, 1/y))
	}
	return 0
}

func (b *Builder) simplifyLogic(c Class, in Instr) Reg {
	x, y := b.defs[in.A], b.defs[in.B]
	constant := func(pattern int64) Reg { return b.Emit(c, Instr{Op: Const, Imm: pattern}) }
	switch {
	case in.Op == Not && x.Op == Not:
		return x.A
	case in.Op == Not && x.Op == Const:
		return constant(^x.Imm)
	case in.Op == Not:
		return 0
	case x.Op == Const && y.Op == Const:
		return constant([...]int64{x.Imm & y.Imm, x.Imm | y.Imm, x.Imm ^ y.Imm, x.Imm &^ y.Imm}[in.Op-And])
	case in.A == in.B:
		return [...]Reg{in.A, in.A, constant(0), constant(0)}[in.Op-And]
	case y.Op == Const && y.Imm == 0:
		return [...]Reg{in.B, in.A, in.A, in.A}[in.Op-And]
	case y.Op == Const && y.Imm == -1 && in.Op != Xor:
		return [...]Reg{in.A, in.B, 0, constant(0)}[in.Op-And]
	case in.Op == AndNot && x.Op == Const && x.Imm == 0:
		return in.A
	case c == Vector:
		if keep, ok := b.ConstOf(in.Type, in.B); ok && in.Op == And && bits.TrailingZeros64(^keep) >= b.Width(in.Type, in.A) {
			return in.A
		}
	case y.Op == Const:
		return b.Op(Not, in.Type, in.A)
	case in.Op == AndNot && x.Op == Const:
		return b.Op(Not, in.Type, in.B)
	case in.Op == AndNot && y.Op == Not:
		return b.Op(And, in.Type, in.A, y.A)
	case in.Op == AndNot && x.Op == Not:
		return b.Op(Not, in.Type, b.Op(Or, in.Type, x.A, in.B))
	case in.Op == And && y.Op == Not:
		return b.Op(AndNot, in.Type, in.A, y.A)
	case in.Op == And && x.Op == Not:
		return b.Op(AndNot, in.Type, in.B, x.A)
	case in.Op == Or && y.Op == Not:
		return b.Op(Not, in.Type, b.Op(AndNot, in.Type, y.A, in.A))
	case in.Op == Or && x.Op == Not:
		return b.Op(Not, in.Type, b.Op(AndNot, in.Type, x.A, in.B))
	}
	return 0
}

func (b *Builder) simplifySelect(c Class, in Instr) Reg {
	mask, yes, no := b.defs[in.A], b.defs[in.B], b.defs[in.C]
	switch {
	case in.B == in.C, mask.Op == Const && mask.Imm != 0:
		return in.B
	case mask.Op == Const:
		return in.C
	case mask.Op == Not:
		return b.Op(Select, in.Type, mask.A, in.C, in.B)
	case c == Mask && yes.Op == Const && yes.Imm != 0:
		return b.Op(Or, in.Type, in.A, in.C)
	case c == Mask && no.Op == Const && no.Imm != 0:
		return b.Op(Or, in.Type, b.Op(Not, in.Type, in.A), in.B)
	case c == Mask:
		return b.Op(Or, in.Type, b.Op(And, in.Type, in.A, in.B), b.Op(AndNot, in.Type, in.C, in.A))
	case mask.Op == Less && mask.Type.IsFloat() && mask.A == in.B && mask.B == in.C:
		return b.Op(AtMost, mask.Type, in.C, in.B)
	case mask.Op == Less && mask.Type.IsFloat() && mask.A == in.C && mask.B == in.B:
		return b.Op(AtLeast, mask.Type, in.C, in.B)
	}
	return b.flattenSelect(in)
}

// flattenSelect makes one selection of nested ones that choose between just two
// values. Logic on masks is cheaper, and often free.
func (b *Builder) flattenSelect(in Instr) Reg {
	t, yes, no := in.Type, b.defs[in.B], b.defs[in.C]
	// where returns the lanes in which x is first, if it is second in all others.
	where := func(x Reg, def Instr, first, second Reg) Reg {
		switch isSelect := def.Op == Select && def.Type == t; {
		case x == first, x == second:
			return b.Truth(x == first)
		case isSelect && def.B == first && def.C == second:
			return def.A
		case isSelect && def.B == second && def.C == first:
			return b.Op(Not, t, def.A)
		}
		return 0
	}
	for _, inner := range [...]Instr{yes, no} {
		if inner.Op != Select || inner.Type != t {
			continue
		}
		if x, y := where(in.B, yes, inner.B, inner.C), where(in.C, no, inner.B, inner.C); x != 0 && y != 0 {
			return b.Op(Select, t, b.Op(Select, t, in.A, x, y), inner.B, inner.C)
		}
	}
	return 0
}

func (b *Builder) simplifyShuffle(in Instr) Reg {
	x, half := b.defs[in.A], int(in.Imm)
	word, constant := b.ConstOf(I32, in.A)
	switch {
	case in.Op == WidenSigned && constant:
		return b.Bits(I64, uint64(int32(word)))
	case in.Op == WidenUnsigned && constant:
		return b.Bits(I64, word)
	case in.Op == WidenMask && x.Op == Const, in.Op == NarrowMask && x.Op == Const && in.A == in.B:
		return in.A
	case in.Op == WidenMask && x.Op == NarrowMask:
		return [...]Reg{x.A, x.B}[half]
	case in.Op == WidenMask && x.Op == Not:
		return b.Op(Not, I64, b.Widen(WidenMask, x.A, half))
	case in.Op == WidenMask && b.bornWide(in.A, 4):
		return b.Op(x.Op, I64, b.Widen(WidenMask, x.A, half), b.Widen(WidenMask, x.B, half))
	case in.Op == Even && in.Type == I32 && in.A == in.B && x.Op == Const:
		return b.Bits(I32, uint64(x.Imm))
	case in.Op == Even && in.Type == I32 && (x.Op == WidenSigned || x.Op == WidenUnsigned) && x.Imm == 0:
		if y := b.defs[in.B]; y.Op == x.Op && y.A == x.A && y.Imm == 1 {
			return x.A
		}
	case in.Op == Blend && (in.Imm == 0 || in.A == in.B):
		return in.A
	case in.Op == Blend && in.Imm == 1<<b.Lanes(in.Type)-1:
		return in.B
	}
	return 0
}

// bornWide reports whether a mask is a little logic on comparisons of 64-bit lanes.
func (b *Builder) bornWide(mask Reg, depth int) bool {
	switch def := b.defs[mask]; {
	case def.Op == NarrowMask:
		return true
	case depth > 0 && And <= def.Op && def.Op <= Not:
		return b.bornWide(def.A, depth-1) && (def.Op == Not || b.bornWide(def.B, depth-1))
	}
	return false
}
