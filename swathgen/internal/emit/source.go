package emit

import (
	"errors"
	"fmt"
	"go/format"
	"go/types"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/swathgen/internal/front"
	"github.com/swath-ecs/swath/swathgen/internal/ir"
)

// A source is a Go file that is being written into the user's package.
type source struct {
	pkg        *front.Package
	constraint string
	body       strings.Builder
	imports    map[string]string // names by path
	helpers    []string          // declarations that follow the body
	mirrors    map[string]string // names by definition
	problems   []error
}

func newSource(pkg *front.Package, constraint string) *source {
	return &source{pkg: pkg, constraint: constraint, imports: make(map[string]string), mirrors: make(map[string]string)}
}

func (s *source) line(format string, args ...any) { fmt.Fprintf(&s.body, format+"\n", args...) }

func (s *source) helper(declaration string) {
	if !slices.Contains(s.helpers, declaration) {
		s.helpers = append(s.helpers, declaration)
	}
}

// conflict notes an error if the package declares a name that the output needs.
func (s *source) conflict(name, advice string) {
	object := s.pkg.Types.Scope().Lookup(name)
	if object == nil {
		return
	}
	problem := &front.Error{Position: s.pkg.Position(object), Message: name + " " + advice}
	if !slices.ContainsFunc(s.problems, func(known error) bool { return known.Error() == problem.Error() }) {
		s.problems = append(s.problems, problem)
	}
}

// builtin returns a name of the universe.
func (s *source) builtin(name string) string {
	s.conflict(name, "hides Go's own "+name+", which a kernel of this package needs; rename or remove it")
	return name
}

// fresh returns a name that hides nothing of the package or the universe.
func (s *source) fresh(name string) string {
	for s.pkg.Types.Scope().Lookup(name) != nil || types.Universe.Lookup(name) != nil {
		name += "_"
	}
	return name
}

// use imports a package of the standard library or of Swath, and returns one of its names.
func (s *source) use(importPath, name string) string {
	if importPath == s.pkg.Types.Path() {
		return name
	}
	return s.importAs(importPath, path.Base(importPath)) + "." + name
}

func (s *source) importAs(importPath, name string) string {
	if s.imports[importPath] == "" {
		name = s.fresh(name)
		for slices.Contains(slices.Collect(maps.Values(s.imports)), name) {
			name = s.fresh(name + "_")
		}
		s.imports[importPath] = name
	}
	return s.imports[importPath]
}

func (s *source) spell(t types.Type) string { return types.TypeString(t, s.qualifier) }

func (s *source) qualifier(pkg *types.Package) string {
	if pkg == s.pkg.Types {
		return ""
	}
	return s.importAs(pkg.Path(), pkg.Name())
}

func (s *source) global(v *types.Var) string {
	return strings.TrimPrefix(s.qualifier(v.Pkg())+"."+v.Name(), ".")
}

// visible reports whether the package may name the object.
func (s *source) visible(object types.Object) bool {
	return object.Exported() || object.Pkg() == nil || object.Pkg() == s.pkg.Types
}

// rootType returns the type in which the functions behind a kernel take a parameter.
func (s *source) rootType(root *ir.Root) string {
	if root.Role == ir.Row {
		return "[]" + s.spell(root.Shape.Go)
	}
	return s.spell(root.Shape.Go)
}

func (s *source) finish() (string, error) {
	var text strings.Builder
	text.WriteString(front.Header)
	if s.constraint != "" {
		fmt.Fprintf(&text, "\n//go:build %s\n", s.constraint)
	}
	fmt.Fprintf(&text, "\npackage %s\n\n", s.pkg.Types.Name())
	if len(s.imports) > 0 {
		fmt.Fprintf(&text, "import (\n%s\n%s)\n", s.importLines(true), s.importLines(false))
	}
	text.WriteString(s.body.String())
	for _, helper := range s.helpers {
		text.WriteString("\n" + strings.TrimSpace(helper) + "\n")
	}
	formatted, err := format.Source([]byte(text.String()))
	return string(formatted), errors.Join(append(s.problems, err)...)
}

func (s *source) importLines(standard bool) (lines string) {
	for _, importPath := range slices.Sorted(maps.Keys(s.imports)) {
		name := s.imports[importPath]
		if name == path.Base(importPath) {
			name = ""
		}
		if first, _, _ := strings.Cut(importPath, "/"); strings.Contains(first, ".") != standard {
			lines += fmt.Sprintf("%s %q\n", name, importPath)
		}
	}
	return lines
}

// list joins what f returns for each element.
func list[T any](elements []T, f func(int, T) string) string {
	parts := make([]string, len(elements))
	for i, element := range elements {
		parts[i] = f(i, element)
	}
	return strings.Join(parts, ", ")
}
