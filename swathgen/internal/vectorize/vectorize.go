// Package vectorize turns a kernel for one row into a routine for a group of
// rows, with a row in each lane.
//
// Both sides of a branch run for all lanes, and masks choose among the results.
// Rows are written only when their group is done, so a routine that meets a
// row which would panic can return, and leave that group to the portable twin.
package vectorize

import (
	"fmt"

	"github.com/swath-ecs/swath/swathgen/internal/ir"
	"github.com/swath-ecs/swath/swathgen/internal/vec"
)

// Options choose among the forms of a routine.
type Options struct {
	// Ways is how many vectors of rows go side by side, up to 4. They hide each
	// other's latency, and need as many times the registers.
	Ways int

	// Packed leaves rows as they lie in memory where the kernel treats their fields alike.
	Packed bool

	// Brief promises few rows a call, and whole vectors of them. The loop over
	// the rows then has no pause, and the routine no result unless a row may panic.
	Brief bool
}

const (
	maxWays = 4

	// budget is about how many instructions run between two pauses, which is
	// some tens of microseconds.
	budget = 1 << 17
)

// A vectorizer builds one routine.
type vectorizer struct {
	arithmetic
	Options
	kernel    *ir.Kernel
	params    map[*ir.Root]int
	count     int // the parameter that has the number of rows
	layouts   map[*ir.Root]*layout
	cells     cells
	privateTo map[*ir.Root]ir.Stmt // the first statement of a side; see private.go

	// A loop is taken to be the same for all lanes until it proves not to be.
	// The routine is then built anew.
	varying map[assumption]bool
	retry   bool

	fails bool // the routine may leave before the last row

	left, budget vec.Reg
	pointers     map[*ir.Root]vec.Reg // to the group's first row
	end          vec.Label
	values       map[*ir.Value]value
	env          environment
	frames       []*frame
	walks        []*walk
	origins      map[vec.Reg]origin
}

// Routine returns the kernel as a routine for a target. Its parameters are a
// pointer for each of the kernel's roots, with a length after each table's, and
// then the number of rows. It does whole vectors of rows from the first on, and
// returns how many rows that was.
//
// A table must be shorter than 2 GiB, and its pointer good for one element even
// if it is empty. What is written must overlap nothing else.
func Routine(k *ir.Kernel, name string, target vec.Features, options Options) *vec.Func {
	v := &vectorizer{kernel: k, params: make(map[*ir.Root]int), varying: make(map[assumption]bool)}
	for i, root := range k.Roots() {
		v.params[root] = len(Params(k.Roots()[:i])) - 1
	}
	v.count = len(Params(k.Roots())) - 1
	v.findLayouts()
	v.findPrivateRows()
	for v.retry = true; v.retry; {
		v.retry, v.Options, v.Builder = false, options, vec.NewBuilder(target, name, Params(k.Roots()))
		v.routine()
	}
	return v.Finish()
}

// Params names the parameters of a routine with these roots.
func Params(roots []*ir.Root) (names []string) {
	for i, root := range roots {
		if names = append(names, fmt.Sprint("p", i)); root.Role == ir.Table {
			names = append(names, fmt.Sprint("len", i))
		}
	}
	return append(names, "n")
}

func (v *vectorizer) routine() {
	v.left, v.budget, v.end = v.Variable(vec.Word), v.Variable(vec.Word), v.NewLabel()
	v.Assign(v.left, v.parameter(v.count))
	v.Assign(v.budget, v.number(budget))
	v.pointers = make(map[*ir.Root]vec.Reg)
	for root := range v.rowRoots {
		v.pointers[root] = v.Variable(vec.Word)
		v.Assign(v.pointers[root], v.parameter(v.params[root]))
	}
	v.groups()
	if v.Ways > 1 {
		v.Ways = 1
		v.groups()
	}
	v.Place(v.end)
	if v.Brief && !v.fails {
		v.Do(vec.Instr{Op: vec.Return})
	} else {
		v.Do(vec.Instr{Op: vec.Return, A: v.rowsDone()})
	}
}

func (v *vectorizer) rowRoots(yield func(*ir.Root) bool) {
	for _, root := range v.kernel.Params {
		if root.Role == ir.Row && !yield(root) {
			return
		}
	}
}

func (v *vectorizer) parameter(i int) vec.Reg {
	return v.Emit(vec.Word, vec.Instr{Op: vec.Parameter, Param: i})
}

func (v *vectorizer) rowsDone() vec.Reg {
	return v.Emit(vec.Word, vec.Instr{Op: vec.Remaining, A: v.left, Param: v.count})
}

func (v *vectorizer) number(n int) vec.Reg {
	return v.Emit(vec.Word, vec.Instr{Op: vec.Number, Imm: int64(n)})
}

// groups runs the kernel for as long as a whole group of rows is left.
func (v *vectorizer) groups() {
	rows, top, done := v.Ways*v.Lanes(vec.I32), v.NewLabel(), v.NewLabel()
	v.Jump(vec.JumpIfBelow, v.left, rows, done)
	v.PlaceLoop(top)
	start := v.Len()

	v.values, v.origins, v.env = make(map[*ir.Value]value), make(map[vec.Reg]origin), nil
	v.frames = []*frame{{live: v.truth(true)}}
	if v.kernel.Stencil != nil {
		v.prefetchLines()
	} else {
		v.prefetchRows()
	}
	v.stmts(v.kernel.Body)
	v.storeRows(v.kernel.Params)

	for root := range v.rowRoots {
		v.Advance(v.pointers[root], rows*root.Shape.Size)
	}
	v.Advance(v.left, -rows)
	if v.Brief {
		v.Jump(vec.JumpIfAtLeast, v.left, rows, top)
	} else {
		v.Jump(vec.JumpIfBelow, v.left, rows, done)
		v.repeat(top, v.Len()-start)
	}
	v.Place(done)
}

// repeat closes a loop. The runtime cannot interrupt assembly, so the routine
// pauses whenever its loops have used up the budget.
func (v *vectorizer) repeat(top vec.Label, cost int) {
	v.Advance(v.budget, -cost)
	v.Jump(vec.JumpIfAtLeast, v.budget, 0, top)
	v.Do(vec.Instr{Op: vec.Pause})
	v.Assign(v.budget, v.number(budget))
	// Rows on the stack may have moved with it.
	done := v.rowsDone()
	for root := range v.rowRoots {
		v.Assign(v.pointers[root], v.Emit(vec.Word, vec.Instr{Op: vec.RowOf, A: done, Param: v.params[root], Stride: root.Shape.Size}))
	}
	v.Jump(vec.Jump, 0, 0, top)
}
