package vectorize

import (
	"encoding/binary"
	"slices"

	"github.com/swath-ecs/swath/swathgen/internal/ir"
	"github.com/swath-ecs/swath/swathgen/internal/vec"
)

// maxChoices is the most elements of a row's array that are chosen among in
// registers, rather than gathered from memory.
const maxChoices = 16

// gathers reports whether a place is read from memory, and not from cells.
func (v *vectorizer) gathers(p ir.Place) bool {
	if p.Root.Role != ir.Row {
		return p.Root.Role != ir.Local
	}
	if len(p.Indexes()) == 0 {
		return false
	}
	choices := p.Choices()
	return len(choices) > maxChoices && !slices.ContainsFunc(choices, func(c ir.Place) bool { return v.layouts[p.Root].written[c.Offset()] })
}

func (v *vectorizer) load(p ir.Place) value {
	t := p.Shape().Type
	if slices.ContainsFunc(p.Path, func(step ir.Step) bool { return step.From.Kind == ir.Array && step.From.Len == 0 }) {
		return v.constant(t, 0) // no row gets here
	}
	if x, ok := v.loadByWord(p); ok {
		return x
	}
	if x, ok := v.pickByWord(p); ok {
		return x
	}
	if v.gathers(p) {
		return v.gather(p)
	}
	var result value
	v.eachChoice(p, func(cell int, chosen value) {
		if x := v.get(v.env, cell); result == (value{}) {
			result = x
		} else {
			result = v.choose(t, chosen, x, result)
		}
	})
	if result == (value{}) {
		return v.constant(t, 0)
	}
	return result
}

func (v *vectorizer) store(p ir.Place, x value) {
	v.eachChoice(p, func(cell int, chosen value) {
		if v.is(chosen, true) {
			v.env.set(cell, x)
		} else {
			v.env.set(cell, v.choose(p.Shape().Type, chosen, x, v.get(v.env, cell)))
		}
	})
}

// eachChoice visits the cells that a place may be, each with the lanes in which it is.
func (v *vectorizer) eachChoice(p ir.Place, visit func(cell int, chosen value)) {
	for _, choice := range p.Choices() {
		chosen := v.truth(true)
		for i, step := range p.Path {
			if step.Index != nil {
				index, _ := v.index(p, i)
				chosen = v.and(chosen, v.compare(vec.Equal, ir.Int32, index, v.constant(ir.Int32, uint64(choice.Path[i].At))))
			}
		}
		if !v.is(chosen, false) {
			visit(v.cells.at(choice), chosen)
		}
	}
}

func (v *vectorizer) length(table *ir.Root) value {
	return uniform(v.Emit(vec.Vector, vec.Instr{Op: vec.SplatWord, Type: vec.I64, Param: v.params[table] + 1}))
}

// index returns the index of one step of a place as an int32, and whether it is in range.
func (v *vectorizer) index(p ir.Place, step int) (index, inRange value) {
	x, container := unwidened(p.Path[step].Index), p.Path[step].From
	length := v.constant(ir.Int, uint64(container.Len))
	if container.Kind == ir.Slice {
		length = v.length(p.Root)
	}
	index = v.valueOf(x)
	return v.resize(vec.I32, x.Type, index), v.compare(vec.Below, x.Type, index, v.resize(laneOf(x.Type), ir.Int, length))
}

// unwidened returns an index as it was before widening, which keeps a number in range or out of it.
func unwidened(x *ir.Value) *ir.Value {
	if x.Op == ir.Convert && x.Type.Size() == 8 && x.Args[0].Type.IsInteger() {
		return x.Args[0]
	}
	return x
}

// gather reads from memory. Lanes whose index is out of range read element 0,
// so that it is safe in every lane, active or not.
func (v *vectorizer) gather(p ir.Place) value {
	t, offsets := p.Shape().Type, v.constant(ir.Int32, 0)
	for i, step := range p.Path {
		if step.Index != nil {
			index, inRange := v.index(p, i)
			offset := v.op(vec.Mul, ir.Int32, index, v.constant(ir.Int32, uint64(step.From.Elem.Size)))
			offsets = v.op(vec.Add, ir.Int32, offsets, v.choose(ir.Int32, inRange, offset, v.constant(ir.Int32, 0)))
		}
	}
	in := vec.Instr{Op: vec.Gather, Type: laneOf(t).Int(), Param: v.params[p.Root], Imm: int64(p.Offset()), Size: t.Size()}
	if p.Root.Role == ir.Row {
		in.B, offsets = v.pointers[p.Root], v.op(vec.Add, ir.Int32, offsets, v.rowOffsets(p.Root))
	}
	if known, ok := v.constantOf(ir.Int32, offsets); ok {
		in.Op, in.Imm, offsets = vec.Fetch, in.Imm+int64(known), uniform(0)
	} else if offsets.uniform {
		in.Op = vec.Fetch
	} else if w, ok := v.pieceAround(p); ok {
		return v.gatherPieces(p, w, offsets)
	}
	return v.build(t, offsets.uniform, func(i int) vec.Reg {
		if t.Size() == 8 {
			in.A, in.Stride = offsets.part(i/2), i%2
			return v.Emit(vec.Vector, in)
		}
		in.A = offsets.part(i)
		return v.extract(t, v.Emit(vec.Vector, in), 0)
	})
}

// rowOffsets returns how far each lane's row is from the group's first.
func (v *vectorizer) rowOffsets(root *ir.Root) value {
	lanes := v.Lanes(vec.I32)
	return v.build(ir.Int32, false, func(way int) vec.Reg {
		var data []byte
		for lane := range lanes {
			data = binary.LittleEndian.AppendUint32(data, uint32((way*lanes+lane)*root.Shape.Size))
		}
		return v.Emit(vec.Vector, vec.Instr{Op: vec.Literal, Data: string(data)})
	})
}
