package modeltest

import (
	"fmt"
	"slices"

	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// A script is what the systems are to do in one frame.
type script struct {
	delta                           int32
	doomed, edited, hidden, adopter store.Entity
}

func (m *machine) schedule() {
	add := scheduler.System{Name: "add", Create: func(s *scheduler.Setup) scheduler.Step {
		nums := scheduler.Writes(s, m.num)
		s.Where(store.With(m.tag))
		return s.EachTile(func(t scheduler.Tile) {
			for i := range nums.In(t) {
				nums.In(t)[i] += m.script.delta
			}
		})
	}}
	consult := scheduler.System{Name: "consult", Create: func(s *scheduler.Setup) scheduler.Step {
		nums := scheduler.Reads(s, m.num)
		s.Consults(m.byRemainder)
		return s.EachTile(func(t scheduler.Tile) {
			for i, e := range t.Entities() {
				if !slices.Contains(slices.Collect(m.byRemainder.Lookup(nums.In(t)[i]%3)), e) {
					t.Fail(fmt.Errorf("the index is stale for %v", e))
				}
			}
		})
	}}
	command := scheduler.System{Name: "command", Create: func(s *scheduler.Setup) scheduler.Step {
		commands, runs := s.Commands(), scheduler.Queues(s, m.run.Run)
		return s.Task(func(t scheduler.Task) error {
			b, script := commands.In(t), m.script
			child := b.Spawn(m.note.Of(noteOf("ab")))
			b.Link(m.one[unlink], child, script.adopter)
			b.Link(m.many[unlink], script.adopter, child)
			b.Destroy(script.doomed)
			b.Add(script.edited, m.num.Of(8))
			b.Set(script.edited, m.num.Of(script.delta))
			b.Remove(script.edited, m.note)
			b.Change(script.hidden, []store.Value{m.num.Of(7), m.note.Of(noteOf("a"))}, m.tag)
			b.Disable(script.hidden)
			runs.Push(t, func() error {
				*m.score.Ptr()++
				return nil
			})
			return nil
		})
	}}
	var err error
	m.scheduler, err = scheduler.New(m.w, m.options(), scheduler.Chain(add, consult, command)...)
	equal(m, "error", err, nil)
}

func (m *machine) frame() {
	m.script = script{m.number(), m.pick(), m.pick(), m.pick(), m.pick()}
	var child store.Entity
	stop := m.w.OnCreate(func(e store.Entity) { child = e })
	equal(m, "error", m.scheduler.Step(1), nil)
	stop()

	s := m.script
	for _, e := range m.selected(func(r record) bool { return isTagged(r) && isNumbered(r) }) {
		m.edit(e, func(r *record) { r.num += s.delta })
	}
	m.born(child, record{text: "ab", targets: [2]store.Entity{unlink: s.adopter}})
	m.edges[edge{s.adopter, child, unlink}] = true
	delete(m.records, s.doomed)
	m.settle()
	m.edit(s.edited, func(r *record) { r.num, r.text = s.delta, "" })
	m.edit(s.hidden, func(r *record) { r.num, r.text, r.tag, r.disabled = 7, "a", false, true })

	before := m.clone()
	m.model.score++
	m.verifyHeard(before, 1)
	undo, _ := m.manager.History()
	m.undo, m.redo, m.disturbed = make([]state, undo), nil, true
}
