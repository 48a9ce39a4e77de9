package delta

import (
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"

	"github.com/swath-ecs/swath/internal/wire"
	"github.com/swath-ecs/swath/lattice"
	"github.com/swath-ecs/swath/store"
)

// A role is what a name stands for. It is written to deltas, so its values never change.
type role uint8

const (
	component role = iota + 1
	resource
	oneToMany
	manyToMany
	undirected
	field
)

func (r role) String() string {
	return [...]string{
		component: "component", resource: "resource", oneToMany: "relation", manyToMany: "many-to-many relation",
		undirected: "two-way graph", field: "field",
	}[r]
}

func (r role) onEntities() bool { return r == component || r == oneToMany }

func (r role) linked() bool { return r == manyToMany || r == undirected }

// A declaration is what a sender and a replica must agree on about a type.
type declaration struct {
	name   string
	role   role
	extent lattice.Shape // of a field
	shape  *wire.Shape   // of a value, or of a field's cell
}

func (d *declaration) String() string {
	if d.role == field {
		return fmt.Sprintf("a field of %v, with cells of type %v", d.extent, d.shape)
	}
	return fmt.Sprintf("a %v of type %v", d.role, d.shape)
}

func (d *declaration) equal(other *declaration) bool {
	return d.role == other.role && d.extent == other.extent && d.shape.Equal(other.shape)
}

func (d *declaration) append(b []byte) []byte {
	b = append(wire.AppendText(b, d.name), byte(d.role))
	if d.role == field {
		periodic := 0
		if d.extent.Periodic {
			periodic = 1
		}
		for _, n := range [...]int{d.extent.Width, d.extent.Height, d.extent.Depth, periodic} {
			b = binary.AppendUvarint(b, uint64(n))
		}
	}
	return d.shape.Append(b, false)
}

// readDeclaration fails the reader unless the result is valid.
func readDeclaration(r *wire.Reader) declaration {
	d := declaration{name: r.Text(), role: role(r.Uint(1))}
	if d.role < component || d.role > field {
		r.Fail(fmt.Errorf("%.100q has the unknown role %d", d.name, uint8(d.role)))
	}
	if d.role == field {
		side := func() int { return int(min(r.Uvarint(), maxSize)) }
		d.extent = lattice.Shape{Width: side(), Height: side(), Depth: side(), Periodic: r.Uvarint() != 0}
	}
	if d.shape = r.Shape(); d.shape != nil && d.shape.Marked() {
		r.Fail(errors.New("a type has marks"))
	}
	return d
}

// A form is a declaration of one world's type, with the means to reach its values.
type form struct {
	declaration
	typ   *store.Type
	codec *wire.Codec
}

// formOf fails if the type's values cannot be encoded.
func formOf(t *store.Type) (form, error) {
	f, goType := form{declaration: declaration{name: t.Name()}, typ: t}, t.GoType()
	switch extent, cells, isField := lattice.Inspect(t); {
	case isField:
		f.role, f.extent, goType = field, extent, cells.Type().Elem()
	case t.Undirected():
		f.role = undirected
	case t.Role() == store.RoleManyToMany:
		f.role = manyToMany
	case t.Role() == store.RoleOneToMany:
		f.role = oneToMany
	case t.Role() == store.RoleResource:
		f.role = resource
	default:
		f.role = component
	}
	var err error
	if f.codec, err = wire.NewCodec(goType); err != nil {
		return f, f.fault(err)
	}
	f.shape = f.codec.Shape
	return f, nil
}

// fault says which type err is about.
func (f *form) fault(err error) error { return fmt.Errorf("%v %q: %w", f.role, f.name, err) }

// contents returns the parts of a field, as lattice.Inspect would if that allocated nothing.
func (f *form) contents() (lattice.Shape, reflect.Value) {
	value := f.typ.ReadOne(0).At(0)
	return *value.FieldByName("Shape").Addr().Interface().(*lattice.Shape), value.FieldByName("Cells")
}

// outdated reports whether the type has been uninstalled, or a load has given a field another shape.
func (f *form) outdated(w *store.World) bool {
	if w.Lookup(f.name) != f.typ {
		return true
	}
	if f.role != field {
		return false
	}
	extent, cells := f.contents()
	return extent != f.extent || cells.Len() != extent.Len()
}

// liveCells returns the world's cells of a field, or its resource as one cell.
func (f *form) liveCells() wire.Values {
	if f.role == resource {
		return f.codec.Values(f.typ.ReadOne(0).At(0), 1)
	}
	_, cells := f.contents()
	return f.codec.Values(cells.Index(0), cells.Len())
}
