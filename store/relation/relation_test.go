package relation_test

import (
	"errors"
	"iter"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/relation"
	"github.com/swath-ecs/swath/store/txn"
)

// either is what both kinds of relation offer.
type either interface {
	Link(source, target store.Entity) bool
	Unlink(source, target store.Entity) bool
	Has(source, target store.Entity) bool
	SourcesOf(store.Entity) iter.Seq[store.Entity]
	CountSources(store.Entity) int
	Select(store.Entity, *store.Query) iter.Seq[store.Entity]
}

// forBothKinds runs test with a relation of each kind and n bare entities.
func forBothKinds(t *testing.T, policy relation.Policy, n int, test func(*testing.T, *store.World, either, []store.Entity)) {
	t.Run("OneToMany", func(t *testing.T) {
		w := store.NewWorld()
		test(t, w, relation.NewOneToMany(w, "test.link", policy), spawn(w, n))
	})
	t.Run("ManyToMany", func(t *testing.T) {
		w := store.NewWorld()
		test(t, w, relation.NewManyToMany(w, "test.link", policy), spawn(w, n))
	})
}

func spawn(w *store.World, n int, values ...store.Value) []store.Entity {
	return slices.Clone(w.SpawnBatch(n, values...).Entities())
}

func TestLinkAndLookUp(t *testing.T) {
	forBothKinds(t, relation.Unlink, 5, func(t *testing.T, w *store.World, r either, e []store.Entity) {
		pig := store.Register[struct{}](w, "test.pig")
		w.Destroy(e[4])
		unlinked := w.Checksum()
		check.Equal(t, "Link with a dead end", r.Link(e[1], e[4]) || r.Link(e[4], e[1]), false)
		for _, i := range []int{3, 1, 2, 1} {
			check.Equal(t, "Link", r.Link(e[i], e[0]), true)
		}
		check.Equal(t, "checksum unchanged", w.Checksum() == unlinked, false)
		pig.Add(e[1], struct{}{})
		pig.Add(e[3], struct{}{})
		w.Disable(e[1])
		check.Slice(t, "SourcesOf", slices.Collect(r.SourcesOf(e[0])), e[1], e[2], e[3])
		check.Slice(t, "Select", slices.Collect(r.Select(e[0], w.Query(store.With(pig)))), e[3])
		check.Equal(t, "Unlink from another target", r.Unlink(e[1], e[2]), false)
		for source := range r.SourcesOf(e[0]) {
			check.Equal(t, "Unlink", r.Unlink(source, e[0]) && !r.Has(source, e[0]), true)
		}
		check.Equal(t, "CountSources", r.CountSources(e[0]), 0)
		check.Panics(t, "another world", func() { _ = slices.Collect(r.Select(e[0], store.NewWorld().Query())) })
		check.Panics(t, "already registered", func() { relation.NewOneToMany(w, "test.link", relation.Unlink) })
		check.Panics(t, "unknown policy", func() { relation.NewManyToMany(w, "test.other", 9) })
	})
}

func TestOneToManyIsComponent(t *testing.T) {
	w := store.NewWorld()
	r := relation.NewOneToMany(w, "test.farm", relation.Unlink)
	farms := spawn(w, 2)
	pigs := spawn(w, 2, r.To(farms[0]))
	r.Link(pigs[1], farms[1])
	clone := w.Clone(pigs[1])
	check.Slice(t, "sources", slices.Collect(r.SourcesOf(farms[1])), pigs[1], clone)
	check.Equal(t, "sources of a clone", r.CountSources(w.Clone(farms[1])), 0)
	check.Equal(t, "Without", w.Query(store.Without(r)).Len(), 3)
	for rows := range w.Query(store.With(r)).Tables() {
		check.Slice(t, "column", r.Reader().Read(rows), farms[0], farms[1], farms[1])
	}
	check.Panics(t, "use Link and Unlink", func() { store.Component[store.Entity]{Reader: r.Reader()}.Ptr(clone) })
}

func TestManyToManyBatchAndClone(t *testing.T) {
	w := store.NewWorld()
	r := relation.NewManyToMany(w, "test.club", relation.Unlink)
	clubs, rows := spawn(w, 2), w.SpawnBatch(3)
	r.LinkAll(rows, clubs[1])
	r.LinkAll(rows, clubs[0])
	member := rows.Entities()[1]
	check.Slice(t, "TargetsOf", slices.Collect(r.TargetsOf(member)), clubs...)
	check.Equal(t, "targets of a clone", r.CountTargets(w.Clone(member)), 0)
	w.OnDestroy(func(e store.Entity) { check.Equal(t, "targets in a hook", r.CountTargets(e), 2) })
	w.Destroy(member)
	check.Equal(t, "CountSources", r.CountSources(clubs[0]), 2)
}

func TestToDeadTargetAppliesPolicy(t *testing.T) {
	for policy, survivors := range map[relation.Policy]int{relation.Unlink: 4, relation.Cascade: 0} {
		w := store.NewWorld()
		r, dead := relation.NewOneToMany(w, "test.link", policy), w.Spawn()
		w.Destroy(dead)
		w.Spawn(r.To(0))
		w.SpawnBatch(3, r.To(dead))
		check.Equal(t, "Len", w.Len(), survivors)
		check.Equal(t, "linked", w.Query(store.With(r)).Len(), 0)
	}
}

func TestScenarioOneOfTwoTargetsDies(t *testing.T) {
	forBothKinds(t, relation.Unlink, 3, func(t *testing.T, w *store.World, likes either, e []store.Entity) {
		home := relation.NewOneToMany(w, "test.home", relation.Unlink)
		num := store.Register[int](w, "test.num")
		source := w.Spawn(num.Of(7), home.To(e[0]))
		likes.Link(source, e[1])
		w.Destroy(e[1])
		check.Equal(t, "links", home.Has(source, e[0]) && !likes.Has(source, e[1]), true)

		likes.Link(source, e[2])
		check.Equal(t, "DestroyAll", w.Query(store.Without(num)).DestroyAll(), 2)
		check.Equal(t, "a link is left", home.Reader().Has(source) || likes.Has(source, e[2]), false)
		n, _ := num.Get(source)
		check.Equal(t, "data", n, 7)
	})
}

func TestCascadeWaitsForEntitiesLoop(t *testing.T) {
	forBothKinds(t, relation.Cascade, 4, func(t *testing.T, w *store.World, r either, e []store.Entity) {
		r.Link(e[1], e[0])
		r.Link(e[2], e[1])
		visited := 0
		for current := range w.Query().Entities() {
			if visited++; current == e[0] {
				w.Destroy(current)
				check.Equal(t, "link to the dead", r.Has(e[1], current) || r.CountSources(current) > 0, false)
			}
		}
		check.Equal(t, "visited", visited, 4)
		check.Slice(t, "survivors", slices.Collect(w.Query().Entities()), e[3])
	})
}

func TestRestartLeavesNoLinksNorCascades(t *testing.T) {
	forBothKinds(t, relation.Cascade, 3, func(t *testing.T, w *store.World, r either, e []store.Entity) {
		r.Link(e[1], e[0])
		r.Link(e[2], e[1])
		w.Defer(func() {
			w.Destroy(e[0])
			w.Restart()
			spawn(w, 3)
			r.Link(e[1], e[0])
		})
		check.Equal(t, "Len", w.Len(), 3)
		check.Equal(t, "old link", r.Has(e[2], e[1]), false)
	})
}

func TestCascadeBelongsToTransaction(t *testing.T) {
	forBothKinds(t, relation.Cascade, 3, func(t *testing.T, w *store.World, r either, e []store.Entity) {
		m := txn.New(w, txn.Options{UndoLimit: 5})
		kill := txn.Register(m, "test.kill", func(w *store.World, result error) error {
			w.Destroy(e[0])
			check.Equal(t, "Len in the body", w.Len(), 0)
			return result
		})
		r.Link(e[1], e[0])
		r.Link(e[2], e[1])
		before := w.Checksum()
		check.Equal(t, "failed", kill.Run(errors.ErrUnsupported) != nil, true)
		check.OK(t, kill.Run(nil))
		check.OK(t, m.Undo())
		check.Equal(t, "checksum", w.Checksum(), before)
		check.Slice(t, "sources", slices.Collect(r.SourcesOf(e[1])), e[2])
	})
}

func TestUndoNeverRestoresLinkToDeadEntity(t *testing.T) {
	forBothKinds(t, relation.Unlink, 2, func(t *testing.T, w *store.World, r either, e []store.Entity) {
		m := txn.New(w, txn.Options{UndoLimit: 5})
		run := txn.Register(m, "test.run", func(_ *store.World, f func()) error { f(); return nil }).Run
		r.Link(e[0], e[1])
		check.OK(t, run(func() { r.Unlink(e[0], e[1]) }))
		w.Destroy(e[1])
		check.Equal(t, "Undo of the unlink", m.Undo(), txn.ErrNoHistory)

		check.OK(t, run(func() { e[1] = w.Spawn() }))
		r.Link(e[0], e[1])
		check.Equal(t, "Undo of the target's spawn", m.Undo(), txn.ErrNoHistory)
	})
}

func TestChurnAndReadsDoNotAllocate(t *testing.T) {
	w := store.NewWorld()
	one, many := relation.NewOneToMany(w, "test.one", relation.Cascade), relation.NewManyToMany(w, "test.many", relation.Cascade)
	q, found := w.Query(), 0
	check.NoAllocs(t, "churn", func() {
		hub := w.Spawn()
		for range 600 {
			many.Link(w.Spawn(one.To(hub)), hub)
		}
		found = 0
		for range one.Select(hub, q) {
			found++
		}
		for range many.SourcesOf(hub) {
			found++
		}
		for range one.ParentsFirst() {
			found++
		}
		w.Destroy(hub)
	})
	check.Equal(t, "found", found, 1800)
}
