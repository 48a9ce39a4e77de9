package ir

import "math"

// A Builder writes a list of statements, and simplifies values as they arrive.
type Builder struct {
	list  []Stmt
	ended bool
}

// Add appends a statement, unless control cannot reach it.
func (b *Builder) Add(s Stmt) {
	if !b.ended {
		b.list = append(b.list, s)
		b.ended = Ends(b.list)
	}
}

// Ended reports whether control cannot reach the end of the list.
func (b *Builder) Ended() bool { return b.ended }

// Last returns the last statement of the list, or nil.
func (b *Builder) Last() Stmt {
	if len(b.list) == 0 {
		return nil
	}
	return b.list[len(b.list)-1]
}

// List returns the statements that build adds, instead of keeping them.
func (b *Builder) List(build func()) []Stmt {
	outer := *b
	*b = Builder{}
	build()
	list := b.list
	*b = outer
	return list
}

// If adds a branch. With a constant condition it builds only the side that runs.
func (b *Builder) If(cond *Value, then, otherwise func()) {
	switch {
	case cond.Op != Const:
		b.Add(&If{cond, b.List(then), b.List(otherwise)})
	case cond.Bits != 0:
		then()
	default:
		otherwise()
	}
}

// Block adds a block or a loop, with the body that build adds.
func (b *Builder) Block(block *Block, build func()) {
	block.Body = b.List(build)
	if block.Loops || Leaves(block.Body, block) {
		b.Add(block)
		return
	}
	for _, s := range block.Body {
		b.Add(s)
	}
}

// Load adds a read of a scalar.
func (b *Builder) Load(p Place) *Value {
	return b.value(&Value{Op: Load, Type: p.Shape().Type, Place: p})
}

// Len adds the length of a table.
func (b *Builder) Len(p Place) *Value { return b.value(&Value{Op: Len, Type: Int, Place: p}) }

func (b *Builder) value(v *Value) *Value {
	b.Add(v)
	return v
}

// Op adds an operation whose result is a boolean or has the type of its first operand.
func (b *Builder) Op(op Op, args ...*Value) *Value {
	x, y := args[0], args[len(args)-1]
	if op == Not && x.Type == Bool && x.Op == Const {
		return Boolean(x.Bits == 0)
	}
	if op < Equal || op > LessEqual {
		return b.value(&Value{Op: op, Type: x.Type, Args: args})
	}
	if x.Op == Const && y.Op == Const && !x.Type.IsFloat() {
		less := x.Bits < y.Bits
		if x.Type.IsSigned() {
			less = int64(x.Bits) < int64(y.Bits)
		}
		return Boolean(op != Less && x.Bits == y.Bits || op != Equal && less)
	}
	if narrowX, narrowY := asFloat32(x), asFloat32(y); narrowX != nil && narrowY != nil {
		args = []*Value{narrowX, narrowY}
	}
	return b.value(&Value{Op: op, Type: Bool, Args: args})
}

// asFloat32 returns the float32 that a float64 is known to equal, or nil.
func asFloat32(x *Value) *Value {
	switch {
	case x.Type != Float64:
	case x.Op == Convert && x.Args[0].Type == Float32:
		return x.Args[0]
	case x.Op == Const && float64(float32(x.Float())) == x.Float():
		return Float(Float32, x.Float())
	}
	return nil
}

// Convert adds a conversion between numbers.
func (b *Builder) Convert(to Type, x *Value) *Value {
	switch {
	case x.Type == to:
		return x
	case x.Op == Const && x.Type.IsFloat() && to.IsFloat() && !math.IsNaN(x.Float()):
		return Float(to, x.Float())
	case x.Op == Const && x.Type.IsInteger() && to.IsInteger() && x.Bits <= math.MaxInt32:
		return Integer(to, x.Bits)
	case to == Float32 && asFloat32(x) != nil:
		return asFloat32(x)
	case to == Float32 && x.Type == Float64 && Abs <= x.Op && x.Op <= RoundToEven && asFloat32(x.Args[0]) != nil:
		// For these, the float64 result rounds to the correct float32 one.
		return b.Op(x.Op, asFloat32(x.Args[0]))
	case to.IsInteger() && asFloat32(x) != nil:
		x = asFloat32(x)
	}
	return b.value(&Value{Op: Convert, Type: to, Args: []*Value{x}})
}

// Bitcast adds a change of type that keeps the bits.
func (b *Builder) Bitcast(to Type, x *Value) *Value {
	return b.value(&Value{Op: Bitcast, Type: to, Args: []*Value{x}})
}
