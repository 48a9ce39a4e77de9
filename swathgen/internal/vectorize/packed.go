package vectorize

import (
	"fmt"
	"slices"

	"github.com/swath-ecs/swath/swathgen/internal/vec"
)

// An origin is a field of the rows as they are in memory, in one part of the group.
type origin struct {
	layout      *layout
	part, field int
}

// A packer computes whole rows without transposing them. Where the fields come
// from one operation, as in p.X += v.X, p.Y += v.Y, it does that operation on
// the packed operands. Only what mixes a row's fields is transposed.
type packer struct {
	*vectorizer
	known  map[string]vec.Reg
	splats map[vec.Reg]bool // in lanes of their own types
}

// vector returns one packed vector of the fields. Where a field is zero it has the rows old, or anything if those are nil.
func (p *packer) vector(at origin, fields, old []vec.Reg, vector int) vec.Reg {
	return p.interleave(at, len(fields), vector, func(field int) vec.Reg {
		if fields[field] == 0 && old != nil {
			return old[vector]
		}
		return p.pack(at, fields, vector)
	})
}

// interleave returns a packed vector whose lanes come from the same lanes of their sources.
func (p *packer) interleave(at origin, fields, vector int, source func(field int) vec.Reg) vec.Reg {
	lanes := p.Lanes(at.layout.unit)
	return p.Mix(at.layout.unit, vec.Each(lanes, func(lane int) vec.Reg { return source((vector*lanes + lane) % fields) }))
}

// pack returns one packed vector of the fields. The lanes of a field that is zero hold anything.
func (p *packer) pack(at origin, fields []vec.Reg, vector int) vec.Reg {
	key := fmt.Sprint(at.layout.unit, at.part, fields, vector)
	if p.known[key] == 0 {
		p.known[key] = p.packAnew(at, fields, vector)
	}
	return p.known[key]
}

// A kinship is what fields must share to be packed in one step.
type kinship struct {
	from      *layout
	invariant vec.Reg
	op        vec.Instr // without its registers
}

func (p *packer) kinshipOf(at origin, field int, r vec.Reg, fields int) kinship {
	from, def := p.origins[r], p.Def(r)
	switch {
	case from.layout != nil && from == origin{from.layout, at.part, field} && from.layout.unit == at.layout.unit &&
		from.layout.root.Shape.Size == fields*at.layout.unit.Size():
		return kinship{from: from.layout}
	case p.isSplat(at.layout.unit, r):
		return kinship{invariant: r}
	case def.Op.LaneWise() && def.Type.Size() == at.layout.unit.Size():
		return kinship{op: vec.Instr{Op: def.Op, Type: def.Type, Imm: def.Imm}}
	}
	return kinship{}
}

// isSplat reports whether r is known to have the same bits in every lane of type t.
func (p *packer) isSplat(t vec.Type, r vec.Reg) bool {
	if _, constant := p.ConstOf(t, r); constant {
		return true
	}
	def := p.Def(r)
	splat, known := p.splats[r]
	if !known {
		splat = def.Op == vec.Fetch && def.A == 0 || def.Op.LaneWise()
		for _, operand := range [...]vec.Reg{def.A, def.B, def.C} {
			splat = splat && (operand == 0 || p.isSplat(def.Type, operand))
		}
		p.splats[r] = splat
	}
	return splat && def.Type.Size() == t.Size()
}

func (p *packer) packAnew(at origin, fields []vec.Reg, vector int) vec.Reg {
	first := slices.IndexFunc(fields, func(r vec.Reg) bool { return r != 0 })
	kin := vec.Each(len(fields), func(i int) kinship {
		if fields[i] == 0 {
			i = first
		}
		return p.kinshipOf(at, i, fields[i], len(fields))
	})
	class, k := p.ClassOf(fields[first]), kin[first]
	alike := !slices.ContainsFunc(kin, func(other kinship) bool { return other != k })
	shared := slices.Contains(fields[first+1:], fields[first])
	switch {
	case !alike && class == vec.Vector:
		return p.interleave(at, len(fields), vector, func(field int) vec.Reg {
			return p.pack(at, vec.Each(len(fields), func(i int) vec.Reg {
				if kin[i] == kin[field] {
					return fields[i]
				}
				return 0
			}), vector)
		})
	case alike && k.from != nil:
		return p.loadWindow(k.from, k.from.loads[0], at.part)[vector]
	case alike && k.invariant != 0:
		return k.invariant
	case !alike || shared || k == kinship{}:
		return p.transpose(at, fields, first, vector)
	}
	operands := vec.Each(3, func(n int) vec.Reg {
		operand := vec.Each(len(fields), func(i int) vec.Reg {
			return [...]vec.Reg{p.Def(fields[i]).A, p.Def(fields[i]).B, p.Def(fields[i]).C}[n]
		})
		if operand[first] == 0 {
			return 0
		}
		return p.pack(at, operand, vector)
	})
	k.op.A, k.op.B, k.op.C = operands[0], operands[1], operands[2]
	return p.Emit(class, k.op)
}

// transpose packs fields that have been computed apart.
func (p *packer) transpose(at origin, fields []vec.Reg, first, vector int) vec.Reg {
	t, isMask := at.layout.unit, p.ClassOf(fields[first]) == vec.Mask
	packed := p.Pack(t, vec.Each(len(fields), func(i int) vec.Reg {
		if fields[i] == 0 {
			i = first
		}
		if isMask {
			return p.Op(vec.Select, t, fields[i], p.Bits(t, 1<<64-1), p.Bits(t, 0))
		}
		return fields[i]
	}), nil)[vector]
	if isMask {
		return p.Op(vec.Less, t, packed, p.Bits(t, 0))
	}
	return packed
}
