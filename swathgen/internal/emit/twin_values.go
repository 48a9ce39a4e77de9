package emit

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/swath-ecs/swath/swathgen/internal/ir"
)

var (
	operators = map[ir.Op]string{
		ir.Add: "+", ir.Sub: "-", ir.Mul: "*", ir.Div: "/", ir.Rem: "%", ir.And: "&", ir.Or: "|", ir.Xor: "^", ir.AndNot: "&^",
		ir.Shl: "<<", ir.Shr: ">>", ir.Equal: "==", ir.Less: "<", ir.LessEqual: "<=",
	}
	mathFunctions = map[ir.Op]string{
		ir.Abs: "Abs", ir.Sqrt: "Sqrt", ir.Floor: "Floor", ir.Ceil: "Ceil", ir.Trunc: "Trunc", ir.RoundToEven: "RoundToEven",
	}
	bitcasts = map[ir.Type]string{
		ir.Uint32: "Float32bits", ir.Uint64: "Float64bits", ir.Float32: "Float32frombits", ir.Float64: "Float64frombits",
	}
)

func (t *twin) typeName(typ ir.Type) string { return t.builtin(typ.String()) }

// compute returns the expression for a value.
func (t *twin) compute(v *ir.Value) string {
	switch {
	case v.Op == ir.Len:
		return "len(" + t.place(v.Place) + ")"
	case v.Op == ir.Load && isPlain(v.Place):
		return t.place(v.Place)
	case v.Op == ir.Load:
		return t.typeName(v.Type) + "(" + t.place(v.Place) + ")"
	case len(v.Args) == 1:
		return t.unary(v, t.runtimeOperand(v.Args[0]))
	}
	return t.binary(v)
}

func (t *twin) unary(v *ir.Value, x string) string {
	typ := t.typeName(v.Type)
	switch {
	case v.Op == ir.Neg:
		return "-" + x
	case v.Op == ir.Not && v.Type == ir.Bool:
		return "!" + x
	case v.Op == ir.Not:
		return "^" + x
	case v.Op == ir.Convert && v.Type.IsInteger() && v.Args[0].Type.IsFloat():
		return t.saturate(v.Type, x)
	case v.Op == ir.Convert:
		return typ + "(" + x + ")"
	case v.Op == ir.Bitcast:
		return t.use("math", bitcasts[v.Type]) + "(" + x + ")"
	case v.Op == ir.OnesCount:
		return fmt.Sprintf("%s(%s(uint64(%s)))", typ, t.use("math/bits", "OnesCount64"), x)
	case v.Op == ir.BitLen:
		return fmt.Sprintf("%s(%s(uint64(%s)))", typ, t.use("math/bits", "Len64"), x)
	}
	return fmt.Sprintf("%s(%s(float64(%s)))", typ, t.use("math", mathFunctions[v.Op]), x)
}

func (t *twin) binary(v *ir.Value) string {
	a, b := v.Args[0], v.Args[1]
	x, y := t.operand(a), t.operand(b)
	// Go's compiler and vet refuse in constants what merely panics or wraps around in variables.
	isShift := v.Op == ir.Shl || v.Op == ir.Shr
	if a.Op == ir.Const || (v.Op == ir.Div || v.Op == ir.Rem) && b.Bits == 0 || isShift && b.Bits >= uint64(a.Type.Bits())/2 && (a.Type.IsUnsized() || b.Bits >= uint64(a.Type.Bits())) {
		y = t.runtimeOperand(b)
	}
	switch {
	case v.Op == ir.Min || v.Op == ir.Max:
		return fmt.Sprintf("%s(%s, %s)", t.builtin(v.Op.String()), x, y)
	case v.Op == ir.MulHigh:
		t.helper(fmt.Sprintf("func swath_mulHigh(x, y uint64) uint64 {\nhigh, _ := %s(x, y)\nreturn high\n}", t.use("math/bits", "Mul64")))
		return fmt.Sprintf("swath_mulHigh(%s, %s)", x, y)
	case a.Type == ir.Bool && v.Op != ir.Equal:
		return x + strings.Repeat(operators[v.Op], 2) + y
	case a.Type.IsFloat() && (v.Op == ir.Mul || v.Op == ir.Div):
		return fmt.Sprintf("%s(%s %s %s)", t.typeName(v.Type), x, operators[v.Op], y)
	}
	return x + " " + operators[v.Op] + " " + y
}

func (t *twin) saturate(to ir.Type, x string) string {
	t.helper(`
		func swath_saturate[I int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64 | uintptr, F float32 | float64](x F, least, greatest I) I {
			switch {
			case F(least) < x && x < F(greatest):
				return I(x)
			case x > 0:
				return greatest
			case x < 0:
				return least
			}
			return 0
		}`)
	least, greatest := to.Range()
	return fmt.Sprintf("swath_saturate(%s, %s, %s)", x, t.operand(ir.Integer(to, uint64(least))), t.operand(ir.Integer(to, greatest)))
}

// runtimeOperand is operand, but never a constant expression.
func (t *twin) runtimeOperand(v *ir.Value) string {
	if v.Op != ir.Const {
		return t.operand(v)
	}
	name := t.variable("c")
	t.line("%s := %s", name, t.operand(v))
	return name
}

func (t *twin) operand(v *ir.Value) string {
	switch {
	case v.Op != ir.Const:
		return t.names[v]
	case v.Type == ir.Bool:
		return t.builtin(strconv.FormatBool(v.Bits != 0))
	case v.Type.IsInteger():
		return t.integer(v)
	}
	x := v.Float()
	if math.IsNaN(x) || math.IsInf(x, 0) || x == 0 && math.Signbit(x) {
		return fmt.Sprintf("%s(%#x)", t.use("math", bitcasts[v.Type]), v.Bits)
	}
	return t.typeName(v.Type) + "(" + strconv.FormatFloat(x, 'g', -1, v.Type.Bits()) + ")"
}

// integer writes an int that is near one of its limits by that limit, so that it builds where int has 32 bits.
func (t *twin) integer(v *ir.Value) string {
	const near = math.MaxInt32
	typ := t.typeName(v.Type)
	switch unsized := v.Type.IsUnsized(); {
	case unsized && math.MaxInt64-v.Bits <= near:
		return fmt.Sprintf("%s(%s - %d)", typ, t.use("math", "MaxInt"), math.MaxInt64-v.Bits)
	case v.Type == ir.Int && v.Bits-1<<63 <= near:
		return fmt.Sprintf("int(%s + %d)", t.use("math", "MinInt"), v.Bits-1<<63)
	case v.Type.IsSigned():
		return fmt.Sprintf("%s(%d)", typ, int64(v.Bits))
	case unsized && ^v.Bits <= near:
		return fmt.Sprintf("(^%s(%d))", typ, ^v.Bits)
	}
	return fmt.Sprintf("%s(%d)", typ, v.Bits)
}
