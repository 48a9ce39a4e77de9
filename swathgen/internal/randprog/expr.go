package randprog

import (
	"fmt"
	"slices"
	"strings"
)

// expr returns an expression of type t that has no effect and is not a constant.
func (p *program) expr(t *typ, depth int) string {
	switch {
	case t.base != nil && t.base != t:
		return t.name + "(" + p.expr(t.base, depth) + ")"
	case depth <= 0 || p.oneIn(6):
		return p.leaf(t, depth)
	case p.oneIn(12):
		return fmt.Sprintf("choose[%s](%s, %s, %s)", t.name, p.expr(boolType, depth-1), p.operand(t, depth-1), p.operand(t, depth-1))
	}
	if i := slices.IndexFunc(p.helpers, func(h helper) bool { return !h.pointer && len(h.results) == 1 && h.results[0] == t }); i >= 0 && p.oneIn(5) {
		return p.call(p.helpers[i], "", depth-1)
	}
	switch {
	case t.base == nil:
		return p.leaf(t, depth)
	case t == boolType:
		return p.condition(depth - 1)
	case p.oneIn(6):
		from := p.scalar()
		return p.convert(t, from, p.expr(from, depth-1))
	case t.isFloat():
		return p.floatExpr(t, depth-1)
	}
	return p.integerExpr(t, depth-1)
}

// operand is expr, but may be a constant.
func (p *program) operand(t *typ, depth int) string {
	if t.base == t && p.oneIn(3) {
		return p.constant(t)
	}
	return p.expr(t, depth)
}

func (p *program) constant(t *typ) string {
	switch {
	case t == boolType:
		return fmt.Sprint(p.oneIn(2))
	case t.isFloat():
		return pick(p, []string{"0", "1", "(-1)", "0.5", "2", "0.1", "3", "(-7.25)", "1e-40", "1e30", "100", "16777216"})
	case p.oneIn(2):
		return fmt.Sprint(p.IntN(12))
	}
	bits := pick(p, []uint64{p.Uint64(), p.Uint64() >> p.IntN(64), 1<<64 - 1, 1 << p.IntN(t.bits), 1 << (t.bits - 1), 1<<(t.bits-1) - 1}) << (64 - t.bits)
	if t.isSigned() {
		return fmt.Sprintf("(%d)", int64(bits)>>(64-t.bits))
	}
	return fmt.Sprint(bits >> (64 - t.bits))
}

func (p *program) leaf(t *typ, depth int) string {
	if v, ok := p.place(depth, func(v variable) bool { return v.typ == t }); ok && (t.base != nil || !p.oneIn(4)) {
		return v.expr
	}
	if t.base != nil {
		v, ok := p.place(depth, func(v variable) bool { return v.typ.base != nil })
		if !ok {
			return fmt.Sprintf("choose[%s](true, %s, %[2]s)", t.name, p.constant(t))
		}
		return p.convert(t, v.typ.base, v.typ.base.name+"("+v.expr+")")
	}
	parts := t.fields
	if t.elem != nil {
		parts = slices.Repeat([]*typ{t.elem}, min(t.length, 5))
	}
	var elements []string
	for _, part := range parts {
		elements = append(elements, p.operand(part, min(depth-1, 1)))
	}
	return "(" + t.name + "{" + strings.Join(elements, ", ") + "})"
}

func (p *program) convert(to, from *typ, x string) string {
	switch {
	case to == from:
		return x
	case to == boolType:
		return "(" + x + " > 1)"
	case from == boolType:
		return fmt.Sprintf("choose[%s](%s, 3, 0)", to.name, x)
	case from.isFloat() && !to.isFloat():
		return fork(to.name, "saturate["+to.name+"]") + "(" + x + ")"
	}
	return to.name + "(" + x + ")"
}

func (p *program) call(h helper, first string, depth int) string {
	var args []string
	for i, t := range h.params {
		if i == 0 && h.pointer {
			args = append(args, first)
		} else {
			args = append(args, p.operand(t, depth))
		}
	}
	return h.name + "(" + strings.Join(args, ", ") + ")"
}

// pair returns two operands, of which at most one is a constant.
func (p *program) pair(t *typ, depth int) (x, y string) {
	if x, y = p.expr(t, depth), p.operand(t, depth); p.oneIn(4) {
		return y, x
	}
	return x, y
}

func (p *program) condition(depth int) string {
	t, op := p.scalar(), pick(p, []string{"<", "<=", ">", ">=", "==", "!="})
	switch p.IntN(10) {
	case 0:
		return "!" + p.expr(boolType, depth)
	case 1, 2, 3:
		t, op = boolType, pick(p, []string{"&&", "||"})
	case 4:
		t, op = p.anyType(), pick(p, []string{"==", "!="})
	default:
		if t == boolType {
			op = "!="
		}
	}
	x, y := p.pair(t, depth)
	return "(" + x + " " + op + " " + y + ")"
}

func (p *program) floatExpr(t *typ, depth int) string {
	wide := func(function string) string {
		return fmt.Sprintf("%s(math.%s(float64(%s)))", t.name, function, p.expr(t, depth))
	}
	switch p.IntN(14) {
	case 0:
		return "(-" + p.expr(t, depth) + ")"
	case 1, 2:
		return wide(pick(p, []string{"Abs", "Sqrt", "Floor", "Ceil", "Trunc", "RoundToEven", "Round"}))
	case 3:
		x, y := p.pair(t, depth)
		return fmt.Sprintf("%s(%s, %s)", pick(p, []string{"min", "max"}), x, y)
	case 4:
		if p.oneIn(2) {
			return fmt.Sprintf("math.Float%dfrombits(uint%[1]d(%s))", t.bits, p.expr(p.integer(), depth))
		}
		return fmt.Sprintf("%s(math.Copysign(float64(%s), float64(number(%s))))", t.name, p.expr(t, depth), p.expr(t, depth))
	}
	x, y := p.pair(t, depth)
	op := pick(p, []string{"+", "+", "-", "*", "*", "/"})
	return fork("", t.name) + "(" + x + " " + op + " " + y + ")"
}

func (p *program) integerExpr(t *typ, depth int) string {
	switch p.IntN(14) {
	case 0:
		return "(" + pick(p, []string{"-", "^"}) + p.expr(t, depth) + ")"
	case 1:
		x, y := p.pair(t, depth)
		return fmt.Sprintf("%s(%s, %s)", pick(p, []string{"min", "max"}), x, y)
	case 2, 3:
		divisor := p.operand(t, depth)
		if strings.Trim(divisor, "()") == "0" {
			divisor = "7"
		}
		return "(" + p.expr(t, depth) + pick(p, []string{" / ", " % "}) + divisor + ")"
	case 4, 5:
		count := fmt.Sprint(p.IntN(t.bits + 3))
		if p.oneIn(2) {
			count = "(" + p.expr(p.integer(), depth) + pick(p, []string{"", " & 7", " & 31", " & 127"}) + ")"
		}
		return "(" + p.expr(t, depth) + pick(p, []string{" << ", " >> "}) + count + ")"
	case 6:
		size := pick(p, []int{8, 16, 32, 64})
		function := pick(p, []string{"OnesCount", "Len", "LeadingZeros", "TrailingZeros", "ReverseBytes"})
		if float := pick(p, []*typ{float32Type, float64Type}); function == "ReverseBytes" && size == 8 || p.oneIn(3) {
			return fmt.Sprintf("%s(math.Float%dbits(number(%s)))", t.name, float.bits, p.expr(float, depth))
		}
		return fmt.Sprintf("%s(bits.%s%d(uint%[3]d(%s)))", t.name, function, size, p.expr(p.integer(), depth))
	}
	x, y := p.pair(t, depth)
	return "(" + x + " " + pick(p, []string{"+", "+", "-", "*", "&", "|", "^", "&^"}) + " " + y + ")"
}
