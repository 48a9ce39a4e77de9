package relation_test

import (
	"iter"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/relation"
)

func indexes(links iter.Seq2[store.Entity, store.Entity]) (list []uint32) {
	for source := range links {
		list = append(list, source.Index())
	}
	return list
}

func TestParentsComeFirst(t *testing.T) {
	w := store.NewWorld()
	r, e := relation.NewOneToMany(w, "test.parent", relation.Unlink), spawn(w, 10)
	// A tree under 4, the cycle 6, 7 with 5 hanging from it, and 8 linked to itself.
	for source, target := range map[int]int{3: 4, 1: 4, 0: 3, 2: 1, 5: 7, 6: 7, 7: 6, 8: 8} {
		r.Link(e[source], e[target])
	}
	check.Slice(t, "tree", indexes(r.Descendants(e[4])), 1, 2, 3, 0)
	check.Slice(t, "cycle", indexes(r.Descendants(e[6])), 7, 5)
	check.Slice(t, "self", indexes(r.Descendants(e[8])))
	check.Slice(t, "all", indexes(r.ParentsFirst()), 1, 2, 3, 0, 7, 5, 6, 8)

	check.Panics(t, "inside its traversal", func() {
		for source := range r.Descendants(e[4]) {
			r.Link(source, e[9])
		}
	})
	for source, target := range r.ParentsFirst() {
		check.Equal(t, "Has", r.Has(source, target), true)
		w.Defer(func() { w.Destroy(source) })
	}
	check.Equal(t, "Len", w.Len(), 2)
}

func TestDescendantsFollowAllTheirTargets(t *testing.T) {
	w := store.NewWorld()
	r, e := relation.NewManyToMany(w, "test.needs", relation.Unlink), spawn(w, 4)
	for _, l := range [][2]int{{1, 0}, {3, 0}, {2, 3}, {1, 2}, {0, 1}} {
		r.Link(e[l[0]], e[l[1]])
	}
	check.Slice(t, "order", slices.Collect(r.Descendants(e[0])), e[3], e[2], e[1])
}

func TestMillionDeepCycle(t *testing.T) {
	forBothKinds(t, relation.Cascade, check.Million(), func(t *testing.T, w *store.World, r either, e []store.Entity) {
		for i := range e {
			r.Link(e[i], e[(i+1)%len(e)])
		}
		check.Equal(t, "few tables", w.Stats().Tables <= 2, true)
		switch r := r.(type) {
		case *relation.OneToMany:
			check.Equal(t, "walked", len(indexes(r.ParentsFirst())), len(e))
		case *relation.ManyToMany:
			check.Equal(t, "walked", len(slices.Collect(r.Descendants(e[0]))), len(e)-1)
		}
		w.Destroy(e[0])
		check.Equal(t, "Len", w.Len(), 0)
	})
}

func TestMillionSourcesOfOneHub(t *testing.T) {
	forBothKinds(t, relation.Unlink, check.Million(), func(t *testing.T, w *store.World, r either, e []store.Entity) {
		hub := w.Spawn()
		for _, source := range slices.Backward(e) {
			r.Link(source, hub)
		}
		for _, want := range e[:len(e)/2] {
			for first := range r.SourcesOf(hub) {
				if first != want || !w.Destroy(first) {
					t.Fatalf("the first source is %v, want %v", first, want)
				}
				break
			}
		}
		w.Destroy(hub)
		check.Equal(t, "Len", w.Len(), len(e)/2)
		check.Equal(t, "Has", r.Has(e[len(e)-1], hub), false)
	})
}
