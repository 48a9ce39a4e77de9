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
	byRow                   bool // a switched type is among the deciders
}

// Add adds a term about types of w.
func (f *Filter) Add(w *World, term Term) {
	for _, t := range term.types {
		w.Own(t)
		if t.Is(Resource) {
			panic(fmt.Sprintf("store: %q is a resource; queries take components", t.name))
		}
		f.byRow = f.byRow || t.switched && term.kind != Optional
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

func (f *Filter) names(t *Type) bool {
	return slices.Contains(f.with, t) || slices.Contains(f.without, t) || f.MayLack(t)
}

func (f *Filter) namesNone() bool {
	return len(f.with)+len(f.without)+len(f.optional)+len(f.anyOf) == 0
}

// Deciders returns the types whose presence decides a match.
func (f *Filter) Deciders() []*Type {
	return slices.Concat(f.with, f.without, slices.Concat(f.anyOf...))
}

// Disjoint reports whether one filter needs a type that the other excludes.
// Filters that are disjoint in subtler ways are taken to overlap.
func (f *Filter) Disjoint(g *Filter) bool { return f.excludes(g, true) || g.excludes(f, true) }

// Apart is Disjoint for filters that do not even share a table.
func (f *Filter) Apart(g *Filter) bool { return f.excludes(g, false) || g.excludes(f, false) }

func (f *Filter) excludes(g *Filter, switchedToo bool) bool {
	return slices.ContainsFunc(g.with, func(t *Type) bool { return (switchedToo || !t.switched) && slices.Contains(f.without, t) })
}

// MatchesTable reports whether rows of the table may satisfy the filter, given the right switched types.
func (f *Filter) MatchesTable(table *Table) bool {
	return f.matches(func(t *Type) bool { return t.In(table) && !t.switched || t.switched && !slices.Contains(f.without, t) })
}

// selected returns a bit for each row of a block that satisfies the filter, in a table that matches.
func (f *Filter) selected(table *Table, b int) uint64 {
	word := ^uint64(0)
	if !f.includeDisabled {
		word &^= table.disabled.block(b)
	}
	if !f.byRow {
		return word
	}
	for _, t := range f.with {
		if t.switched {
			word &= t.Block(table, b)
		}
	}
	for _, t := range f.without {
		word &^= t.Block(table, b)
	}
	for _, types := range f.anyOf {
		var some uint64
		for _, t := range types {
			some |= t.Block(table, b)
		}
		word &= some
	}
	return word
}

// selects reports whether a row of a table that matches satisfies the filter.
func (f *Filter) selects(table *Table, row int) bool {
	if !f.byRow {
		return f.includeDisabled || !table.Disabled(row)
	}
	return f.selected(table, row/BlockRows)>>(row%BlockRows)&1 != 0
}

// flippedSince reports whether a row of the block may have gained or lost a decider after the tick.
func (f *Filter) flippedSince(table *Table, b int, tick Tick) bool {
	anyFlipped := func(types []*Type) bool {
		return slices.ContainsFunc(types, func(t *Type) bool {
			s := t.place(table.id).sw
			return t.shrunk > tick || s != nil && s.flipped[b] > tick
		})
	}
	return anyFlipped(f.with) || anyFlipped(f.without) || slices.ContainsFunc(f.anyOf, anyFlipped)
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
	return table != nil && f.MatchesTable(table) && f.selects(table, row)
}

func (f *Filter) matchesTypes(types []*Type, disabled bool) bool {
	return (f.includeDisabled || !disabled) && f.matches(func(t *Type) bool { return slices.Contains(types, t) })
}
