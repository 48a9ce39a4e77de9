package front

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/swath-ecs/swath/swathgen/internal/ir"
)

// constant returns a constant expression in the type that its context gives it.
func (f *frame) constant(e ast.Expr) *ir.Value {
	shape := f.shapeOf(e.Pos(), f.typeOf(e))
	if shape.Kind != ir.Scalar {
		f.refuseType(e.Pos(), shape.Go)
	}
	for node := range ast.Preorder(e) {
		if call, ok := node.(*ast.CallExpr); ok && typeutil.Callee(f.info(), call) == types.Unsafe.Scope().Lookup("Sizeof") {
			f.sizeOf(call)
		}
		name, _ := node.(*ast.Ident)
		object, ok := f.info().Uses[name].(*types.Const)
		switch {
		case !ok || object.Pkg() == nil:
		case object.Pkg().Path() == "math" && strings.HasPrefix(name.Name, "haveArch"):
			// Package math has each function in Go, beside the assembly.
			return ir.Boolean(false)
		case object.Pkg().Path() == "math/bits" && name.Name == "UintSize", object.Pkg().Path() == "strconv" && name.Name == "IntSize":
			f.refuse(name.Pos(), "the size of int, which differs between machines", "use int32 or int64, and the functions for them")
		case object.Parent() == object.Pkg().Scope() && !f.program.builtEverywhere(object.Pos()):
			f.refuse(name.Pos(), name.Name+", which depends on a build constraint", "pass it as a parameter")
		}
	}
	return literal(shape.Type, f.info().Types[e].Value)
}

func literal(t ir.Type, c constant.Value) *ir.Value {
	switch t {
	case ir.Bool:
		return ir.Boolean(constant.BoolVal(c))
	case ir.Float32:
		x, _ := constant.Float32Val(constant.ToFloat(c))
		return ir.Float(t, float64(x)+0) // a constant is never -0
	case ir.Float64:
		x, _ := constant.Float64Val(constant.ToFloat(c))
		return ir.Float(t, x+0)
	}
	if x, exact := constant.Int64Val(constant.ToInt(c)); exact {
		return ir.Integer(t, uint64(x))
	}
	if x, exact := constant.Uint64Val(constant.ToInt(c)); exact {
		return ir.Integer(t, x)
	}
	return ir.Integer(t, math.MaxUint64)
}

// count returns a constant that may have stayed untyped: a shift or a key of an array.
func (f *frame) count(e ast.Expr) *ir.Value { return literal(ir.Uint64, f.info().Types[e].Value) }

// operand evaluates the right side of an operator.
func (f *frame) operand(op token.Token, e ast.Expr) value {
	if (op == token.SHL || op == token.SHR) && f.info().Types[e].Value != nil {
		f.constant(e)
		return f.scalar(f.count(e))
	}
	return f.rvalue(e)
}
