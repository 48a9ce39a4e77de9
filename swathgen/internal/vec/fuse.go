package vec

// FuseMasks merges a selection with the arithmetic that it selects, logic on
// masks with the comparison that it takes, and a blend with the permutation
// that follows, for targets that mask any instruction at no cost.
func FuseMasks(f *Func) {
	if !f.Masked {
		return
	}
	_, reads := f.counts()
	inBlock := make(map[Reg]Instr) // results with one reader, since the last label or jump
	for i := range f.Code {
		in := &f.Code[i]
		if in.Op.endsBlock() {
			clear(inBlock)
		}
		if fused, ok := fuse(*in, inBlock); ok {
			fused.Dst = in.Dst
			*in = fused
		}
		if in.Op.pure() && in.Where == 0 && reads[in.Dst] == 1 {
			inBlock[in.Dst] = *in
		}
	}
	RemoveDeadCode(f)
}

func fuse(in Instr, inBlock map[Reg]Instr) (fused Instr, ok bool) {
	a, b := inBlock[in.A], inBlock[in.B]
	switch {
	case in.Op == Select && b.Type.Size() == in.Type.Size() && maskable(b):
		b.Where, b.Else = in.A, in.C
		return b, true
	case in.Op == Permute && a.Op == Blend && a.Type == in.Type:
		order := []byte(in.Data)
		for i, lane := range order {
			order[i] += byte(int(a.Imm>>lane&1) * len(order))
		}
		in.A, in.B, in.Data = a.A, a.B, string(order)
		return in, true
	case in.Op == Not && a.Op.compares():
		a.Negated = !a.Negated
		return a, true
	case (in.Op == And || in.Op == AndNot) && b.Op.compares():
		b.Where, b.Negated = in.A, b.Negated != (in.Op == AndNot)
		return b, true
	case in.Op == And && a.Op.compares():
		a.Where = in.B
		return a, true
	}
	return in, false
}

func maskable(in Instr) bool {
	switch in.Op {
	case Add, Sub, Mul, And, Or, Xor, AtMost, AtLeast:
		return true
	case Div:
		return in.Type.IsFloat()
	}
	return false
}
