package front

import (
	"go/ast"
	"go/types"

	"github.com/swath-ecs/swath/swathgen/internal/ir"
)

// rangeOverNeighbours lowers a loop over a neighbourhood of a lattice.Near, and reports whether s is one.
// Those iterators do nothing once yield has returned false, so a break may leave them at once.
func (f *frame) rangeOverNeighbours(s *ast.RangeStmt, label string) bool {
	if _, isFunction := f.typeOf(s.X).Underlying().(*types.Signature); !isFunction || f.kernel.Stencil == nil {
		return false
	}
	f.callFirst(s.X)
	iterator := f.rvalue(s.X).closure
	if iterator.fn == nil || iterator.fn.pkg.PkgPath != LatticePath {
		return false
	}
	t := target{label, new(ir.Block), new(ir.Block)}
	yield := &closure{loopBody: func(args []value) []value {
		// Each turn is lowered anew, and needs a block of its own to continue from.
		next := new(ir.Block)
		f.targets[len(f.targets)-1].next = next
		f.Block(next, func() {
			f.callFirst(s.Key, s.Value)
			f.assign([]ast.Expr{s.Key, s.Value}, args)
			f.stmts(s.Body.List)
		})
		return []value{f.scalar(ir.Boolean(true))}
	}}
	f.within(t, func() {
		callee, signature := f.enter(s.X.Pos(), iterator)
		callee.run(signature, []value{{kind: callable, closure: yield}})
	})
	return true
}
