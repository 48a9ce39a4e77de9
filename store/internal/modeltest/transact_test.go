package modeltest

import (
	"errors"
	"maps"

	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/index"
	"github.com/swath-ecs/swath/store/txn"
)

var errAbandon = errors.New("abandoned")

// heard is what the observers have been told.
type heard struct {
	commits int
	nums    map[store.Entity][2]int32 // before and after
	tagged  map[store.Entity]bool     // entered, or else left
	score   int                       // the difference
}

func newHeard() heard {
	return heard{nums: map[store.Entity][2]int32{}, tagged: map[store.Entity]bool{}}
}

func (m *machine) observe() {
	m.heard = newHeard()
	m.manager.OnCommit(func(store.View, txn.Commit) { m.heard.commits++ })
	txn.OnComponent(m.manager, m.num, func(_ store.View, changes []txn.Change[int32]) {
		for _, c := range changes {
			m.heard.nums[c.Entity] = [2]int32{c.Before, c.After}
		}
	})
	txn.OnResource(m.manager, m.score, func(_ store.View, before, after int) { m.heard.score += after - before })
	m.manager.OnQuery(m.tagged, func(_ store.View, entered, left []store.Entity) {
		for _, e := range entered {
			m.heard.tagged[e] = true
		}
		for _, e := range left {
			m.heard.tagged[e] = false
		}
	})
}

// verifyHeard checks that the observers were told of just the way from before to now.
func (m *machine) verifyHeard(before model, commits int) {
	want := newHeard()
	for _, e := range m.handles {
		was, is := before.records[e], m.records[e]
		if was.num != is.num {
			want.nums[e] = [2]int32{was.num, is.num}
		}
		if isTagged(was) != isTagged(is) {
			want.tagged[e] = isTagged(is)
		}
	}
	want.commits, want.score = commits, m.model.score-before.score
	got := m.heard
	if got.commits != want.commits || got.score != want.score || !maps.Equal(got.nums, want.nums) || !maps.Equal(got.tagged, want.tagged) {
		m.t.Fatalf("observers heard %v, want %v", got, want)
	}
	m.heard = newHeard()
}

// transact runs a random transaction, which may nest, fail or panic.
func (m *machine) transact() {
	before, ending := m.state(), m.intn(6)
	steps, _ := m.manager.History()
	m.depth++
	err := catchAbandon(func() error {
		return m.run.Run(func() error {
			for range 1 + m.intn(5) {
				if m.depth < 3 && m.intn(6) == 5 {
					m.transact()
				} else {
					m.change()
				}
			}
			switch ending {
			case 4:
				return errAbandon
			case 5:
				panic(errAbandon)
			}
			return nil
		})
	})
	m.depth--
	if _, duplicate := errors.AsType[*index.DuplicateError](err); duplicate {
		equal(m, "refused state has a duplicate", m.hasDuplicateBadge(), true)
	} else if equal(m, "failure", err != nil, ending >= 4); err == nil && !before.model.hasDuplicateBadge() {
		equal(m, "committed state has a duplicate", m.hasDuplicateBadge(), false)
	}
	commits := 1
	if err != nil {
		m.model, commits = before.model, 0
		equal(m, "checksum after rollback", m.w.Checksum(), before.checksum)
	}
	if m.depth > 0 {
		return
	}
	m.verifyHeard(before.model, commits)
	if now, _ := m.manager.History(); now > steps {
		m.undo, m.redo = append(m.undo, before), nil
	} else {
		equal(m, "checksum without a new step", m.w.Checksum(), before.checksum)
	}
}

func catchAbandon(f func() error) (err error) {
	defer func() {
		if p := recover(); p == any(errAbandon) {
			err = errAbandon
		} else if p != nil {
			panic(p)
		}
	}()
	return f()
}

// noteDirectChange follows the history through a change that it did not record.
func (m *machine) noteDirectChange() {
	m.verifyHeard(m.model, 0)
	undo, redo := m.manager.History()
	if m.disturbed = undo+redo > 0; !m.disturbed {
		m.undo, m.redo = nil, nil
	}
}

// travel undoes or redoes, and reports whether that took a step.
func (m *machine) travel(step func() error, from, to *[]state) bool {
	before, err := m.state(), step()
	if _, duplicate := errors.AsType[*index.DuplicateError](err); duplicate || len(*from) == 0 {
		equal(m, "ErrNoHistory", errors.Is(err, txn.ErrNoHistory), len(*from) == 0)
		equal(m, "checksum after a refusal", m.w.Checksum(), before.checksum)
		m.verifyHeard(m.model, 0)
		return false
	}
	equal(m, "error", err, nil)
	want := (*from)[len(*from)-1]
	*from, *to = (*from)[:len(*from)-1], append(*to, before)
	if m.disturbed {
		// The values are not known, but verify still holds the indexes,
		// relations and observers to them.
		m.model = m.read()
		m.census.Set(m.w.Len())
		m.settle()
	} else {
		m.model = want.model
		equal(m, "checksum after the step", m.w.Checksum(), want.checksum)
	}
	m.verifyHeard(before.model, 1)
	return true
}
