package relation_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/relation"
	"github.com/swath-ecs/swath/store/txn"
)

// A gear is known by its number, which its clones share.
type gear struct {
	Number int
	Name   string
	Meshes [2]store.Entity
}

type gearbox struct {
	*store.World
	gear         store.Component[gear]
	driver       store.Component[store.Entity] // switchable
	partOf, aims *relation.OneToMany
	all          []store.Entity
}

// newGearbox returns a forest with a few cycles, whose entities refer to each other at random.
func newGearbox(rng *rand.Rand) *gearbox {
	w := store.NewWorld()
	g := &gearbox{
		World:  w,
		gear:   store.Register[gear](w, "t.gear"),
		driver: store.Register[store.Entity](w, "t.driver", store.Switchable()),
		partOf: relation.NewOneToMany(w, "t.part_of", relation.Cascade),
		aims:   relation.NewOneToMany(w, "t.aims", relation.Cascade),
	}
	g.all = slices.Clone(w.SpawnBatch(60).Entities())
	pick := func() store.Entity { return g.all[rng.IntN(len(g.all))] }
	for i, e := range g.all {
		g.gear.Add(e, gear{i, "gear", [2]store.Entity{pick(), pick()}})
		if rng.IntN(10) > 0 {
			g.partOf.Link(e, g.all[rng.IntN(min(i+3, len(g.all)))])
		}
		switch rng.IntN(4) {
		case 0:
			g.aims.Link(e, pick())
		case 1:
			g.driver.Add(e, pick())
		case 2:
			w.Disable(e)
		}
	}
	return g
}

func (g *gearbox) isUnder(e, root store.Entity) bool {
	for i := 0; i < len(g.all) && e != root; i++ {
		e, _ = g.partOf.Target(e)
	}
	return e == root
}

// handles returns all that e refers to.
func (g *gearbox) handles(e store.Entity) []store.Entity {
	value, _ := g.gear.Get(e)
	parent, _ := g.partOf.Target(e)
	aim, _ := g.aims.Target(e)
	driver, _ := g.driver.Get(e)
	return []store.Entity{value.Meshes[0], value.Meshes[1], parent, aim, driver}
}

func TestClonesReferToEachOtherAsTheOriginalsDo(t *testing.T) {
	for seed := range uint64(200) {
		rng := rand.New(rand.NewPCG(seed, 0))
		g := newGearbox(rng)
		root := g.all[rng.IntN(20)]
		cloneOf, inHook := make(map[store.Entity]store.Entity), make(map[store.Entity][]store.Entity)
		g.gear.OnAdd(func(e store.Entity, value gear) {
			cloneOf[g.all[value.Number]], inHook[e] = e, g.handles(e)
		})
		newRoot := g.partOf.CloneTree(root)
		check.Equal(t, "root", newRoot, cloneOf[root])
		check.Equal(t, "entities", g.Len(), len(g.all)+len(cloneOf))
		for _, e := range g.all {
			clone, cloned := cloneOf[e]
			check.Equal(t, "cloned", cloned, g.isUnder(e, root))
			if !cloned {
				continue
			}
			want := g.handles(e)
			for i, handle := range want {
				if other, ok := cloneOf[handle]; ok {
					want[i] = other
				}
			}
			check.Slice(t, "handles", g.handles(clone), want...)
			check.Slice(t, "handles in the hook", inHook[clone], want...)
			check.Equal(t, "enabled", g.Enabled(clone), true)
			check.Equal(t, "children", g.partOf.CountSources(clone), g.partOf.CountSources(e)-countIf(g.partOf.Has(newRoot, e)))
		}
	}
}

func countIf(b bool) int {
	if b {
		return 1
	}
	return 0
}

func TestATreeIsDisabledAndEnabledWhole(t *testing.T) {
	for seed := range uint64(100) {
		rng := rand.New(rand.NewPCG(seed, 0))
		g := newGearbox(rng)
		root, enable := g.all[rng.IntN(20)], seed%2 == 0
		var want []bool
		for _, e := range g.all {
			want = append(want, g.isUnder(e, root) && enable || !g.isUnder(e, root) && g.Enabled(e))
		}
		check.Equal(t, "alive", enable && g.partOf.EnableTree(root) || !enable && g.partOf.DisableTree(root), true)
		for i, e := range g.all {
			check.Equal(t, "enabled", g.Enabled(e), want[i])
		}
	}
}

func TestTreesTakePartInTransactions(t *testing.T) {
	for seed := range uint64(50) {
		g := newGearbox(rand.New(rand.NewPCG(seed, 0)))
		state := func() (all []store.Entity) {
			for e := range g.Query().Entities() {
				all = append(append(all, e, store.Entity(g.partOf.CountSources(e))), g.handles(e)...)
			}
			return all
		}
		m := txn.New(g.World, txn.Options{UndoLimit: 1})
		copyTwice := txn.Register(m, "t.copy", func(_ *store.World, result error) error {
			g.partOf.DisableTree(g.all[1])
			g.partOf.CloneTree(g.partOf.CloneTree(g.all[1]))
			return result
		})
		before := state()
		check.Error(t, copyTwice.Run(errors.New("refused")), "refused")
		check.Slice(t, "after a rollback", state(), before...)
		check.OK(t, copyTwice.Run(nil))
		after := state()
		check.OK(t, m.Undo())
		check.Slice(t, "after an undo", state(), before...)
		check.Equal(t, "entities after an undo", g.Len(), len(g.all))
		check.OK(t, m.Redo())
		check.Slice(t, "after a redo", state(), after...)
	}
}

func TestTreesOfTheDeadAndMisuseChangeNothing(t *testing.T) {
	g := newGearbox(rand.New(rand.NewPCG(1, 0)))
	dead := g.Spawn()
	g.Destroy(dead)
	before := g.Checksum()
	check.Equal(t, "clone", g.partOf.CloneTree(dead), 0)
	check.Equal(t, "alive", g.partOf.DisableTree(dead) || g.partOf.EnableTree(dead), false)
	for e := range g.Query().Entities() {
		check.Panics(t, "DisableTree inside an Entities loop", func() { g.partOf.DisableTree(e) })
	}
	for range g.Query().Tables() {
		check.Panics(t, "CloneTree inside a Tables loop", func() { g.partOf.CloneTree(g.all[0]) })
	}
	check.Equal(t, "checksum", g.Checksum(), before)
}

func TestCloningAgainAllocatesNothing(t *testing.T) {
	w := store.NewWorld()
	partOf := relation.NewOneToMany(w, "t.part_of", relation.Cascade)
	root := w.Spawn()
	for last := root; w.Len() < 2000; {
		last = w.Spawn(partOf.To(last))
	}
	check.NoAllocs(t, "a clone", func() {
		clone := partOf.CloneTree(root)
		check.Equal(t, "entities", w.Len(), 4000)
		w.Destroy(clone)
	})
}
