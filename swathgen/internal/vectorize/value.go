package vectorize

import (
	"slices"

	"github.com/swath-ecs/swath/swathgen/internal/ir"
	"github.com/swath-ecs/swath/swathgen/internal/vec"
)

// A value holds a scalar for each row of a group. It has a part for each way,
// or two if the scalar has 64 bits. A boolean's parts are masks, and an integer
// of under 32 bits is extended to fill its lane.
type value struct {
	parts   [2 * maxWays]vec.Reg
	uniform bool // it is the same in all lanes, and has just the one part
}

func uniform(r vec.Reg) value { return value{parts: [2 * maxWays]vec.Reg{r}, uniform: true} }

func (x value) part(i int) vec.Reg {
	if x.uniform {
		return x.parts[0]
	}
	return x.parts[i]
}

func laneOf(t ir.Type) vec.Type {
	switch {
	case t == ir.Float32:
		return vec.F32
	case t == ir.Float64:
		return vec.F64
	case t.Size() == 8:
		return vec.I64
	}
	return vec.I32
}

func classOf(t ir.Type) vec.Class {
	if t == ir.Bool {
		return vec.Mask
	}
	return vec.Vector
}

// build returns a value of type t, part by part.
func (v *vectorizer) build(t ir.Type, isUniform bool, part func(i int) vec.Reg) (x value) {
	if isUniform {
		return uniform(part(0))
	}
	for i := range v.Ways * laneOf(t).Size() / 4 {
		x.parts[i] = part(i)
	}
	return x
}

func (v *vectorizer) unary(t ir.Type, x value, f func(vec.Reg) vec.Reg) value {
	return v.build(t, x.uniform, func(i int) vec.Reg { return f(x.part(i)) })
}

func (v *vectorizer) binary(t ir.Type, x, y value, f func(a, b vec.Reg) vec.Reg) value {
	return v.build(t, x.uniform && y.uniform, func(i int) vec.Reg { return f(x.part(i), y.part(i)) })
}

// op applies one instruction to two values of type t.
func (v *vectorizer) op(op vec.Op, t ir.Type, x, y value) value {
	return v.binary(t, x, y, func(a, b vec.Reg) vec.Reg { return v.Op(op, laneOf(t), a, b) })
}

func (v *vectorizer) widen(op vec.Op, x value) value {
	return v.build(ir.Int64, x.uniform, func(i int) vec.Reg { return v.Widen(op, x.part(i/2), i%2) })
}

func (v *vectorizer) narrow(op vec.Op, x value) value {
	return v.build(ir.Int32, x.uniform, func(i int) vec.Reg { return v.Op(op, vec.I32, x.part(2*i), x.part(2*i+1)) })
}

func (v *vectorizer) constant(t ir.Type, bits uint64) value {
	if t == ir.Bool {
		return v.truth(bits != 0)
	}
	return uniform(v.Bits(laneOf(t), bits))
}

// constantOf returns the integer that x is in every lane, if that is known.
func (v *vectorizer) constantOf(t ir.Type, x value) (bits uint64, ok bool) {
	bits, ok = v.ConstOf(laneOf(t), x.parts[0])
	return ir.Integer(t, bits).Bits, ok && x.uniform
}

func (v *vectorizer) truth(truth bool) value { return uniform(v.Truth(truth)) }

func (v *vectorizer) is(mask value, truth bool) bool {
	return mask.parts[0] == v.Truth(truth) && (mask.uniform || !slices.ContainsFunc(mask.parts[:v.Ways], func(r vec.Reg) bool { return r != mask.parts[0] }))
}

func (v *vectorizer) and(x, y value) value { return v.op(vec.And, ir.Bool, x, y) }
func (v *vectorizer) or(x, y value) value  { return v.op(vec.Or, ir.Bool, x, y) }

func (v *vectorizer) not(x value) value {
	return v.unary(ir.Bool, x, func(r vec.Reg) vec.Reg { return v.Op(vec.Not, vec.I32, r) })
}

// compare returns the mask of a comparison of two numbers of type t.
func (v *vectorizer) compare(op vec.Op, t ir.Type, x, y value) value {
	mask := v.binary(t, x, y, func(a, b vec.Reg) vec.Reg { return v.comparison(op, laneOf(t), a, b) })
	if laneOf(t).Size() == 4 || mask.uniform && !v.Masked {
		return mask
	}
	return v.narrow(vec.NarrowMask, mask)
}

func (v *vectorizer) choose(t ir.Type, mask, yes, no value) value {
	switch {
	case yes == no, v.is(mask, true):
		return yes
	case v.is(mask, false):
		return no
	case laneOf(t).Size() == 8 && (!mask.uniform || v.Masked):
		mask = v.widen(vec.WidenMask, mask)
	}
	return v.build(t, mask.uniform && yes.uniform && no.uniform, func(i int) vec.Reg {
		return v.Op(vec.Select, laneOf(t), mask.part(i), yes.part(i), no.part(i))
	})
}

// jumpOn adds JumpIfAny or JumpIfNone.
func (v *vectorizer) jumpOn(op vec.Op, mask value, to vec.Label) {
	some := mask.part(0)
	for i := 1; i < v.Ways; i++ {
		some = v.Op(vec.Or, vec.I32, some, mask.part(i))
	}
	v.Jump(op, some, 0, to)
}

// variable returns registers that may be assigned a value of type t.
func (v *vectorizer) variable(t ir.Type, isUniform bool) value {
	return v.build(t, isUniform, func(int) vec.Reg { return v.Variable(classOf(t)) })
}

func (v *vectorizer) assign(variable, x value) {
	for i, r := range variable.parts {
		if r != 0 {
			v.Assign(r, x.part(i))
		}
	}
}

func (v *vectorizer) current(t ir.Type, variable value) value { return v.unary(t, variable, v.Read) }
