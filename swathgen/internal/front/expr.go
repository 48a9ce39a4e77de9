package front

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/swath-ecs/swath/swathgen/internal/ir"
)

// callFirst runs the calls and the conditional operators in the expressions.
// Go's compiler does them before it reads any variable of the same statement.
func (f *frame) callFirst(list ...ast.Expr) {
	for _, e := range list {
		if e == nil {
			continue
		}
		ast.Inspect(e, func(node ast.Node) bool {
			e, _ := node.(ast.Expr)
			if f.info().Types[e].Value != nil || f.info().Types[e].IsType() {
				return false
			}
			switch e := e.(type) {
			case *ast.FuncLit:
				return false
			case *ast.CallExpr:
				if f.info().Types[e.Fun].IsType() {
					return true
				}
				f.results[e] = f.call(e)
				return false
			case *ast.BinaryExpr:
				if e.Op == token.LAND || e.Op == token.LOR {
					f.results[e] = []value{f.scalar(f.shortCircuit(e.Op, f.whole(e.X), func() *ir.Value { return f.whole(e.Y) }))}
					return false
				}
			}
			return true
		})
	}
}

// whole evaluates an expression that stands alone, and is a number or a boolean.
func (f *frame) whole(e ast.Expr) *ir.Value {
	f.callFirst(e)
	return f.number(e)
}

func (f *frame) number(e ast.Expr) *ir.Value { return f.leaves(e.Pos(), f.rvalue(e))[0] }

func (f *frame) rvalue(e ast.Expr) value { return f.read(e.Pos(), f.expr(e)) }

// rvalues evaluates a list, or the results of the one call in it.
func (f *frame) rvalues(list []ast.Expr) (values []value) {
	for _, e := range list {
		if results, ok := f.results[ast.Unparen(e)]; ok {
			values = append(values, results...)
		} else {
			values = append(values, f.rvalue(e))
		}
	}
	return values
}

// expr evaluates an expression whose calls have run.
func (f *frame) expr(e ast.Expr) value {
	if f.steps++; f.steps > maxSteps {
		f.fail(e.Pos(), fmt.Sprintf("the kernel has over %d expressions once its calls are inlined; split it", maxSteps))
	}
	if f.info().Types[e].Value != nil {
		return f.scalar(f.constant(e))
	}
	if results, ok := f.results[e]; ok {
		return results[0]
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return f.expr(e.X)
	case *ast.Ident:
		return f.ident(e)
	case *ast.SelectorExpr:
		return f.selector(e)
	case *ast.IndexExpr:
		if _, generic := f.typeOf(e.X).Underlying().(*types.Signature); generic {
			return f.expr(e.X)
		}
		return f.element(e.Pos(), f.container(e.X), f.number(e.Index), false)
	case *ast.IndexListExpr:
		return f.expr(e.X)
	case *ast.SliceExpr:
		container := f.container(e.X)
		if e.Low != nil || e.High != nil {
			f.refuse(e.Pos(), "a part of a slice or array", "index the whole of it, in a loop over the indexes that you want")
		}
		return value{kind: slice, place: container.place}
	case *ast.StarExpr:
		return value{kind: stored, place: f.rvalue(e.X).place}
	case *ast.UnaryExpr:
		return f.unary(e)
	case *ast.BinaryExpr:
		return f.scalar(f.binary(e.OpPos, e.Op, f.rvalue(e.X), f.operand(e.Op, e.Y)))
	case *ast.CallExpr:
		return f.convert(e)
	case *ast.CompositeLit:
		return f.composite(e)
	case *ast.FuncLit:
		fn := &function{name: "a function literal", pkg: f.fn.pkg, node: e, body: e.Body, changed: f.fn.changed}
		return value{kind: callable, closure: &closure{fn: fn, signature: f.info().TypeOf(e).(*types.Signature), outer: f}}
	case *ast.TypeAssertExpr:
		f.refuse(e.Pos(), "a type assertion", "use a concrete type, or a type parameter")
	}
	f.refuse(e.Pos(), "this expression", "keep to numbers, booleans, structs and arrays")
	return value{}
}

// container evaluates what is indexed, without copying an array.
func (f *frame) container(e ast.Expr) value {
	v := f.expr(e)
	if v.kind == stored && v.place.Shape().Kind == ir.Array {
		return v
	}
	return f.read(e.Pos(), v)
}

func (f *frame) ident(e *ast.Ident) value {
	switch object := f.info().Uses[e].(type) {
	case *types.Func:
		return value{kind: callable, closure: &closure{object: object, typeArgs: f.resolveAll(f.info().Instances[e].TypeArgs)}}
	case *types.Var:
		for scope := f; scope != nil; scope = scope.outer {
			if v, ok := scope.variables[object]; ok {
				return v
			}
		}
		return f.global(e.Pos(), object)
	}
	f.refuseType(e.Pos(), types.Typ[types.UntypedNil])
	return value{}
}

func (f *frame) selector(e *ast.SelectorExpr) value {
	selection := f.info().Selections[e]
	if selection == nil {
		return f.ident(e.Sel)
	}
	if selection.Kind() == types.MethodExpr {
		f.refuse(e.Pos(), "a method expression", "call the method on a value")
	}
	v, t := f.expr(e.X), f.typeOf(e.X)
	if types.IsInterface(t) {
		f.refuseType(e.Pos(), t)
	}
	// The lookup is repeated because a type parameter may have become another type.
	object, path, _ := types.LookupFieldOrMethod(t, true, selection.Obj().Pkg(), e.Sel.Name)
	method, isMethod := object.(*types.Func)
	if isMethod {
		path = path[:len(path)-1]
	}
	for _, i := range path {
		v = f.part(e.Pos(), v, i)
	}
	if isMethod {
		return f.bindMethod(e.Pos(), method, v)
	}
	return v
}

func (f *frame) unary(e *ast.UnaryExpr) value {
	switch e.Op {
	case token.AND:
		return value{kind: pointer, place: f.placeOf(e.Pos(), f.expr(e.X))}
	case token.ARROW:
		f.refuseType(e.Pos(), f.typeOf(e.X))
	case token.SUB:
		return f.scalar(f.Op(ir.Neg, f.number(e.X)))
	case token.NOT, token.XOR:
		return f.scalar(f.Op(ir.Not, f.number(e.X)))
	}
	return f.rvalue(e.X)
}

var operators = map[token.Token]ir.Op{
	token.ADD: ir.Add, token.SUB: ir.Sub, token.MUL: ir.Mul, token.QUO: ir.Div, token.REM: ir.Rem,
	token.AND: ir.And, token.OR: ir.Or, token.XOR: ir.Xor, token.AND_NOT: ir.AndNot, token.SHL: ir.Shl, token.SHR: ir.Shr,
	token.LSS: ir.Less, token.LEQ: ir.LessEqual, token.GTR: ir.Less, token.GEQ: ir.LessEqual,
}

func (f *frame) binary(at token.Pos, op token.Token, left, right value) *ir.Value {
	x, y := f.leaves(at, left), f.leaves(at, right)
	switch op {
	case token.GTR, token.GEQ:
		return f.Op(operators[op], y[0], x[0])
	case token.NEQ:
		return f.Op(ir.Not, f.binary(at, token.EQL, left, right))
	case token.EQL:
		if shape := left.dataShape(); shape.HasOpaque {
			f.refuse(at, "a comparison of "+f.spell(shape.Go)+", which holds strings or pointers", "compare its other fields")
		}
		equal := ir.Boolean(true)
		for i := range x {
			if same := f.Op(ir.Equal, x[i], y[i]); i == 0 {
				equal = same
			} else {
				equal = f.Op(ir.And, equal, same)
			}
		}
		return equal
	}
	return f.Op(operators[op], x[0], y[0])
}

// shortCircuit evaluates && or ||.
func (f *frame) shortCircuit(op token.Token, left *ir.Value, right func() *ir.Value) *ir.Value {
	if left.Op == ir.Const && (left.Bits != 0) == (op == token.LOR) {
		return left
	}
	if left.Op == ir.Const {
		return right()
	}
	result := f.local(token.NoPos, "cond", f.scalar(left).shape)
	evaluate := func() { f.Add(&ir.Store{Place: result, Value: right()}) }
	if op == token.LOR {
		f.If(left, func() { f.Add(&ir.Store{Place: result, Value: ir.Boolean(true)}) }, evaluate)
	} else {
		f.If(left, evaluate, func() {})
	}
	return f.Load(result)
}

func (f *frame) convert(e *ast.CallExpr) value {
	v, to := f.rvalue(e.Args[0]), f.typeOf(e)
	shape := f.shapeOf(e.Pos(), to)
	_, toPointer := to.Underlying().(*types.Pointer)
	switch {
	case v.kind == pointer && toPointer, v.kind == slice && shape.Kind == ir.Slice, v.kind == callable && !types.IsInterface(to):
		return v
	case v.kind == slice:
		f.refuse(e.Pos(), "a conversion of a slice", "read its elements one by one")
	case shape.Kind == ir.Opaque || shape.Kind == ir.Slice:
		f.refuseType(e.Pos(), to)
	case shape.Kind == ir.Scalar:
		return f.scalar(f.Convert(shape.Type, v.leaves[0]))
	}
	return v
}

func (f *frame) composite(e *ast.CompositeLit) value {
	shape := f.shapeOf(e.Pos(), f.typeOf(e))
	if shape.Kind != ir.Slice {
		return f.fill(e, shape)
	}
	if slices.ContainsFunc(e.Elts, func(element ast.Expr) bool { _, keyed := element.(*ast.KeyValueExpr); return keyed }) {
		f.refuse(e.Pos(), "a slice literal with keys", "write an array, as [...]T{…}")
	}
	array := f.fill(e, f.shapeOf(e.Pos(), types.NewArray(shape.Elem.Go, int64(len(e.Elts)))))
	return value{kind: slice, place: f.placeOf(e.Pos(), array)}
}

// fill returns a struct or an array with the elements of a literal.
func (f *frame) fill(e *ast.CompositeLit, shape *ir.Shape) value {
	result := f.zero(e.Pos(), shape)
	at := 0
	for _, element := range e.Elts {
		if pair, keyed := element.(*ast.KeyValueExpr); keyed && shape.Kind == ir.Struct {
			at, element = slices.IndexFunc(shape.Fields, func(field ir.Field) bool { return field.Var.Name() == pair.Key.(*ast.Ident).Name }), pair.Value
		} else if keyed {
			at, element = int(f.count(pair.Key).Bits), pair.Value
		}
		if shape.Kind == ir.Array || shape.Fields[at].Var.Name() != "_" {
			copy(f.part(element.Pos(), result, at).leaves, f.leaves(element.Pos(), f.rvalue(element)))
		}
		at++
	}
	return result
}
