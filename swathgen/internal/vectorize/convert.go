package vectorize

import (
	"math"

	"github.com/swath-ecs/swath/swathgen/internal/ir"
	"github.com/swath-ecs/swath/swathgen/internal/vec"
)

func (v *vectorizer) convert(to, from ir.Type, x value) value {
	switch {
	case to == from:
		return x
	case to.IsInteger() && from.IsInteger():
		return v.wrap(to, v.resize(laneOf(to), from, x))
	case from.IsInteger():
		return v.toFloat(to, from, x)
	case to.IsInteger():
		return v.toInteger(to, from, x)
	case to == ir.Float64:
		return v.widen(vec.WidenFloat, x)
	}
	return v.narrow(vec.NarrowFloat, x)
}

// resize moves integers to lanes of another size.
func (v *vectorizer) resize(to vec.Type, from ir.Type, x value) value {
	switch {
	case to == laneOf(from):
		return x
	case to == vec.I32:
		return v.narrow(vec.Even, x)
	case from.IsSigned():
		return v.widen(vec.WidenSigned, x)
	}
	return v.widen(vec.WidenUnsigned, x)
}

func (v *vectorizer) toFloat(to, from ir.Type, x value) value {
	lane, bits := laneOf(from), 0
	for _, part := range x.parts {
		if part != 0 {
			bits = max(bits, v.Width(lane, part))
		}
	}
	signed := from.IsSigned() || from.Size() < 4 || bits < lane.Bits()
	switch {
	case lane == vec.I64 && bits < 32:
		return v.toFloat(to, ir.Int32, v.narrow(vec.Even, x))
	case lane == vec.I64 && to == ir.Float32:
		return v.narrow(vec.NarrowFloat, v.unary(from, x, func(a vec.Reg) vec.Reg { return v.longToDouble(v.roundToOdd(a, signed), signed) }))
	case lane == vec.I64:
		return v.unary(to, x, func(a vec.Reg) vec.Reg { return v.longToDouble(a, signed) })
	case to == ir.Float64 && signed:
		return v.widen(vec.WidenToFloat, x)
	case to == ir.Float64:
		lowered := v.widen(vec.WidenToFloat, v.op(vec.Xor, from, x, v.constant(from, 1<<31)))
		return v.op(vec.Add, to, lowered, uniform(v.Float(vec.F64, 1<<31)))
	}
	return v.unary(to, x, func(a vec.Reg) vec.Reg {
		const t = vec.F32
		if signed {
			return v.Op(vec.ToFloat, t, a)
		}
		// Both halves are exact, so only their sum is rounded.
		upper, lower := v.Op(vec.ToFloat, t, v.extract(ir.Uint16, a, 2)), v.Op(vec.ToFloat, t, v.extract(ir.Uint16, a, 0))
		return v.Op(vec.Add, t, v.Op(vec.Mul, t, upper, v.Float(t, 1<<16)), lower)
	})
}

// longToDouble puts each half of x in the fraction of a float whose exponent
// gives it its weight. Taking the surplus away is exact, so only the sum is rounded.
func (b arithmetic) longToDouble(x vec.Reg, signed bool) vec.Reg {
	const t = vec.F64
	if signed && b.Convert64 {
		return b.Op(vec.ToFloat, t, x)
	}
	exponent, surplus := math.Float64bits(0x1p84), 0x1p84+0x1p52
	if signed {
		exponent, surplus = exponent|1<<31, surplus+0x1p63
	}
	upper := b.Op(vec.Sub, t, b.Op(vec.Xor, t, b.high(x), b.Bits(t, exponent)), b.Float(t, surplus))
	return b.Op(vec.Add, t, upper, b.Op(vec.Or, t, b.low(x), b.Float(t, 0x1p52)))
}

// roundToOdd makes a large x fit a float64 exactly, and keeps the float32 that it rounds to.
func (b arithmetic) roundToOdd(x vec.Reg, signed bool) vec.Reg {
	const t = vec.I64
	shifted, dropped := x, b.Bits(t, 1<<11-1)
	if signed {
		shifted = b.Op(vec.Add, t, x, b.Bits(t, 1<<52))
	}
	fits := b.Op(vec.Equal, t, b.Shift(vec.Shr, t, shifted, 53), b.Bits(t, 0))
	sticky := b.Op(vec.Or, t, x, b.Op(vec.Add, t, b.Op(vec.And, t, x, dropped), dropped))
	return b.Op(vec.Select, t, fits, x, b.Op(vec.AndNot, t, sticky, dropped))
}

// toInteger saturates, and turns NaN into zero.
func (v *vectorizer) toInteger(to, from ir.Type, x value) value {
	if to.Size() > from.Size() {
		from, x = ir.Float64, v.widen(vec.WidenFloat, x)
	}
	t := laneOf(from)
	if to.Size() == from.Size() {
		return v.unary(to, x, func(a vec.Reg) vec.Reg { return v.saturate(to, t, a) })
	}
	least, greatest := to.Range()
	x = v.unary(from, x, func(a vec.Reg) vec.Reg {
		a = v.Op(vec.Select, t, v.Op(vec.Equal, t, a, a), a, v.Bits(t, 0))
		return v.Op(vec.AtLeast, t, v.Op(vec.AtMost, t, a, v.Float(t, float64(greatest))), v.Float(t, float64(least)))
	})
	switch {
	case from == ir.Float32:
		return v.unary(to, x, func(a vec.Reg) vec.Reg { return v.Op(vec.ToInt, t, a) })
	case to == ir.Uint32:
		return v.lowWords(x)
	}
	return v.narrow(vec.NarrowToInt, x)
}

// wholeBits is the float64 whose addition leaves a whole number in the lowest bits.
const wholeBits = 0x1.8p52

// lowWords truncates float64s of under 51 bits, and keeps 32 bits of each.
func (v *vectorizer) lowWords(x value) value {
	return v.narrow(vec.Even, v.unary(ir.Float64, x, func(a vec.Reg) vec.Reg {
		return v.Op(vec.Add, vec.F64, v.Op(vec.Trunc, vec.F64, a), v.Float(vec.F64, wholeBits))
	}))
}

// saturate converts to an integer of the float's own size.
func (b arithmetic) saturate(to ir.Type, t vec.Type, x vec.Reg) vec.Reg {
	_, greatest := to.Range()
	half, zero := math.Ldexp(1, t.Bits()-1), b.Bits(t, 0)
	atLeast := func(limit float64) vec.Reg { return b.Op(vec.LessEqual, t, b.Float(t, limit), x) }
	if to.IsSigned() {
		whole := b.Op(vec.Select, t, atLeast(half), b.Bits(t, greatest), b.truncate(t, x))
		return b.Op(vec.Select, t, b.Op(vec.Equal, t, x, x), whole, zero)
	}
	// The upper half of the range has the bits of the negative numbers.
	lowered := b.Op(vec.Select, t, atLeast(half), b.Op(vec.Sub, t, x, b.Float(t, 2*half)), b.Op(vec.AtLeast, t, zero, x))
	return b.Op(vec.Select, t, atLeast(2*half), b.Bits(t, greatest), b.truncate(t, lowered))
}

// truncate is ToInt.
func (b arithmetic) truncate(t vec.Type, x vec.Reg) vec.Reg {
	if t == vec.F32 || b.Convert64 {
		return b.Op(vec.ToInt, t, x)
	}
	x = b.Op(vec.Trunc, t, b.Op(vec.AtLeast, t, x, b.Float(t, -0x1p63)))
	upper := b.Op(vec.Floor, t, b.Op(vec.Mul, t, x, b.Float(t, 0x1p-32)))
	lower := b.Op(vec.Sub, t, x, b.Op(vec.Mul, t, upper, b.Float(t, 0x1p32)))
	bitsOf := func(whole vec.Reg) vec.Reg { return b.Op(vec.Add, t, whole, b.Float(t, wholeBits)) }
	return b.Op(vec.Or, t, b.Shift(vec.Shl, t, bitsOf(upper), 32), b.low(bitsOf(lower)))
}
