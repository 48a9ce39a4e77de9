package vectorize

import (
	"math/bits"
	"slices"

	"github.com/swath-ecs/swath/swathgen/internal/ir"
)

// Rows that only one side of one branch touches are private to it. They are read and
// written within it, so a group in which no row takes that side never transposes them.

// worthKeepingPrivate is the least cost of transposing that repays a jump.
const worthKeepingPrivate = 48

// findPrivateRows gives each root that can be private to the innermost side that has all its uses.
func (v *vectorizer) findPrivateRows() {
	v.privateTo = make(map[*ir.Root]ir.Stmt)
	if v.Brief {
		return // its columns may be one and the same
	}
	for root := range v.rowRoots {
		if l := v.layouts[root]; l.transposingCost() >= worthKeepingPrivate {
			v.findOwner(root, v.kernel.Body, uses(v.kernel.Body, root))
		}
	}
}

// findOwner looks in a list that has all the uses, and after which nothing can panic.
func (v *vectorizer) findOwner(root *ir.Root, list []ir.Stmt, all int) {
	// What follows the last early exit is a side too.
	if rest := afterExits(list); 0 < len(rest) && len(rest) < len(list) && uses(rest, root) == all && !ir.Ends(rest) {
		v.privateTo[root] = rest[0]
	}
	for _, s := range slices.Backward(list) {
		if block, ok := s.(*ir.Block); ok && !block.Loops && uses(block.Body, root) == all {
			v.findOwner(root, block.Body, all)
		}
		if branch, ok := s.(*ir.If); ok {
			for i, side := range [...][]ir.Stmt{branch.Then, branch.Else} {
				// The twin does a group again after a panic, so nothing may have been written by then.
				if uses(side, root) == all && (i == 1 || !mayPanic(branch.Else)) {
					if len(exitsOf(&ir.Block{Body: side})) == 0 && !ir.Ends(side) {
						v.privateTo[root] = side[0]
					}
					v.findOwner(root, side, all)
				}
			}
		}
		if mayPanic([]ir.Stmt{s}) {
			return
		}
	}
}

func afterExits(list []ir.Stmt) []ir.Stmt {
	for i := len(list); i > 0; i-- {
		if len(exitsOf(&ir.Block{Body: list[i-1 : i]})) > 0 {
			return list[i:]
		}
	}
	return list
}

func uses(list []ir.Stmt, root *ir.Root) (n int) {
	for s := range ir.Walk(list) {
		if ir.PlaceOf(s).Root == root {
			n++
		}
	}
	return n
}

func mayPanic(list []ir.Stmt) bool {
	for s := range ir.Walk(list) {
		switch s := s.(type) {
		case *ir.Panic, *ir.CheckIndex:
			return true
		case *ir.Value:
			if s.MayPanic() {
				return true
			}
		}
	}
	return false
}

// transposingCost guesses the instructions that move a vector of rows in and out.
func (l *layout) transposingCost() (total int) {
	for _, w := range slices.Concat(l.loads, l.stores) {
		fields := l.fields(w)
		total += fields * bits.Len(uint(fields)) * l.unit.Size() / 4
	}
	return total
}

// privateRows returns the roots that are private to a list.
func (v *vectorizer) privateRows(list []ir.Stmt) []*ir.Root {
	return slices.DeleteFunc(slices.Collect(v.rowRoots), func(root *ir.Root) bool { return len(list) == 0 || v.privateTo[root] != list[0] })
}

// storePrivate writes back the lanes that have entered a side, at its end.
func (v *vectorizer) storePrivate(roots []*ir.Root, entered value) {
	var cells []int
	for _, root := range roots {
		cells = append(cells, v.changed(v.layouts[root], window{0, root.Shape.Size})...)
	}
	for _, number := range cells {
		c := v.cells.all[number]
		v.env.set(number, v.choose(c.typ, entered, v.env[number], v.loadCell(c)))
	}
	if cells != nil {
		v.storeRows(roots)
	}
	for _, number := range cells {
		v.env.set(number, value{})
	}
}
