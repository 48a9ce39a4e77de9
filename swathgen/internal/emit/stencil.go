package emit

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/swathgen/internal/front"
	"github.com/swath-ecs/swath/swathgen/internal/ir"
)

// A stencilSystem is the parts of the function that makes a system of a stencil.
type stencilSystem struct {
	*source
	namer
	kernel                 *ir.Kernel
	setup, sweep, lineName string

	params, declarations []string
	names                map[*ir.Root]string
	firstField           string
}

// stencil writes the function that makes a scheduler system of a kernel that takes a lattice.Near.
func (s *source) stencil(k *ir.Kernel) {
	name := k.Name + "System"
	s.conflict(name, "is the name that kernel "+k.Name+" compiles to; rename one of them")
	system, sweep := s.use(schedulerPath, "System"), s.use(front.LatticePath, "NewSweep")
	st := &stencilSystem{source: s, kernel: k, names: make(map[*ir.Root]string)}
	st.taken = []string{s.imports[schedulerPath], s.imports[front.LatticePath]}
	st.setup, st.sweep, st.lineName = st.name("setup"), st.name("sweep"), st.name("line")
	for _, root := range k.Stencil.Declared {
		st.declare(root)
	}
	if st.firstField == "" {
		st.problems = append(st.problems, &front.Error{
			Position: st.pkg.Position(st.pkg.Types.Scope().Lookup(k.Name)),
			Message:  "kernel " + k.Name + " has no cell to write; give it a pointer parameter for each field",
		})
	}
	s.line("\n// %s returns a system that runs %s on every cell of the fields.", name, k.Name)
	s.line("//\n//go:noinline")
	s.line("func %s(%s) %s {", name, strings.Join(st.params, ", "), system)
	s.line("return %s{Name: %q, Create: func(%s *%s) %s {", system, k.Name, st.setup, s.use(schedulerPath, "Setup"), s.use(schedulerPath, "Step"))
	s.line("%s := %s(%s, %s.Shape())", st.sweep, sweep, st.setup, st.firstField)
	s.line("%s", strings.Join(st.declarations, "\n"))
	s.line("return %s.EachLine(func(%s *%s) {", st.sweep, st.lineName, s.use(front.LatticePath, "Line"))
	s.line("%s(\n%s,\n)", privateName(k, "line"), strings.Join(st.arguments(), ",\n"))
	s.line("})\n}}\n}")
	s.stencilLine(k)
}

// declare adds what the system takes for one of the kernel's parameters, and what Create makes of that.
func (st *stencilSystem) declare(root *ir.Root) {
	own := st.name(root.Name)
	st.names[root] = own
	switch {
	case root.Role == ir.Window:
		st.takeField(own, front.CellOf(root.Shape.Go))
		survey := fmt.Sprintf("%s(%s, %s, %d)", st.use(front.LatticePath, "Surveys"), st.sweep, own, st.kernel.Stencil.Radius(root))
		if slices.ContainsFunc(st.kernel.Params, func(row *ir.Root) bool { return st.kernel.Stencil.Shifts[row].Window == root }) {
			st.declarations = append(st.declarations, own+" := "+survey)
		}
	case root.Role != ir.Row:
		st.params = append(st.params, fmt.Sprintf("%s %s[%s]", own, st.use(schedulerPath, "Input"), st.spell(root.Shape.Go)))
		st.declarations = append(st.declarations, fmt.Sprintf("%s := %[1]s(%s)", own, st.setup))
	case isDice(root), front.IsHere(root):
	case root.Port() != nil:
		st.problems = append(st.problems, &front.Error{
			Position: st.pkg.Position(st.pkg.Types.Scope().Lookup(st.kernel.Name)),
			Message:  fmt.Sprintf("kernel %s runs on cells, so it cannot take %s, which is for entities; write to a field", st.kernel.Name, root.Name),
		})
	default:
		st.takeField(own, root.Shape.Go)
		verb := "Reads"
		if st.kernel.Writes(root) {
			verb = "Writes"
		}
		st.declarations = append(st.declarations, fmt.Sprintf("%s := %s(%s, %[1]s)", own, st.use(front.LatticePath, verb), st.setup))
	}
}

func (st *stencilSystem) takeField(name string, cell types.Type) {
	st.params = append(st.params, fmt.Sprintf("%s *%s[%s]", name, st.use(front.LatticePath, "Field"), st.spell(cell)))
	if st.firstField == "" {
		st.firstField = name
	}
}

func isDice(root *ir.Root) bool {
	return types.Unalias(root.Shape.Go).String() == schedulerPath+".Dice"
}

// arguments returns the expression for each of the kernel's parameters on one line of cells.
func (st *stencilSystem) arguments() (args []string) {
	for _, root := range st.kernel.Params {
		arg := fmt.Sprintf("%s.In(%s)", st.names[root], st.lineName)
		switch shift, shifted := st.kernel.Stencil.Shifts[root]; {
		case shift.Ahead:
			arg = fmt.Sprintf("%s.Ahead(%s)", st.names[shift.Window], st.lineName)
		case shifted:
			arg = fmt.Sprintf("%s.Shifted(%s, %d, %d, %d)", st.names[shift.Window], st.lineName, shift.Offset[0], shift.Offset[1], shift.Offset[2])
		case root.Role != ir.Row:
			arg = fmt.Sprintf("%s(%s.Tile())", st.names[root], st.lineName)
		case isDice(root):
			arg = st.lineName + ".Dice()"
		case front.IsHere(root):
			arg = st.lineName + ".Here()"
		}
		args = append(args, arg)
	}
	return args
}

// stencilLine writes the function that runs a stencil on one line. The sweep has seen to the lengths.
func (s *source) stencilLine(k *ir.Kernel) {
	names, done := s.rootNames(k), s.fresh("done")
	args := func(row, uniform string) string {
		return list(k.Params, func(_ int, root *ir.Root) string {
			return fmt.Sprintf(map[ir.Role]string{ir.Row: row, ir.Uniform: uniform, ir.Table: "%s"}[root.Role], names[root])
		})
	}
	s.line("\nfunc %s(%s) {", privateName(k, "line"), list(k.Params, func(_ int, root *ir.Root) string { return names[root] + " " + s.rootType(root) }))
	s.line("if %s := %s(%s); %[1]s < %[4]s(%[5]s) {", done, privateName(k, "vector"), args("%s", "&%s"), s.builtin("len"), names[k.Params[firstRow(k)]])
	s.line("%s(%s)\n}\n}", privateName(k, "scalar"), args("%s["+done+":]", "%s"))
}
