package front

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/swath-ecs/swath/swathgen/internal/ir"
)

func (f *frame) builtin(e *ast.CallExpr) []value {
	name := typeutil.Callee(f.info(), e).Name()
	switch name {
	case "Sizeof":
		return []value{f.scalar(f.sizeOf(e))}
	case "panic":
		if f.fn.pkg.PkgPath == "math/bits" {
			f.panicOfBits(e)
			return nil
		}
		message := f.info().Types[e.Args[0]].Value
		if message == nil || !types.Identical(f.typeOf(e.Args[0]), types.Typ[types.String]) {
			f.refuse(e.Args[0].Pos(), "a panic with a computed value", "panic with a constant string")
		}
		f.Add(&ir.Panic{Message: constant.StringVal(message)})
		return nil
	case "len":
		f.callFirst(e.Args...)
		return []value{f.scalar(f.length(f.container(e.Args[0])))}
	case "min", "max":
		f.callFirst(e.Args...)
		result := f.number(e.Args[0])
		for _, arg := range e.Args[1:] {
			result = f.Op(map[string]ir.Op{"min": ir.Min, "max": ir.Max}[name], result, f.number(arg))
		}
		return []value{f.scalar(result)}
	case "append", "make", "new":
		f.refuse(e.Pos(), name+", which allocates", "declare a variable or an array")
	case "copy", "clear":
		f.refuse(e.Pos(), name, "assign the array, or write a loop")
	case "print", "println":
		f.refuse(e.Pos(), name, "call the function itself on one row to watch it")
	}
	f.refuse(e.Pos(), name, "the built-in functions that it has are len, min, max and panic")
	return nil
}

func (f *frame) sizeOf(call *ast.CallExpr) *ir.Value {
	shape := f.shapeOf(call.Pos(), f.typeOf(call.Args[0]))
	if int64(shape.Size) != types.SizesFor("gc", "386").Sizeof(shape.Go) {
		f.refuse(call.Pos(), "the size of "+f.spell(shape.Go)+", which differs between machines", "use sized types")
	}
	return ir.Integer(ir.Uintptr, uint64(shape.Size))
}

// panicOfBits stands for a panic in a division of package bits, whose values are the runtime's own.
func (f *frame) panicOfBits(call *ast.CallExpr) {
	if types.ExprString(call.Args[0]) == "divideError" {
		f.Op(ir.Div, ir.Integer(ir.Uint32, 1), ir.Integer(ir.Uint32, 0))
	}
	f.Add(&ir.Panic{Message: "runtime error: integer overflow"})
}

// exactMath lists the functions of package math that give the same bits everywhere.
var exactMath = strings.Fields(`Abs Ceil Copysign Dim FMA Float32bits Float32frombits Float64bits Float64frombits
	Floor Frexp Ilogb Inf IsInf IsNaN Ldexp Logb Max Min Mod Modf NaN Nextafter Nextafter32 Remainder
	Round RoundToEven Signbit Sqrt Trunc`)

// checkCallee refuses the calls whose trouble is best told before their bodies are read.
func (f *frame) checkCallee(e *ast.CallExpr) {
	callee, ok := typeutil.Callee(f.info(), e).(*types.Func)
	if !ok || callee.Pkg() == nil || callee.Pkg() == f.fn.pkg.Types {
		return
	}
	switch name := f.program.nameOf(callee); callee.Pkg().Path() {
	case "math/rand", "math/rand/v2":
		// A row may hold a generator of its own.
		if receiver := callee.Signature().Recv(); receiver == nil || strings.HasSuffix(receiver.Type().String(), ".Rand") {
			f.refuse(e.Pos(), name+", whose numbers depend on the order of rows", "take a *scheduler.Dice parameter")
		}
	case "fmt", "log":
		f.refuse(e.Pos(), name, "call the function itself on one row to watch it")
	case LatticePath:
		if receiver := callee.Signature().Recv(); receiver != nil && strings.HasSuffix(receiver.Type().String(), ".Board") {
			f.refuse(e.Pos(), "a lattice.Board", "take a lattice.Vacancies, and give the system board.Vacancies")
		}
	case "sync", "sync/atomic":
		f.refuse(e.Pos(), name, "write to the row, and add up through scheduler.Total")
	}
}

func (f *frame) checkMath(at token.Pos, callee *types.Func) {
	if !callee.Exported() || slices.Contains(exactMath, callee.Name()) {
		return
	}
	instead := "write it out with math.Sqrt and package github.com/swath-ecs/swath/kernels/fmath, or call it in a plain step"
	if name := strings.Replace(callee.Name(), "Sincos", "SinCos", 1); slices.Contains([]string{"Exp", "Log", "Sin", "Cos", "SinCos", "Pow"}, name) {
		instead = "call fmath." + name + " of github.com/swath-ecs/swath/kernels/fmath"
	}
	f.refuse(at, "math."+callee.Name()+", whose bits may differ between machines", instead)
}

var (
	mathOps  = map[string]ir.Op{"Abs": ir.Abs, "Sqrt": ir.Sqrt, "Floor": ir.Floor, "Ceil": ir.Ceil, "Trunc": ir.Trunc, "RoundToEven": ir.RoundToEven}
	bitcasts = map[string]ir.Type{"Float32bits": ir.Uint32, "Float32frombits": ir.Float32, "Float64bits": ir.Uint64, "Float64frombits": ir.Float64}
)

// intrinsic returns the results of a function that has instructions of its own,
// or a body outside the language.
func (f *frame) intrinsic(callee *types.Func, args []value) (results []value, ok bool) {
	name := callee.Name()
	arg := func(i int) *ir.Value { return args[i].leaves[0] }
	var scalars []*ir.Value
	switch path, family := callee.Pkg().Path(), strings.TrimRight(name, "0123456789"); {
	case path == "math" && mathOps[name] != 0:
		scalars = append(scalars, f.Op(mathOps[name], arg(0)))
	case path == "math" && bitcasts[name] != 0:
		scalars = append(scalars, f.Bitcast(bitcasts[name], arg(0)))
	case path == "math" && name == "NaN":
		scalars = append(scalars, ir.Float(ir.Float64, math.NaN()))
	case path == "math" && name == "Inf" && arg(0).Op == ir.Const:
		scalars = append(scalars, ir.Float(ir.Float64, math.Inf(int(arg(0).Bits))))
	case path == "math/bits" && name == "Mul64":
		scalars = append(scalars, f.Op(ir.MulHigh, arg(0), arg(1)), f.Op(ir.Mul, arg(0), arg(1)))
	case path == "math/bits" && family == "OnesCount":
		scalars = append(scalars, f.Convert(ir.Int, f.Op(ir.OnesCount, arg(0))))
	case path == "math/bits" && family == "Len":
		scalars = append(scalars, f.Convert(ir.Int, f.Op(ir.BitLen, arg(0))))
	case path == "math/bits" && family == "TrailingZeros":
		below := f.Op(ir.AndNot, f.Op(ir.Sub, arg(0), ir.Integer(arg(0).Type, 1)), arg(0))
		scalars = append(scalars, f.Convert(ir.Int, f.Op(ir.OnesCount, below)))
	}
	for _, x := range scalars {
		results = append(results, f.scalar(x))
	}
	return results, results != nil
}
