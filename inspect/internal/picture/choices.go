package picture

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/internal/gotype"
	"github.com/swath-ecs/swath/internal/suggest"
	"github.com/swath-ecs/swath/lattice"
	"github.com/swath-ecs/swath/store"
)

// Choices are what can be drawn of a world, with the likeliest first.
type Choices struct {
	Positions []Choice `json:"positions"`
	Colours   []Choice `json:"colours"`
	Lattices  []Choice `json:"lattices"`
}

// A Choice is a place or a measure within a component, or a measure of a lattice's cells.
type Choice struct {
	ID    string `json:"id"`
	Kind  Kind   `json:"kind,omitempty"`
	Axes  int    `json:"axes,omitempty"`  // of a position
	Shape []int  `json:"shape,omitempty"` // of a board or a lattice: width, height and depth

	typ     *store.Type
	parts   []number // of a position
	measure Measure
}

// ChoicesOf looks through the types of a world.
func ChoicesOf(w store.View) Choices {
	all := Choices{[]Choice{}, []Choice{}, []Choice{}}
	for _, t := range w.Components() {
		all.Positions, all.Colours = append(all.Positions, positionsIn(t)...), append(all.Colours, coloursIn(t)...)
	}
	for _, t := range w.Resources() {
		all.Lattices = append(all.Lattices, layersIn(t)...)
	}
	slices.SortStableFunc(all.Positions, preferring("pos", "place", "loc", "home", "cell", "trans"))
	return all
}

func positionsIn(t *store.Type) (all []Choice) {
	if t.Role() != store.RoleComponent {
		return nil
	}
	if shape, ok := lattice.InspectBoard(t); ok {
		cell := number{gotype.Of(t.GoType()), 0}
		return []Choice{{ID: t.Name(), Axes: 2, Shape: sides(shape), typ: t, parts: []number{cell}}}
	}
	for _, v := range surveyOf(t.GoType()).vectors {
		all = append(all, Choice{ID: ID(t.Name(), v.path), Axes: len(v.parts), typ: t, parts: v.parts})
	}
	return all
}

func coloursIn(t *store.Type) []Choice {
	if t.Role() != store.RoleComponent {
		return nil
	}
	if t.GoType().Size() == 0 {
		// A tag has no parts, and measures 1 where it is present.
		return []Choice{{ID: t.Name(), Kind: Integer, typ: t, measure: Measure{Kind: Integer}}}
	}
	return measured(t, t.GoType(), nil)
}

func layersIn(t *store.Type) []Choice {
	shape, cells, ok := lattice.Inspect(t)
	if !ok {
		return nil
	}
	return measured(t, cells.Type().Elem(), sides(shape))
}

func measured(t *store.Type, values reflect.Type, shape []int) (all []Choice) {
	for _, m := range measuresOf(values) {
		all = append(all, Choice{ID: ID(t.Name(), m.Path), Kind: m.Kind, Shape: shape, typ: t, measure: m})
	}
	return all
}

func sides(s lattice.Shape) []int { return []int{s.Width, s.Height, max(s.Depth, 1)} }

// choose returns the choice with that ID, among those that within finds in its type.
func choose(w store.View, what, id string, within func(*store.Type) []Choice) (Choice, error) {
	name, _, _ := strings.Cut(id, " ")
	var ids []string
	if t := w.Lookup(name); t != nil {
		for _, c := range within(t) {
			if c.ID == id {
				return c, nil
			}
			ids = append(ids, c.ID)
		}
	}
	return Choice{}, fmt.Errorf("%q is no %s that api/world lists%s", id, what, suggest.Hint(id, ids))
}
