package store

import (
	"iter"

	"github.com/swath-ecs/swath/internal/core"
)

// A Term is one condition of a query.
type Term core.Term

// With selects entities that have all the components.
func With(components ...AnyComponent) Term { return newTerm(core.With, components) }

// Without selects entities that have none of the components.
func Without(components ...AnyComponent) Term { return newTerm(core.Without, components) }

// AnyOf selects entities that have at least one of the components. The column
// of one that a table lacks reads as nil.
func AnyOf(components ...AnyComponent) Term { return newTerm(core.AnyOf, components) }

// Optional selects nothing, but lets the components' columns be asked for.
// The column of one that a table lacks reads as nil. A compiled kernel takes a
// scheduler.Optional instead.
func Optional(components ...AnyComponent) Term { return newTerm(core.Optional, components) }

// IncludeDisabled makes a query see disabled entities too.
func IncludeDisabled() Term { return newTerm(core.IncludeDisabled, nil) }

func newTerm(kind core.TermKind, components []AnyComponent) Term {
	return Term(core.NewTerm(kind, coreTypes(components)...))
}

// A Query selects the entities that satisfy all its terms. It caches its
// tables and keeps up with new ones, so make it once and keep it. It needs no
// closing.
type Query core.Query

// Query returns a query. Without terms it selects every enabled entity.
func (w *World) Query(terms ...Term) *Query { return newQuery(w.core(), terms, false) }

func newQuery(w *core.World, terms []Term, readOnly bool) *Query {
	var filter core.Filter
	for _, term := range terms {
		filter.Add(w, core.Term(term))
	}
	return (*Query)(w.NewQuery(filter, readOnly))
}

func (q *Query) core() *core.Query { return (*core.Query)(q) }

// Len returns the number of selected entities.
func (q *Query) Len() int { return q.core().Len() }

// Contains reports whether the query selects e.
func (q *Query) Contains(e Entity) bool { return q.core().Filter().Matches(q.core().World(), e) }

// Tables yields the selected rows of each table, with tables in the order of
// their sorted component names. Disabled entities, and components that are
// [Switchable] or [Transient], split a table into several runs. A structural
// change inside the loop panics.
func (q *Query) Tables() iter.Seq[Rows] {
	return func(yield func(Rows) bool) { q.core().WalkRows(core.RowsYield(yield)) }
}

// Entities yields each selected entity once, walking each table from its last
// row to its first. The loop may destroy or change its current entity, and may
// spawn; entities that it spawns or moves are not visited. Any other structural
// change panics, as does any but a spawn when such loops are nested.
func (q *Query) Entities() iter.Seq[Entity] {
	return func(yield func(Entity) bool) { q.core().WalkEntities(yield) }
}

// DestroyAll destroys the selected entities, a table at a time, and returns
// their number.
func (q *Query) DestroyAll() int { return q.core().DestroyAll("DestroyAll") }

// Rows is a run of rows in one table, valid until the next structural change.
// [Reader.Read] and [Component.Write] give its columns.
type Rows core.Rows

// Len returns the number of rows.
func (r Rows) Len() int { return core.Rows(r).Len() }

// Entities returns the entity of each row, which the caller must not change.
func (r Rows) Entities() []Entity { return core.Rows(r).Entities() }

// Has reports whether the rows have the component. It panics for a [Switchable]
// one that the query does not name, unless that names no component at all.
func (r Rows) Has(c AnyComponent) bool { return core.Rows(r).Has(c.Type().core()) }
