package wire

import (
	"fmt"
	"slices"
)

// A Plan turns encoded values of one shape into Go values of another.
type Plan struct {
	from, to  *Shape
	key, elem *Plan
	fields    []fieldPlan // one for each field of from
	same      bool        // the encoding is the value in memory

	// moves, if there are any, do all the work for a value of fixed size.
	moves []move
	flags []int // where in the encoding its bools are
}

type fieldPlan struct {
	plan   *Plan // nil if the field is dropped
	offset uintptr
}

// A move is a run of bytes that is the same in memory and in the encoding.
type move struct{ memory, encoded, size int }

const maxMoves = 256

// Match plans the decoding of from into the Go type that to describes. Fields
// match by name. It fails if anything else differs.
func Match(from, to *Shape) (*Plan, error) {
	p, err := matcher{}.match(from, to)
	if err == nil && !from.varies && !to.varies && !p.addMoves(p, 0, 0) {
		p.moves, p.flags = nil, nil
	}
	return p, err
}

// A matcher remembers its plans, which ends the recursion of recursive types.
type matcher map[[2]*Shape]*Plan

func (m matcher) match(from, to *Shape) (p *Plan, err error) {
	if p := m[[2]*Shape{from, to}]; p != nil {
		return p, nil
	}
	if from.kind != to.kind || from.length != to.length {
		return nil, fmt.Errorf("saved as %v, but now %v", from, to)
	}
	p = &Plan{from: from, to: to}
	m[[2]*Shape{from, to}] = p
	if from.key != nil {
		if p.key, err = m.match(from.key, to.key); err != nil {
			return nil, err
		}
	}
	if from.elem != nil {
		if p.elem, err = m.match(from.elem, to.elem); err != nil {
			return nil, err
		}
	}
	for _, f := range from.fields {
		var step fieldPlan
		if i := slices.IndexFunc(to.fields, func(g field) bool { return g.name == f.name }); i >= 0 {
			if step.plan, err = m.match(f.shape, to.fields[i].shape); err != nil {
				return nil, inField(f.name, err)
			}
			step.offset = to.fields[i].offset
		}
		p.fields = append(p.fields, step)
	}
	p.same = to.verbatim && !from.varies && from.Equal(to)
	return p, nil
}

// addMoves lists the moves of a part of p, and reports whether they can do its work.
func (p *Plan) addMoves(part *Plan, memory, encoded int) bool {
	from := part.from
	switch {
	case len(p.moves)+len(p.flags) > maxMoves:
		return false
	case from.size == 0:
	case part.same && (from.plain || from.kind == kindBool):
		if from.kind == kindBool {
			p.flags = append(p.flags, encoded)
		}
		if n := len(p.moves); n > 0 {
			if last := &p.moves[n-1]; last.memory+last.size == memory && last.encoded+last.size == encoded {
				last.size += from.size
				break
			}
		}
		p.moves = append(p.moves, move{memory, encoded, from.size})
	case from.kind == kindArray:
		for i := range from.length {
			if !p.addMoves(part.elem, memory+i*int(part.to.elem.memory), encoded+i*from.elem.size) {
				return false
			}
		}
	case from.kind == kindStruct:
		for i, f := range part.fields {
			shape := from.fields[i].shape
			if f.plan == nil && !shape.plain || f.plan != nil && !p.addMoves(f.plan, memory+int(f.offset), encoded) {
				return false
			}
			encoded += shape.size
		}
	default:
		return false
	}
	return true
}

// Verbatim reports whether encoded values may be read straight into memory,
// if they are then given to Check.
func (p *Plan) Verbatim() bool { return p.same }

// Check is Shape.Check for the encoded shape, but faster.
func (p *Plan) Check(data []byte, n int) error {
	if p.moves == nil || len(data) != n*p.from.size {
		return p.from.Check(data, n)
	}
	for _, at := range p.flags {
		for ; at < len(data); at += p.from.size {
			if data[at] > 1 {
				return errBool
			}
		}
	}
	return nil
}
