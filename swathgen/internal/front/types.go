package front

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/swathgen/internal/ir"
)

// sizes are those of amd64 and arm64 alike.
var sizes = types.SizesFor("gc", "amd64")

var scalarTypes = map[types.BasicKind]ir.Type{
	types.Bool: ir.Bool, types.Float32: ir.Float32, types.Float64: ir.Float64,
	types.Int8: ir.Int8, types.Int16: ir.Int16, types.Int32: ir.Int32, types.Int64: ir.Int64, types.Int: ir.Int,
	types.Uint8: ir.Uint8, types.Uint16: ir.Uint16, types.Uint32: ir.Uint32, types.Uint64: ir.Uint64, types.Uint: ir.Uint,
	types.Uintptr: ir.Uintptr,
}

// Importable reports whether from may import pkg.
func Importable(pkg, from *types.Package) bool {
	i := strings.LastIndex("/"+pkg.Path()+"/", "/internal/")
	return i < 0 || i > 0 && strings.HasPrefix(from.Path()+"/", pkg.Path()[:i])
}

// typeOf returns the type of an expression in this instance of its function.
func (f *frame) typeOf(e ast.Expr) types.Type { return f.resolve(types.Default(f.info().TypeOf(e))) }

// resolve replaces the type parameters in t.
func (f *frame) resolve(t types.Type) types.Type {
	if len(f.typeArgs) == 0 {
		return t
	}
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return f.typeArgs[t]
	case *types.Pointer:
		return types.NewPointer(f.resolve(t.Elem()))
	case *types.Slice:
		return types.NewSlice(f.resolve(t.Elem()))
	case *types.Array:
		return types.NewArray(f.resolve(t.Elem()), t.Len())
	case *types.Struct:
		var fields []*types.Var
		for field := range t.Fields() {
			fields = append(fields, types.NewField(field.Pos(), field.Pkg(), field.Name(), f.resolve(field.Type()), field.Embedded()))
		}
		return types.NewStruct(fields, nil)
	case *types.Named:
		return f.resolveNamed(t)
	}
	return t
}

func (f *frame) resolveNamed(t *types.Named) types.Type {
	if t.TypeArgs().Len() > 0 {
		instance, _ := types.Instantiate(nil, t.Origin(), f.resolveAll(t.TypeArgs()), false) // it fails only when it validates
		return instance
	}
	if object := t.Obj(); object.Pkg() == nil || object.Parent() == object.Pkg().Scope() {
		return t
	}
	// A type that is declared within a generic function differs between instances.
	if f.localTypes[t] == nil {
		f.localTypes[t] = types.NewNamed(types.NewTypeName(t.Obj().Pos(), t.Obj().Pkg(), t.Obj().Name(), nil), nil, nil)
		f.localTypes[t].SetUnderlying(f.resolve(t.Underlying()))
	}
	return f.localTypes[t]
}

func (f *frame) resolveAll(list *types.TypeList) (all []types.Type) {
	for t := range list.Types() {
		all = append(all, f.resolve(t))
	}
	return all
}

// shapeOf returns the layout of a type that has no parameters left.
func (f *frame) shapeOf(at token.Pos, t types.Type) *ir.Shape {
	if known := f.shapes[t]; known != nil {
		return known
	}
	if t.Underlying() == types.Typ[types.Invalid] {
		f.fail(at, "a type here has an error; run go vet to see it"+f.program.missingImports())
	}
	if size := sizes.Sizeof(t); size < 0 || size > maxSize {
		f.refuse(at, fmt.Sprintf("%s, which has over %d bytes", f.spell(t), maxSize), "pass large data as a slice")
	}
	shape := &ir.Shape{Kind: ir.Opaque, Go: t, Size: int(sizes.Sizeof(t)), HasOpaque: true}
	f.shapes[t] = shape
	switch underlying := t.Underlying().(type) {
	case *types.Basic:
		if scalar, ok := scalarTypes[underlying.Kind()]; ok {
			shape.Kind, shape.Type, shape.Leaves, shape.HasOpaque = ir.Scalar, scalar, 1, false
		}
	case *types.Array:
		shape.Kind, shape.Elem, shape.Len = ir.Array, f.shapeOf(at, underlying.Elem()), int(underlying.Len())
		shape.Leaves, shape.HasOpaque = shape.Len*shape.Elem.Leaves, shape.Len > 0 && shape.Elem.HasOpaque
	case *types.Slice:
		shape.Kind, shape.Elem = ir.Slice, f.shapeOf(at, underlying.Elem())
	case *types.Struct:
		shape.Kind, shape.HasOpaque = ir.Struct, false
		fields := slices.Collect(underlying.Fields())
		for i, offset := range sizes.Offsetsof(fields) {
			part := f.shapeOf(at, fields[i].Type())
			if fields[i].Name() == "_" {
				part = &ir.Shape{Kind: ir.Opaque, Go: part.Go, Size: part.Size, HasOpaque: part.HasOpaque}
			}
			shape.Fields = append(shape.Fields, ir.Field{Shape: part, Var: fields[i], Offset: int(offset)})
			shape.Leaves, shape.HasOpaque = shape.Leaves+part.Leaves, shape.HasOpaque || part.HasOpaque
		}
	}
	return shape
}

func (f *frame) spell(t types.Type) string {
	return types.TypeString(t, func(pkg *types.Package) string {
		if pkg == f.program.Types {
			return ""
		}
		return pkg.Name()
	})
}

// refuseType refuses a value that no lane can hold.
func (f *frame) refuseType(at token.Pos, t types.Type) {
	switch t := t.Underlying().(type) {
	case *types.Map:
		f.refuse(at, "a map", "pass a slice, and index it")
	case *types.Chan:
		f.refuse(at, "a channel", "write to a component, or emit an event")
	case *types.Interface:
		f.refuse(at, "an interface value", "use a concrete type, or a type parameter")
	case *types.Signature:
		f.refuse(at, "a function that is chosen as the program runs", "call each candidate by name, in a switch")
	case *types.Pointer:
		f.refuse(at, "a pointer that is stored in a field, or chosen as the program runs", "use the value itself, or an index into an array or a slice parameter")
	case *types.Slice:
		f.refuse(at, "a slice that is made or chosen as the program runs", "use an array, or pass the slice as a parameter")
	case *types.Basic:
		switch {
		case t.Info()&types.IsString != 0:
			f.refuse(at, "a string", "keep what it needs to know in a number")
		case t.Info()&types.IsComplex != 0:
			f.refuse(at, "a complex number", "use a struct of two floats")
		case t.Kind() == types.UntypedNil:
			f.refuse(at, "nil", "a row's pointer is never nil, and len tells whether a slice is empty")
		}
	}
	f.refuse(at, "a value of type "+f.spell(t), "keep to numbers, booleans, structs and arrays")
}
