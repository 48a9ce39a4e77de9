package core

import "slices"

// A recipe is the ready plan for spawning from values that come in one order.
type recipe struct {
	table *Table
	parts []recipePart

	// See recipe_unsafe.go.
	inline     []inlinePart
	inlineRows int
	version    uint64      // the world's, when those were right
	discard    inlineValue // takes the values of tags
}

type recipePart struct {
	typ    *Type
	column *column // nil for a tag, and for a switched type
}

// recipes are those that a world has used since its tables or columns were last replaced.
type recipes struct {
	last   *recipe
	recent [16]*recipe // by the top bits of their key
	byKey  map[uint64][]*recipe
	routes routes
}

func (r *recipe) fits(values []Value) bool {
	if r == nil || len(r.parts) != len(values) {
		return false
	}
	for i := range r.parts {
		if r.parts[i].typ != values[i].typ {
			return false
		}
	}
	return true
}

// recipeFor returns the recipe for an entity with these components.
func (w *World) recipeFor(values []Value) *recipe {
	var key uint64
	for i := range values {
		w.Own(values[i].typ)
		key = 3*key + values[i].typ.key
	}
	known := &w.tables.recipes
	recent := &known.recent[key>>60]
	if !(*recent).fits(values) {
		i := slices.IndexFunc(known.byKey[key], func(r *recipe) bool { return r.fits(values) })
		if i >= 0 {
			*recent = known.byKey[key][i]
		} else {
			*recent = w.newRecipe(key, values)
		}
	}
	known.last = *recent
	return known.last
}

func (w *World) newRecipe(key uint64, values []Value) *recipe {
	types := make([]*Type, len(values))
	for i := range values {
		types[i] = values[i].typ
	}
	r := &recipe{table: w.TableFor(types), parts: make([]recipePart, len(types)), inline: make([]inlinePart, len(types))}
	for i, t := range types {
		if r.parts[i].typ = t; !t.switched {
			r.parts[i].column = t.place(r.table.id).column
		}
	}
	// A program that shuffles its values must not fill memory with their orders.
	known := &w.tables.recipes
	if known.byKey == nil || len(known.byKey) > 4*len(w.tables.all)+64 {
		known.byKey = make(map[uint64][]*recipe)
	}
	known.byKey[key] = append(known.byKey[key], r)
	return r
}
