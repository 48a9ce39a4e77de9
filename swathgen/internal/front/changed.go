package front

import (
	"go/ast"
	"go/token"
	"go/types"
)

// changedVariables returns the variables of a function that are assigned after
// their declarations, or whose addresses are taken.
func changedVariables(fn *function) map[types.Object]bool {
	info, changed := fn.pkg.TypesInfo, make(map[types.Object]bool)
	mark := func(list ...ast.Expr) {
		for _, e := range list {
			if name := baseVariable(info, e); name != nil {
				changed[info.Uses[name]] = true
			}
		}
	}
	for node := range ast.Preorder(fn.node) {
		switch node := node.(type) {
		case *ast.AssignStmt:
			mark(node.Lhs...)
		case *ast.IncDecStmt:
			mark(node.X)
		case *ast.RangeStmt:
			mark(node.Key, node.Value)
		case *ast.UnaryExpr:
			if node.Op == token.AND {
				mark(node.X)
			}
		case *ast.SliceExpr:
			if !refersOnward(info.TypeOf(node.X)) {
				mark(node.X)
			}
		case *ast.SelectorExpr:
			if selection := info.Selections[node]; selection != nil && selection.Kind() == types.MethodVal && !refersOnward(selection.Recv()) {
				if _, ok := types.Unalias(selection.Obj().(*types.Func).Signature().Recv().Type()).(*types.Pointer); ok {
					mark(node.X)
				}
			}
		}
	}
	return changed
}

// baseVariable returns the name of the variable that e is a part of, or nil.
func baseVariable(info *types.Info, e ast.Expr) *ast.Ident {
	for {
		switch part := ast.Unparen(e).(type) {
		case *ast.Ident:
			return part
		case *ast.SelectorExpr:
			e = part.X
		case *ast.IndexExpr:
			e = part.X
		default:
			return nil
		}
		if refersOnward(info.TypeOf(e)) {
			return nil
		}
	}
}

// refersOnward reports whether the parts of a value of type t lie elsewhere.
func refersOnward(t types.Type) bool {
	if t == nil {
		return true
	}
	if param, ok := types.Unalias(t).(*types.TypeParam); ok {
		return refersOnward(firstTerm(param.Constraint()))
	}
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Slice:
		return true
	}
	return false
}

// firstTerm returns a type that satisfies a constraint, or the constraint if it names none.
func firstTerm(t types.Type) types.Type {
	switch constraint := t.Underlying().(type) {
	case *types.Union:
		return firstTerm(constraint.Term(0).Type())
	case *types.Interface:
		for embedded := range constraint.EmbeddedTypes() {
			if term := firstTerm(embedded); !types.IsInterface(term) {
				return term
			}
		}
	}
	return t
}
