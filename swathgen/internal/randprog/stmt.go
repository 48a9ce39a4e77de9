package randprog

import (
	"fmt"
	"strings"
)

// stmts returns up to n statements, whose variables stay in scope.
func (p *program) stmts(depth, n int) (text string) {
	for range 1 + p.IntN(n) {
		text += p.stmt(depth)
	}
	return text
}

// block returns statements in a scope of their own, which may end with a jump.
func (p *program) block(depth int) string {
	outer := len(p.variables)
	defer func() { p.variables = p.variables[:outer] }()
	text := p.reveal() + p.stmts(depth-1, 3)
	switch {
	case len(p.labels) > 0 && p.oneIn(3):
		target := pick(p, p.labels)
		*target.used = true
		return text + pick(p, []string{"break ", "continue "}) + target.name + "\n"
	case p.oneIn(8):
		return text + p.returnStmt()
	case p.oneIn(40):
		return text + "panic(\"reached\")\n"
	}
	return text
}

// reveal may bring an unseen row into scope, and use most of its fields. The
// compiler keeps such a row within its branch, unless a panic may follow.
func (p *program) reveal() (text string) {
	if len(p.unseen) == 0 || len(p.labels) > 0 || !p.oneIn(3) {
		return ""
	}
	row := p.unseen[0]
	p.variables, p.unseen = append(p.variables, row), p.unseen[1:]
	for i, field := range row.typ.fields {
		if !p.oneIn(5) {
			text += fmt.Sprintf("%s.F%d = %s\n", row.expr, i, p.operand(field, 1))
		}
	}
	return text
}

// afterReturn uses the last unseen row after a return that no side of a branch can hold.
func (p *program) afterReturn() string {
	text := fmt.Sprintf("if %s {\nif %s {\nreturn\n}\n}\n", p.condition(1), p.condition(1))
	for len(p.unseen) > 0 {
		text += p.reveal()
	}
	return text + p.stmts(1, 2)
}

func (p *program) ifStmt(depth int) string {
	text := "if " + p.condition(2) + " {\n" + p.block(depth)
	if p.oneIn(2) {
		text += "} else {\n" + p.block(depth)
	}
	return text + "}\n"
}

func (p *program) returnStmt() string {
	var results []string
	for _, t := range p.results {
		results = append(results, p.operand(t, 2))
	}
	return "return " + strings.Join(results, ", ") + "\n"
}

func (p *program) stmt(depth int) string {
	switch choice := p.IntN(20); {
	case choice < 2:
		t := p.anyType()
		return p.declare(p.expr(t, 3), t)
	case choice < 4 && len(p.helpers) > 0:
		return p.callStmt(pick(p, p.helpers))
	case choice < 6:
		return p.fieldByField()
	case choice < 12 || depth <= 0:
		return p.assignment()
	case choice < 16:
		return p.ifStmt(depth)
	case choice < 17:
		return p.switchStmt(depth)
	}
	return p.loop(depth)
}

func (p *program) declare(values string, types ...*typ) string {
	var names, uses []string
	for _, t := range types {
		name := p.name("x")
		names, uses, p.variables = append(names, name), append(uses, "_ = "+name+"\n"), append(p.variables, variable{name, t, true})
	}
	return strings.Join(names, ", ") + " := " + values + "\n" + strings.Join(uses, "")
}

// target returns a place to assign to. A nil type stands for any.
func (p *program) target(t *typ) (variable, bool) {
	return p.place(2, func(v variable) bool { return v.writable && v.typ.isPlain() && (t == nil || v.typ == t) })
}

func (p *program) callStmt(h helper) string {
	v, ok := p.target(h.params[0])
	if !ok {
		return ""
	}
	return p.declare(p.call(h, "&"+v.expr, 1), h.results...)
}

func (p *program) assignment() string {
	v, ok := p.target(nil)
	if !ok {
		return ""
	}
	other, hasOther := p.target(v.typ)
	isNumber := v.typ.base != nil && v.typ.base != boolType
	switch choice := p.IntN(16); {
	case choice == 0 && hasOther:
		return fmt.Sprintf("swap(&%s, &%s)\n", v.expr, other.expr)
	case choice == 1 && hasOther:
		return fmt.Sprintf("%s, %s = %s, %s\n", v.expr, other.expr, p.operand(v.typ, 2), p.operand(v.typ, 2))
	case choice == 2 && isNumber:
		return v.expr + pick(p, []string{"++\n", "--\n"})
	case choice == 3 && isNumber:
		return fmt.Sprintf("twice(func() { %s += %s })\n", v.expr, p.operand(v.typ, 1))
	case choice < 8 && isNumber:
		return v.expr + pick(p, []string{" += ", " -= "}) + p.operand(v.typ, 3) + "\n"
	}
	return v.expr + " = " + p.operand(v.typ, 3) + "\n"
}

// fieldByField treats most fields of a struct alike, as code on vectors does.
func (p *program) fieldByField() (text string) {
	isStruct := func(v variable) bool { return v.typ.fields != nil && v.typ.isPlain() }
	to, ok := p.place(0, func(v variable) bool { return v.writable && isStruct(v) })
	if !ok {
		return ""
	}
	from, ok := p.place(0, func(v variable) bool { return v.typ == to.typ })
	if !ok {
		return ""
	}
	form := pick(p, []string{
		"%[1]s += %[2]s\n", "%[1]s = " + fork("", "%[3]s") + "(%[1]s * %[2]s) - 3\n",
		"if %[1]s < %[2]s {\n%[1]s = -%[2]s\n}\n", "%[1]s = max(%[1]s, %[2]s, 2)\n",
	})
	for i, field := range to.typ.fields {
		if field.base != nil && field.base != boolType && !p.oneIn(6) {
			text += fmt.Sprintf(form+"%.0[3]s", fmt.Sprintf("%s.F%d", to.expr, i), fmt.Sprintf("%s.F%d", from.expr, i), field.name)
		}
	}
	return text
}

func (p *program) switchStmt(depth int) string {
	text, tagged, cases := "switch {\n", p.oneIn(2), 1+p.IntN(3)
	if tagged {
		text = "switch " + p.expr(p.integer(), 2) + " & 7 {\n"
	}
	for i := range cases + 1 {
		switch {
		case i == cases/2:
			text += "default:\n"
		case tagged:
			text += fmt.Sprintf("case %d, %d:\n", i, 7-i)
		default:
			text += "case " + p.condition(1) + ":\n"
		}
		if p.oneIn(4) {
			text += "if " + p.condition(1) + " {\nbreak\n}\n"
		}
		if text += "{\n" + p.block(depth) + "}\n"; i < cases && p.oneIn(5) {
			text += "fallthrough\n"
		}
	}
	return text + "}\n"
}

func (p *program) loop(depth int) string {
	outer, own, i, t := len(p.variables), label{p.name("L"), new(bool)}, p.name("i"), p.integer()
	var header string
	switch over, ok := p.place(0, func(v variable) bool { return v.typ.elem != nil }); {
	case ok && p.oneIn(3):
		element := p.name("e")
		header, t = fmt.Sprintf("for %s, %s := range %s {\n_ = %[2]s\n", i, element, over.expr), intType
		p.variables = append(p.variables, variable{element, over.typ.elem, true})
	case p.oneIn(3):
		header = fmt.Sprintf("for %s := range %s & 7 {\n", i, p.expr(t, 1))
	case p.oneIn(2):
		header = fmt.Sprintf("for %s := %s(%d); %[1]s < %[4]d; %[1]s++ {\n", i, t.name, p.IntN(2), pick(p, []int{0, 2, 3, 4, 20}))
	default:
		header = fmt.Sprintf("for %s := %s & 15; %[1]s > 0 && %[3]s; %[1]s >>= 1 {\n", i, p.expr(t, 1), p.condition(1))
	}
	p.variables, p.labels = append(p.variables, variable{i, t, false}), append(p.labels, own)
	text := header + "_ = " + i + "\n" + p.stmts(depth-1, 4) + "}\n"
	p.variables, p.labels = p.variables[:outer], p.labels[:len(p.labels)-1]
	if *own.used {
		return own.name + ":\n" + text
	}
	return text
}
