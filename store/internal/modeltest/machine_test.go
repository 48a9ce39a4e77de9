package modeltest

import (
	"fmt"
	"runtime"
	"testing"

	"pgregory.net/rapid"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/snapshot"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/index"
	"github.com/swath-ecs/swath/store/relation"
	"github.com/swath-ecs/swath/store/txn"
)

func TestMain(m *testing.M) {
	checks := 250
	if check.Instrumented() {
		checks = 100
	}
	check.MainSeeded(m, checks)
}

// A note holds memory that only the world refers to.
type note struct{ text *string }

func noteOf(text string) note { return note{new(string([]byte(text)))} }

// A machine is a world with everything attached, and its model.
type machine struct {
	model
	layers
	t       *rapid.T
	intn    func(n int) int
	handles []store.Entity // every one issued in this timeline

	w     *store.World
	num   store.Component[int32]
	note  store.Component[note]
	badge store.Component[int16]
	tag   store.Component[struct{}]
	score store.Resource[int]
	one   [2]*relation.OneToMany
	many  [2]*relation.ManyToMany

	all, tagged, numbered *store.Query

	byRemainder *index.Index[int32]
	byLetter    *index.Index[byte]
	byBadge     *index.Index[int16]
	inOrder     *index.Sorted[int32] // of tagged entities

	manager    *txn.Manager
	run        *txn.Transaction[func() error]
	depth      int
	undo, redo []state
	// disturbed says that direct changes came after a step of the history,
	// so the saved states no longer tell what undoing gives.
	disturbed bool
	heard     heard

	census  store.Resource[int] // kept by hooks
	hooked  map[store.Entity]bool
	tracker *store.Tracker
	tracked map[store.Entity]bool
	mark    store.Tick
	marked  model

	ring        *snapshot.Ring
	checkpoints []checkpoint

	scheduler *scheduler.Scheduler
	script    script
	seasons   *scheduler.Scheduler
	season    season
}

type state struct {
	model    model
	checksum uint64
}

func (m *machine) state() state { return state{m.clone(), m.w.Checksum()} }

func drawFrom(t *rapid.T) func(n int) int {
	return func(n int) int { return rapid.IntRange(0, n-1).Draw(t, "n") }
}

func newMachine(t *rapid.T, intn func(n int) int) *machine {
	w := store.NewWorld()
	// No result in the model depends on how a component is kept.
	kept := func() []store.Option { return []store.Option{store.Switchable()}[:intn(2)] }
	m := &machine{
		model: newModel(), t: t, intn: intn, w: w,
		num:     store.Register[int32](w, "model.num", kept()...),
		note:    store.Register[note](w, "model.note", kept()...),
		badge:   store.Register[int16](w, "model.badge", kept()...),
		tag:     store.Register[struct{}](w, "model.tag", kept()...),
		score:   store.RegisterResource(w, "model.score", 0),
		census:  store.RegisterResource(w, "model.census", 0),
		manager: txn.New(w, txn.Options{UndoLimit: 1 << 20}),
		hooked:  map[store.Entity]bool{},
		tracked: map[store.Entity]bool{},
	}
	for i, policy := range []relation.Policy{unlink: relation.Unlink, cascade: relation.Cascade} {
		m.one[i] = relation.NewOneToMany(w, fmt.Sprint("model.one", i), policy)
		m.many[i] = relation.NewManyToMany(w, fmt.Sprint("model.many", i), policy)
	}
	m.all, m.tagged, m.numbered = w.Query(store.IncludeDisabled()), w.Query(store.With(m.tag)), w.Query(store.With(m.num))
	m.byRemainder = index.ByKey(m.num, func(n int32) int32 { return n % 3 })
	m.byLetter = index.ByKeys(m.note, func(keys []byte, n note) []byte { return append(keys, *n.text...) })
	m.byBadge = index.ByValue(m.badge, index.Unique())
	m.inOrder = index.SortedBy(m.num, func(n int32) int32 { return n }, index.Where(store.With(m.tag)))
	m.run = txn.Register(m.manager, "model.run", func(_ *store.World, body func() error) error { return body() })
	m.tracker = m.num.Track()
	w.OnCreate(func(store.Entity) { *m.census.Ptr()++ })
	w.OnDestroy(func(store.Entity) { *m.census.Ptr()-- })
	m.note.OnAdd(func(e store.Entity, _ note) { m.hooked[e] = true })
	m.note.OnRemove(func(e store.Entity, _ note) { delete(m.hooked, e) })
	m.ring = snapshot.NewRing(w, ringDepth)
	m.addLayers(kept())
	m.observe()
	m.schedule()
	m.scheduleSeasons()
	t.Cleanup(m.seasons.Close)
	return m
}

// pick returns a handle, usually a living one.
func (m *machine) pick() store.Entity {
	if living := m.selected(func(record) bool { return true }); len(living) > 0 && m.intn(8) < 7 {
		return living[m.intn(len(living))]
	}
	if len(m.handles) == 0 {
		return 0
	}
	return m.handles[m.intn(len(m.handles))]
}

func TestEverythingMixedAgreesWithModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := newMachine(t, drawFrom(t))
		defer m.scheduler.Close()
		actions := map[string]func(*rapid.T){"": func(*rapid.T) { m.verify() }}
		for name, act := range m.actions() {
			actions[name] = func(*rapid.T) { act() }
		}
		t.Repeat(actions)
	})
}

func (m *machine) actions() map[string]func() {
	direct := func() {
		m.change()
		m.noteDirectChange()
	}
	return map[string]func(){
		"change":      direct,
		"changes":     func() { direct(); direct(); direct() },
		"transaction": m.transact,
		"undo":        func() { m.travel(m.manager.Undo, &m.undo, &m.redo) },
		"redo":        func() { m.travel(m.manager.Redo, &m.redo, &m.undo) },
		"frame":       m.frame,
		"turnover":    m.turnover,
		"tide":        m.tide,
		"upkeep":      m.upkeep,
		"checkpoint":  m.checkpoint,
		"go back":     m.goBack,
	}
}

func TestUndoAllThenRedoAll(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := newMachine(t, drawFrom(t))
		defer m.scheduler.Close()
		for range m.intn(20) {
			m.change()
		}
		first := m.w.Checksum()
		for range 1 + m.intn(20) {
			m.transact()
		}
		last := m.w.Checksum()
		runtime.GC()
		for range 2 {
			for len(m.undo) > 0 && m.travel(m.manager.Undo, &m.undo, &m.redo) {
				m.verify()
			}
			if len(m.undo) > 0 {
				return // the first state had a duplicate, which undo refuses
			}
			equal(m, "checksum after undoing all", m.w.Checksum(), first)
			for len(m.redo) > 0 && m.travel(m.manager.Redo, &m.redo, &m.undo) {
				m.verify()
			}
			if len(m.redo) > 0 {
				return
			}
			equal(m, "checksum after redoing all", m.w.Checksum(), last)
		}
	})
}

func (m *machine) upkeep() {
	switch m.intn(6) {
	case 0, 1:
		before := m.w.Checksum()
		m.w.Shrink()
		equal(m, "checksum after Shrink", m.w.Checksum(), before)
	case 2:
		m.w.Reserve(m.intn(200), m.num, m.tag)
	case 3:
		m.w.Restart()
		m.checkpoints = nil
		m.model, m.marked, m.handles = newModel(), newModel(), nil
		clear(m.tracked)
		m.undo, m.redo, m.disturbed = nil, nil, false
	default:
		runtime.GC()
	}
}
