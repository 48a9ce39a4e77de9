package vectorize

import (
	"math/big"
	"math/bits"

	"github.com/swath-ecs/swath/swathgen/internal/ir"
	"github.com/swath-ecs/swath/swathgen/internal/vec"
)

// divide returns a quotient or a remainder of integers.
func (v *vectorizer) divide(op ir.Op, t ir.Type, x, y value) value {
	lane := laneOf(t)
	var quotient value
	if divisor, known := v.constantOf(t, y); known && divisor != 0 {
		quotient = v.unary(t, x, func(a vec.Reg) vec.Reg { return v.divideByConstant(t, a, divisor) })
	} else {
		v.failWhere(v.compare(vec.Equal, t, y, v.constant(t, 0)))
		quotient = v.divideByLanes(t, x, y)
	}
	if op == ir.Div {
		return v.wrap(t, quotient)
	}
	return v.op(vec.Sub, t, x, v.binary(t, quotient, y, func(a, b vec.Reg) vec.Reg { return v.mul(lane, a, b) }))
}

// divideByLanes goes through floats that are wide enough to truncate to the
// exact quotient. A lane that is not active may hold a zero divisor.
func (v *vectorizer) divideByLanes(t ir.Type, x, y value) value {
	through := func(float ir.Type) value { return v.op(vec.Div, float, v.convert(float, t, x), v.convert(float, t, y)) }
	switch {
	case t.Size() < 4:
		return v.unary(t, through(ir.Float32), func(a vec.Reg) vec.Reg { return v.Op(vec.ToInt, vec.F32, a) })
	case t.Size() == 4:
		return v.lowWords(through(ir.Float64))
	}
	const lane = vec.I64
	return v.binary(t, x, y, func(a, b vec.Reg) vec.Reg {
		b = v.Op(vec.Select, lane, v.Op(vec.Equal, lane, b, v.Bits(lane, 0)), v.Bits(lane, 1), b)
		if !t.IsSigned() {
			return v.Op(vec.Div, lane, a, b)
		}
		signA, signB := v.sign(lane, a), v.sign(lane, b)
		quotient := v.Op(vec.Div, lane, v.negateWhere(lane, signA, a), v.negateWhere(lane, signB, b))
		return v.negateWhere(lane, v.Op(vec.Xor, lane, signA, signB), quotient)
	})
}

func (b arithmetic) divideByConstant(t ir.Type, x vec.Reg, divisor uint64) vec.Reg {
	lane := laneOf(t)
	if !t.IsSigned() {
		return b.divideMagnitude(lane, x, divisor, b.Width(lane, x) < lane.Bits() || t.Size() < 4)
	}
	sign := b.sign(lane, x)
	magnitude := b.negateWhere(lane, sign, x)
	if int64(divisor) < 0 {
		divisor, sign = -divisor, b.Op(vec.Xor, lane, sign, b.Bits(lane, 1<<64-1))
	}
	return b.negateWhere(lane, sign, b.divideMagnitude(lane, magnitude, divisor, true))
}

// divideMagnitude multiplies by a reciprocal that is rounded up. That has one
// bit more than the dividend, so it fits a lane only if x is small: at most
// half of what a lane holds.
func (b arithmetic) divideMagnitude(t vec.Type, x vec.Reg, divisor uint64, small bool) vec.Reg {
	log := bits.Len64(divisor - 1)
	if divisor&(divisor-1) == 0 {
		return b.Shift(vec.Shr, t, x, log)
	}
	reciprocal := func(scale int) vec.Reg {
		m := new(big.Int).Lsh(big.NewInt(1), uint(scale))
		m.Div(m, new(big.Int).SetUint64(divisor))
		return b.Bits(t, m.SetBit(m, t.Bits(), 0).Uint64()+1)
	}
	if small {
		return b.Shift(vec.Shr, t, b.mulHigh(t, x, reciprocal(t.Bits()-1+log)), log-1)
	}
	part := b.mulHigh(t, x, reciprocal(t.Bits()+log))
	return b.Shift(vec.Shr, t, b.Op(vec.Add, t, b.Shift(vec.Shr, t, b.Op(vec.Sub, t, x, part), 1), part), log-1)
}
