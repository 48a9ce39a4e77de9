package front

import (
	"fmt"
	"go/token"
	"go/types"

	"github.com/swath-ecs/swath/swathgen/internal/ir"
)

// These keep the compiler's time and a routine's size within reason.
const (
	maxLeaves = 1024   // numbers in a value that is copied
	maxSteps  = 50_000 // expressions in a kernel once its calls are inlined
	maxSize   = 1 << 20
)

// A lowering is the state of one kernel's translation.
type lowering struct {
	ir.Builder
	program *Package
	kernel  *ir.Kernel
	shapes  map[types.Type]*ir.Shape
	steps   int
}

func (p *Package) lower(object *types.Func, at token.Pos, typeArgs []types.Type) (k *ir.Kernel, err error) {
	fn := p.functions[object]
	if fn == nil {
		return nil, &Error{p.fset.Position(at), "the kernel is declared twice; rename one"}
	}
	defer func() {
		problem := recover()
		if e, ok := problem.(*Error); ok {
			k, err = nil, e
		} else if problem != nil {
			panic(problem)
		}
	}()
	signature := object.Signature()
	l := &lowering{program: p, kernel: &ir.Kernel{Name: object.Name(), Signature: signature}, shapes: make(map[types.Type]*ir.Shape)}
	f := l.newFrame(fn, nil, at)
	f.checkSource(fn, at)
	f.checkSignature(object, len(typeArgs))
	for i, t := range typeArgs {
		f.typeArgs[signature.TypeParams().At(i)] = t
	}
	var args []value
	for param := range signature.Params().Variables() {
		args = append(args, f.parameter(param))
	}
	f.findWindows(object.Pos())
	l.kernel.Body = l.List(func() { f.run(signature, args) })
	dropUnusedHere(l.kernel)
	return l.kernel, nil
}

func (f *frame) checkSignature(object *types.Func, typeArgs int) {
	signature, name := object.Signature(), object.Name()
	hasRow := false
	for param := range signature.Params().Variables() {
		_, isPointer := param.Type().Underlying().(*types.Pointer)
		hasRow = hasRow || isPointer
	}
	var problem string
	switch {
	case signature.Recv() != nil:
		problem = "is a method; mark a function that calls it"
	case signature.TypeParams().Len() != typeArgs:
		problem = "is generic; mark a function that calls it with the types that you need"
	case signature.Results().Len() > 0:
		problem = "returns a result; write it through a pointer parameter"
	case signature.Variadic():
		problem = "is variadic; take a slice"
	case !hasRow:
		problem = "has no rows; give it a pointer parameter for each column"
	case name == "_":
		problem = "has no name; give it one"
	default:
		return
	}
	f.fail(object.Pos(), fmt.Sprintf("kernel %s %s", name, problem))
}

// parameter adds a root for one of the kernel's own parameters.
func (f *frame) parameter(param *types.Var) value {
	t := f.resolve(param.Type())
	root := &ir.Root{Name: param.Name(), Role: ir.Uniform, Shape: f.shapeOf(param.Pos(), t)}
	f.kernel.Params = append(f.kernel.Params, root)
	at := ir.Place{Root: root}
	switch underlying := t.Underlying().(type) {
	case *types.Pointer:
		root.Role, root.Shape = ir.Row, f.shapeOf(param.Pos(), underlying.Elem())
		return value{kind: pointer, place: at}
	case *types.Slice:
		root.Role = ir.Table
		return value{kind: slice, place: at}
	}
	if root.Shape.Kind == ir.Opaque {
		f.refuseType(param.Pos(), t)
	}
	return value{kind: stored, place: at}
}

// global returns the place of a package-level variable, which counts as a
// further parameter that is read when the kernel starts.
func (f *frame) global(at token.Pos, v *types.Var) value {
	if v.Pkg() != f.program.Types && (!v.Exported() || !Importable(v.Pkg(), f.program.Types)) {
		f.refuse(at, "the variable "+f.program.nameOf(v)+", which its package hides", "pass its value as a parameter")
	}
	return value{kind: stored, place: f.implied(ir.Root{Name: v.Name(), Role: ir.Uniform, Shape: f.shapeOf(at, v.Type()), Global: v})}
}

// table returns the slice at a place as a root of its own.
func (f *frame) table(at token.Pos, p ir.Place) ir.Place {
	// A port gives the rows of a tile the same slices, and may hide them.
	isPort := p.Root.Port() != nil
	hidden := p.Root.Role != ir.Uniform && !isPort
	name := p.Root.Name
	for _, step := range p.Path {
		if hidden = hidden || step.Index != nil; step.From.Kind == ir.Struct {
			field := step.From.Fields[step.At].Var
			hidden, name = hidden || !isPort && !field.Exported() && field.Pkg() != f.program.Types, field.Name()
		}
	}
	if hidden {
		f.refuse(at, "a slice that may differ between rows, or that another package hides", "use an array, or pass the slice as a parameter")
	}
	return f.implied(ir.Root{Name: name, Role: ir.Table, Shape: p.Shape(), Within: p})
}

func (f *frame) implied(root ir.Root) ir.Place {
	for _, known := range f.kernel.Implied {
		if known.Global == root.Global && known.Within.Root == root.Within.Root && known.Within.Offset() == root.Within.Offset() {
			return ir.Place{Root: known}
		}
	}
	f.kernel.Implied = append(f.kernel.Implied, &root)
	return ir.Place{Root: &root}
}
