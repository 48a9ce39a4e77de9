package main

import "github.com/swath-ecs/swath/swathgen/internal/vec"

func (b *builder) op(op vec.Op, operands ...vec.Reg) vec.Reg { return b.Op(op, b.lane, operands...) }

func (b *builder) add(x, y vec.Reg) vec.Reg  { return b.op(vec.Add, x, y) }
func (b *builder) sub(x, y vec.Reg) vec.Reg  { return b.op(vec.Sub, x, y) }
func (b *builder) mul(x, y vec.Reg) vec.Reg  { return b.op(vec.Mul, x, y) }
func (b *builder) less(x, y vec.Reg) vec.Reg { return b.op(vec.Less, x, y) }

func (b *builder) choose(mask, yes, no vec.Reg) vec.Reg { return b.op(vec.Select, mask, yes, no) }

// number returns x, rounded to the lane type, in every lane.
func (b *builder) number(x float64) vec.Reg { return b.Float(b.lane, x) }

// fold applies op from left to right.
func (b *builder) fold(op vec.Op, terms []vec.Reg) vec.Reg {
	total := terms[0]
	for _, term := range terms[1:] {
		total = b.op(op, total, term)
	}
	return total
}

// squares returns the squared length of a vector, given its axes.
func (b *builder) squares(axes []vec.Reg) vec.Reg {
	return b.fold(vec.Add, vec.Each(len(axes), func(i int) vec.Reg { return b.mul(axes[i], axes[i]) }))
}

// variables returns registers that start with these values, and may be updated.
func (b *builder) variables(values []vec.Reg) []vec.Reg {
	return vec.Each(len(values), func(i int) vec.Reg {
		variable := b.Variable(vec.Vector)
		b.Assign(variable, values[i])
		return variable
	})
}

func (b *builder) readAll(variables []vec.Reg) []vec.Reg {
	return vec.Each(len(variables), func(i int) vec.Reg { return b.Read(variables[i]) })
}

// update is variable op= x.
func (b *builder) update(variable vec.Reg, op vec.Op, x vec.Reg) {
	b.Assign(variable, b.op(op, b.Read(variable), x))
}

// pattern repeats period values of a fixed param, starting at its first'th,
// over n vectors.
func (b *builder) pattern(s stream, first, period, n int) []vec.Reg {
	values := vec.Each(period, func(i int) vec.Reg { return b.scalar(s, first+i) })
	return vec.Each(n, func(v int) vec.Reg {
		return b.Mix(b.lane, vec.Each(b.lanes, func(i int) vec.Reg { return values[(v*b.lanes+i)%period] }))
	})
}

// unpack turns packed rows into one vector per axis.
func (b *builder) unpack(packed []vec.Reg) []vec.Reg {
	return vec.Each(len(packed), func(axis int) vec.Reg { return b.Unpack(b.lane, packed, axis) })
}
