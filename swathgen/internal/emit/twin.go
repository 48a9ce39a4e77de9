package emit

import (
	"fmt"
	"maps"
	"slices"

	"github.com/swath-ecs/swath/swathgen/internal/ir"
)

// A twin writes a kernel as portable Go, one operation to a statement. It
// differs from the user's own loop in that no machine fuses its products, and
// floats saturate as integers.
type twin struct {
	*source
	places map[*ir.Root]string
	names  map[ir.Stmt]string
	used   map[*ir.Value]bool
	count  int
}

func (s *source) twin(k *ir.Kernel) {
	roots := s.rootNames(k)
	t := &twin{source: s, places: maps.Clone(roots), names: make(map[ir.Stmt]string), used: make(map[*ir.Value]bool)}
	touched := make(map[*ir.Root]bool)
	for stmt := range ir.Walk(k.Body) {
		if root := ir.PlaceOf(stmt).Root; root != nil {
			touched[root], touched[root.Within.Root] = true, true
		}
		for _, x := range ir.Uses(stmt) {
			t.used[x] = true
		}
	}
	s.line("\nfunc %s(%s) {", privateName(k, "scalar"), list(k.Params, func(_ int, root *ir.Root) string { return roots[root] + " " + s.rootType(root) }))
	s.declareImplied(k, roots)
	for _, root := range k.Implied {
		if root.Global != nil {
			t.places[root] = "(*" + roots[root] + ")"
		}
	}
	first := roots[k.Params[firstRow(k)]]
	rows := slices.DeleteFunc(slices.Clone(k.Params), func(root *ir.Root) bool { return root.Role != ir.Row || !touched[root] })
	for _, root := range rows {
		if roots[root] != first {
			s.line("%s = %[1]s[:len(%s)]", roots[root], first)
		}
	}
	if len(rows) == 0 {
		s.line("for range %s {", first)
	} else {
		s.line("for i := range %s {", first)
	}
	for _, root := range rows {
		row := t.variable("r")
		s.line("%s := &%s[i]", row, roots[root])
		if t.places[root] = row; root.Shape.Kind != ir.Struct {
			t.places[root] = "(*" + row + ")"
		}
	}
	for _, root := range k.Implied {
		if root.InRow() && touched[root] {
			s.line("%s := %s", roots[root], s.sliceInRow(root, t.places[root.Within.Root]))
		}
	}
	t.stmts(k.Body)
	s.line("}\n}")
}

func (t *twin) variable(prefix string) string {
	t.count++
	return fmt.Sprint(prefix, t.count)
}

func (t *twin) stmts(body []ir.Stmt) {
	for i, stmt := range body {
		if t.stmt(stmt); ir.Ends(body[:i+1]) {
			return
		}
	}
}

func (t *twin) stmt(stmt ir.Stmt) {
	switch stmt := stmt.(type) {
	case *ir.Value:
		if expr := t.compute(stmt); t.used[stmt] {
			t.names[stmt] = t.variable("v")
			t.line("%s := %s", t.names[stmt], expr)
		} else {
			t.line("_ = %s", expr)
		}
	case *ir.Declare:
		t.places[stmt.Root] = t.variable("x")
		t.line("var %s %s", t.places[stmt.Root], t.mirror(stmt.Root.Shape))
	case *ir.Store:
		if place := t.place(stmt.Place); isPlain(stmt.Place) {
			t.line("%s = %s", place, t.operand(stmt.Value))
		} else {
			t.line("*(*%v)(&%s) = %s", stmt.Place.Shape().Type, place, t.operand(stmt.Value))
		}
	case *ir.CheckIndex:
		t.line("_ = &%s", t.place(stmt.Place))
	case *ir.Panic:
		t.line("%s(%q)", t.builtin("panic"), stmt.Message)
	case *ir.Break:
		t.line("break %s", t.names[stmt.Out])
	case *ir.If:
		t.branch(stmt)
	case *ir.Block:
		if ir.Leaves(stmt.Body, stmt) {
			t.names[stmt] = t.variable("L")
			t.line("%s:", t.names[stmt])
		}
		if stmt.Loops {
			t.line("for {")
		} else {
			t.line("switch {\ndefault:")
		}
		t.stmts(stmt.Body)
		t.line("}")
	}
}

func (t *twin) branch(stmt *ir.If) {
	not, then, otherwise := "", stmt.Then, stmt.Else
	if len(then) == 0 {
		not, then, otherwise = "!", otherwise, nil
	}
	t.line("if %s%s {", not, t.operand(stmt.Cond))
	t.stmts(then)
	if len(otherwise) > 0 {
		t.line("} else {")
		t.stmts(otherwise)
	}
	t.line("}")
}

// isPlain reports whether the scalar at a place is known to have a type without a name of its own.
func isPlain(p ir.Place) bool {
	return p.Root.Role == ir.Local || p.Shape().Go == p.Shape().Go.Underlying()
}

func (t *twin) place(p ir.Place) string { return t.path(t.places[p.Root], p, t.runtimeOperand) }

// path returns the expression for a place, given that of its root.
func (s *source) path(expr string, p ir.Place, index func(*ir.Value) string) string {
	mirrored := p.Root.Role == ir.Local
	for i, step := range p.Path {
		switch {
		case step.Index != nil:
			expr += "[" + index(step.Index) + "]"
		case step.From.Kind != ir.Struct:
			expr += fmt.Sprintf("[%d]", step.At)
		default:
			field := step.From.Fields[step.At].Var
			if !mirrored && !s.visible(field) {
				if i > 0 || p.Root.Role != ir.Row {
					expr = "&" + expr
				}
				expr, mirrored = fmt.Sprintf("(*%s)(%s(%s))", s.mirror(step.From), s.use("unsafe", "Pointer"), expr), true
			}
			expr += "." + field.Name()
		}
	}
	return expr
}
