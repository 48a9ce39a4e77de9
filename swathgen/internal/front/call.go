package front

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/swath-ecs/swath/swathgen/internal/ir"
)

// A frame is one call of a function, which is inlined.
type frame struct {
	*lowering
	fn       *function
	caller   *frame
	calledAt token.Pos
	outer    *frame // whose variables a literal sees

	typeArgs   map[*types.TypeParam]types.Type
	localTypes map[*types.Named]*types.Named
	variables  map[types.Object]value
	results    map[ast.Expr][]value // of the calls that have run

	exit     *ir.Block
	returned []value
	inPlace  bool // a return stores to the places in returned
	targets  []target
}

// A closure is a function, with what it is bound to.
type closure struct {
	object   *types.Func
	typeArgs []types.Type
	receiver []value

	// These describe a literal.
	fn        *function
	signature *types.Signature
	outer     *frame

	body func(args []value) []value // of a loop, if it is the yield function for one
}

func (l *lowering) newFrame(fn *function, caller *frame, at token.Pos) *frame {
	if fn.changed == nil {
		fn.changed = changedVariables(fn)
	}
	return &frame{
		lowering: l, fn: fn, caller: caller, calledAt: at, exit: new(ir.Block),
		typeArgs: make(map[*types.TypeParam]types.Type), localTypes: make(map[*types.Named]*types.Named),
		variables: make(map[types.Object]value), results: make(map[ast.Expr][]value),
	}
}

func (f *frame) info() *types.Info { return f.fn.pkg.TypesInfo }

// bindMethod returns a method with its receiver, which v is or points to.
func (f *frame) bindMethod(at token.Pos, method *types.Func, v value) value {
	receiver := types.Unalias(method.Signature().Recv().Type())
	if v.kind != callable && v.dataShape().Kind == ir.Opaque {
		f.refuseType(at, v.dataShape().Go)
	}
	if p, ok := receiver.(*types.Pointer); ok {
		receiver, v = types.Unalias(p.Elem()), value{kind: pointer, place: v.place}
	} else if v.kind == pointer {
		v.kind = stored
	}
	c := &closure{object: method.Origin(), receiver: []value{f.read(at, v)}}
	if named, ok := receiver.(*types.Named); ok {
		c.typeArgs = slices.Collect(named.TypeArgs().Types())
	}
	return value{kind: callable, closure: c}
}

// call runs a call that is not a conversion.
func (f *frame) call(e *ast.CallExpr) []value {
	if f.info().Types[e.Fun].IsBuiltin() {
		return f.builtin(e)
	}
	f.checkCallee(e)
	f.callFirst(e.Fun)
	f.callFirst(e.Args...)
	c, args := f.rvalue(e.Fun).closure, f.rvalues(e.Args)
	if c.body != nil {
		return c.body(args)
	}
	if c.object != nil {
		if c.object.Pkg().Path() == "math" {
			f.checkMath(e.Pos(), c.object)
		}
		if results, ok := f.intrinsic(c.object, args); ok {
			return results
		}
		if results, ok := f.stencilCall(e.Pos(), c, args); ok {
			return results
		}
	}
	callee, signature := f.enter(e.Pos(), c)
	if signature.Variadic() && !e.Ellipsis.IsValid() {
		fixed := signature.Params().Len() - 1
		elem := callee.resolve(signature.Params().At(fixed).Type()).(*types.Slice).Elem()
		rest := f.local(e.Pos(), "args", f.shapeOf(e.Pos(), types.NewArray(elem, int64(len(args)-fixed))))
		for i, arg := range args[fixed:] {
			f.store(e.Pos(), rest.At(i), arg)
		}
		args = append(args[:fixed], value{kind: slice, place: rest})
	}
	return callee.run(signature, slices.Concat(c.receiver, args))
}

// enter returns the frame for a call, and the signature that declares its variables.
func (f *frame) enter(at token.Pos, c *closure) (*frame, *types.Signature) {
	fn, signature := c.fn, c.signature
	if c.object != nil {
		fn, signature = f.program.functions[c.object.Origin()], c.object.Origin().Signature()
		f.checkSource(fn, at)
	}
	depth := 0
	for active := f; active != nil; active = active.caller {
		// A function may meet itself through an argument, as in twice(twice).
		if active.fn.node == fn.node {
			if depth++; depth > 3 {
				f.outermost().refuse(at, "recursion, as "+fn.name+" calls itself", "write a loop")
			}
		}
	}
	callee := f.newFrame(fn, f, at)
	if c.outer != nil {
		callee.outer, callee.typeArgs, callee.localTypes = c.outer, c.outer.typeArgs, c.outer.localTypes
	}
	params := slices.Concat(slices.Collect(signature.RecvTypeParams().TypeParams()), slices.Collect(signature.TypeParams().TypeParams()))
	for i, param := range params {
		callee.typeArgs[param] = c.typeArgs[i]
	}
	return callee, signature
}

// outermost returns the first frame of the function that f is in, to keep a cycle out of a message.
func (f *frame) outermost() *frame {
	first := f
	for active := f; active != nil; active = active.caller {
		if active.fn.node == f.fn.node {
			first = active
		}
	}
	return first
}

// checkSource refuses a function whose body is missing, wrong or not the same everywhere.
func (f *frame) checkSource(fn *function, at token.Pos) {
	if fn == nil {
		f.refuse(at, "a function whose source is unknown", "write it in Go")
	}
	if fn.body == nil {
		f.refuse(at, fn.name+", which has no body in Go", "write it in Go")
	}
	if problem, ok := typeErrorIn(fn.pkg, fn.node); ok {
		panic(&Error{f.program.fset.Position(problem.Pos), problem.Msg + f.program.missingImports()})
	}
	if !f.program.builtEverywhere(fn.node.Pos()) {
		f.refuse(at, fn.name+", which is behind a build constraint", "move it to a file that every build includes")
	}
}

// run inlines the frame's function.
func (f *frame) run(signature *types.Signature, args []value) []value {
	params := slices.Collect(signature.Params().Variables())
	if signature.Recv() != nil {
		params = slices.Insert(params, 0, signature.Recv())
	}
	for i, param := range params {
		f.bind(param, args[i])
	}
	// A lone return at the end hands over its values, which may then be pointers.
	f.inPlace = !returnsOnlyAtEnd(f.fn.body) || signature.Results().Len() > 0 && signature.Results().At(0).Name() != ""
	if f.inPlace {
		for result := range signature.Results().Variables() {
			v := value{kind: stored, place: f.local(result.Pos(), "result", f.shapeOf(result.Pos(), f.resolve(result.Type())))}
			f.variables[result], f.returned = v, append(f.returned, v)
		}
	}
	f.Block(f.exit, func() { f.stmts(f.fn.body.List) })
	var results []value
	for i := range signature.Results().Len() {
		if result := signature.Results().At(i); i >= len(f.returned) {
			results = append(results, f.zero(result.Pos(), f.shapeOf(result.Pos(), f.resolve(result.Type())))) // it always panics
		} else {
			f.checkType(result)
			results = append(results, f.read(result.Pos(), f.returned[i]))
		}
	}
	return results
}

func returnsOnlyAtEnd(body *ast.BlockStmt) bool {
	only := true
	ast.Inspect(body, func(node ast.Node) bool {
		if s, ok := node.(*ast.ReturnStmt); ok && s != body.List[len(body.List)-1] {
			only = false
		}
		_, isLiteral := node.(*ast.FuncLit)
		return !isLiteral
	})
	return only
}

// bind declares a variable. One that never changes is its value and needs no place.
func (f *frame) bind(variable *types.Var, v value) {
	f.checkType(variable)
	if f.fn.changed[variable] {
		p := f.local(variable.Pos(), variable.Name(), f.shapeOf(variable.Pos(), f.resolve(variable.Type())))
		f.store(variable.Pos(), p, v)
		v = value{kind: stored, place: p}
	}
	f.variables[variable] = v
}

// checkType refuses the silent conversion of a value to an interface.
func (f *frame) checkType(variable *types.Var) {
	if t := f.resolve(variable.Type()); types.IsInterface(t) {
		f.refuseType(variable.Pos(), t)
	}
}
