package scheduler_test

import (
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/relation"
)

// inheriting sets each b to the sum of the parent's a and b, unless the frame is to fail.
func inheriting(f *fixture, first, second *relation.OneToMany, fail *bool) scheduler.System {
	return scheduler.System{Name: "inherit", Create: func(s *scheduler.Setup) scheduler.Step {
		b := scheduler.Writes(s, f.b)
		as, bs := new(scheduler.Parent[float32]).Port(s, first, f.a), new(scheduler.Parent[float32]).Port(s, second, f.b)
		return s.EachTile(func(t scheduler.Tile) {
			if *fail {
				t.Fail(errBroken)
			}
			as, bs := as.In(t), bs.In(t)
			for i := range t.Len() {
				b.In(t)[i] = as[i].Value + bs[i].Value
			}
		})
	}}
}

func TestSeveralParentsShareOneTree(t *testing.T) {
	f := newFixture()
	tree, other := relation.NewOneToMany(f.World, "t.tree", relation.Unlink), relation.NewOneToMany(f.World, "t.other", relation.Unlink)
	chain := f.populate(4)
	for i := range 3 {
		tree.Link(chain[i], chain[i+1])
	}
	fail := true
	s := start(t, f.World, scheduler.Options{}, inheriting(f, tree, tree, &fail))
	check.Error(t, s.Step(1), "broken")
	fail = false
	s.AcceptPartialFrame()
	step(t, s, 1)
	check.Equal(t, "sum of the ancestors", value(t, f.b, chain[0]), 1+2+3)

	_, err := scheduler.New(f.World, scheduler.Options{}, inheriting(f, tree, other, &fail))
	check.Error(t, err, "two routes")
	_, err = scheduler.New(f.World, scheduler.Options{}, inheriting(f, nil, nil, &fail))
	check.Error(t, err, "nil relation")
	_, err = scheduler.New(f.World, scheduler.Options{Strict: true},
		inheriting(f, tree, tree, &fail).Where(store.With(f.red)), mapping("bump", f.a, increment, store.Without(f.red)))
	check.Error(t, err, "t.a")
}

func TestAParentThatIsNotVisitedMayMove(t *testing.T) {
	f := newFixture()
	tree, fail := relation.NewOneToMany(f.World, "t.tree", relation.Unlink), false
	parent := f.Spawn(f.a.Of(5))
	child := f.Spawn(f.b.Of(0), tree.To(parent))
	s := start(t, f.World, scheduler.Options{}, inheriting(f, tree, tree, &fail),
		scheduler.System{Name: "move", Before: []string{"inherit"}, Create: commanding("", func(c *scheduler.CommandBuffer) {
			if !f.red.Has(parent) {
				c.Change(parent, []store.Value{f.red.Of(struct{}{}), f.a.Of(7)})
			} else {
				c.Remove(parent, f.a)
			}
		}).Create})
	step(t, s, 1)
	check.Equal(t, "from a parent that has moved", value(t, f.b, child), 7)
	step(t, s, 1)
	check.Equal(t, "from a parent without the component", value(t, f.b, child), 0)
}

func TestTreesByCommandAreAsIfMadeDirectly(t *testing.T) {
	build := func() (f *fixture, tree *relation.OneToMany, prefab store.Entity, docks []store.Entity) {
		f = newFixture()
		tree = relation.NewOneToMany(f.World, "t.tree", relation.Cascade)
		prefab = f.Spawn(f.c.Of(0))
		f.Spawn(tree.To(f.Spawn(tree.To(prefab))))
		tree.DisableTree(prefab)
		return f, tree, prefab, f.populate(700)
	}
	direct, tree, prefab, docks := build()
	for _, dock := range docks {
		direct.Spawn(direct.c.Of(1))
		clone := tree.CloneTree(prefab)
		direct.c.Set(clone, 2)
		tree.Link(clone, dock)
		tree.DisableTree(dock)
		tree.EnableTree(clone)
		direct.Spawn(tree.To(tree.CloneTree(clone)))
	}
	step(t, start(t, direct.World, scheduler.Options{}), 1)
	eachWay(t, func(t *testing.T, o scheduler.Options) {
		f, tree, prefab, _ := build()
		step(t, start(t, f.World, o, scheduler.System{Name: "launch", Create: func(s *scheduler.Setup) scheduler.Step {
			s.Where(store.With(f.a))
			commands := s.Commands()
			return s.EachTile(func(t scheduler.Tile) {
				c := commands.In(t)
				for _, dock := range t.Entities() {
					c.Spawn(f.c.Of(1))
					c.Set(c.CloneTree(tree, 0), f.c.Of(9))
					clone := c.CloneTree(tree, prefab)
					c.Set(clone, f.c.Of(2))
					c.Link(tree, clone, dock)
					c.DisableTree(tree, dock)
					c.EnableTree(tree, clone)
					c.Spawn(tree.To(c.CloneTree(tree, clone)))
				}
			})
		}}), 1)
		check.Equal(t, "checksum", f.Checksum(), direct.Checksum())
	})
}
