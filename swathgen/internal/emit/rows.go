package emit

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/swathgen/internal/backend"
	"github.com/swath-ecs/swath/swathgen/internal/ir"
	"github.com/swath-ecs/swath/swathgen/internal/vectorize"
)

// A namer hands out the names of one function's variables.
type namer struct{ taken []string }

// name returns the wanted name, changed so as to hide nothing that the function needs.
func (n *namer) name(wanted string) string {
	if wanted == "" || wanted == "_" {
		wanted = "arg"
	}
	for slices.Contains(n.taken, wanted) || types.Universe.Lookup(wanted) != nil {
		wanted += "_"
	}
	n.taken = append(n.taken, wanted)
	return wanted
}

func firstRow(k *ir.Kernel) int {
	return slices.IndexFunc(k.Params, func(root *ir.Root) bool { return root.Role == ir.Row })
}

// rows writes the function that users call.
func (s *source) rows(k *ir.Kernel) {
	name := k.Name + "Rows"
	s.conflict(name, "is the name that kernel "+k.Name+" compiles to; rename one of them")
	var n namer
	params := make([]string, len(k.Params))
	s.line("\n// %s does what calling %s on each row does.", name, k.Name)
	s.line("func %s(%s) {", name, list(k.Params, func(i int, root *ir.Root) string {
		params[i] = n.name(root.Name)
		return params[i] + " " + s.rootType(root)
	}))
	first, done := params[firstRow(k)], n.name("done")
	for i, root := range k.Params {
		if root.Role == ir.Row && params[i] != first {
			s.line("if len(%s) != len(%s) {", params[i], first)
			s.line("%s(swath_unequal(%q, len(%s), len(%s)))\n}", s.builtin("panic"), fmt.Sprintf("%s: lengths of %s and %s", name, first, params[i]), first, params[i])
			s.helper(fmt.Sprintf(`func swath_unequal(what string, a, b int) string {
				return what + " differ: " + %s(a) + " and " + %[1]s(b)
			}`, s.use("strconv", "Itoa")))
		}
	}
	args := func(format map[ir.Role]string) string {
		return list(k.Params, func(i int, root *ir.Root) string { return fmt.Sprintf(format[root.Role], params[i]) })
	}
	s.line("if %s := %s(%s); %[1]s < %[4]s(%[5]s) {", done, privateName(k, "vector"),
		args(map[ir.Role]string{ir.Row: "%s", ir.Uniform: "&%s", ir.Table: "%s"}), s.builtin("len"), first)
	s.line("%s(%s)\n}\n}", privateName(k, "scalar"), args(map[ir.Role]string{ir.Row: "%s[" + done + ":]", ir.Uniform: "%s", ir.Table: "%s"}))
}

// maskedRows writes the function that runs a kernel on the rows that a mask selects, or on all if it is nil.
func (s *source) maskedRows(k, masked *ir.Kernel) {
	names := s.rootNames(masked)
	mask, first, end := names[masked.Mask], s.fresh("first"), s.fresh("end")
	args := func(of *ir.Kernel, row, uniform string) string {
		return list(of.Params, func(_ int, root *ir.Root) string {
			return fmt.Sprintf(map[ir.Role]string{ir.Row: row, ir.Uniform: uniform, ir.Table: "%s"}[root.Role], names[root])
		})
	}
	s.line("\nfunc %s(%s) {", privateName(masked, "rows"), list(masked.Params, func(_ int, root *ir.Root) string {
		return names[root] + " " + s.rootType(root)
	}))
	s.line("if %s == %s {\n%sRows(%s)\nreturn\n}", mask, s.builtin("nil"), k.Name, args(k, "%s", "%s"))
	// The assembly checks no lengths, and a column is nil if it is optional and absent.
	rows, has := "len("+names[k.Params[firstRow(k)]]+")", fmt.Sprintf("%s[%s/64]>>(%[2]s%%64)&1 != 0", mask, end)
	for _, root := range k.Params[firstRow(k)+1:] {
		if root.Role == ir.Row {
			s.line("_ = %s[%s-1]", names[root], rows)
		}
	}
	s.line("for %s := %s(%s); %[1]s < %[4]s; %[1]s++ {", end, privateName(masked, "vector"), args(masked, "%s", "&%s"), rows)
	s.line("%s := %s\nfor %[2]s < %s && %s {\n%[2]s++\n}", first, end, rows, has)
	s.line("if %s < %s {\n%s(%s)\n}\n}\n}", first, end, privateName(k, "scalar"), args(k, "%s["+first+":"+end+"]", "%s"))
}

// rootNames names the roots of a kernel in the functions behind it.
func (s *source) rootNames(k *ir.Kernel) map[*ir.Root]string {
	names := make(map[*ir.Root]string)
	for i, root := range k.Roots() {
		names[root] = s.fresh(fmt.Sprint("p", i))
	}
	return names
}

// declareImplied finds the package's variables, as pointers, and the nested slices.
func (s *source) declareImplied(k *ir.Kernel, names map[*ir.Root]string) {
	for _, root := range k.Implied {
		if root.Global != nil {
			s.line("%s := &%s", names[root], s.global(root.Global))
			continue
		}
		if root.InRow() {
			continue
		}
		within := names[root.Within.Root]
		if global := root.Within.Root.Global; global != nil {
			within = s.global(global)
		}
		s.line("%s := %s", names[root], s.path(within, root.Within, nil))
	}
}

// sliceInRow returns the expression for a slice that a row holds, given a pointer to the row.
func (s *source) sliceInRow(root *ir.Root, row string) string {
	return fmt.Sprintf("*(*[]%s)(%s(&%s))", s.mirror(root.Shape.Elem), s.use("unsafe", "Pointer"), s.path(row, root.Within, nil))
}

// declareShared finds the slices that the rows hold. The assembly needs them to be the same for all.
func (s *source) declareShared(k *ir.Kernel, names map[*ir.Root]string) {
	for _, root := range k.Implied {
		if !root.InRow() {
			continue
		}
		rows, row, own, data := names[root.Within.Root], s.fresh("row"), s.fresh("own"), s.use("unsafe", "SliceData")
		s.line("if len(%s) == 0 {\nreturn 0\n}\n%s := %s", rows, names[root], s.sliceInRow(root, "(&"+rows+"[0])"))
		s.line("for %s := range %s {\n%s := %s", row, rows, own, s.sliceInRow(root, fmt.Sprintf("(&%s[%s])", rows, row)))
		s.line("if %s(%s) != %[1]s(%[3]s) || len(%[2]s) != len(%[3]s) {\nreturn 0\n}\n}", data, own, names[root])
	}
}

func (s *source) dispatchHeader(k *ir.Kernel, names map[*ir.Root]string) string {
	return fmt.Sprintf("\nfunc %s(%s) %s", privateName(k, "vector"), list(k.Params, func(_ int, root *ir.Root) string {
		if root.Role == ir.Uniform {
			return names[root] + " *" + s.rootType(root)
		}
		return names[root] + " " + s.rootType(root)
	}), s.builtin("int"))
}

func (s *source) emptyDispatch(k *ir.Kernel) { s.line("%s { return 0 }", s.dispatchHeader(k, nil)) }

// dispatch writes the function that lets the assembly do what rows it can, and returns how many that was.
func (s *source) dispatch(k *ir.Kernel) {
	names, pointer := s.rootNames(k), s.use("unsafe", "Pointer")
	s.line("%s {", s.dispatchHeader(k, names))
	s.declareImplied(k, names)
	s.declareShared(k, names)
	if obstacles := s.obstacles(k, names); obstacles != nil {
		s.line("if %s {\nreturn 0\n}", strings.Join(obstacles, " ||\n"))
	}
	args := list(k.Roots(), func(_ int, root *ir.Root) string {
		switch root.Role {
		case ir.Row:
			return fmt.Sprintf("%s(%s(%s))", pointer, s.use("unsafe", "SliceData"), names[root])
		case ir.Table:
			return fmt.Sprintf("%s, len(%s)", s.tablePointer(root, names[root]), names[root])
		}
		return fmt.Sprintf("%s(%s)", pointer, names[root])
	})
	s.line("switch %s() {", s.use(kernelsPath, "Current"))
	for _, target := range backend.Targets {
		s.line("case %s:\nif %s == %q {", s.use(kernelsPath, target.Name), s.use("runtime", "GOARCH"), target.Arch)
		s.line("return %s(%s, len(%s))\n}", privateName(k, target.Name), args, names[k.Params[firstRow(k)]])
	}
	s.line("}\nreturn 0\n}")
	for _, target := range backend.Targets {
		s.line("\n//go:noescape\nfunc %s(%s) int", privateName(k, target.Name), list(vectorize.Params(k.Roots()), func(_ int, name string) string {
			if strings.HasPrefix(name, "p") {
				return name + " " + pointer
			}
			return name + " int"
		}))
	}
}

// obstacles returns the conditions under which rows must be done one by one.
func (s *source) obstacles(k *ir.Kernel, names map[*ir.Root]string) (conditions []string) {
	roots := slices.DeleteFunc(slices.Clone(k.Roots()), func(root *ir.Root) bool { return root == k.Mask })
	for i, a := range roots {
		if a.Role == ir.Table && a.Shape.Elem.Size > 0 {
			conditions = append(conditions, fmt.Sprintf("len(%s) > (1<<31-1)/%d", names[a], a.Shape.Elem.Size))
		}
		for _, b := range roots[:i] {
			isCopy := func(root *ir.Root) bool { return root.Role == ir.Uniform && root.Global == nil }
			if !isCopy(a) && !isCopy(b) && (k.Writes(a) || k.Writes(b)) {
				conditions = append(conditions, s.overlap(s.asSlice(b, names[b]), s.asSlice(a, names[a])))
			}
		}
	}
	return conditions
}

func (s *source) asSlice(root *ir.Root, name string) string {
	if root.Role == ir.Uniform {
		return fmt.Sprintf("%s(%s, 1)", s.use("unsafe", "Slice"), name)
	}
	return name
}

func (s *source) overlap(a, b string) string {
	s.helper(fmt.Sprintf(`
		// swath_overlap reports whether rows could see each other's writes.
		func swath_overlap[A, B interface{}](a []A, b []B) bool {
			gap := uintptr(%s(%s(a))) - uintptr(%[1]s(%[2]s(b)))
			return gap < uintptr(len(b))*%[3]s(b[0]) || -gap < uintptr(len(a))*%[3]s(a[0])
		}`, s.use("unsafe", "Pointer"), s.use("unsafe", "SliceData"), s.use("unsafe", "Sizeof")))
	return fmt.Sprintf("swath_overlap(%s, %s)", a, b)
}

func (s *source) tablePointer(root *ir.Root, name string) string {
	s.helper(fmt.Sprintf(`
		// swath_table returns memory for idle lanes to read, even if the table is empty.
		func swath_table[T interface{}](table []T, spare %s) %[1]s {
			if len(table) == 0 {
				return spare
			}
			return %[1]s(&table[0])
		}`, s.use("unsafe", "Pointer")))
	words := root.Shape.Elem.Size/8 + 1
	s.helper(fmt.Sprintf("var swath_spare%d [%[1]d]uint64", words))
	return fmt.Sprintf("swath_table(%s, %s(&swath_spare%d))", name, s.use("unsafe", "Pointer"), words)
}
