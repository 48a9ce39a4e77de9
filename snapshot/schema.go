package snapshot

import (
	"encoding/binary"
	"fmt"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/internal/wire"
)

// A role is what a name stands for. It is written to files.
type role uint8

const (
	component role = iota + 1
	resource
	oneToMany
	manyToMany
	switchable // since version 2
	undirected // likewise
)

var roleTraits = [...]core.Traits{
	resource:   core.Resource,
	oneToMany:  core.Managed,
	manyToMany: core.Managed | core.Linked,
	switchable: core.Switchable,
	undirected: core.Managed | core.Linked | core.Undirected,
}

func roleOf(t *core.Type) role {
	switch {
	case t.Is(core.Resource):
		return resource
	case t.Is(core.Undirected):
		return undirected
	case t.Is(core.Linked):
		return manyToMany
	case t.Is(core.Managed):
		return oneToMany
	case t.Is(core.Switchable):
		return switchable
	}
	return component
}

func (r role) String() string {
	if r == undirected {
		return "two-way graph"
	}
	return roleTraits[r].Role()
}

func (r role) linked() bool { return r == manyToMany || r == undirected }

func (r role) inTables() bool { return r == component || r == oneToMany }

// A declaration is an entry of a file's schema.
type declaration struct {
	name  string
	role  role
	shape *wire.Shape
}

// valued reports whether d is of links that have values.
func (d *declaration) valued() bool {
	size, _ := d.shape.Size()
	return d.role.linked() && size > 0
}

func (d *declaration) needsVersion2() bool { return d.role >= switchable || d.valued() }

// fault says which declaration err is about.
func (d *declaration) fault(err error) error { return fmt.Errorf("%v %q: %w", d.role, d.name, err) }

func (d *declaration) append(b []byte, marked bool) []byte {
	return d.shape.Append(append(wire.AppendText(b, d.name), byte(d.role)), marked)
}

// declare describes a registered type.
func declare(t *core.Type) (declaration, error) {
	d := declaration{name: t.Name(), role: roleOf(t)}
	var err error
	if d.shape, err = wire.ShapeOf(t.Layout().GoType()); err != nil {
		return d, d.refusal(err)
	}
	return d, nil
}

func (d *declaration) refusal(err error) error {
	return d.fault(fmt.Errorf("%w; change the type, or register it as store.Transient", err))
}

func parseSchema(data []byte, version int) ([]declaration, error) {
	r := wire.NewReader(data)
	var schema []declaration
	for n := r.Count(6); n > 0; n-- {
		d := declaration{name: r.Text(), role: role(r.Uint(1)), shape: r.Shape()}
		if r.Err() != nil {
			break
		}
		_, fixed := d.shape.Size()
		switch {
		case !core.ValidName(d.name) || len(schema) > 0 && d.name <= schema[len(schema)-1].name:
			return nil, corrupt("the name %q is invalid or out of order", d.name)
		case d.role < component || d.role > undirected,
			d.role == oneToMany && !d.shape.IsEntity(), d.role.linked() && !fixed:
			return nil, corrupt("%q of type %v cannot have role %d", d.name, d.shape, d.role)
		case version < 2 && (d.shape.Marked() || d.needsVersion2()):
			return nil, corrupt("%q needs version 2 of the format", d.name)
		}
		schema = append(schema, d)
	}
	if err := r.End(); err != nil {
		return nil, corrupt("schema: %w", err)
	}
	return schema, nil
}

// tableKey identifies a table by its indexes into the schema. Keys sort as
// tables are walked.
func tableKey(types []int) string {
	var key []byte
	for _, i := range types {
		key = binary.BigEndian.AppendUint32(key, uint32(i))
	}
	return string(key)
}
