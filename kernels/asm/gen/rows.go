package main

import (
	"fmt"
	"slices"

	"github.com/swath-ecs/swath/swathgen/internal/vec"
)

// Multiplying before unpacking halves the shuffles.
func dot(dim int) description {
	return description{fmt.Sprint("Dot", dim), []param{floats("dst", 1), floats("a", dim), floats("b", dim)}, func(b *builder, p []stream) {
		b.loop(1, func() {
			products := vec.Each(dim, func(i int) vec.Reg { return b.mul(b.get(p[1], i), b.get(p[2], i)) })
			b.put(p[0], 0, b.fold(vec.Add, b.unpack(products)))
		})
	}}
}

// Bounds widens the box that lo and hi already hold.
func bounds(dim int) description {
	return description{fmt.Sprint("Bounds", dim), []param{floats("src", dim), fixed("lo"), fixed("hi")}, func(b *builder, p []stream) {
		lo, hi := b.variables(b.pattern(p[1], 0, dim, dim)), b.variables(b.pattern(p[2], 0, dim, dim))
		b.loop(1, func() {
			for i, x := range b.getAll(p[0], dim) {
				b.update(lo[i], vec.Min, x)
				b.update(hi[i], vec.Max, x)
			}
		})
		b.putFolded(p[1], vec.Min, b.readAll(lo))
		b.putFolded(p[2], vec.Max, b.readAll(hi))
	}}
}

// putFolded reduces packed rows to one row and stores it.
func (b *builder) putFolded(dst stream, op vec.Op, packed []vec.Reg) {
	for axis, x := range b.unpack(packed) {
		for half := b.lanes / 2; half > 0; half /= 2 {
			x = b.op(op, x, b.Permute(b.lane, x, func(i int) int { return i ^ half }))
		}
		b.StoreAt(vec.StoreFirst, b.lane, b.at(dst, axis*b.size), x)
	}
}

// grid holds the origin, the cell counts and the cell size. Keys are worked
// out as floats, so every key must fit a lane exactly.
func cellKeys(dim int) description {
	params := []param{{name: "keys", bytes: 4}, floats("pos", dim), fixed("grid")}
	return description{fmt.Sprint("CellKeys", dim), params, func(b *builder, p []stream) {
		grid, zero := vec.Each(7, func(i int) vec.Reg { return b.scalar(p[2], i) }), b.number(0)
		keys := func(first int) vec.Reg {
			key := zero
			for axis, x := range slices.Backward(b.unpack(vec.Each(dim, func(i int) vec.Reg { return b.get(p[1], first+i) }))) {
				count := grid[3+axis]
				cell := b.op(vec.Floor, b.op(vec.Div, b.sub(x, grid[axis]), grid[6]))
				cell = b.op(vec.AtLeast, zero, cell) // NaN becomes zero
				key = b.add(b.mul(key, count), b.op(vec.AtMost, cell, b.sub(count, b.number(1))))
			}
			return key
		}
		b.group = b.Lanes(vec.I32)
		b.loop(1, func() {
			if b.lane == vec.F32 {
				b.put(p[0], 0, b.op(vec.ToInt, keys(0)))
			} else {
				b.put(p[0], 0, b.Op(vec.NarrowToInt, vec.I32, keys(0), keys(dim)))
			}
		})
	}}
}
