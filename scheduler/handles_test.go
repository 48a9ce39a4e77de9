package scheduler_test

import (
	"math/rand/v2"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

func TestNothingWritesThroughAReader(t *testing.T) {
	w := store.NewWorld()
	heat := store.Register[float32](w, "t.heat")
	rows := w.SpawnBatch(1, heat.Of(1))
	for _, declare := range []func(*scheduler.Setup){
		func(s *scheduler.Setup) { scheduler.WritesLanes[float32](s, heat.Reader) },
		func(s *scheduler.Setup) { s.WritesAny(heat.Reader) },
	} {
		_, err := scheduler.New(w, scheduler.Options{}, scheduler.System{Name: "write", Create: func(s *scheduler.Setup) scheduler.Step {
			declare(s)
			return nil
		}})
		check.Error(t, err, `read-only Reader of "t.heat"`)
	}
	check.Panics(t, "read-only Reader", func() { store.LanesOf[float32](heat.Reader).Write(rows) })
	check.Panics(t, "read-only Reader", func() { w.Remove(rows.Entities()[0], heat.Reader) })
	check.Slice(t, "lanes of the component", store.LanesOf[float32](heat).Write(rows), 1)

	s := start(t, w, scheduler.Options{}, scheduler.System{Name: "remove", Create: func(s *scheduler.Setup) scheduler.Step {
		commands := s.Commands()
		return s.Task(func(task scheduler.Task) error {
			commands.In(task).Remove(1<<32, heat.Reader)
			return nil
		})
	}})
	check.Error(t, s.Step(1), "read-only Reader")
}

func TestEachEntitysStreamStaysItsOwn(t *testing.T) {
	f := newFixture()
	entities := f.populate(10_000)
	streams, mixed := make([]*rand.Rand, len(entities)), 0
	s := start(t, f.World, scheduler.Options{Workers: 1}, scheduler.System{Name: "draw", Create: func(s *scheduler.Setup) scheduler.Step {
		return s.Task(func(task scheduler.Task) error {
			for i, e := range entities {
				streams[i] = task.Rand(e)
			}
			for i, e := range entities {
				if streams[i].Uint64() != task.Dice(e).Uint64() {
					mixed++
				}
			}
			return nil
		})
	}})
	step(t, s, 1)
	check.NoAllocs(t, "a later frame", func() { _ = s.Step(1) })
	check.Equal(t, "streams that were another's", mixed, 0)
}

func TestScratchOfSizeZeroCoversEveryTile(t *testing.T) {
	f, rows := newFixture(), 0
	f.populate(2000)
	s := start(t, f.World, scheduler.Options{Workers: 1}, scheduler.System{Name: "count", Create: func(s *scheduler.Setup) scheduler.Step {
		scheduler.Reads(s, f.a)
		scratch := scheduler.Scratch[struct{}](s, 1)
		return s.EachTile(func(tile scheduler.Tile) { rows += len(scratch.In(tile)) })
	}})
	step(t, s, 1)
	check.Equal(t, "rows", rows, 2000)
}
