package vec

import "slices"

// Packed vectors hold rows of k fields each, one row after another, as they lie
// in memory. There are k such vectors for as many rows as a vector has lanes.

// Unpack returns one field of each packed row.
func (b *Builder) Unpack(t Type, packed []Reg, field int) Reg {
	k, lanes := len(packed), b.Lanes(t)
	if k%2 == 0 {
		return b.Unpack(t, b.alternate(t, packed, field%2), field/2)
	}
	// With an odd number of fields, no two rows have this one in the same lane.
	sources := make([]Reg, lanes)
	for row := range lanes {
		at := row*k + field
		sources[at%lanes] = packed[at/lanes]
	}
	return b.Permute(t, b.Mix(t, sources), func(row int) int { return (row*k + field) % lanes })
}

// alternate returns packed rows that have only the even or only the odd fields.
func (b *Builder) alternate(t Type, packed []Reg, parity int) []Reg {
	return Each(len(packed)/2, func(i int) Reg { return b.Op(Even+Op(parity), t, packed[2*i], packed[2*i+1]) })
}

// Pack is the inverse of Unpack. A field that is zero keeps what it has in the
// packed rows old. If those are nil, it gets anything.
func (b *Builder) Pack(t Type, fields, old []Reg) []Reg {
	k, lanes := len(fields), b.Lanes(t)
	distinct := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(fields))), func(r Reg) bool { return r == 0 })
	switch {
	case len(distinct) == 0:
		return old
	case k%2 == 1 && (len(distinct) > 1 || slices.Contains(fields, 0)):
		return b.place(t, fields, old, func(_, field int) Reg {
			rowAt := make([]int, lanes)
			for row := range lanes {
				rowAt[(row*k+field)%lanes] = row
			}
			return b.Permute(t, fields[field], func(lane int) int { return rowAt[lane] })
		})
	case len(distinct) == 1 || k > 4 && len(distinct) == 2:
		return b.place(t, fields, old, func(vector, field int) Reg {
			return b.Permute(t, fields[field], func(lane int) int { return (vector*lanes + lane) / k })
		})
	}
	halves := Each(2, func(parity int) []Reg {
		var oldHalf []Reg
		if old != nil {
			oldHalf = b.alternate(t, old, parity)
		}
		return b.Pack(t, Each(k/2, func(i int) Reg { return fields[2*i+parity] }), oldHalf)
	})
	for i, half := range halves {
		if half == nil {
			halves[i] = halves[1-i]
		}
	}
	return Each(k, func(i int) Reg { return b.Op(ZipLow+Op(i%2), t, halves[0][i/2], halves[1][i/2]) })
}

// place blends each packed vector from what spread returns for it and a field.
func (b *Builder) place(t Type, fields, old []Reg, spread func(vector, field int) Reg) []Reg {
	lanes := b.Lanes(t)
	return Each(len(fields), func(vector int) Reg {
		return b.Mix(t, Each(lanes, func(lane int) Reg {
			if field := (vector*lanes + lane) % len(fields); fields[field] != 0 {
				return spread(vector, field)
			}
			if old == nil {
				return 0
			}
			return old[vector]
		}))
	})
}

// Mix takes lane i from sources[i], or from anywhere if that is zero.
func (b *Builder) Mix(t Type, sources []Reg) (result Reg) {
	for i, from := range sources {
		if result == 0 {
			result = from
		}
		if from == 0 || from == result || slices.Contains(sources[:i], from) {
			continue
		}
		var lanes int64
		for lane, source := range sources {
			if source == from {
				lanes |= 1 << lane
			}
		}
		result = b.Emit(Vector, Instr{Op: Blend, Type: t.Int(), A: result, B: from, Imm: lanes})
	}
	return result
}

// Permute takes lane i from lane from(i) of x.
func (b *Builder) Permute(t Type, x Reg, from func(lane int) int) Reg {
	order := Each(b.Lanes(t), func(i int) byte { return byte(from(i)) })
	_, constant := b.ConstOf(t, x)
	if constant || slices.Equal(order, Each(len(order), func(i int) byte { return byte(i) })) {
		return x
	}
	return b.Emit(Vector, Instr{Op: Permute, Type: t.Int(), A: x, Data: string(order)})
}
