package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/swath-ecs/swath/swathgen/internal/ir"
)

// A target is a statement that break or continue may name.
type target struct {
	label     string
	out, next *ir.Block // next is nil unless it loops
}

func (f *frame) stmts(list []ast.Stmt) {
	for _, s := range list {
		if !f.Ended() {
			f.stmt(s, "")
		}
	}
}

func (f *frame) stmt(s ast.Stmt, label string) {
	switch s := s.(type) {
	case nil, *ast.EmptyStmt:
	case *ast.BlockStmt:
		f.stmts(s.List)
	case *ast.LabeledStmt:
		f.stmt(s.Stmt, s.Label.Name)
	case *ast.ExprStmt:
		f.callFirst(s.X)
		if _, isCall := ast.Unparen(s.X).(*ast.CallExpr); !isCall {
			f.expr(s.X)
		}
	case *ast.DeclStmt:
		f.declare(s.Decl.(*ast.GenDecl))
	case *ast.AssignStmt:
		f.assignment(s)
	case *ast.IncDecStmt:
		f.callFirst(s.X)
		f.update(s.X, map[token.Token]token.Token{token.INC: token.ADD, token.DEC: token.SUB}[s.Tok], nil)
	case *ast.IfStmt:
		f.stmt(s.Init, "")
		f.If(f.whole(s.Cond), func() { f.stmts(s.Body.List) }, func() { f.stmt(s.Else, "") })
	case *ast.SwitchStmt:
		f.switchStmt(s, label)
	case *ast.ForStmt:
		f.forStmt(s, label)
	case *ast.RangeStmt:
		if !f.rangeOverNeighbours(s, label) {
			f.rangeStmt(s, label)
		}
	case *ast.BranchStmt:
		f.branch(s)
	case *ast.ReturnStmt:
		f.returnStmt(s)
	case *ast.DeferStmt:
		f.refuse(s.Pos(), "defer", "make the call before each return")
	case *ast.GoStmt:
		f.refuse(s.Pos(), "a go statement", "the scheduler already spreads rows over goroutines")
	case *ast.TypeSwitchStmt:
		f.refuse(s.Pos(), "a type switch", "switch on an integer field")
	default:
		f.refuseType(s.Pos(), types.NewChan(types.SendRecv, types.Typ[types.Int]))
	}
}

func (f *frame) declare(decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		spec, ok := spec.(*ast.ValueSpec)
		if !ok || decl.Tok != token.VAR {
			continue
		}
		f.callFirst(spec.Values...)
		values := f.rvalues(spec.Values)
		for i, name := range spec.Names {
			variable := f.info().Defs[name].(*types.Var)
			if spec.Values == nil {
				values = append(values, f.zero(name.Pos(), f.shapeOf(name.Pos(), f.resolve(variable.Type()))))
			}
			f.bind(variable, values[i])
		}
	}
}

func (f *frame) assignment(s *ast.AssignStmt) {
	f.callFirst(s.Lhs...)
	f.callFirst(s.Rhs...)
	if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
		f.assign(s.Lhs, f.rvalues(s.Rhs))
	} else {
		f.update(s.Lhs[0], s.Tok-token.ADD_ASSIGN+token.ADD, s.Rhs[0])
	}
}

// assign finds every place before it stores to any. A nil expression is left out.
func (f *frame) assign(left []ast.Expr, values []value) {
	var stores []func()
	for i, e := range left {
		name, _ := ast.Unparen(e).(*ast.Ident)
		switch variable, isNew := f.info().Defs[name].(*types.Var); {
		case e == nil, name != nil && name.Name == "_":
		case isNew:
			stores = append(stores, func() { f.bind(variable, values[i]) })
		default:
			to := f.expr(e).place
			stores = append(stores, func() { f.store(e.Pos(), to, values[i]) })
		}
	}
	for _, store := range stores {
		store()
	}
}

// update is left op= right. Without right, the operand is 1.
func (f *frame) update(left ast.Expr, op token.Token, right ast.Expr) {
	target := f.expr(left)
	old := f.read(left.Pos(), target)
	var operand value
	if right == nil {
		operand = f.scalar(one(old.shape.Type))
	} else {
		operand = f.operand(op, right)
	}
	f.store(left.Pos(), target.place, f.scalar(f.binary(left.Pos(), op, old, operand)))
}

func one(t ir.Type) *ir.Value {
	if t.IsFloat() {
		return ir.Float(t, 1)
	}
	return ir.Integer(t, 1)
}

func (f *frame) returnStmt(s *ast.ReturnStmt) {
	f.callFirst(s.Results...)
	values := f.rvalues(s.Results)
	if !f.inPlace {
		f.returned = values
		return
	}
	for i, v := range values {
		f.store(s.Pos(), f.returned[i].place, v)
	}
	f.Add(&ir.Break{Out: f.exit})
}

func (f *frame) branch(s *ast.BranchStmt) {
	if s.Tok == token.GOTO {
		f.refuse(s.Pos(), "goto", "use a loop with break or continue")
	}
	for _, t := range slices.Backward(f.targets) {
		block := map[token.Token]*ir.Block{token.BREAK: t.out, token.CONTINUE: t.next}[s.Tok]
		if block != nil && (s.Label == nil || s.Label.Name == t.label) {
			f.Add(&ir.Break{Out: block})
			return
		}
	}
}

// within builds a statement that break or continue may name.
func (f *frame) within(t target, build func()) {
	f.targets = append(f.targets, t)
	f.Block(t.out, build)
	f.targets = f.targets[:len(f.targets)-1]
}

func (f *frame) switchStmt(s *ast.SwitchStmt, label string) {
	f.stmt(s.Init, "")
	tag := f.scalar(ir.Boolean(true))
	if s.Tag != nil {
		f.callFirst(s.Tag)
		tag = f.rvalue(s.Tag)
	}
	clause := func(i int) *ast.CaseClause { return s.Body.List[i].(*ast.CaseClause) }
	run := func(i int) {
		for more := true; more; i++ {
			body := clause(i).Body
			f.stmts(body)
			more = len(body) > 0 && isFallthrough(body[len(body)-1])
		}
	}
	var try func(i int)
	try = func(i int) {
		switch {
		case i == len(s.Body.List):
			if i := slices.IndexFunc(s.Body.List, func(c ast.Stmt) bool { return c.(*ast.CaseClause).List == nil }); i >= 0 {
				run(i)
			}
		case clause(i).List == nil:
			try(i + 1)
		default:
			f.If(f.matches(tag, s.Tag == nil, clause(i).List), func() { run(i) }, func() { try(i + 1) })
		}
	}
	f.within(target{label: label, out: new(ir.Block)}, func() { try(0) })
}

func isFallthrough(s ast.Stmt) bool {
	branch, ok := s.(*ast.BranchStmt)
	return ok && branch.Tok == token.FALLTHROUGH
}

// matches reports whether the tag equals one of the cases, which it tries in order.
func (f *frame) matches(tag value, tagless bool, cases []ast.Expr) *ir.Value {
	f.callFirst(cases[0])
	var first *ir.Value
	if tagless {
		first = f.number(cases[0])
	} else {
		first = f.binary(cases[0].Pos(), token.EQL, tag, f.rvalue(cases[0]))
	}
	if len(cases) == 1 {
		return first
	}
	return f.shortCircuit(token.LOR, first, func() *ir.Value { return f.matches(tag, tagless, cases[1:]) })
}
