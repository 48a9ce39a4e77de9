package modeltest

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/swath-ecs/swath/store"
)

func equal[T comparable](m *machine, what string, got, want T) {
	if got != want {
		m.t.Helper()
		m.t.Fatalf("%s = %v, want %v", what, got, want)
	}
}

func same[T comparable](m *machine, what string, got, want []T) {
	if !slices.Equal(got, want) {
		m.t.Helper()
		m.t.Fatalf("%s = %v, want %v", what, got, want)
	}
}

// read builds a model from the world.
func (m *machine) read() model {
	read := newModel()
	read.score = m.score.Get()
	for e := range m.all.Entities() {
		r := record{tag: m.tag.Has(e), disabled: !m.w.Enabled(e)}
		r.num, _ = m.num.Get(e)
		r.badge, _ = m.badge.Get(e)
		if n, ok := m.note.Get(e); ok {
			r.text = *n.text
		}
		for policy := range m.one {
			r.targets[policy], _ = m.one[policy].Reader().Get(e)
			for target := range m.many[policy].TargetsOf(e) {
				read.edges[edge{e, target, policy}] = true
			}
		}
		read.records[e] = r
	}
	m.readLayers(&read)
	return read
}

func (m *machine) verify() {
	got := m.read()
	if !maps.Equal(got.records, m.records) || !maps.Equal(got.edges, m.edges) || got.score != m.model.score ||
		!maps.Equal(got.roads, m.roads) || got.cells != m.cells {
		m.t.Fatalf("the world is\n%v\nwant\n%v", got, m.model)
	}
	equal(m, "Len", m.w.Len(), len(m.records))
	equal(m, "Stats.Disabled", m.w.Stats().Disabled, len(m.selected(func(r record) bool { return r.disabled })))
	for _, e := range m.handles {
		equal(m, "Alive", m.w.Alive(e), m.alive(e))
	}
	same(m, "tagged", sorted(slices.Collect(m.tagged.Entities())), m.selected(isTagged))
	equal(m, "numbered.Len", m.numbered.Len(), len(m.selected(isNumbered)))
	m.verifyChanges()
	m.verifyReach()
	m.verifyIndexes()
	m.verifyRelations()
	m.verifyLayers()
}

func (m *machine) verifyChanges() {
	equal(m, "census", m.census.Get(), len(m.records))
	same(m, "hooked", sorted(slices.Collect(maps.Keys(m.hooked))), m.selected(func(r record) bool { return r.text != "" }))

	added, removed := m.tracker.Drain()
	for _, e := range removed {
		equal(m, "removed entity was known", m.tracked[e], true)
		delete(m.tracked, e)
	}
	for _, e := range added {
		equal(m, "added entity was known", m.tracked[e], false)
		m.tracked[e] = true
	}
	same(m, "tracked", sorted(slices.Collect(maps.Keys(m.tracked))), m.selected(func(r record) bool { return r.num != 0 }))

	changed := map[store.Entity]bool{}
	for rows := range m.numbered.Tables() {
		for part := range rows.Changed(m.num, m.mark) {
			for _, e := range part.Entities() {
				changed[e] = true
			}
		}
	}
	for _, e := range m.selected(isNumbered) {
		if m.records[e].num != m.marked.records[e].num && !changed[e] {
			m.t.Fatalf("Changed misses %v", e)
		}
	}
	m.mark, m.marked = m.w.Mark(), m.clone()
}

func (m *machine) verifyIndexes() {
	for key := range int32(3) {
		want := m.selected(func(r record) bool { return isNumbered(r) && r.num%3 == key })
		same(m, "by remainder", slices.Collect(m.byRemainder.Lookup(key)), want)
		equal(m, "Count", m.byRemainder.Count(key), len(want))
	}
	for _, key := range []byte("abc") {
		same(m, "by letter", slices.Collect(m.byLetter.Lookup(key)),
			m.selected(func(r record) bool { return !r.disabled && strings.IndexByte(r.text, key) >= 0 }))
	}
	equal(m, "Check fails", m.byBadge.Check() != nil, m.hasDuplicateBadge())

	want := m.selected(func(r record) bool { return isTagged(r) && r.num >= 3 && r.num < 12 })
	slices.SortStableFunc(want, func(a, b store.Entity) int { return cmp.Compare(m.records[a].num, m.records[b].num) })
	var got []store.Entity
	for _, e := range m.inOrder.Range(3, 12) {
		got = append(got, e)
	}
	same(m, "Range", got, want)
}

func (m *machine) verifyRelations() {
	for policy, one := range m.one {
		children, sources := map[store.Entity][]store.Entity{}, map[store.Entity][]store.Entity{}
		linked := m.selected(func(r record) bool { return r.targets[policy] != 0 })
		for _, e := range linked {
			target := m.records[e].targets[policy]
			children[target] = append(children[target], e)
		}
		for l := range m.edges {
			if l.policy == policy {
				sources[l.target] = append(sources[l.target], l.source)
			}
		}
		for _, e := range m.handles {
			same(m, "one-to-many sources", slices.Collect(one.SourcesOf(e)), children[e])
			same(m, "many-to-many sources", slices.Collect(m.many[policy].SourcesOf(e)), sorted(sources[e]))
		}
		var walked []store.Entity
		for source, target := range one.ParentsFirst() {
			if m.records[target].targets[policy] != 0 && !slices.Contains(walked, target) && !m.onCycle(source, policy) {
				m.t.Fatalf("%v comes before its target %v", source, target)
			}
			walked = append(walked, source)
		}
		same(m, "ParentsFirst", sorted(walked), linked)
	}
}

func (m *machine) onCycle(start store.Entity, policy int) bool {
	e := start
	for range m.records {
		if e = m.records[e].targets[policy]; e == start {
			return true
		}
	}
	return false
}
