package vectorize

import (
	"github.com/swath-ecs/swath/swathgen/internal/ir"
	"github.com/swath-ecs/swath/swathgen/internal/vec"
)

// arithmetic works on single registers, and makes up for what the target lacks.
type arithmetic struct{ *vec.Builder }

func (b arithmetic) comparison(op vec.Op, t vec.Type, x, y vec.Reg) vec.Reg {
	if op == vec.Below && !b.Unsigned {
		sign := b.Bits(t, 1<<(t.Bits()-1))
		return b.Op(vec.Less, t, b.Op(vec.Xor, t, x, sign), b.Op(vec.Xor, t, y, sign))
	}
	return b.Op(op, t, x, y)
}

// extreme is Min or Max on integers.
func (b arithmetic) extreme(op vec.Op, t vec.Type, signed bool, x, y vec.Reg) vec.Reg {
	less := vec.Below
	switch {
	case t == vec.I32 && signed:
		return b.Op(op, t, x, y)
	case t == vec.I32:
		return b.Op(op-vec.Min+vec.MinU, t, x, y)
	case signed:
		less = vec.Less
	}
	if op == vec.Min {
		return b.Op(vec.Select, t, b.comparison(less, t, x, y), x, y)
	}
	return b.Op(vec.Select, t, b.comparison(less, t, x, y), y, x)
}

func (b arithmetic) high(x vec.Reg) vec.Reg { return b.Shift(vec.Shr, vec.I64, x, 32) }
func (b arithmetic) low(x vec.Reg) vec.Reg {
	return b.Op(vec.And, vec.I64, x, b.Bits(vec.I64, 1<<32-1))
}

func (b arithmetic) mul(t vec.Type, x, y vec.Reg) vec.Reg {
	if _, constant := b.ConstOf(t, x); constant {
		x, y = y, x
	}
	factor, constant := b.ConstOf(t, y)
	switch {
	case t != vec.I64, constant && factor&(factor-1) == 0:
	case !b.Mul64, b.Width(t, x) <= 32 && b.Width(t, y) <= 32:
		cross := b.Op(vec.Add, t, b.Op(vec.MulWide, t, b.high(x), y), b.Op(vec.MulWide, t, x, b.high(y)))
		return b.Op(vec.Add, t, b.Op(vec.MulWide, t, x, y), b.Shift(vec.Shl, t, cross, 32))
	}
	return b.Op(vec.Mul, t, x, y)
}

// mulHigh returns the upper half of an unsigned product.
func (b arithmetic) mulHigh(t vec.Type, x, y vec.Reg) vec.Reg {
	wide := func(x, y vec.Reg) vec.Reg { return b.Op(vec.MulWide, vec.I64, x, y) }
	if t == vec.I32 {
		even, odd := b.high(wide(x, y)), wide(b.high(x), b.high(y))
		return b.Mix(t, vec.Each(b.Lanes(t), func(i int) vec.Reg { return [...]vec.Reg{even, odd}[i%2] }))
	}
	add := func(x, y vec.Reg) vec.Reg { return b.Op(vec.Add, t, x, y) }
	first := add(wide(b.high(x), y), b.high(wide(x, y)))
	second := add(wide(x, b.high(y)), b.low(first))
	return add(add(wide(b.high(x), b.high(y)), b.high(first)), b.high(second))
}

// sign returns -1 where x is negative, and 0 elsewhere.
func (b arithmetic) sign(t vec.Type, x vec.Reg) vec.Reg {
	if t == vec.I64 && !b.Sar64 {
		return b.Op(vec.Sub, t, b.Bits(t, 0), b.Shift(vec.Shr, t, x, 63))
	}
	return b.Shift(vec.Sar, t, x, t.Bits()-1)
}

// negateWhere negates the lanes of x in which sign is -1.
func (b arithmetic) negateWhere(t vec.Type, sign, x vec.Reg) vec.Reg {
	return b.Op(vec.Sub, t, b.Op(vec.Xor, t, x, sign), sign)
}

func (b arithmetic) shiftBy(op vec.Op, t vec.Type, x vec.Reg, by int) vec.Reg {
	switch {
	case op == vec.Sar && by >= t.Bits()-1:
		return b.sign(t, x)
	case by >= t.Bits():
		return b.Bits(t, 0)
	case op == vec.Sar && t == vec.I64 && !b.Sar64:
		return b.asPositive(x, func(x vec.Reg) vec.Reg { return b.Shift(vec.Shr, t, x, by) })
	}
	return b.Shift(op, t, x, by)
}

func (b arithmetic) shiftByLanes(op vec.Op, t vec.Type, x, by vec.Reg) vec.Reg {
	if op == vec.Sar && t == vec.I64 && !b.Sar64 {
		return b.asPositive(x, func(x vec.Reg) vec.Reg { return b.Op(vec.ShrBy, t, x, by) })
	}
	return b.Op(op-vec.Shl+vec.ShlBy, t, x, by)
}

// asPositive makes an arithmetic shift of a logical one.
func (b arithmetic) asPositive(x vec.Reg, shift func(vec.Reg) vec.Reg) vec.Reg {
	sign := b.sign(vec.I64, x)
	return b.Op(vec.Xor, vec.I64, shift(b.Op(vec.Xor, vec.I64, x, sign)), sign)
}

// onesCount adds up the bits in ever wider fields.
func (b arithmetic) onesCount(t vec.Type, x vec.Reg) vec.Reg {
	for i, pattern := range [...]uint64{0x5555555555555555, 0x3333333333333333, 0x0f0f0f0f0f0f0f0f} {
		fields := b.Bits(t, pattern)
		x = b.Op(vec.Add, t, b.Op(vec.And, t, x, fields), b.Op(vec.And, t, b.Shift(vec.Shr, t, x, 1<<i), fields))
	}
	for by := 8; by < t.Bits(); by *= 2 {
		x = b.Op(vec.Add, t, x, b.Shift(vec.Shr, t, x, by))
	}
	return b.Op(vec.And, t, x, b.Bits(t, 0xff))
}

func (b arithmetic) bitLen(t vec.Type, x vec.Reg) vec.Reg {
	for by := 1; by < t.Bits(); by *= 2 {
		x = b.Op(vec.Or, t, x, b.Shift(vec.Shr, t, x, by))
	}
	return b.onesCount(t, x)
}

// extract returns the scalar that starts at a byte of each 32-bit lane.
func (b arithmetic) extract(t ir.Type, word vec.Reg, at int) vec.Reg {
	const lane = vec.I32
	switch {
	case t.Size() == 4:
		return word
	case t == ir.Bool:
		return b.Op(vec.Not, lane, b.Op(vec.Equal, lane, b.Op(vec.And, lane, word, b.Bits(lane, 0xff<<(8*at))), b.Bits(lane, 0)))
	case t.IsSigned():
		return b.Shift(vec.Sar, lane, b.Shift(vec.Shl, lane, word, 32-8*at-t.Bits()), 32-t.Bits())
	}
	return b.Op(vec.And, lane, b.Shift(vec.Shr, lane, word, 8*at), b.Bits(lane, 1<<t.Bits()-1))
}

// deposit is the inverse of extract, with zeros in the other bytes.
func (b arithmetic) deposit(t ir.Type, x vec.Reg, at int) vec.Reg {
	const lane = vec.I32
	if t == ir.Bool {
		return b.Op(vec.Select, lane, x, b.Bits(lane, 1<<(8*at)), b.Bits(lane, 0))
	}
	return b.Shift(vec.Shl, lane, b.Op(vec.And, lane, x, b.Bits(lane, 1<<t.Bits()-1)), 8*at)
}
