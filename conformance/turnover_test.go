package conformance

import (
	"slices"
	"testing"

	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// crowd returns a suite of one system, on points of which each follows another.
func crowd(create creation, spec spec) suite {
	var before state
	for i := range 200 {
		leader := store.Entity(1 + i*i%200)
		before.Points = append(before.Points, point{ID: store.Entity(1 + i), X: float64(i), Follows: &leader})
	}
	s := sound()
	s.Build, s.Specs["move"], s.Cases = building(system("move", create)), spec, []example{{Name: "c", Before: before}}
	return s
}

func pushing(part float64, mischief func(x []float64)) creation {
	return func(h handles, s *scheduler.Setup) scheduler.Step {
		x, leaders := scheduler.Writes(s, h.x), scheduler.Reads(s, h.follows)
		pushes := scheduler.Accumulates(s, scheduler.Into(h.x, scheduler.Sum))
		return s.EachTile(func(t scheduler.Tile) {
			for _, leader := range leaders.In(t) {
				pushes.Add(t, leader, part)
			}
			mischief(x.In(t))
		})
	}
}

func push(s state, _ float64) state {
	for _, p := range s.Points {
		s.Points[*p.Follows-1].X++
	}
	return s
}

func TestASystemMayAccumulateOutsideItsTile(t *testing.T) {
	s := crowd(pushing(1, func([]float64) {}), push)
	s.NoAllocs = []string{"move"}
	Test(t, s)
	wantLog(t, record(t, crowd(pushing(2, func([]float64) {}), push)), `system "move" differs from its spec`)

	// It still may not write there by itself.
	wantLog(t, record(t, crowd(func(h handles, s *scheduler.Setup) scheduler.Step {
		w := s.World()
		return pushing(1, func([]float64) {
			for rows := range w.Query(store.With(h.x)).Tables() {
				h.x.Read(rows)[0]++
			}
		})(h, s)
	}, push)), "outside its tile's rows")
}

func splitting(limit float64) creation {
	return func(h handles, s *scheduler.Setup) scheduler.Step {
		x, births, deaths := scheduler.Reads(s, h.x), scheduler.Births[float64](s, h.x), s.Deaths()
		return s.EachTile(func(t scheduler.Tile) {
			for i, x := range x.In(t) {
				if x > limit {
					deaths.Mark(t, i)
					births.In(t).Add(-x)
				}
			}
		})
	}
}

func split(s state, _ float64) state {
	for _, p := range s.Points {
		if p.X > 150 {
			s.Points = append(s.Points, point{ID: p.ID + 1000, X: -p.X})
		}
	}
	s.Points = slices.DeleteFunc(s.Points, func(p point) bool { return p.X > 150 })
	return s
}

func TestBirthsAndDeathsAreCompared(t *testing.T) {
	s := crowd(splitting(150), split)
	s.NoAllocs = []string{"move"}
	Test(t, s)
	wantLog(t, record(t, crowd(splitting(151), split)), `system "move" differs from its spec`)
}
