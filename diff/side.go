package diff

import (
	"reflect"
	"slices"

	"github.com/swath-ecs/swath/internal/compare"
	"github.com/swath-ecs/swath/internal/gotype"
	"github.com/swath-ecs/swath/store"
)

// A side is all that one world has of one type.
type side struct {
	world *store.World
	typ   *store.Type // nil if the world lacks it
	kind  Kind        // of its differences
	sum   uint64

	// These are filled by read.
	items  []item       // in order
	values gotype.Value // a slice
}

// An item is a resource, an entity's component or a link.
type item struct {
	entity, target store.Entity
	value          int // its place among the values
}

func compareItems(a, b item) int {
	if a.entity != b.entity {
		return byIndex(a.entity, b.entity)
	}
	return byIndex(a.target, b.target)
}

func newSide(w *store.World, t *store.Type) *side {
	s := &side{world: w, typ: t}
	if t == nil {
		return s
	}
	// The role of an unregistered type shows only in what it holds.
	s.kind, s.sum = KindComponent, t.Checksum()
	switch {
	case t.ReadOne(0).Len() > 0:
		s.kind = KindResource
	case t.Role() == store.RoleManyToMany, s.unregistered() && t.LinkValues().Len() > 0:
		s.kind = KindLink
	}
	return s
}

func (s *side) unregistered() bool { return s.typ.Role() == store.RoleUnregistered }

// read lists the items and copies their values.
func (s *side) read() {
	var columns []store.Column
	switch s.kind {
	case KindResource:
		s.items, columns = []item{{}}, append(columns, s.typ.ReadOne(0))
	case KindLink:
		for source, target := range s.typ.Links() {
			s.items = append(s.items, item{source, target, len(s.items)})
		}
		columns = append(columns, s.typ.LinkValues())
	case KindComponent:
		owners := s.world.View().Query(store.With(s.typ), store.IncludeDisabled())
		s.items = make([]item, 0, owners.Len())
		for rows := range owners.Tables() {
			for _, e := range rows.Entities() {
				s.items = append(s.items, item{entity: e, value: len(s.items)})
			}
			columns = append(columns, s.typ.Read(rows))
		}
	}
	if len(s.items) > 0 {
		slices.SortFunc(s.items, compareItems)
		s.values = variable(join(columns, len(s.items)))
	}
}

// join returns the n values of some columns as one slice. If they cannot be decoded, it has their saved bytes.
func join(columns []store.Column, n int) (all reflect.Value) {
	for i, column := range columns {
		values, err := column.Decode()
		switch {
		case err != nil:
			return savedBytes(columns)
		case len(columns) == 1:
			return values
		case i == 0:
			all = reflect.MakeSlice(values.Type(), 0, n)
		}
		all = reflect.AppendSlice(all, values)
	}
	return all
}

func savedBytes(columns []store.Column) reflect.Value {
	var all []struct{ SavedBytes []byte }
	for _, column := range columns {
		for i := range column.Len() {
			all = append(all, struct{ SavedBytes []byte }{column.At(i).Bytes()})
		}
	}
	return reflect.ValueOf(all)
}

// variable returns a variable that holds v.
func variable(v reflect.Value) gotype.Value {
	p := reflect.New(v.Type())
	p.Elem().Set(v)
	return gotype.VariableOf(p.Elem())
}

// describe says how the type is registered.
func (s *side) describe() string {
	goType := s.typ.GoType()
	if s.values.Type != nil {
		goType = s.values.Elem.Go
	}
	text := string(s.kind) + " " + goType.String()
	switch {
	case s.typ.Switchable():
		text = "switchable " + text
	case s.typ.Undirected():
		text = "undirected " + text
	}
	return compare.Cut(text)
}
