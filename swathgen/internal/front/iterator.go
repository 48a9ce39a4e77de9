package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/swath-ecs/swath/swathgen/internal/ir"
)

// rangeOverFunc inlines an iterator, and the loop's body at each yield. A jump out of the body
// goes straight to its target, which is right because the iterator would only return.
func (f *frame) rangeOverFunc(s *ast.RangeStmt, label string) {
	f.callFirst(s.X)
	iterator := f.rvalue(s.X).closure
	if iterator.body != nil {
		f.refuse(s.X.Pos(), "a range over a loop's own yield function", "call it")
	}
	callee, signature := f.enter(s.X.Pos(), iterator)
	// A lattice's iterators pass yield on, but are known to stop when it says so.
	if use := carelessYield(callee.fn, signature.Params().At(0)); use != nil && callee.fn.pkg.PkgPath != LatticePath {
		callee.refuse(use.Pos(), "an iterator that may go on after its loop has ended", "write each call as: if !yield(...) { return }")
	}
	out, outer := new(ir.Block), slices.Clone(f.targets)
	yield := &closure{body: func(args []value) []value {
		next, inner := new(ir.Block), f.targets
		f.targets = append(slices.Clip(outer), target{label, out, next})
		f.Block(next, func() {
			f.callFirst(s.Key, s.Value)
			f.assign([]ast.Expr{s.Key, s.Value}, append(args, value{}, value{}))
			f.stmts(s.Body.List)
		})
		f.targets = inner
		return []value{f.scalar(ir.Boolean(true))}
	}}
	f.Block(out, func() {
		callee.run(signature, append(slices.Clip(iterator.receiver), value{kind: callable, closure: yield}))
	})
}

// carelessYield returns a use of yield other than "if [... &&] !yield(...) { return }" in the function itself, or nil.
func carelessYield(fn *function, yield *types.Var) (use *ast.Ident) {
	careful := make(map[*ast.Ident]bool)
	ast.Inspect(fn.body, func(node ast.Node) bool {
		if s, ok := node.(*ast.IfStmt); ok && len(s.Body.List) == 1 {
			if _, returns := s.Body.List[0].(*ast.ReturnStmt); returns {
				careful[negatedCallee(s.Cond)] = true
			}
		}
		_, isLiteral := node.(*ast.FuncLit)
		return !isLiteral
	})
	for node := range ast.Preorder(fn.body) {
		if name, ok := node.(*ast.Ident); ok && fn.pkg.TypesInfo.Uses[name] == yield && !careful[name] {
			return name
		}
	}
	return nil
}

// negatedCallee returns f if the condition is !f(...), or ends with && !f(...).
func negatedCallee(cond ast.Expr) *ast.Ident {
	switch e := ast.Unparen(cond).(type) {
	case *ast.BinaryExpr:
		if e.Op == token.LAND {
			return negatedCallee(e.Y)
		}
	case *ast.UnaryExpr:
		if call, ok := ast.Unparen(e.X).(*ast.CallExpr); ok && e.Op == token.NOT {
			name, _ := call.Fun.(*ast.Ident)
			return name
		}
	}
	return nil
}
