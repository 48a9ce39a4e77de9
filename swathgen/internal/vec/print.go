package vec

import (
	"fmt"
	"strings"
)

func (t Type) String() string { return [...]string{"i32", "i64", "f32", "f64"}[t] }

// String lists the routine, an instruction to a line.
func (f *Func) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "routine %s(%s)\n", f.Name, strings.Join(f.Params, ", "))
	for _, in := range f.Code {
		if in.Op == Here {
			fmt.Fprintf(&b, "L%d:\n", in.Label)
		} else {
			fmt.Fprintf(&b, "\t%s\n", f.describe(in))
		}
	}
	return b.String()
}

func (f *Func) describe(in Instr) string {
	name := func(r Reg) string { return fmt.Sprintf("%c%d", "vmw"[f.Classes[r]], r) }
	var words []string
	add := func(present bool, format string, args ...any) {
		if present {
			words = append(words, fmt.Sprintf(format, args...))
		}
	}
	add(in.Dst != 0, "%s =", name(in.Dst))
	add(in.Negated, "not")
	add(true, "%v.%v", in.Op, in.Type)
	for _, r := range [...]Reg{in.A, in.B, in.C} {
		add(r != 0, "%s", name(r))
	}
	switch in.Op {
	case SplatWord, Fetch, GatherPieces, Gather, Parameter, RowOf, Remaining:
		add(true, "%s", f.Params[in.Param])
	}
	add(in.Imm != 0 || in.Op == Const, "%#x", in.Imm)
	add(in.Size != 0, "size %d", in.Size)
	add(in.Stride != 0, "stride %d", in.Stride)
	add(in.Data != "", "%x", in.Data)
	add(in.Label != 0, "L%d", in.Label)
	add(in.Where != 0, "where %s", name(in.Where))
	add(in.Else != 0, "else %s", name(in.Else))
	return strings.Join(words, " ")
}
