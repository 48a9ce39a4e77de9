package scheduler_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

func TestBlindStepsGiveTheSameOnTinyTables(t *testing.T) {
	run := func(o scheduler.Options, blind bool) (result string, largest int) {
		f := newFixture()
		for table := range 90 {
			var tags []store.Value
			for bit := range 7 {
				if table>>bit&1 == 1 {
					tags = append(tags, store.Register[struct{}](f.World, fmt.Sprint("t.tag", bit)).Of(struct{}{}))
				}
			}
			if table%10 < 3 {
				tags = append(tags, f.c.Of(1))
			}
			if entities := f.populate(table*table%37, tags...); table%20 == 1 {
				f.Disable(entities[0])
			}
		}
		f.Shrink()
		seen := scheduler.NewEvent[store.Entity]("t.seen")
		system := func(name string, c store.Component[float32], emits bool) scheduler.System {
			return scheduler.System{Name: name, Create: func(s *scheduler.Setup) scheduler.Step {
				if blind {
					s.Blind()
				}
				a, out, anyA, noise := scheduler.Reads(s, f.a), scheduler.Writes(s, c), s.ReadsAny(f.a), scheduler.Draws[float32](s, 1)
				var emitter scheduler.Emitter[store.Entity]
				if emits {
					emitter = scheduler.Emits(s, seen)
				}
				return s.EachTile(func(t scheduler.Tile) {
					if o.Workers == 1 {
						largest = max(largest, t.Len())
					}
					noise := noise.In(t)
					for i, e := range t.Entities() {
						out.In(t)[i] += a.In(t)[i] + float32(anyA.In(t).At(i).Float()) + noise[i] + t.Dice(e).Float32()
						if emits {
							emitter.Emit(t, e)
						}
					}
				})
			}}
		}
		s := start(t, f.World, o, system("b", f.b, true), system("c", f.c, false))
		step(t, s, 3)
		result = fmt.Sprint(f.Checksum(), seen.From(s))
		check.NoAllocs(t, "a frame", func() { step(t, s, 1) })
		return result, largest
	}
	want, _ := run(scheduler.Options{Workers: 1}, false)
	for _, o := range ways {
		got, largest := run(o, true)
		check.Equal(t, fmt.Sprintf("whether %+v gives the same", o), got == want, true)
		check.Equal(t, "whether tables were joined", largest > 37, o.Workers == 1 && !o.NoFusion)
	}
}

func TestABlindStepCannotAsk(t *testing.T) {
	f := newFixture()
	f.populate(1)
	s := start(t, f.World, scheduler.Options{}, scheduler.System{Name: "peek", Create: func(s *scheduler.Setup) scheduler.Step {
		s.Blind()
		return s.EachTile(func(t scheduler.Tile) { t.Has(f.red) })
	}})
	check.Error(t, s.Step(1), "peek", "declared itself Blind")
}

func TestALongRunKeepsItsLogsInOrderWhicheverWayItGoes(t *testing.T) {
	f := newFixture()
	entities := f.populate(140_000)
	seen := scheduler.NewEvent[store.Entity]("t.seen")
	s := start(t, f.World, scheduler.Options{Workers: 1}, scheduler.System{Name: "tell", Create: func(s *scheduler.Setup) scheduler.Step {
		emitter := scheduler.Emits(s, seen)
		return s.EachTile(func(t scheduler.Tile) {
			for _, e := range t.Entities() {
				emitter.Emit(t, e)
			}
		})
	}})
	for range 2 {
		step(t, s, 1)
		check.Equal(t, "whether the events are in order", slices.Equal(seen.From(s), entities), true)
	}
}
