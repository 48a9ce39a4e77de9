package vectorize

import (
	"slices"

	"github.com/swath-ecs/swath/swathgen/internal/ir"
	"github.com/swath-ecs/swath/swathgen/internal/vec"
)

// fields returns how many lanes a window has for each row, and so how many vectors it fills.
func (l *layout) fields(w window) int { return max(w.size/l.unit.Size(), 1) }

// access returns the load of the i'th vector of a window, in one part of the group.
func (v *vectorizer) access(l *layout, w window, part, i int) vec.Instr {
	stride, rows := l.root.Shape.Size, v.Lanes(l.unit)
	in := vec.Instr{Op: vec.Load, Type: l.unit, A: v.pointers[l.root], Imm: int64(part*rows*stride + i*v.Bytes)}
	if w.size < stride || w.size < l.unit.Size() {
		first := part*rows + i*rows/l.fields(w)
		in.Op, in.Imm, in.Size, in.Stride = vec.LoadPieces, int64(first*stride+w.offset), w.size, stride
	}
	return in
}

func (v *vectorizer) loadWindow(l *layout, w window, part int) []vec.Reg {
	return vec.Each(l.fields(w), func(i int) vec.Reg { return v.Emit(vec.Vector, v.access(l, w, part, i)) })
}

// loadUnit returns the lane that holds an offset, and where in the row that lane starts.
func (v *vectorizer) loadUnit(l *layout, offset, part int) (r vec.Reg, start int) {
	w := l.loads[slices.IndexFunc(l.loads, func(w window) bool { return w.holds(offset) })]
	field := (offset - w.offset) / l.unit.Size()
	r = v.Unpack(l.unit, v.loadWindow(l, w, part), field)
	if w.size == l.root.Shape.Size {
		v.origins[r] = origin{l, part, field}
	}
	return r, w.offset + field*l.unit.Size()
}

// loadWord is loadUnit for 32-bit lanes.
func (v *vectorizer) loadWord(l *layout, offset, way int) (r vec.Reg, start int) {
	if l.unit == vec.I32 {
		return v.loadUnit(l, offset, way)
	}
	first, _ := v.loadUnit(l, offset, 2*way)
	second, _ := v.loadUnit(l, offset, 2*way+1)
	return v.Op(vec.Even+vec.Op(offset/4%2), vec.I32, first, second), offset / 4 * 4
}

func (v *vectorizer) loadCell(c cell) value {
	l := v.layouts[c.root]
	return v.build(c.typ, false, func(i int) vec.Reg {
		if c.typ.Size() == 8 {
			r, _ := v.loadUnit(l, c.offset, i)
			return r
		}
		word, start := v.loadWord(l, c.offset, i)
		return v.extract(c.typ, word, c.offset-start)
	})
}

// storeRows writes the group back. It does every load for a way before the
// first store, so a column may also be the very same as another.
func (v *vectorizer) storeRows(roots []*ir.Root) {
	if v.is(v.top().live, false) {
		return
	}
	v.ForgetLoads() // loading again is cheaper than holding registers all this time
	for way := range v.Ways {
		var pending [][]func() vec.Instr
		packer := &packer{v, make(map[string]vec.Reg), make(map[vec.Reg]bool)}
		for _, root := range roots {
			l := v.layouts[root]
			for _, w := range l.stores {
				var stores []func() vec.Instr
				for parts, part := l.unit.Size()/4, 0; part < parts; part++ {
					stores = append(stores, v.storeWindow(packer, l, w, way*parts+part)...)
				}
				pending = append(pending, stores)
			}
		}
		// The same vectors of different columns share much, so taking turns keeps few registers busy.
		var stores []vec.Instr
		for i := 0; len(pending) > 0; i++ {
			pending = slices.DeleteFunc(pending, func(column []func() vec.Instr) bool { return i >= len(column) })
			for _, column := range pending {
				stores = append(stores, column[i]())
			}
		}
		for _, in := range stores {
			v.Do(in)
		}
	}
}

// storeWindow returns functions that each compute one vector of a window, and return its store.
func (v *vectorizer) storeWindow(p *packer, l *layout, w window, part int) (stores []func() vec.Instr) {
	fields := vec.Each(l.fields(w), func(i int) vec.Reg {
		return v.newUnit(l, window{w.offset + i*l.unit.Size(), min(w.size, l.unit.Size())}, part)
	})
	lanes := v.Lanes(l.unit)
	for i := range fields {
		in, changedLanes := v.access(l, w, part, i), 0
		for lane := range lanes {
			if fields[(i*lanes+lane)%len(fields)] != 0 {
				changedLanes |= 1 << lane
			}
		}
		if changedLanes == 0 {
			continue
		}
		masked := v.Masked && in.Op == vec.Load && changedLanes != 1<<lanes-1
		if in.Op += vec.Store - vec.Load; masked {
			in.Size = changedLanes
		}
		stores = append(stores, func() vec.Instr {
			var old []vec.Reg
			if !masked && changedLanes != 1<<lanes-1 {
				old = v.loadWindow(l, w, part)
			}
			if v.Packed && w.size == l.root.Shape.Size && len(fields) > 1 {
				in.B = p.vector(origin{l, part, 0}, fields, old, i)
			} else {
				in.B = v.Pack(l.unit, fields, old)[i]
			}
			return in
		})
	}
	return stores
}

// changed returns the cells in a window that the kernel has stored to.
func (v *vectorizer) changed(l *layout, w window) []int {
	return slices.DeleteFunc(slices.Clone(l.stored), func(number int) bool {
		return !w.holds(v.cells.all[number].offset) || v.env.at(number) == value{}
	})
}

// newUnit returns what a lane of the rows now holds, or zero if it is as it was.
func (v *vectorizer) newUnit(l *layout, unit window, part int) vec.Reg {
	changed := v.changed(l, unit)
	switch {
	case len(changed) == 0:
		return 0
	case v.cells.all[changed[0]].typ.Size() == l.unit.Size():
		return v.env[changed[0]].part(part)
	case l.unit == vec.I32:
		return v.newWord(l, unit, part)
	}
	low, high := v.newWord(l, window{unit.offset, 4}, part/2), v.newWord(l, window{unit.offset + 4, 4}, part/2)
	return v.Op(vec.ZipLow+vec.Op(part%2), vec.I32, low, high)
}

// newWord puts the changed scalars of a word in their places.
func (v *vectorizer) newWord(l *layout, w window, way int) vec.Reg {
	word, kept := v.Bits(vec.I32, 0), uint64(1)<<(8*w.size)-1
	for _, number := range v.changed(l, w) {
		c := v.cells.all[number]
		word = v.Op(vec.Or, vec.I32, word, v.deposit(c.typ, v.env[number].part(way), c.offset-w.offset))
		kept &^= (1<<c.typ.Bits() - 1) << (8 * (c.offset - w.offset))
	}
	if kept == 0 {
		return word
	}
	old, _ := v.loadWord(l, w.offset, way)
	return v.Op(vec.Or, vec.I32, word, v.Op(vec.And, vec.I32, old, v.Bits(vec.I32, kept)))
}

// prefetchRows asks for the rows that lie ahead. A kernel that is fused with
// others sees one tile at a time, and the hardware would start anew on each.
func (v *vectorizer) prefetchRows() {
	for _, root := range v.kernel.Params {
		bytes := v.Ways * v.Lanes(vec.I32) * root.Shape.Size
		if l := v.layouts[root]; v.Brief || len(l.loads) == 0 || root.Shape.Size > cacheLine || v.privateTo[root] != nil {
			continue
		}
		for at := 0; at < bytes; at += cacheLine {
			v.StoreAt(vec.Prefetch, vec.I32, vec.Address{Base: v.pointers[root], Offset: rowsAhead*root.Shape.Size + at}, 0)
		}
	}
}

// prefetchLines is prefetchRows for a stencil. Its neighbours are copies that the sweep
// has just made, so it asks only for the lines that are copied next.
func (v *vectorizer) prefetchLines() {
	for _, root := range v.kernel.Params {
		for at := 0; v.kernel.Stencil.Shifts[root].Ahead && at < v.Ways*v.Lanes(vec.I32)*root.Shape.Size; at += cacheLine {
			v.StoreAt(vec.PrefetchFar, vec.I32, vec.Address{Base: v.pointers[root], Offset: at}, 0)
		}
	}
}

const (
	cacheLine = 64
	rowsAhead = 128
)
