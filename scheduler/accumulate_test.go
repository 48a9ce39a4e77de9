package scheduler_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/index"
)

func TestPartsAreMergedInTheOrderOfRows(t *testing.T) {
	for _, o := range append(slices.Clone(ways), scheduler.Options{Workers: 64, ForceParallel: true}) {
		f := newFixture()
		entities := append(f.populate(4000), f.populate(500, f.red.Of(struct{}{}))...)
		dead, bare := f.Spawn(f.b.Of(0)), f.Spawn()
		f.Destroy(dead)
		targets := append(slices.Clone(entities), dead, bare, 0)
		targetOf := func(e store.Entity) store.Entity { return targets[len(targets)-1-int(e.Index()*e.Index()%977)] }
		// Halving the total makes each part's place in the order count.
		into := scheduler.Into(f.b, func(total *float32, part *float64) { *total = *total/2 + float32(*part) })
		s := start(t, f.World, o, scheduler.Chain(scheduler.System{Name: "push", Create: func(s *scheduler.Setup) scheduler.Step {
			a, b, pushes := scheduler.Reads(s, f.a), scheduler.Reads(s, f.b), scheduler.Accumulates(s, into)
			return s.EachTile(func(t scheduler.Tile) {
				for i, e := range t.Entities() {
					pushes.Add(t, targetOf(e), float64(a.In(t)[i]+b.In(t)[i]))
				}
			})
		}}, mapping("double", f.b, double))...)
		pushed := index.ByKey(f.b, func(b float32) bool { return b != 0 })
		want := make(map[store.Entity]float32)
		for _, e := range entities {
			want[targetOf(e)] = want[targetOf(e)]/2 + value(t, f.a, e)
		}
		step(t, s, 1)
		count := 0
		for _, e := range entities {
			check.Equal(t, fmt.Sprintf("total with %+v", o), value(t, f.b, e), 2*want[e])
			count += int(min(math.Ceil(float64(want[e])), 1))
		}
		check.Equal(t, "indexed", pushed.Count(true), count)
		if o.Workers < 64 {
			step(t, s, 2)
			check.NoAllocs(t, "a frame", func() { step(t, s, 1) })
		}
	}
}

func TestPicksAtRandomAreUniformAmongThoseNamed(t *testing.T) {
	f := newFixture()
	hits := store.Register[int](f.World, "t.hits")
	f.populate(20_000)
	var eligible []store.Entity
	for i := range 10 {
		eligible = append(eligible, f.Spawn(hits.Of(0)))
		if i%3 == 0 {
			f.blue.Add(eligible[i], struct{}{})
		}
	}
	excluded, disabled := f.Spawn(hits.Of(0), f.red.Of(struct{}{})), f.Spawn(hits.Of(0))
	f.Disable(disabled)
	s := start(t, f.World, scheduler.Options{}, scheduler.System{Name: "shoot", Create: func(s *scheduler.Setup) scheduler.Step {
		s.Where(store.With(f.a))
		shots := scheduler.Accumulates(s, scheduler.SumInto(hits, store.Without(f.red)))
		return s.EachTile(func(t scheduler.Tile) {
			for _, e := range t.Entities() {
				shots.AddAtRandom(t, t.Dice(e), 1)
			}
		})
	}})
	step(t, s, 2)
	total := 0
	for _, e := range eligible {
		n := value(t, hits, e)
		if total += n; n < 3750 || n > 4250 {
			t.Errorf("%v has %d hits, want about 4000", e, n)
		}
	}
	check.Slice(t, "hits", []int{total, value(t, hits, excluded), value(t, hits, disabled)}, 40_000, 0, 0)
}

func TestASparseEffectStampsOnlyItsBlock(t *testing.T) {
	f := newFixture()
	entities := f.populate(1000)
	s := start(t, f.World, scheduler.Options{}, scheduler.System{Name: "poke", Create: func(s *scheduler.Setup) scheduler.Step {
		pokes := scheduler.Accumulates(s, scheduler.Into(f.b, scheduler.Max))
		return s.Task(func(t scheduler.Task) error {
			pokes.Add(t, entities[700], 3)
			pokes.Add(t, entities[700], 2)
			return nil
		})
	}})
	mark := f.Mark()
	step(t, s, 1)
	var changed []float32
	for rows := range f.Query(store.With(f.b)).Tables() {
		for part := range rows.Changed(f.b, mark) {
			changed = append(changed, f.b.Read(part)...)
		}
	}
	check.Equal(t, "changed rows", len(changed), store.BlockRows)
	check.Equal(t, "greatest", slices.Max(changed), 3)
}

func TestWhatAnEffectStampsDoesNotDependOnTheFrameBefore(t *testing.T) {
	for _, workers := range []int{1, 64} {
		f := newFixture()
		hits := store.Register[int](f.World, "t.hits")
		entities := f.populate(1000, hits.Of(0))
		s := start(t, f.World, scheduler.Options{Workers: workers, ForceParallel: true}, scheduler.System{Name: "hit", Create: func(s *scheduler.Setup) scheduler.Step {
			effects := new(scheduler.Effect[int]).Port(s, scheduler.SumInto(hits))
			return s.EachTile(func(t scheduler.Tile) {
				rows := effects.In(t)
				for i, e := range t.Entities() {
					if t.Frame() < 2 || e == entities[700] {
						rows[i].Add(e, 1)
					}
				}
				effects.Flush(t)
			})
		}})
		for frame, want := range []int{1000, 1000, store.BlockRows} {
			mark, changed := f.Mark(), 0
			step(t, s, 1)
			for rows := range f.Query(store.With(hits)).Tables() {
				for part := range rows.Changed(hits, mark) {
					changed += part.Len()
				}
			}
			check.Equal(t, fmt.Sprintf("changed rows in frame %d on %d workers", frame, workers), changed, want)
		}
		check.Slice(t, "hits", []int{value(t, hits, entities[0]), value(t, hits, entities[700])}, 2, 3)
	}
}

func TestAnExclusiveStepCannotAccumulate(t *testing.T) {
	f := newFixture()
	_, err := scheduler.New(f.World, scheduler.Options{}, scheduler.System{Name: "poke", Create: func(s *scheduler.Setup) scheduler.Step {
		scheduler.Accumulates(s, scheduler.Into(f.b, scheduler.Sum))
		return s.Exclusive(func(*store.World, scheduler.Task) error { return nil })
	}})
	check.Error(t, err, "poke", "accumulates", "directly")
}
