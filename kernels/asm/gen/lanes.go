package main

import (
	"fmt"

	"github.com/swath-ecs/swath/swathgen/internal/vec"
)

// In a kernel on a vector that repeats with period 3, an item is a row. With
// any other period it is a lane. Period 4 can serve for 1 and 2.
func lanesPerItem(period int) int {
	if period == 3 {
		return 3
	}
	return 1
}

// repeating sets the group to whole periods and returns the vector repeated
// over one group.
func (b *builder) repeating(s stream, period int) []vec.Reg {
	if period == 4 {
		b.group = max(b.lanes, 4)
	}
	return b.pattern(s, 0, period, b.group*lanesPerItem(period)/b.lanes)
}

// withVec describes dst = src op vec, or dst = vec op src if swapped.
func withVec(name string, period int, op vec.Op, swapped bool) description {
	n := lanesPerItem(period)
	return description{fmt.Sprint(name, period), []param{floats("dst", n), floats("src", n), fixed("vec")}, func(b *builder, p []stream) {
		pattern := b.repeating(p[2], period)
		unroll := 8
		if len(pattern) > 1 {
			unroll = 4
		}
		b.loop(unroll, func() {
			if op == vec.Mul {
				b.fetchAhead(p[1])
			}
			for i, y := range pattern {
				x := b.get(p[1], i)
				if swapped {
					x, y = y, x
				}
				b.put(p[0], i, b.op(op, x, y))
			}
		})
	}}
}

// compareVec describes mask = src <= vec, or mask = vec <= src if swapped.
func compareVec(name string, period int, swapped bool) description {
	n := lanesPerItem(period)
	return description{fmt.Sprint(name, period), []param{bools("mask", n), floats("src", n), fixed("vec")}, func(b *builder, p []stream) {
		pattern := b.repeating(p[2], period)
		b.loop(2, func() {
			for i, y := range pattern {
				x := b.get(p[1], i)
				if swapped {
					x, y = y, x
				}
				truth, at := b.choose(b.op(vec.LessEqual, x, y), b.Bits(b.lane, 1), b.Bits(b.lane, 0)), b.at(p[0], i*b.lanes)
				b.Do(vec.Instr{Op: vec.StorePieces, Type: b.lane.Int(), A: at.Base, Imm: int64(at.Offset), B: truth, Size: 1, Stride: 1})
			}
		})
	}}
}

// Sum keeps 16 running totals whatever the width of a vector.
var sum = description{"Sum", []param{floats("src", 1), fixed("totals")}, func(b *builder, p []stream) {
	b.group = 16
	totals := b.variables(b.getAll(p[1], b.group/b.lanes))
	b.loop(1, func() {
		for i, total := range totals {
			b.update(total, vec.Add, b.get(p[0], i))
		}
	})
	for i, total := range b.readAll(totals) {
		b.put(p[1], i, total)
	}
}}
