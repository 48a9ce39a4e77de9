package modeltest

import (
	"slices"

	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// A season is what the systems of births, deaths and effects are to do in one frame.
type season struct {
	fatal, fertile int32 // the remainders of the numbers that die, and that have children
	litter         int
	favourite      store.Entity // gets 1 from every numbered entity
}

type child struct {
	Num    int32
	Note   note
	Parent store.Entity
}

func (m *machine) scheduleSeasons() {
	breed := scheduler.System{Name: "breed", Create: func(s *scheduler.Setup) scheduler.Step {
		nums, deaths := scheduler.Reads(s, m.num), s.Deaths()
		heirs := scheduler.Births[child](s, m.num, m.note, m.one[unlink])
		twins := scheduler.Births[int32](s, m.num, m.tag)
		gifts := scheduler.Accumulates(s, scheduler.SumInto(m.num))
		return s.EachTile(func(t scheduler.Tile) {
			for i, e := range t.Entities() {
				n := nums.In(t)[i]
				if n%3 == m.season.fatal {
					deaths.Mark(t, i)
				}
				if n%4 == m.season.fertile {
					heirs.In(t).Add(child{n, noteOf("cab"), e})
				}
				for k := 0; n%5 == m.season.fertile && k < m.season.litter; k++ {
					twins.In(t).Add(n)
				}
				gifts.Add(t, m.season.favourite, 1)
			}
		})
	}}
	var err error
	m.seasons, err = scheduler.New(m.w, m.options(), breed)
	equal(m, "error", err, nil)
}

func (m *machine) turnover() {
	s := season{int32(m.intn(4)), int32(m.intn(6)), m.intn(3), m.pick()}
	if len(m.records) > 150 {
		s.fertile = -1
	}
	var heirs, twins []record
	var dead []store.Entity
	for rows := range m.numbered.Tables() {
		for _, e := range rows.Entities() {
			n := m.records[e].num
			if n%3 == s.fatal {
				dead = append(dead, e)
			}
			if n%4 == s.fertile {
				heirs = append(heirs, record{num: n, text: "cab", targets: [2]store.Entity{unlink: e}})
			}
			for k := 0; n%5 == s.fertile && k < s.litter; k++ {
				twins = append(twins, record{num: n, tag: true})
			}
		}
	}
	gifts := int32(m.numbered.Len())
	m.edit(s.favourite, func(r *record) { r.num += min(r.num, 1) * gifts })

	var created []store.Entity
	stop := m.w.OnCreate(func(e store.Entity) { created = append(created, e) })
	m.season = s
	equal(m, "error", m.seasons.Step(1), nil)
	stop()
	equal(m, "births", len(created), len(heirs)+len(twins))
	for i, r := range slices.Concat(heirs, twins) {
		m.born(created[i], r)
	}
	for _, e := range dead {
		delete(m.records, e)
	}
	m.settle()
	m.noteDirectChange()
}

func (m *machine) sortRows() {
	if m.num.Type().Switchable() {
		return
	}
	sign := int64(2*m.intn(2) - 1)
	m.num.SortBy(m.all, func(n *int32) int64 { return sign * int64(*n) })
	for rows := range m.numbered.Tables() {
		equal(m, "sorted", slices.IsSortedFunc(m.num.Read(rows), func(a, b int32) int { return int(sign) * int(a-b) }), true)
	}
}

// verifyReach checks the ways to other entities.
func (m *machine) verifyReach() {
	for _, q := range []*store.Query{m.all, m.tagged, m.numbered} {
		inOrder := slices.Collect(q.Entities())
		i := 0
		for rows := range q.Tables() {
			for _, e := range rows.Entities() {
				equal(m, "At", q.At(i), e)
				i++
			}
		}
		same(m, "Shuffled", sorted(slices.Collect(q.Shuffled(1))), sorted(inOrder))
	}
	nums, found := make([]int32, len(m.handles)), make([]bool, len(m.handles))
	equal(m, "GetEach", m.num.GetEach(m.handles, nums, found), len(m.selected(func(r record) bool { return r.num != 0 })))
	for i, e := range m.handles {
		equal(m, "value from GetEach", nums[i], m.records[e].num)
		equal(m, "found", found[i], nums[i] != 0)
	}
}
