package front

import (
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/swathgen/internal/ir"
)

const directive = "//swath:kernel"

// Kernels lowers the functions that carry the directive, in the order of the
// source. The error has a line for each that cannot be lowered.
func (p *Package) Kernels() (kernels []*ir.Kernel, err error) {
	var problems []error
	for _, file := range p.root.Syntax {
		marked, misplaced := markedIn(p.fset, file)
		problems = append(problems, misplaced...)
		for _, decl := range marked {
			object, _ := p.root.TypesInfo.Defs[decl.Name].(*types.Func)
			k, err := p.lower(object, decl.Name.Pos(), nil)
			kernels, problems = append(kernels, k), append(problems, err)
		}
	}
	problems = append(problems, p.checkUnloadedFiles(len(kernels) > 0)...)
	return kernels, errors.Join(problems...)
}

// Instance lowers a generic function of the package for the type arguments.
func (p *Package) Instance(name string, typeArgs ...types.Type) (*ir.Kernel, error) {
	object, ok := p.Types.Scope().Lookup(name).(*types.Func)
	if !ok {
		return nil, fmt.Errorf("%s has no function %s", p.Types.Path(), name)
	}
	return p.lower(object, object.Pos(), typeArgs)
}

// Position returns where an object of the package is declared.
func (p *Package) Position(object types.Object) token.Position { return p.fset.Position(object.Pos()) }

// markedIn returns a file's kernels, and an error for each directive that marks none.
func markedIn(fset *token.FileSet, file *ast.File) (marked []*ast.FuncDecl, problems []error) {
	for _, group := range file.Comments {
		at := slices.IndexFunc(file.Decls, func(decl ast.Decl) bool {
			function, ok := decl.(*ast.FuncDecl)
			return ok && function.Doc == group
		})
		for _, comment := range group.List {
			var problem string
			switch text := strings.TrimSpace(comment.Text); {
			case text == directive && at >= 0:
				marked = append(marked, file.Decls[at].(*ast.FuncDecl))
			case text == directive:
				problem = directive + " marks no function; put it on the line above one"
			case strings.HasPrefix(text, "//swath:"), text == "// swath:kernel":
				problem = fmt.Sprintf("unknown directive %q; write %s", text, directive)
			}
			if problem != "" {
				problems = append(problems, &Error{fset.Position(comment.Pos()), problem})
			}
		}
	}
	return slices.Compact(marked), problems
}

// checkUnloadedFiles refuses kernels in tests and behind build constraints, and cgo beside any.
func (p *Package) checkUnloadedFiles(hasKernels bool) (problems []error) {
	names, _ := fs.Glob(os.DirFS(p.Dir), "[^._]*.go")
	for _, name := range names {
		path := filepath.Join(p.Dir, name)
		if slices.ContainsFunc(p.root.GoFiles, func(loaded string) bool { return filepath.Base(loaded) == name }) {
			continue
		}
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, path, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil || strings.TrimSuffix(file.Name.Name, "_test") != p.Types.Name() {
			continue
		}
		marked, _ := markedIn(fset, file)
		for _, spec := range file.Imports {
			if spec.Path.Value == `"C"` && (hasKernels || len(marked) > 0) {
				return []error{&Error{fset.Position(spec.Pos()), "Go allows no assembly in a package that uses cgo; move the kernels to a package of their own"}}
			}
		}
		for _, decl := range marked {
			problems = append(problems, &Error{fset.Position(decl.Name.Pos()), "kernel " + decl.Name.Name +
				" is in a test or behind a build constraint; move it to a file that every build includes"})
		}
	}
	return problems
}

// builtEverywhere reports whether the file of pos is part of every build.
func (p *Package) builtEverywhere(pos token.Pos) bool {
	path := p.fset.File(pos).Name()
	if known, ok := p.files[path]; ok {
		return known
	}
	p.files[path] = true
	for _, platform := range [][]string{{"linux", "amd64"}, {"linux", "386"}, {"darwin", "arm64"}, {"windows", "amd64", "purego", "race"}} {
		context := build.Default
		context.GOOS, context.GOARCH, context.BuildTags = platform[0], platform[1], platform[2:]
		if match, err := context.MatchFile(filepath.Split(path)); err == nil && !match {
			p.files[path] = false
		}
	}
	return p.files[path]
}
