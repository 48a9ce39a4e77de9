package core

import "slices"

// A route is the ready plan for one Change to the entities of one table.
type route struct {
	add, remove []*Type   // as they were given
	edge                  // keeps the columns that the Change does not name
	plain       bool      // it leads to another table, and no type is switched
	targets     []*column // for each added value; nil for a tag
	left        []*column // of the table that it leaves, which the Change names
}

// routes are those that a world has used since its tables or columns were last replaced.
type routes struct {
	recent [16]*route // by the top bits of their key
	byKey  map[uint64]*route
}

func (r *route) fits(from *Table, add []Value, remove []*Type) bool {
	if r == nil || r.from != from || len(r.add) != len(add) {
		return false
	}
	for i, t := range r.add {
		if t != add[i].typ {
			return false
		}
	}
	return slices.Equal(r.remove, remove)
}

// routeFor returns the route of a Change. It panics as CheckChange does.
func (w *World) routeFor(from *Table, add []Value, remove []*Type) *route {
	key := from.key
	for i := range add {
		w.Own(add[i].typ)
		key = 3*key + add[i].typ.key
	}
	for _, t := range remove {
		w.Own(t)
		key = 5*key + t.key
	}
	known := &w.tables.recipes.routes
	recent := &known.recent[key>>60]
	if (*recent).fits(from, add, remove) {
		return *recent
	}
	r := known.byKey[key]
	if !r.fits(from, add, remove) {
		r = w.newRoute(from, add, remove)
		// A program that makes up its changes must not fill memory with them.
		if known.byKey == nil || len(known.byKey) > 16*len(w.tables.all)+256 {
			known.byKey = make(map[uint64]*route)
		}
		known.byKey[key] = r
	}
	*recent = r
	return r
}

func (w *World) newRoute(from *Table, add []Value, remove []*Type) *route {
	w.CheckChange(add, remove)
	r := &route{remove: slices.Clone(remove)}
	for i := range add {
		r.add = append(r.add, add[i].typ)
	}
	named := slices.Concat(r.add, r.remove)
	unnamed := slices.DeleteFunc(slices.Clone(from.types), func(t *Type) bool { return slices.Contains(named, t) })
	r.from, r.to = from, w.TableFor(append(unnamed, r.add...))
	r.plain = r.to != from && !slices.ContainsFunc(named, (*Type).Switched)
	for _, t := range r.add {
		r.targets = append(r.targets, t.place(r.to.id).column)
	}
	for i := range from.columns {
		if c := &from.columns[i]; slices.Contains(named, c.typ) {
			r.left = append(r.left, c)
		} else {
			r.kept = append(r.kept, pairOf(c, r.to))
		}
	}
	return r
}

// follow moves the entity of a slot along a plain route between tables that are not special.
// The values may lie in the table that it leaves, so they are copied first.
func (w *World) follow(s *Slot, r *route, add []Value) {
	r.to.reserve(1)
	for i, c := range r.targets {
		if c != nil {
			c.typ.layout.Copy(c.at(r.to.Len()), add[i].address())
		}
	}
	row, last := int(s.Row), r.from.Len()-1
	for _, c := range r.left {
		c.fillHole(row, last)
	}
	w.migrate(s, &r.edge)
}
