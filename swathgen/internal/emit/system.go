package emit

import (
	"fmt"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/swathgen/internal/ir"
)

// needsSystem is false for a package which has taken the name, or which the scheduler imports.
func (s *source) needsSystem(k *ir.Kernel) bool {
	return s.pkg.Types.Scope().Lookup(k.Name+"System") == nil && s.pkg.Types.Path() != schedulerPath
}

// system writes the function that makes a scheduler system of a kernel.
func (s *source) system(k *ir.Kernel) {
	name, rows := k.Name+"System", privateName(ir.Masked(k), "rows")
	scheduler := func(name string) string { return s.use(schedulerPath, name) }
	system := scheduler("System")
	n := namer{[]string{s.imports[schedulerPath], rows}}
	for _, root := range k.Params {
		if root.Port() != nil {
			// The body spells these types, so no variable may hide a name in them.
			n.taken = append(n.taken, strings.FieldsFunc(s.spell(root.Shape.Go), func(r rune) bool { return strings.ContainsRune(".,[] *", r) })...)
		}
	}
	setup, tile := n.name("setup"), n.name("tile")
	var params, reads, writes, declarations, args, flushes []string
	for _, root := range k.Params {
		own, t := n.name(root.Name), s.spell(root.Shape.Go)
		declaration, arg := fmt.Sprintf("%s(%s)", own, setup), own+".In("+tile+")"
		switch port := root.Port(); {
		case root.Role != ir.Row:
			params, arg = append(params, fmt.Sprintf("%s %s[%s]", own, scheduler("Input"), t)), own+"("+tile+")"
		case port != nil:
			portArgs := []string{setup}
			for i, param := range slices.Collect(port.Params().Variables())[1:] {
				if portArgs = append(portArgs, own); i > 0 {
					portArgs[i+1] = n.name(own)
				}
				params = append(params, portArgs[i+1]+" "+s.spell(param.Type()))
			}
			declaration = fmt.Sprintf("%s(%s).Port(%s)", s.builtin("new"), t, strings.Join(portArgs, ", "))
			flushes = append(flushes, own+".Flush("+tile+")")
		case k.Writes(root):
			params, writes = append(params, fmt.Sprintf("%s %s[%s]", own, s.use(storePath, "Component"), t)), append(writes, own)
			declaration = fmt.Sprintf("%s(%s, %s)", scheduler("Writes"), setup, own)
		default:
			params, reads = append(params, fmt.Sprintf("%s %s[%s]", own, s.use(storePath, "Readable"), t)), append(reads, own)
			declaration = fmt.Sprintf("%s(%s, %s)", scheduler("Reads"), setup, own)
		}
		declarations, args = append(declarations, own+" := "+declaration), append(args, arg)
	}
	s.line("\n// %s returns a system that runs %s on every entity with the components.", name, k.Name)
	for i, verb := range []string{"reads", "writes"} {
		if names := [][]string{reads, writes}[i]; names != nil {
			s.line("// It %s %s.", verb, strings.Join(names, ", "))
		}
	}
	// Go inlines nothing within the closures of a function that is itself inlined.
	s.line("//\n//go:noinline")
	s.line("func %s(%s) %s {", name, strings.Join(params, ", "), system)
	s.line("return %s{Name: %q, Create: func(%s *%s) %s {", system, k.Name, setup, scheduler("Setup"), scheduler("Step"))
	mask := n.name("mask")
	s.line("%s\n%s := %s.Mask()\n%[3]s.Blind()", strings.Join(declarations, "\n"), mask, setup)
	s.line("return %s.EachTile(func(%s %s) {", setup, tile, scheduler("Tile"))
	s.line("%s", strings.Join(append([]string{fmt.Sprintf("%s(%s, %s.In(%s))", rows, strings.Join(args, ", "), mask, tile)}, flushes...), "\n"))
	s.line("})\n}}\n}")
}
