package front

import (
	"fmt"
	"go/token"
	"go/types"

	"github.com/swath-ecs/swath/swathgen/internal/ir"
)

// A value is what an expression stands for. Pointers, slices and functions are
// known while compiling, and leave no trace in the kernel.
type value struct {
	kind    kind
	shape   *ir.Shape   // of computed data
	leaves  []*ir.Value // its scalars
	place   ir.Place
	closure *closure
}

type kind uint8

const (
	computed kind = iota
	stored        // data at place, not yet read
	pointer       // to place
	slice         // the table or the whole array at place
	callable
)

// scalar wraps the result of an operation.
func (f *frame) scalar(x *ir.Value) value {
	t := types.Universe.Lookup(x.Type.String()).Type()
	return value{shape: f.shapeOf(token.NoPos, t), leaves: []*ir.Value{x}}
}

// dataShape returns the shape of data, or of what a pointer or a slice leads to.
func (v value) dataShape() *ir.Shape {
	if v.kind == computed {
		return v.shape
	}
	return v.place.Shape()
}

// read returns v as it is now. A struct or array that nothing can write stays
// where it is, so that large ones are not copied and slices in them are found.
func (f *frame) read(at token.Pos, v value) value {
	if v.kind != stored {
		return v
	}
	shape, role := v.place.Shape(), v.place.Root.Role
	switch {
	case shape.Kind == ir.Slice:
		return value{kind: slice, place: f.table(at, v.place)}
	case shape.Kind == ir.Opaque:
		f.refuseType(at, shape.Go)
	case role == ir.Uniform && v.place.Root.Global == nil && shape.Kind != ir.Scalar,
		(role == ir.Uniform || role == ir.Table) && (shape.Leaves > 16 || shape.HasOpaque):
		return v
	}
	return value{shape: shape, leaves: f.leaves(at, v)}
}

// leaves returns the scalars of data.
func (f *frame) leaves(at token.Pos, v value) (leaves []*ir.Value) {
	if v.kind == computed {
		return v.leaves
	}
	f.checkData(at, v)
	f.checkLeaves(at, v.place.Shape())
	for _, p := range v.place.Scalars() {
		leaves = append(leaves, f.Load(p))
	}
	return leaves
}

// checkData refuses a pointer, slice or function where it would have to exist at run time.
func (f *frame) checkData(at token.Pos, v value) {
	switch v.kind {
	case pointer:
		f.refuseType(at, types.NewPointer(v.place.Shape().Go))
	case slice:
		f.refuseType(at, types.NewSlice(v.place.Shape().Elem.Go))
	case callable:
		f.refuseType(at, types.NewSignatureType(nil, nil, nil, nil, nil, false))
	}
}

func (f *frame) checkLeaves(at token.Pos, shape *ir.Shape) {
	if f.steps += shape.Leaves; shape.Leaves > maxLeaves {
		f.refuse(at, fmt.Sprintf("a copy of %s, which holds over %d numbers", f.spell(shape.Go), maxLeaves),
			"reach it through a pointer, or pass it as a slice")
	}
}

// store assigns v to a place.
func (f *frame) store(at token.Pos, to ir.Place, v value) {
	switch shape := to.Shape(); {
	case to.Root.Global != nil:
		f.refuse(at, "an assignment to the package's variable "+to.Root.Name, "rows run at once, so write to the row, and add up through scheduler.Total")
	case to.Root.Role == ir.Table || to.Root.Role == ir.Uniform:
		f.refuse(at, "an assignment to an element of the slice "+to.Root.Name, "all rows share it, so write through a pointer parameter, or write the slice in a task")
	case shape.Kind == ir.Opaque || shape.Kind == ir.Slice:
		f.refuseType(at, shape.Go)
	case shape.HasOpaque && to.Root.Role == ir.Row:
		f.refuse(at, "an assignment to a whole "+f.spell(shape.Go)+", which holds strings or pointers", "assign its other fields one by one")
	}
	leaves := f.leaves(at, v)
	for i, p := range to.Scalars() {
		f.Add(&ir.Store{Place: p, Value: leaves[i]})
	}
}

// local declares a variable, which starts as zero.
func (f *frame) local(at token.Pos, name string, shape *ir.Shape) ir.Place {
	if shape.Kind == ir.Opaque || shape.Kind == ir.Slice {
		f.refuseType(at, shape.Go)
	}
	f.checkLeaves(at, shape)
	root := &ir.Root{Name: name, Shape: shape}
	f.Add(&ir.Declare{Root: root})
	return ir.Place{Root: root}
}

// placeOf returns where data is, giving it a place if it has none.
func (f *frame) placeOf(at token.Pos, v value) ir.Place {
	if v.kind != computed {
		return v.place
	}
	p := f.local(at, "temp", v.shape)
	f.store(at, p, v)
	return p
}

// part returns a field or an element of data, or of what a pointer points to.
func (f *frame) part(at token.Pos, v value, i int) value {
	shape := v.dataShape()
	if shape.Kind == ir.Opaque {
		f.refuseType(at, shape.Go)
	}
	if v.kind != computed {
		return value{kind: stored, place: v.place.At(i)}
	}
	first := i * shape.Part(i).Leaves
	if shape.Kind == ir.Struct {
		first = 0
		for _, field := range shape.Fields[:i] {
			first += field.Leaves
		}
	}
	if shape = shape.Part(i); shape.Kind == ir.Opaque || shape.Kind == ir.Slice {
		f.refuseType(at, shape.Go)
	}
	return value{shape: shape, leaves: v.leaves[first : first+shape.Leaves]}
}

// element returns v[index], and checks the index unless it is known to be in range.
func (f *frame) element(at token.Pos, v value, index *ir.Value, inRange bool) value {
	shape := v.dataShape()
	if index.Op == ir.Const && shape.Kind == ir.Array && index.Bits < uint64(shape.Len) {
		return f.part(at, v, int(index.Bits))
	}
	p := f.placeOf(at, v).Indexed(index)
	if !inRange {
		f.Add(&ir.CheckIndex{Place: p})
	}
	return value{kind: stored, place: p}
}

// length returns len(v).
func (f *frame) length(v value) *ir.Value {
	if v.dataShape().Kind == ir.Slice {
		return f.Len(v.place)
	}
	return ir.Integer(ir.Int, uint64(v.dataShape().Len))
}

func (f *frame) zero(at token.Pos, shape *ir.Shape) value {
	if shape.Kind == ir.Opaque || shape.Kind == ir.Slice {
		f.refuseType(at, shape.Go)
	}
	f.checkLeaves(at, shape)
	v := value{shape: shape}
	for _, p := range (ir.Place{Root: &ir.Root{Shape: shape}}).Scalars() {
		v.leaves = append(v.leaves, &ir.Value{Type: p.Shape().Type})
	}
	return v
}
