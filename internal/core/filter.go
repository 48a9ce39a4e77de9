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
	incurious               bool  // see selection.go
	byRow                   bool  // a switched type is among the deciders
	only                    *Type // that type, if it is needed and there is no other
}

// Add adds a term about types of w.
func (f *Filter) Add(w *World, term Term) {
	for _, t := range term.types {
		w.Own(t)
		if t.Is(Resource) {
			panic(fmt.Sprintf("store: %q is a resource; queries take components", t.name))
		}
		if t.switched && term.kind != Optional {
			if term.kind == With && (!f.byRow || f.only == t) {
				f.only = t
			} else {
				f.only = nil
			}
			f.byRow = true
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

// selection returns a bit for each row in [lo, hi) that satisfies the filter, in a table that
// matches. The first bit is that of the first row of lo's block. The result is read-only, and may be in room.
func (f *Filter) selection(table *Table, lo, hi int, room []uint64) []uint64 {
	first, end := lo/BlockRows, BlocksIn(hi)
	hidesRows := table.HasDisabled() && !f.includeDisabled
	if f.only != nil && !hidesRows && lo%BlockRows == 0 && (hi%BlockRows == 0 || hi == table.Len()) {
		if s := f.only.place(table.id).sw; s != nil {
			return s.on.words[first:end]
		}
	}
	words := room[:end-first]
	for i := range words {
		words[i] = ^uint64(0)
	}
	words[0] = Within(first, lo, hi)
	words[len(words)-1] &= Within(end-1, lo, hi)
	if hidesRows {
		exclude(words, table.disabled.words[first:])
	}
	if f.byRow {
		f.applySwitches(table, first, words)
	}
	return words
}

func exclude(words, unwanted []uint64) {
	for i, word := range unwanted[:len(words)] {
		words[i] &^= word
	}
}

func (f *Filter) applySwitches(table *Table, first int, words []uint64) {
	for _, t := range f.with {
		if s := t.place(table.id).sw; s != nil {
			for i, word := range s.on.words[first:][:len(words)] {
				words[i] &= word
			}
		} else if t.switched {
			clear(words)
		}
	}
	for _, t := range f.without {
		if s := t.place(table.id).sw; s != nil {
			exclude(words, s.on.words[first:])
		}
	}
	for _, types := range f.anyOf {
		for i := range words {
			var some uint64
			for _, t := range types {
				some |= t.Block(table, first+i)
			}
			words[i] &= some
		}
	}
}

// selects reports whether a row of a table that matches satisfies the filter.
func (f *Filter) selects(table *Table, row int) bool {
	if !f.byRow {
		return f.includeDisabled || !table.Disabled(row)
	}
	var room [1]uint64
	return f.selection(table, row, row+1, room[:])[0] != 0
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
