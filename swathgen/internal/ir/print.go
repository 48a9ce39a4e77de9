package ir

import (
	"fmt"
	"strings"
)

func (o Op) String() string {
	return [...]string{
		"const", "load", "len", "add", "sub", "mul", "mulhigh", "div", "rem", "and", "or", "xor", "andnot",
		"shl", "shr", "neg", "not", "min", "max", "equal", "less", "lessequal", "convert", "bitcast",
		"abs", "sqrt", "floor", "ceil", "trunc", "roundtoeven", "onescount", "bitlen", RowBit: "rowbit",
	}[o]
}

// String lists the kernel, a statement to a line.
func (k *Kernel) String() string {
	p := printer{numbers: make(map[Stmt]int), locals: make(map[*Root]int)}
	fmt.Fprintf(&p, "kernel %s\n", k.Name)
	for _, root := range k.Roots() {
		fmt.Fprintf(&p, "\t%s %s %v\n", [...]string{Row: "row", Uniform: "uniform", Table: "table"}[root.Role], root.Name, root.Shape.Go)
	}
	p.list(k.Body, "\t")
	return p.String()
}

type printer struct {
	strings.Builder
	numbers map[Stmt]int
	locals  map[*Root]int
}

func (p *printer) list(list []Stmt, indent string) {
	line := func(format string, args ...any) { fmt.Fprintf(p, indent+format+"\n", args...) }
	for _, s := range list {
		p.numbers[s] = len(p.numbers)
		switch s := s.(type) {
		case *Value:
			operands := p.place(s.Place)
			for _, arg := range s.Args {
				operands += " " + p.value(arg)
			}
			line("%s = %v.%v %s", p.value(s), s.Op, s.Type, strings.TrimSpace(operands))
		case *Declare:
			p.locals[s.Root] = p.numbers[s]
			line("declare %s %v", p.place(Place{Root: s.Root}), s.Root.Shape.Go)
		case *Store:
			line("store %s %s", p.place(s.Place), p.value(s.Value))
		case *CheckIndex:
			line("check %s", p.place(s.Place))
		case *Panic:
			line("panic %q", s.Message)
		case *Break:
			line("break b%d", p.numbers[s.Out])
		case *If:
			line("if %s", p.value(s.Cond))
			p.list(s.Then, indent+"\t")
			if len(s.Else) > 0 {
				line("else")
				p.list(s.Else, indent+"\t")
			}
		case *Block:
			line("%s b%d", map[bool]string{false: "block", true: "loop"}[s.Loops], p.numbers[s])
			p.list(s.Body, indent+"\t")
		}
	}
}

func (p *printer) value(v *Value) string {
	switch {
	case v.Op != Const:
		return fmt.Sprint("v", p.numbers[v])
	case v.Type.IsFloat():
		return fmt.Sprint(v.Float())
	case v.Type.IsSigned():
		return fmt.Sprint(int64(v.Bits))
	}
	return fmt.Sprint(v.Bits)
}

func (p *printer) place(at Place) string {
	if at.Root == nil {
		return ""
	}
	text := at.Root.Name
	if at.Root.Role == Local {
		text += fmt.Sprint("#", p.locals[at.Root])
	}
	for _, step := range at.Path {
		switch {
		case step.From.Kind == Struct:
			text += "." + step.From.Fields[step.At].Var.Name()
		case step.Index != nil:
			text += "[" + p.value(step.Index) + "]"
		default:
			text += fmt.Sprintf("[%d]", step.At)
		}
	}
	return text
}
