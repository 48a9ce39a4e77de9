package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/internal/compare"
	"github.com/swath-ecs/swath/store"
)

// A table is the entities that have one set of components, in the order of their rows.
type table struct {
	components string
	entities   []store.Entity
}

func tablesOf(w *store.World) (tables []table) {
	all := make([]store.Entity, 0, w.Len())
	for rows := range w.View().Query(store.IncludeDisabled()).Tables() {
		all = append(all, rows.Entities()...)
	}
	for _, info := range w.TableInfos() {
		tables = append(tables, table{listNames(info.Components), all[:info.Len]})
		all = all[info.Len:]
	}
	return tables
}

func listNames(types []*store.Type) string {
	var names []string
	for _, t := range types {
		if !t.Transient() {
			names = append(names, t.Name())
		}
	}
	return "{" + strings.Join(names, ", ") + "}"
}

// inOrder returns the entities of the tables that pass a test, by index.
func inOrder(tables []table, wanted func(store.Entity) bool) (entities []store.Entity) {
	for _, t := range tables {
		for _, e := range t.entities {
			if wanted(e) {
				entities = append(entities, e)
			}
		}
	}
	slices.SortFunc(entities, byIndex)
	return entities
}

func byIndex(a, b store.Entity) int {
	return cmp.Or(cmp.Compare(a.Index(), b.Index()), cmp.Compare(a, b))
}

func (d *differ) compareEntities(a, b []table) {
	inOne := func(e store.Entity) bool { return d.a.Alive(e) != d.b.Alive(e) }
	for _, e := range inOrder(slices.Concat(a, b), inOne) {
		if d.admits(string(KindEntity)) {
			d.list(Difference{Kind: KindEntity, Entity: e, A: outline(d.a, e), B: outline(d.b, e)})
		}
	}
	toggled := func(e store.Entity) bool { return d.b.Alive(e) && d.a.Enabled(e) != d.b.Enabled(e) }
	for _, e := range inOrder(a, toggled) {
		d.add(Difference{Kind: KindEnabled, Entity: e, A: state(d.a, e), B: state(d.b, e)})
	}
}

func outline(w *store.World, e store.Entity) string {
	if !w.Alive(e) {
		return Absent
	}
	return compare.Cut(listNames(w.ComponentsOf(e)))
}

func state(w *store.World, e store.Entity) string {
	if w.Enabled(e) {
		return "enabled"
	}
	return "disabled"
}

// compareOrder reports, for each table, where the entities that it has in both worlds first part ways.
func (d *differ) compareOrder(a, b []table) {
	partners := make(map[string][]store.Entity, len(b))
	for _, t := range b {
		partners[t.components] = t.entities
	}
	for _, t := range a {
		rowsA, rowsB := t.entities, partners[t.components]
		if slices.Equal(rowsA, rowsB) {
			continue
		}
		inA, inB := slices.Sorted(slices.Values(rowsA)), slices.Sorted(slices.Values(rowsB))
		i, j := nextAmong(rowsA, 0, inB), nextAmong(rowsB, 0, inA)
		for i < len(rowsA) && rowsA[i] == rowsB[j] {
			i, j = nextAmong(rowsA, i+1, inB), nextAmong(rowsB, j+1, inA)
		}
		if i < len(rowsA) {
			d.add(Difference{
				Kind: KindOrder, Field: compare.Cut(t.components),
				A: fmt.Sprintf("%v in row %d", rowsA[i], i), B: fmt.Sprintf("%v in row %d", rowsB[j], j),
			})
		}
	}
}

// nextAmong returns the first row from one on whose entity is among the sorted, or the number of rows.
func nextAmong(rows []store.Entity, from int, sorted []store.Entity) int {
	for ; from < len(rows); from++ {
		if _, found := slices.BinarySearch(sorted, rows[from]); found {
			break
		}
	}
	return from
}
