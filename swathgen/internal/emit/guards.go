package emit

import (
	"fmt"
	"go/types"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/swathgen/internal/front"
	"github.com/swath-ecs/swath/swathgen/internal/ir"
)

// guards writes declarations that stop compiling when a type that the assembly relies on changes.
func (s *source) guards(kernels []*ir.Kernel) {
	g := guard{source: s}
	for _, k := range kernels {
		g.add("_ func(%s) = %s", list(slices.Collect(k.Signature.Params().Variables()), func(_ int, param *types.Var) string {
			return s.spell(param.Type())
		}), k.Name)
		for _, root := range k.Roots() {
			if root.Global == nil && root.Within.Root != nil {
				root = root.Within.Root
			}
			g.root(root)
		}
		for _, root := range k.Implied {
			if root.Role == ir.Table {
				g.whole(root.Shape.Elem)
			}
		}
	}
	s.line("\n// An error here means that a kernel or one of its types has changed. Run go generate.")
	s.line("var (\n%s\n)", strings.Join(g.lines, "\n"))
}

type guard struct {
	*source
	lines []string
}

func (g *guard) add(format string, args ...any) {
	if line := fmt.Sprintf(format, args...); !slices.Contains(g.lines, line) {
		g.lines = append(g.lines, line)
	}
}

func (g *guard) root(root *ir.Root) {
	if root.Global != nil && g.canSpell(root.Shape.Go) {
		g.add("_ *%s = &%s", g.spell(root.Shape.Go), g.global(root.Global))
	} else if root.Global != nil {
		g.mirrored(root.Shape, "&"+g.global(root.Global))
		return
	}
	g.whole(root.Shape)
	if root.Role == ir.Table {
		g.whole(root.Shape.Elem)
	}
}

func (g *guard) whole(shape *ir.Shape) {
	switch {
	case !g.canSpell(shape.Go):
		// A port's hidden type may hold one of the package's own.
		for _, field := range shape.Fields {
			g.whole(field.Shape)
		}
	case !g.shape(shape):
		g.mirrored(shape, fmt.Sprintf("(*%s)(nil)", g.spell(shape.Go)))
	}
}

// shape pins each named type in a shape to its definition, and reports whether it could.
func (g *guard) shape(shape *ir.Shape) bool {
	t, definition := shape.Go, shape.Go.Underlying()
	if !g.canSpell(t) {
		return false
	}
	if t != definition {
		if _, isStruct := definition.(*types.Struct); shape.Kind == ir.Opaque && !isStruct {
			g.sameSize(shape, fmt.Sprintf("(*%s)(nil)", g.spell(t)))
		} else if shape.Kind != ir.Opaque && g.canSpell(definition) {
			g.add("_ = (*%s)((*%s)(nil))", g.spell(withoutTags(definition)), g.spell(t))
		} else {
			return false
		}
	}
	pinned := shape.Kind != ir.Array || g.shape(shape.Elem)
	for _, field := range shape.Fields {
		pinned = g.shape(field.Shape) && pinned
	}
	return pinned
}

func withoutTags(t types.Type) types.Type {
	if fields, ok := t.(*types.Struct); ok {
		return types.NewStruct(slices.Collect(fields.Fields()), nil)
	}
	return t
}

func (g *guard) sameSize(shape *ir.Shape, pointer string) {
	g.add("_ [%s(*%s)]bool = [%[1]s(*(*%[3]s)(nil))]bool{}", g.use("unsafe", "Sizeof"), pointer, g.mirror(shape))
}

// mirrored guards a type with parts that another package hides. The build can
// see only its size, so the rest is checked when the program starts.
func (g *guard) mirrored(shape *ir.Shape, pointer string) {
	g.sameSize(shape, pointer)
	g.add("_ = swath_needLayout(%s, (*%s)(nil))", pointer, g.mirror(shape))
	g.helper(strings.ReplaceAll(`
		func swath_needLayout[T, Mirror interface{}](*T, *Mirror) bool {
			if !swath_sameLayout(reflect.TypeFor[T](), reflect.TypeFor[Mirror]()) {
				panic("the layout of " + reflect.TypeFor[T]().String() + " has changed since swathgen ran; run go generate")
			}
			return true
		}

		func swath_sameLayout(t, mirror reflect.Type) bool {
			switch mirror.Kind() {
			case reflect.Array:
				return t.Kind() == reflect.Array && t.Len() == mirror.Len() && swath_sameLayout(t.Elem(), mirror.Elem())
			case reflect.Struct:
				same := t.Kind() == reflect.Struct && t.NumField() == mirror.NumField()
				for i := 0; same && i < t.NumField(); i++ {
					a, b := t.Field(i), mirror.Field(i)
					same = a.Name == b.Name && a.Offset == b.Offset && swath_sameLayout(a.Type, b.Type)
				}
				return same
			case reflect.UnsafePointer:
				return t.Size() == mirror.Size() && t.Kind() > reflect.Array && t.Kind() != reflect.Struct
			}
			return t.Kind() == mirror.Kind()
		}`, "reflect.", g.use("reflect", "")))
}

// mirror returns a type of the same layout in which nothing is hidden.
func (s *source) mirror(shape *ir.Shape) string { return s.mirrorOf(shape.Go) }

func (s *source) mirrorOf(t types.Type) string {
	switch t := t.Underlying().(type) {
	case *types.Basic:
		if t.Kind() != types.UnsafePointer {
			return s.builtin(types.Typ[t.Kind()].Name())
		}
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), s.mirrorOf(t.Elem()))
	case *types.Slice:
		return "[]struct{}"
	case *types.Interface:
		return "interface{}"
	case *types.Struct:
		definition := "struct {\n"
		for field := range t.Fields() {
			definition += field.Name() + " " + s.mirrorOf(field.Type()) + "\n"
		}
		if s.mirrors[definition] == "" {
			prefix := "swath_mirror"
			if s.constraint != "" {
				prefix = "swath_vectorMirror" // the portable file is built beside this one
			}
			s.mirrors[definition] = fmt.Sprint(prefix, len(s.mirrors))
			s.helper("type " + s.mirrors[definition] + " " + definition + "}")
		}
		return s.mirrors[definition]
	}
	return s.use("unsafe", "Pointer")
}

// canSpell reports whether the package can write a type that is identical to t.
func (s *source) canSpell(t types.Type) bool {
	switch t := t.(type) {
	case interface {
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		object := t.Obj()
		return s.visible(object) && (object.Pkg() == nil || object.Pkg() == s.pkg.Types || front.Importable(object.Pkg(), s.pkg.Types)) &&
			!slices.ContainsFunc(slices.Collect(t.TypeArgs().Types()), func(arg types.Type) bool { return !s.canSpell(arg) })
	case *types.Map:
		return s.canSpell(t.Key()) && s.canSpell(t.Elem())
	case interface{ Elem() types.Type }:
		return s.canSpell(t.Elem())
	case *types.Struct:
		return !slices.ContainsFunc(slices.Collect(t.Fields()), func(field *types.Var) bool { return !s.visible(field) || !s.canSpell(field.Type()) })
	case *types.Signature:
		return !slices.ContainsFunc(slices.Concat(slices.Collect(t.Params().Variables()), slices.Collect(t.Results().Variables())),
			func(v *types.Var) bool { return !s.canSpell(v.Type()) })
	case *types.Interface:
		return t.Empty()
	}
	return t != types.Typ[types.Invalid]
}
