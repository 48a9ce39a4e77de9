package vec

// FuseMasks merges a selection with the arithmetic that it selects, and logic
// on masks with the comparison that it takes, for targets that mask any
// instruction at no cost.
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
