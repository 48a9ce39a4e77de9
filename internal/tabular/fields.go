// Package tabular flattens Go values into typed columns, and streams those to
// Parquet or CSV. Recordings and sweeps share it.
package tabular

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/swath-ecs/swath/internal/gotype"
	"github.com/swath-ecs/swath/internal/suggest"
)

// MaxColumns bounds the width of a table.
const MaxColumns = 4096

var errTooWide = fmt.Errorf("more than %d columns", MaxColumns)

// A Column has a name, and the kind of a bool, a string, or a number of fixed size.
type Column struct {
	Name string
	Kind reflect.Kind
}

// A Field is the part of a Go value that fills one column.
type Field struct {
	Column
	Path string // as in Go, such as "Pos.X"
	Tag  reflect.StructTag
	Leaf *gotype.Type

	offset uintptr
}

// A Naming says which part of a type is wanted, and what its columns are called.
type Naming struct {
	Prefix string // stands for the whole type
	Path   string // leads to the part; empty for the whole
	As     string // if Rename is set, stands for the part
	Rename bool
}

// Flatten returns a field for each number, bool and string in a type.
func Flatten(t reflect.Type, naming Naming) ([]Field, error) {
	f := flattener{Naming: naming}
	if err := f.visit(Field{Column: Column{Name: naming.Prefix}, Leaf: gotype.Of(t)}); err != nil {
		return nil, err
	}
	if !f.found {
		return nil, fmt.Errorf("%v has no field %q%s", t, naming.Path, suggest.Hint(naming.Path, f.passed))
	}
	return f.fields, nil
}

type flattener struct {
	Naming
	fields []Field
	found  bool
	passed []string // some paths that were not wanted
}

// visit adds the fields of a part, which may be a struct or an array.
func (f *flattener) visit(part Field) error {
	switch {
	case part.Path == f.Path:
		f.found = true
		if f.Rename {
			part.Name = f.As
		}
	case !within(part.Path, f.Path) && !within(f.Path, part.Path):
		f.passed = append(f.passed[:min(len(f.passed), MaxColumns)], part.Path)
		return nil
	}
	t := part.Leaf
	switch {
	case t.Size == 0:
		return nil
	case t.Kind == gotype.Struct && t.Go.PkgPath() != "time":
		return f.visitStruct(part)
	case t.Kind == gotype.Array:
		return f.visitArray(part)
	case t.Kind > gotype.String:
		return fmt.Errorf("no column can hold %s, a %v; leave it out with the tag `column:\"-\"`", cmp.Or(part.Path, "the value"), t.Go)
	case len(f.fields) == MaxColumns:
		return errTooWide
	}
	part.Kind = kindOf(t.Go.Kind())
	f.fields = append(f.fields, part)
	return nil
}

func (f *flattener) visitStruct(whole Field) error {
	for i, member := range whole.Leaf.Fields {
		declared := whole.Leaf.Go.Field(i)
		name := declared.Tag.Get("column")
		if name == "-" || member.Name == "_" {
			continue
		}
		if name == "" && (!declared.Anonymous || member.Kind != gotype.Struct) {
			name = snakeCase(member.Name)
		}
		part := Field{
			Column: Column{Name: join(whole.Name, "_", name)}, Path: join(whole.Path, ".", member.Name),
			Tag: declared.Tag, Leaf: member.Type, offset: whole.offset + member.Offset,
		}
		if err := f.visit(part); err != nil {
			return err
		}
	}
	return nil
}

func (f *flattener) visitArray(whole Field) error {
	for i := range whole.Leaf.Len {
		name := fmt.Sprint(i)
		if whole.Leaf.Go.Kind() != reflect.Array {
			name = [...]string{"re", "im"}[i]
		}
		part := Field{
			Column: Column{Name: join(whole.Name, "_", name)}, Path: fmt.Sprintf("%s[%d]", whole.Path, i),
			Tag: whole.Tag, Leaf: whole.Leaf.Elem, offset: whole.offset + uintptr(i)*whole.Leaf.Elem.Size,
		}
		if err := f.visit(part); err != nil {
			return err
		}
	}
	return nil
}

// within reports whether the path inner leads into outer.
func within(inner, outer string) bool {
	return outer == "" || strings.HasPrefix(inner, outer+".") || strings.HasPrefix(inner, outer+"[")
}

func join(a, separator, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + separator + b
}

// kindOf gives a column the same kind on every machine.
func kindOf(kind reflect.Kind) reflect.Kind {
	switch kind {
	case reflect.Int:
		return reflect.Int64
	case reflect.Uint, reflect.Uintptr:
		return reflect.Uint64
	}
	return kind
}

// snakeCase makes "peakHTTPRate" into "peak_http_rate".
func snakeCase(name string) string {
	var b strings.Builder
	letters := []rune(name)
	for i, r := range letters {
		if i > 0 && unicode.IsUpper(r) && letters[i-1] != '_' {
			beginsWord := i+1 < len(letters) && unicode.IsLower(letters[i+1])
			if beginsWord || !unicode.IsUpper(letters[i-1]) {
				b.WriteByte('_')
			}
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}

// CheckColumns fails unless a table can have these columns. Names that differ only
// in case clash, as they do in SQL.
func CheckColumns(columns []Column) error {
	if len(columns) > MaxColumns {
		return errTooWide
	}
	taken := make(map[string]bool)
	for _, c := range columns {
		folded := strings.ToLower(c.Name)
		switch {
		case c.Name == "" || !utf8.ValidString(c.Name):
			return fmt.Errorf("a column cannot be named %q", c.Name)
		case taken[folded]:
			return fmt.Errorf("two columns are named %q", c.Name)
		}
		taken[folded] = true
	}
	return nil
}
