package modeltest

import (
	"slices"

	"github.com/swath-ecs/swath/store"
)

// change makes one random change to both the world and the model.
func (m *machine) change() {
	changes := []func(){
		m.spawn, m.spawn, m.spawnBatch, m.link, m.link, m.editOne, m.editOne, m.changeSeveral,
		m.destroy, m.cloneOne, m.unlink, m.editAll, m.writeInPlace, m.loop, m.sortRows,
		m.editRoads, m.editRoads, m.editLattice, m.editLattice, m.editTree,
	}
	changes[m.intn(len(changes))]()
	m.settle()
}

func (m *machine) number() int32 { return int32(1 + m.intn(9)) }

func (m *machine) values() (values []store.Value, r record) {
	parts := m.intn(64)
	if parts&1 != 0 {
		r.num = m.number()
		values = append(values, m.num.Of(r.num))
	}
	if r.tag = parts&2 != 0; r.tag {
		values = append(values, m.tag.Of(struct{}{}))
	}
	if parts&4 != 0 {
		r.text = m.text()
		values = append(values, m.note.Of(noteOf(r.text)))
	}
	for policy, one := range m.one {
		if parts&(8<<policy) != 0 && len(m.handles) > 0 {
			r.targets[policy] = m.pick()
			values = append(values, one.To(r.targets[policy]))
		}
	}
	return values, r
}

func (m *machine) text() string {
	return []string{"a", "ab", "bcb", "cab"}[m.intn(4)]
}

func (m *machine) born(e store.Entity, r record) {
	if e == 0 || slices.Contains(m.handles, e) {
		m.t.Fatalf("the handle %v is not new", e)
	}
	m.handles, m.records[e] = append(m.handles, e), r
}

func (m *machine) spawn() {
	values, r := m.values()
	m.born(m.w.Spawn(values...), r)
}

func (m *machine) spawnBatch() {
	r := record{num: m.number(), tag: true}
	rows := m.w.SpawnBatch([]int{2, 0, 5, 70}[m.intn(4)], m.num.Of(r.num), m.tag.Of(struct{}{}))
	target := m.pick()
	equal(m, "LinkAll", m.many[unlink].LinkAll(rows, target), m.alive(target))
	for _, e := range rows.Entities() {
		m.born(e, r)
		m.edges[edge{e, target, unlink}] = true
	}
}

func (m *machine) cloneOne() {
	e := m.pick()
	if r, alive := m.records[e]; alive {
		r.disabled = false
		m.born(m.w.Clone(e), r)
	} else {
		equal(m, "Clone of the dead", m.w.Clone(e), 0)
	}
}

func (m *machine) destroy() {
	e := m.pick()
	equal(m, "Destroy", m.w.Destroy(e), m.alive(e))
	delete(m.records, e)
}

func (m *machine) editOne() {
	e, n := m.pick(), m.number()
	r, alive := m.records[e]
	var got bool
	want := alive
	switch m.intn(12) {
	case 0:
		got, r.num = m.num.Add(e, n), n
	case 1:
		got, r.tag = m.tag.Add(e, struct{}{}), true
	case 2:
		r.text = m.text()
		got = m.note.Add(e, noteOf(r.text))
	case 3:
		r.badge = int16(n%4 + 1)
		got = m.badge.Add(e, r.badge)
	case 4:
		got, want, r.num = m.num.Remove(e), r.num != 0, 0
	case 5:
		got, want, r.tag = m.tag.Remove(e), r.tag, false
	case 6:
		got, want, r.text = m.note.Remove(e), r.text != "", ""
	case 7:
		got, r.disabled = m.w.Disable(e), true
	case 8:
		got, r.disabled = m.w.Enable(e), false
	case 9:
		if got, want = m.num.Set(e, n), r.num != 0; want {
			r.num = n
		}
	case 10:
		p := m.num.Ptr(e)
		if got, want = p != nil, r.num != 0; got {
			*p, r.num = n, n
		}
	case 11:
		m.score.Set(int(n))
		m.model.score, got = int(n), alive
	}
	equal(m, "result of the edit", got, want)
	m.edit(e, func(old *record) { *old = r })
}

// changeSeveral adds some components and removes some of the others, in one call.
func (m *machine) changeSeveral() {
	e := m.pick()
	add, added := m.values()
	r, parts := m.records[e], m.intn(32)
	var remove []store.AnyComponent
	if added.num != 0 {
		r.num = added.num
	} else if parts&1 != 0 {
		remove, r.num = append(remove, m.num), 0
	}
	if added.tag {
		r.tag = true
	} else if parts&2 != 0 {
		remove, r.tag = append(remove, m.tag), false
	}
	if added.text != "" {
		r.text = added.text
	} else if parts&4 != 0 {
		remove, r.text = append(remove, m.note), ""
	}
	for policy, target := range added.targets {
		if target != 0 {
			r.targets[policy] = target
		} else if parts&(8<<policy) != 0 {
			remove, r.targets[policy] = append(remove, m.one[policy].Type()), 0
		}
	}
	equal(m, "Change", m.w.Change(e, add, remove...), m.alive(e))
	m.edit(e, func(old *record) { *old = r })
}

func (m *machine) link() {
	source, target, policy := m.pick(), m.pick(), m.intn(2)
	both := m.alive(source) && m.alive(target)
	if m.intn(2) == 0 {
		if equal(m, "Link", m.one[policy].Link(source, target), both); both {
			m.edit(source, func(r *record) { r.targets[policy] = target })
		}
	} else if equal(m, "Link", m.many[policy].Link(source, target), both); both {
		m.edges[edge{source, target, policy}] = true
	}
}

func (m *machine) unlink() {
	source, policy := m.pick(), m.intn(2)
	target := m.records[source].targets[policy]
	equal(m, "Unlink", m.one[policy].Unlink(source, target), target != 0)
	m.edit(source, func(r *record) { r.targets[policy] = 0 })
	for target := range m.many[policy].TargetsOf(source) {
		equal(m, "Unlink", m.many[policy].Unlink(source, target), m.edges[edge{source, target, policy}])
		delete(m.edges, edge{source, target, policy})
	}
}

func (m *machine) editAll() {
	n, tagged := m.number(), m.selected(isTagged)
	var edit func(*record)
	switch m.intn(7) {
	case 0:
		equal(m, "AddAll", m.num.AddAll(m.tagged, n), len(tagged))
		edit = func(r *record) { r.num = n }
	case 1:
		m.note.AddAll(m.tagged, noteOf("ab"))
		edit = func(r *record) { r.text = "ab" }
	case 2:
		m.num.SetAll(m.tagged, n)
		edit = func(r *record) { r.num = min(r.num, 1) * n }
	case 3:
		m.note.RemoveAll(m.tagged)
		edit = func(r *record) { r.text = "" }
	case 4:
		equal(m, "RemoveAll", m.tag.RemoveAll(m.tagged), len(tagged))
		edit = func(r *record) { r.tag = false }
	case 5:
		equal(m, "DestroyAll", m.tagged.DestroyAll(), len(tagged))
		for _, e := range tagged {
			delete(m.records, e)
		}
	case 6:
		m.w.Clear()
		clear(m.records)
	}
	for _, e := range tagged {
		m.edit(e, edit)
	}
}

func (m *machine) writeInPlace() {
	n, look := m.number(), m.intn(2) == 0
	for rows := range m.numbered.Tables() {
		column := m.num.Write(rows)
		if look {
			m.byRemainder.Refresh()
		}
		for i, e := range rows.Entities() {
			if e.Index()%2 == 0 {
				column[i] += n
			}
		}
	}
	for _, e := range m.selected(isNumbered) {
		if e.Index()%2 == 0 {
			m.edit(e, func(r *record) { r.num += n })
		}
	}
}

// loop changes the current entity of an Entities loop, and spawns.
func (m *machine) loop() {
	want, salt := m.selected(isNumbered), uint32(m.intn(5))
	var visited []store.Entity
	for e := range m.numbered.Entities() {
		visited = append(visited, e)
		switch (e.Index() + salt) % 5 {
		case 0:
			m.w.Destroy(e)
			delete(m.records, e)
		case 1:
			m.tag.Add(e, struct{}{})
			m.edit(e, func(r *record) { r.tag = true })
		case 2:
			m.tag.Remove(e)
			m.edit(e, func(r *record) { r.tag = false })
		case 3:
			m.born(m.w.Spawn(m.num.Of(1)), record{num: 1})
		}
	}
	same(m, "visited entities", sorted(visited), want)
}
