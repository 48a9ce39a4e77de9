package core

import (
	"fmt"
	"slices"
)

// A TermKind says how a term uses its types.
type TermKind uint8

// The kinds of term.
const (
	With TermKind = iota
	Without
	Optional
	AnyOf
	IncludeDisabled
)

// Term is one condition of a query.
type Term struct {
	kind  TermKind
	types []*Type
}

// NewTerm returns a term.
func NewTerm(kind TermKind, types ...*Type) Term { return Term{kind, types} }

// Filter is a conjunction of terms.
type Filter struct {
	with, without, optional []*Type
	anyOf                   [][]*Type
	includeDisabled         bool
}

// Add adds a term about types of w.
func (f *Filter) Add(w *World, term Term) {
	for _, t := range term.types {
		w.Own(t)
		if t.Is(Resource) {
			panic(fmt.Sprintf("store: %q is a resource; queries take components", t.name))
		}
	}
	switch term.kind {
	case With:
		f.with = append(f.with, term.types...)
	case Without:
		f.without = append(f.without, term.types...)
	case Optional:
		f.optional = append(f.optional, term.types...)
	case AnyOf:
		f.anyOf = append(f.anyOf, term.types)
	case IncludeDisabled:
		f.includeDisabled = true
	}
	for _, t := range f.with {
		if slices.Contains(f.without, t) {
			panic(fmt.Sprintf("store: a query both needs and excludes %q, so it can match nothing", t.name))
		}
	}
}

// MayLack reports whether the filter names t as optional or as an alternative.
func (f *Filter) MayLack(t *Type) bool {
	return slices.Contains(f.optional, t) ||
		slices.ContainsFunc(f.anyOf, func(types []*Type) bool { return slices.Contains(types, t) })
}

// Deciders returns the types whose presence decides a match.
func (f *Filter) Deciders() []*Type {
	return slices.Concat(f.with, f.without, slices.Concat(f.anyOf...))
}

// Disjoint reports whether one filter needs a type that the other excludes.
// Filters that are disjoint in subtler ways are taken to overlap.
func (f *Filter) Disjoint(g *Filter) bool {
	excludes := func(f, g *Filter) bool {
		return slices.ContainsFunc(f.with, func(t *Type) bool { return slices.Contains(g.without, t) })
	}
	return excludes(f, g) || excludes(g, f)
}

// MatchesTable reports whether the table's components satisfy the filter.
func (f *Filter) MatchesTable(table *Table) bool {
	return f.matches(func(t *Type) bool { return t.In(table) })
}

func (f *Filter) matches(has func(*Type) bool) bool {
	for _, t := range f.with {
		if !has(t) {
			return false
		}
	}
	for _, types := range f.anyOf {
		if !slices.ContainsFunc(types, has) {
			return false
		}
	}
	return !slices.ContainsFunc(f.without, has)
}

// Matches reports whether e is alive in w and satisfies the filter.
func (f *Filter) Matches(w *World, e Entity) bool {
	table, row := w.TableOf(e)
	return table != nil && (f.includeDisabled || !table.Disabled(row)) && f.MatchesTable(table)
}

func (f *Filter) matchesTypes(types []*Type, disabled bool) bool {
	return (f.includeDisabled || !disabled) && f.matches(func(t *Type) bool { return slices.Contains(types, t) })
}
