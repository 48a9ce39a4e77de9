package main

import "fmt"

// mapping describes dst = f(src).
func mapping(name string, unroll int, f func(b *builder, x vec) vec) kernel {
	return kernel{name, []param{floats("dst", 1), floats("src", 1)}, func(b *builder, p []stream) {
		b.loop(unroll, func() { b.put(p[0], 0, f(b, b.get(p[1], 0))) })
	}}
}

func unary(name string, o op) kernel {
	return mapping(name, 2, func(b *builder, x vec) vec { return b.unary(o, x) })
}

func binary(name string, o op) kernel {
	return kernel{name, []param{floats("dst", 1), floats("a", 1), floats("b", 1)}, func(b *builder, p []stream) {
		b.loop(4, func() { b.put(p[0], 0, b.binary(o, b.get(p[1], 0), b.get(p[2], 0))) })
	}}
}

func comparison(name string, o op) kernel {
	return kernel{name, []param{bools("mask", 1), floats("a", 1), floats("b", 1)}, func(b *builder, p []stream) {
		b.loop(2, func() { b.storeBools(b.at(p[0], 0), b.compare(o, b.get(p[1], 0), b.get(p[2], 0))) })
	}}
}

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
func (b *builder) repeating(s stream, period int) []vec {
	if period == 4 {
		b.group = max(b.lanes, 4)
	}
	return b.pattern(s, 0, period, b.group*lanesPerItem(period)/b.lanes)
}

// withVec describes dst = src o vec, or dst = vec o src if swapped.
func withVec(name string, period int, o op, swapped bool) kernel {
	n := lanesPerItem(period)
	return kernel{fmt.Sprint(name, period), []param{floats("dst", n), floats("src", n), fixed("vec")}, func(b *builder, p []stream) {
		pattern := b.repeating(p[2], period)
		unroll := 8
		if len(pattern) > 1 {
			unroll = 4
		}
		b.loop(unroll, func() {
			if o == opMul {
				b.fetchAhead(p[1])
			}
			for i, y := range pattern {
				x := b.get(p[1], i)
				if swapped {
					x, y = y, x
				}
				b.put(p[0], i, b.binary(o, x, y))
			}
		})
	}}
}

// compareVec describes mask = src <= vec, or mask = vec <= src if swapped.
func compareVec(name string, period int, swapped bool) kernel {
	n := lanesPerItem(period)
	return kernel{fmt.Sprint(name, period), []param{bools("mask", n), floats("src", n), fixed("vec")}, func(b *builder, p []stream) {
		pattern := b.repeating(p[2], period)
		b.loop(2, func() {
			for i, y := range pattern {
				x := b.get(p[1], i)
				if swapped {
					x, y = y, x
				}
				b.storeBools(b.at(p[0], i*b.lanes), b.compare(opLessEqual, x, y))
			}
		})
	}}
}

var clamp = kernel{"Clamp", []param{floats("dst", 1), floats("src", 1), fixed("limits")}, func(b *builder, p []stream) {
	lo, hi := b.scalar(p[2], 0), b.scalar(p[2], 1)
	b.loop(4, func() { b.put(p[0], 0, b.clamp(b.get(p[1], 0), lo, hi)) })
}}

var selection = kernel{"Select", []param{floats("dst", 1), bools("mask", 1), floats("a", 1), floats("b", 1)}, func(b *builder, p []stream) {
	b.loop(2, func() { b.put(p[0], 0, b.choose(b.loadBools(b.at(p[1], 0)), b.get(p[2], 0), b.get(p[3], 0))) })
}}

// Sum keeps 16 running totals whatever the width of a vector.
var sum = kernel{"Sum", []param{floats("src", 1), fixed("totals")}, func(b *builder, p []stream) {
	b.group = 16
	totals := b.getAll(p[1], b.group/b.lanes)
	b.loop(1, func() {
		for i, t := range totals {
			b.assign(t, b.add(t, b.get(p[0], i)))
		}
	})
	for i, t := range totals {
		b.put(p[1], i, t)
	}
}}
