package scheduler_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// tileWriters returns n tile systems that write one column.
func tileWriters(w *store.World, n int) []scheduler.System {
	c := store.Register[float32](w, "test.value")
	systems := make([]scheduler.System, n)
	for i := range systems {
		systems[i] = scheduler.System{Name: fmt.Sprint("s", i), Create: func(s *scheduler.Setup) scheduler.Step {
			scheduler.Writes(s, c)
			return s.EachTile(func(scheduler.Tile) {})
		}}
	}
	return systems
}

func BenchmarkNewChain(b *testing.B) {
	for _, n := range []int{4000, 40_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			w := store.NewWorld()
			systems := scheduler.Chain(tileWriters(w, n)...)
			for b.Loop() {
				s, err := scheduler.New(w, scheduler.Options{}, systems...)
				if err != nil {
					b.Fatal(err)
				}
				s.Close()
			}
		})
	}
}

func BenchmarkAddInTurn(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			w := store.NewWorld()
			systems := scheduler.Chain(tileWriters(w, n)...)
			for b.Loop() {
				s, _ := scheduler.New(w, scheduler.Options{})
				for _, sys := range systems {
					if err := s.Add(sys); err != nil {
						b.Fatal(err)
					}
				}
				if err := s.Step(1); err != nil {
					b.Fatal(err)
				}
				s.Close()
			}
		})
	}
}

// randomSystem returns a system of any order and access, which may be refused.
func randomSystem(rng *rand.Rand, name string, known []scheduler.System, types []store.Component[float32]) scheduler.System {
	some := func(odds int) (names []string) {
		for len(known) > 0 && rng.IntN(odds) == 0 {
			names = append(names, known[rng.IntN(len(known))].Name)
		}
		return names
	}
	sys := scheduler.System{Name: name, After: some(4), Before: some(10), During: some(12), Fixed: rng.IntN(6) == 0, First: rng.IntN(30) == 0}
	a, b, kind := types[rng.IntN(len(types))], types[rng.IntN(len(types))], rng.IntN(20)
	sys.Create = func(s *scheduler.Setup) scheduler.Step {
		switch kind {
		case 0:
			return nil
		case 1:
			return s.Exclusive(func(*store.World, scheduler.Task) error { return nil })
		case 2:
			scheduler.Updates(s, a)
			return s.Task(func(scheduler.Task) error { return nil })
		case 3:
			scheduler.Emits(s, scheduler.NewEvent[int]("event"))
		case 4:
			scheduler.Receives(s, scheduler.NewEvent[int]("event"))
		case 5:
			s.Commands()
		case 6:
			scheduler.LooksUp(s, b)
		case 7, 8, 9:
			s.Where(store.Without(b))
		case 10, 11, 12, 13:
			scheduler.Reads(s, b)
		}
		if kind%2 == 0 {
			scheduler.Writes(s, a)
		} else {
			scheduler.Reads(s, a)
		}
		return s.EachTile(func(scheduler.Tile) {})
	}
	return sys
}

func TestAddingInTurnPlansAsAddingAtOnce(t *testing.T) {
	for seed := range uint64(200) {
		w, rng := store.NewWorld(), rand.New(rand.NewPCG(seed, 1))
		var types []store.Component[float32]
		for i := range 5 {
			types = append(types, store.Register[float32](w, fmt.Sprint("test.c", i)))
		}
		options := scheduler.Options{Strict: seed%4 == 0, NoFusion: seed%7 == 0}
		inTurn, _ := scheduler.New(w, options)
		var accepted []scheduler.System
		for range 25 {
			sys := randomSystem(rng, fmt.Sprint("s", rng.IntN(200)), accepted, types)
			if inTurn.Add(sys) == nil {
				accepted = append(accepted, sys)
			}
		}
		got := inTurn.Plan().String()
		inTurn.Close()
		atOnce, err := scheduler.New(w, options, accepted...)
		if err != nil {
			t.Fatal(seed, err)
		}
		check.Equal(t, fmt.Sprint("plan ", seed), got, atOnce.Plan().String())
		atOnce.Close()
	}
}
