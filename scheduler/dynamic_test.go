package scheduler_test

import (
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

func TestAccessByRunTimeType(t *testing.T) {
	eachWay(t, func(t *testing.T, o scheduler.Options) {
		f := newFixture()
		entities := f.populate(3000)
		store.RegisterResource(f.World, "t.limit", 1)
		s := start(t, f.World, o, scheduler.System{Name: "copy", Create: func(s *scheduler.Setup) scheduler.Step {
			from, to := s.ReadsAny(f.Lookup("t.a")), s.WritesAny(f.Lookup("t.b"))
			s.Declare("t.c", scheduler.AccessRead)
			s.Declare("t.limit", scheduler.AccessRead)
			return s.EachTile(func(t scheduler.Tile) { copy(to.In(t).Bytes(), from.In(t).Bytes()) })
		}})
		step(t, s, 1)
		check.Equal(t, "the last copy", value(t, f.b, entities[2999]), 2999)
		plan := s.Plan().Systems[0]
		check.Slice(t, "reads", plan.Reads, "t.a", "t.limit")
		check.Slice(t, "writes", plan.Writes, "t.b")
		check.Slice(t, "lookups", plan.Lookups, "t.c")
	})
}

func TestACommandRefusesAResource(t *testing.T) {
	f := newFixture()
	e, limit := f.Spawn(), store.RegisterResource(f.World, "t.limit", 1).Type().Make(1)
	s := start(t, f.World, scheduler.Options{}, scheduler.System{Name: "set", Create: func(s *scheduler.Setup) scheduler.Step {
		commands := s.Commands()
		return s.Task(func(task scheduler.Task) error {
			commands.In(task).Set(e, limit.Value(0))
			return nil
		})
	}})
	check.Error(t, s.Step(1), `"t.limit" is a resource`)
}
