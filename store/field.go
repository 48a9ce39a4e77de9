package store

import (
	"fmt"
	"reflect"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/gotype"
)

// A Field is a part of a value that is neither a struct nor an array: a number,
// an [Entity], a string, a slice and so on. [Column.Field] reads it.
type Field struct {
	// Path leads to it as in Go, such as "Pos.X" or "Slots[2]". It is empty if the field is the whole value.
	Path   string
	GoType reflect.Type

	of   *gotype.Type
	part core.Part
}

// Fields returns the fields of t in the order of memory, unexported ones too, but not blank ones.
func (t *Type) Fields() (fields []Field) {
	t.core().LiveWorld()
	whole := t.core().Layout().Described()
	var visit func(path string, part *gotype.Type, offset uintptr)
	visit = func(path string, part *gotype.Type, offset uintptr) {
		switch {
		case part.Size == 0:
		case part.Go.Kind() == reflect.Array:
			for i := range part.Len {
				visit(fmt.Sprintf("%s[%d]", path, i), part.Elem, offset+uintptr(i)*part.Elem.Size)
			}
		case part.Kind == gotype.Struct:
			if path != "" {
				path += "."
			}
			for _, f := range part.Fields {
				if f.Name != "_" {
					visit(path+f.Name, f.Type, offset+f.Offset)
				}
			}
		default:
			fields = append(fields, Field{path, part.Go, whole, core.PartOf(whole, part, offset)})
		}
	}
	visit("", whole, 0)
	return fields
}
