// Package modeltest drives the store, its layers and the scheduler with random
// operations, and compares them with a model made of plain maps.
package modeltest

import (
	"maps"
	"slices"

	"github.com/swath-ecs/swath/internal/core"
	"github.com/swath-ecs/swath/lattice"
	"github.com/swath-ecs/swath/store"
)

// A record is what the model knows of one entity. Zero stands for an absent
// component, so no value in the world is zero.
type record struct {
	num      int32
	text     string
	badge    int16
	tag      bool
	disabled bool
	targets  [2]store.Entity // by policy
	home     lattice.Cell    // plus one
}

// An edge is a many-to-many link.
type edge struct {
	source, target store.Entity
	policy         int
}

// The policies, which index the relations.
const (
	unlink = iota
	cascade
)

type model struct {
	records map[store.Entity]record
	edges   map[edge]bool
	score   int
	roads   map[road]int16
	cells   [cellCount]int8
}

func newModel() model {
	return model{records: map[store.Entity]record{}, edges: map[edge]bool{}, roads: map[road]int16{}}
}

func (m *model) clone() model {
	return model{maps.Clone(m.records), maps.Clone(m.edges), m.score, maps.Clone(m.roads), m.cells}
}

func (m *model) alive(e store.Entity) bool {
	_, ok := m.records[e]
	return ok
}

// edit changes a living entity and reports whether it is one.
func (m *model) edit(e store.Entity, f func(*record)) bool {
	r, ok := m.records[e]
	if ok {
		f(&r)
		m.records[e] = r
	}
	return ok
}

// selected returns the entities that keep accepts, in order.
func (m *model) selected(keep func(record) bool) []store.Entity {
	var found []store.Entity
	for e, r := range m.records {
		if keep(r) {
			found = append(found, e)
		}
	}
	return sorted(found)
}

func sorted(entities []store.Entity) []store.Entity {
	slices.SortFunc(entities, core.CompareEntities)
	return entities
}

// settle applies the policies until no link has a dead end.
func (m *model) settle() {
	for before := -1; before != len(m.records); {
		before = len(m.records)
		for e, r := range m.records {
			if r.targets[cascade] != 0 && !m.alive(r.targets[cascade]) {
				delete(m.records, e)
			} else if !m.alive(r.targets[unlink]) {
				m.edit(e, func(r *record) { r.targets[unlink] = 0 })
			}
		}
		for l := range m.edges {
			if !m.alive(l.target) && l.policy == cascade {
				delete(m.records, l.source)
			}
			if !m.alive(l.source) || !m.alive(l.target) {
				delete(m.edges, l)
			}
		}
	}
	maps.DeleteFunc(m.roads, func(r road, _ int16) bool { return !m.alive(r.from) || !m.alive(r.to) })
}

func (m *model) hasDuplicateBadge() bool {
	seen := map[int16]bool{}
	for _, r := range m.records {
		if r.badge != 0 && !r.disabled {
			if seen[r.badge] {
				return true
			}
			seen[r.badge] = true
		}
	}
	return false
}

func isTagged(r record) bool   { return r.tag && !r.disabled }
func isNumbered(r record) bool { return r.num != 0 && !r.disabled }
