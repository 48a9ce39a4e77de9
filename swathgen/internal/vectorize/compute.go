package vectorize

import (
	"github.com/swath-ecs/swath/swathgen/internal/ir"
	"github.com/swath-ecs/swath/swathgen/internal/vec"
)

var plainOps = map[ir.Op]vec.Op{
	ir.Add: vec.Add, ir.Sub: vec.Sub, ir.Div: vec.Div, ir.And: vec.And, ir.Or: vec.Or, ir.Xor: vec.Xor, ir.AndNot: vec.AndNot,
	ir.Min: vec.Min, ir.Max: vec.Max, ir.Equal: vec.Equal, ir.Less: vec.Less, ir.LessEqual: vec.LessEqual,
	ir.Sqrt: vec.Sqrt, ir.Floor: vec.Floor, ir.Ceil: vec.Ceil, ir.Trunc: vec.Trunc, ir.RoundToEven: vec.Nearest,
}

func (v *vectorizer) valueOf(x *ir.Value) value {
	if x.Op == ir.Const {
		return v.constant(x.Type, x.Bits)
	}
	return v.values[x]
}

func (v *vectorizer) compute(s *ir.Value) value {
	switch s.Op {
	case ir.Load:
		return v.load(s.Place)
	case ir.Len:
		return v.length(s.Place.Root)
	case ir.RowBit:
		row, bits := v.rowsDone(), v.parameter(v.params[s.Place.Root])
		return v.build(ir.Bool, false, func(way int) vec.Reg {
			return v.Emit(vec.Mask, vec.Instr{Op: vec.LoadBits, Type: vec.I32, A: row, B: bits, Imm: int64(way * v.Lanes(vec.I32))})
		})
	}
	t, lane := s.Args[0].Type, laneOf(s.Args[0].Type)
	x, y := v.valueOf(s.Args[0]), v.valueOf(s.Args[len(s.Args)-1])
	switch s.Op {
	case ir.Bitcast:
		return x
	case ir.Convert:
		return v.convert(s.Type, t, x)
	case ir.Equal, ir.Less, ir.LessEqual:
		return v.relation(s.Op, t, x, y)
	case ir.Mul:
		return v.wrap(t, v.binary(t, x, y, func(a, b vec.Reg) vec.Reg { return v.mul(lane, a, b) }))
	case ir.MulHigh:
		return v.binary(t, x, y, func(a, b vec.Reg) vec.Reg { return v.mulHigh(lane, a, b) })
	case ir.Shl, ir.Shr:
		return v.shift(s, x, y)
	case ir.Neg:
		if t.IsFloat() {
			return v.op(vec.Xor, t, x, v.constant(t, 1<<(t.Bits()-1)))
		}
		return v.wrap(t, v.op(vec.Sub, t, v.constant(t, 0), x))
	case ir.Not:
		if t == ir.Bool {
			return v.not(x)
		}
		return v.op(vec.Xor, t, x, v.constant(t, ir.Integer(t, 1<<64-1).Bits))
	case ir.Abs:
		return v.op(vec.And, t, x, v.constant(t, 1<<(t.Bits()-1)-1))
	case ir.Sqrt, ir.Floor, ir.Ceil, ir.Trunc, ir.RoundToEven:
		return v.unary(t, x, func(a vec.Reg) vec.Reg { return v.Op(plainOps[s.Op], lane, a) })
	case ir.OnesCount:
		return v.unary(t, x, func(a vec.Reg) vec.Reg { return v.onesCount(lane, a) })
	case ir.BitLen:
		return v.unary(t, x, func(a vec.Reg) vec.Reg { return v.bitLen(lane, a) })
	case ir.Add, ir.Sub:
		return v.wrap(t, v.op(plainOps[s.Op], t, x, y))
	}
	switch {
	case t.IsInteger() && (s.Op == ir.Min || s.Op == ir.Max):
		return v.binary(t, x, y, func(a, b vec.Reg) vec.Reg { return v.extreme(plainOps[s.Op], lane, t.IsSigned(), a, b) })
	case t.IsInteger() && (s.Op == ir.Div || s.Op == ir.Rem):
		return v.divide(s.Op, t, x, y)
	}
	return v.op(plainOps[s.Op], t, x, y)
}

// wrap brings a narrow integer back into its range.
func (v *vectorizer) wrap(t ir.Type, x value) value {
	if t.Size() >= 4 {
		return x
	}
	return v.unary(t, x, func(word vec.Reg) vec.Reg { return v.extract(t, word, 0) })
}

func (v *vectorizer) relation(op ir.Op, t ir.Type, x, y value) value {
	switch {
	case t == ir.Bool:
		return v.not(v.op(vec.Xor, t, x, y))
	case t.IsFloat() || op == ir.Equal:
		return v.compare(plainOps[op], t, x, y)
	case op == ir.LessEqual:
		return v.not(v.relation(ir.Less, t, y, x))
	case t.IsSigned() || t.Size() < 4:
		return v.compare(vec.Less, t, x, y)
	}
	return v.compare(vec.Below, t, x, y)
}

func (v *vectorizer) shift(s *ir.Value, x, count value) value {
	t, lane, countType := s.Type, laneOf(s.Type), s.Args[1].Type
	if s.MayPanic() {
		v.failWhere(v.compare(vec.Less, countType, count, v.constant(countType, 0)))
	}
	op := vec.Shl
	if s.Op == ir.Shr && t.IsSigned() {
		op = vec.Sar
	} else if s.Op == ir.Shr {
		op = vec.Shr
	}
	if by, known := v.constantOf(countType, count); known {
		x = v.unary(t, x, func(a vec.Reg) vec.Reg { return v.shiftBy(op, lane, a, int(min(by, 64))) })
	} else {
		limit := v.constant(countType, uint64(lane.Bits()))
		count = v.binary(countType, count, limit, func(a, b vec.Reg) vec.Reg { return v.extreme(vec.Min, laneOf(countType), false, a, b) })
		x = v.binary(t, x, v.resize(lane, countType, count), func(a, b vec.Reg) vec.Reg { return v.shiftByLanes(op, lane, a, b) })
	}
	if op == vec.Shl {
		return v.wrap(t, x)
	}
	return x
}
