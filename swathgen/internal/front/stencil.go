package front

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"github.com/swath-ecs/swath/swathgen/internal/ir"
)

// LatticePath is the package whose Near makes a kernel a stencil.
const LatticePath = "github.com/swath-ecs/swath/lattice"

// maxNeighbours keeps a routine's size within reason. It allows a radius of 10 in a plane, and 3 in space.
const maxNeighbours = 512

// CellOf returns T if t is lattice.Near[T], or nil.
func CellOf(t types.Type) types.Type {
	named, ok := types.Unalias(t).(*types.Named)
	if !ok || !inLattice(named.Obj()) || named.Obj().Name() != "Near" {
		return nil
	}
	return named.TypeArgs().At(0)
}

// IsHere reports whether a parameter is a *lattice.Here.
func IsHere(root *ir.Root) bool {
	return root.Role == ir.Row && types.Unalias(root.Shape.Go).String() == LatticePath+".Here"
}

func inLattice(object types.Object) bool {
	return object.Pkg() != nil && object.Pkg().Path() == LatticePath
}

// findWindows makes the kernel a stencil if any of its parameters is a *lattice.Near or a *lattice.Here.
func (f *frame) findWindows(at token.Pos) {
	k := f.kernel
	declared := slices.Clone(k.Params)
	for _, root := range declared {
		if root.Role == ir.Row && CellOf(root.Shape.Go) != nil {
			root.Role = ir.Window
		}
		if root.Role == ir.Window || IsHere(root) {
			k.Stencil = &ir.Stencil{Declared: declared, Shifts: make(map[*ir.Root]ir.Shift)}
		}
	}
	k.Params = slices.DeleteFunc(k.Params, func(root *ir.Root) bool { return root.Role == ir.Window })
	if !slices.ContainsFunc(k.Params, func(root *ir.Root) bool { return root.Role == ir.Row }) {
		f.fail(at, "kernel "+k.Name+" has no cell to write; give it a pointer parameter for each field")
	}
}

// dropUnusedHere spares a kernel the numbering of its cells, if it takes a *lattice.Here only to run on them.
func dropUnusedHere(k *ir.Kernel) {
	for s := range ir.Walk(k.Body) {
		if root := ir.PlaceOf(s).Root; root != nil && IsHere(root) {
			return
		}
	}
	if slices.ContainsFunc(k.Params, func(root *ir.Root) bool { return root.Role == ir.Row && !IsHere(root) }) {
		k.Params = slices.DeleteFunc(k.Params, IsHere)
	}
}

// stencilCall returns the results of the functions of package lattice that are not inlined.
func (f *frame) stencilCall(at token.Pos, c *closure, args []value) (results []value, ok bool) {
	if !inLattice(c.object) {
		return nil, false
	}
	switch c.object.Name() {
	case "At", "At3":
		return []value{f.neighbour(at, c.receiver[0].place.Root, args)}, true
	case "eachOffset":
		f.unrollOffsets(at, f.fixed(at, args[0]), f.fixed(at, args[1]) != 0, f.fixed(at, args[2]) != 0, args[3].closure)
		return nil, true
	}
	return nil, false
}

// neighbour reads the row that holds the cells at an offset.
func (f *frame) neighbour(at token.Pos, window *ir.Root, offset []value) value {
	if window.Role != ir.Window {
		f.refuse(at, "a lattice.Near that is not a parameter", "take a *lattice.Near parameter")
	}
	shift := ir.Shift{Window: window}
	for axis, distance := range offset {
		shift.Offset[axis] = f.fixed(at, distance)
	}
	f.shiftedRow(at, ir.Shift{Window: window, Ahead: true})
	return f.read(at, value{kind: stored, place: ir.Place{Root: f.shiftedRow(at, shift)}})
}

// shiftedRow returns the row for a shift, and adds it if it is new.
func (f *frame) shiftedRow(at token.Pos, shift ir.Shift) *ir.Root {
	k := f.kernel
	if i := slices.IndexFunc(k.Params, func(root *ir.Root) bool { return k.Stencil.Shifts[root] == shift }); i >= 0 {
		return k.Params[i]
	}
	if len(k.Stencil.Shifts) > maxNeighbours {
		f.refuseNeighbours(at)
	}
	row := &ir.Root{Name: fmt.Sprint(shift.Window.Name, shift.Offset), Role: ir.Row, Shape: f.shapeOf(at, CellOf(shift.Window.Shape.Go))}
	k.Params = append(k.Params, row)
	k.Stencil.Shifts[row] = shift
	return row
}

func (f *frame) refuseNeighbours(at token.Pos) {
	f.refuse(at, fmt.Sprintf("over %d neighbours", maxNeighbours), "use lattice.Stencil, which runs plain Go")
}

// unrollOffsets calls visit with each offset of a neighbourhood, until it returns false.
func (f *frame) unrollOffsets(at token.Pos, radius int, solid, diamond bool, visit *closure) {
	if radius < 1 {
		f.fail(at, fmt.Sprintf("the radius is %d; it must be at least 1", radius))
	}
	// A line and a column alone would have too many.
	if radius > maxNeighbours/4 {
		f.refuseNeighbours(at)
	}
	point := f.shapeOf(at, visit.signature.Params().At(0).Type())
	done := new(ir.Block)
	f.Block(done, func() {
		for _, offset := range offsets(radius, solid, diamond) {
			arg := value{shape: point}
			for _, distance := range offset {
				arg.leaves = append(arg.leaves, ir.Integer(ir.Int, uint64(distance)))
			}
			callee, signature := f.enter(at, visit)
			more := callee.run(signature, []value{arg})[0]
			f.If(f.leaves(at, more)[0], func() {}, func() { f.Add(&ir.Break{Out: done}) })
		}
	})
}

// offsets lists a neighbourhood in the order of lattice's eachOffset.
func offsets(radius int, solid, diamond bool) (all [][3]int) {
	depth := 0
	if solid {
		depth = radius
	}
	for z := -depth; z <= depth; z++ {
		for y := -radius; y <= radius; y++ {
			width := radius
			if diamond {
				width -= max(y, -y) + max(z, -z)
			}
			for x := -width; x <= width; x++ {
				if x|y|z != 0 {
					all = append(all, [3]int{x, y, z})
				}
			}
		}
	}
	return all
}

// fixed returns an integer or a boolean that must be known while compiling.
func (f *frame) fixed(at token.Pos, v value) int {
	n, ok := evaluate(f.leaves(at, v)[0])
	if !ok {
		f.refuse(at, "an offset or a radius that is computed as the program runs",
			"use constants, or range over Moore or VonNeumann, or use lattice.Stencil, which runs plain Go")
	}
	return n
}

// evaluate folds the arithmetic on constants that inlining leaves, as in At(-dx, 2*dy).
func evaluate(x *ir.Value) (n int, ok bool) {
	if x.Op == ir.Const {
		return int(x.Bits), true
	}
	if x.Type != ir.Int || !slices.Contains([]ir.Op{ir.Neg, ir.Add, ir.Sub, ir.Mul}, x.Op) {
		return 0, false
	}
	a, knowsA := evaluate(x.Args[0])
	b, knowsB := evaluate(x.Args[len(x.Args)-1])
	return map[ir.Op]int{ir.Neg: -a, ir.Add: a + b, ir.Sub: a - b, ir.Mul: a * b}[x.Op], knowsA && knowsB
}
