package ir

import (
	"go/types"
	"slices"
)

// A Kind is a kind of shape.
type Kind uint8

// The kinds.
const (
	Scalar Kind = iota
	Struct
	Array
	Slice
	Opaque // a string, a pointer or the like, which a kernel leaves alone
)

// A Shape is the layout of a Go type on a 64-bit machine.
type Shape struct {
	Kind   Kind
	Go     types.Type
	Size   int
	Type   Type    // of a scalar
	Fields []Field // of a struct
	Elem   *Shape  // of an array or a slice
	Len    int     // of an array

	Leaves    int  // the scalars in it
	HasOpaque bool // it is or holds a slice or something opaque
}

// A Field is a part of a struct. A blank one is padding, and has no leaves.
type Field struct {
	*Shape
	Var    *types.Var
	Offset int
}

// A Role says what a root is to the rows.
type Role uint8

// The roles.
const (
	Local   Role = iota
	Row          // each row has its own, behind a pointer
	Uniform      // the same for all rows, and never written
	Table        // a slice that any row may read
	Window       // the neighbours of a cell; see Stencil
)

// A Root is a parameter or a variable.
type Root struct {
	Name  string
	Role  Role
	Shape *Shape

	// An implied root is one of these.
	Global *types.Var
	Within Place // a slice in a uniform
}

// A Place is a part of a root.
type Place struct {
	Root *Root
	Path []Step
}

// A Step goes to a field or an element. At says which, unless Index does.
type Step struct {
	From  *Shape
	At    int
	Index *Value
}

// Shape returns the shape of what is at p.
func (p Place) Shape() *Shape {
	if len(p.Path) == 0 {
		return p.Root.Shape
	}
	last := p.Path[len(p.Path)-1]
	return last.From.Part(last.At)
}

// Part returns the shape of a field or an element.
func (s *Shape) Part(i int) *Shape {
	if s.Kind == Struct {
		return s.Fields[i].Shape
	}
	return s.Elem
}

// Parts returns the number of fields or elements.
func (s *Shape) Parts() int { return len(s.Fields) + s.Len }

// At returns the place of a field or an element.
func (p Place) At(i int) Place { return p.then(Step{From: p.Shape(), At: i}) }

// Indexed returns the place of an element.
func (p Place) Indexed(index *Value) Place { return p.then(Step{From: p.Shape(), Index: index}) }

func (p Place) then(step Step) Place { return Place{p.Root, append(slices.Clip(p.Path), step)} }

// Offset returns where p is in its root when every index is zero.
func (p Place) Offset() (offset int) {
	for _, step := range p.Path {
		if step.From.Kind == Struct {
			offset += step.From.Fields[step.At].Offset
		} else {
			offset += step.At * step.From.Elem.Size
		}
	}
	return offset
}

// Indexes returns the values that p depends on.
func (p Place) Indexes() (values []*Value) {
	for _, step := range p.Path {
		if step.Index != nil {
			values = append(values, step.Index)
		}
	}
	return values
}

// Scalars returns the places of the scalars within p, in the order of memory.
func (p Place) Scalars() []Place {
	shape := p.Shape()
	if shape.Kind == Scalar {
		return []Place{p}
	}
	var all []Place
	for i := 0; i < shape.Parts() && len(all) < shape.Leaves; i++ {
		all = append(all, p.At(i).Scalars()...)
	}
	return all
}

// Choices returns every place without indexes that p may be, in a root that is
// not a table.
func (p Place) Choices() []Place {
	choices := []Place{{Root: p.Root}}
	for _, step := range p.Path {
		var longer []Place
		for _, choice := range choices {
			if step.Index == nil {
				longer = append(longer, choice.At(step.At))
				continue
			}
			for i := range step.From.Len {
				longer = append(longer, choice.At(i))
			}
		}
		choices = longer
	}
	return choices
}

// Port returns the signature of the Port method, if the rows are the scheduler's and not a component's.
func (root *Root) Port() *types.Signature {
	named, ok := types.Unalias(root.Shape.Go).(*types.Named)
	if !ok || root.Role != Row {
		return nil
	}
	object, path, _ := types.LookupFieldOrMethod(named, true, nil, "Port")
	method, ok := object.(*types.Func)
	if !ok || len(path) > 1 || method.Signature().Params().Len() == 0 ||
		method.Signature().Params().At(0).Type().String() != "*github.com/swath-ecs/swath/scheduler.Setup" {
		return nil
	}
	return method.Signature()
}

// InRow reports whether the root is a slice that each row holds.
func (root *Root) InRow() bool { return root.Within.Root != nil && root.Within.Root.Role == Row }
