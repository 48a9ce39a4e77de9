package graph_test

import (
	"slices"
	"testing"

	"github.com/swath-ecs/swath/graph"
	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

func TestCheckCatchesAWriteToAGraphsSlices(t *testing.T) {
	for want, wrong := range map[string]func(*graph.Graph[int], store.Entity){
		`a "t.g" edge of entity 2v1, which it may only read: the value went from 0 to 5`: func(g *graph.Graph[int], e store.Entity) { g.Values(e)[1] = 5 },
		`the "t.g" neighbours of entity 2v1`:                                             func(g *graph.Graph[int], e store.Entity) { slices.Reverse(g.Neighbors(e)) },
		`the "t.g" sources of entity 2v1`:                                                func(g *graph.Graph[int], e store.Entity) { g.Sources(e)[0] = e },
	} {
		w := store.NewWorld()
		g, e := graph.NewDirected[int](w, "t.g"), w.SpawnBatch(3).Entities()
		g.Link(e[0], e[2])
		g.Link(e[2], e[0])
		g.Link(e[2], e[1])
		s, err := scheduler.New(w, scheduler.Options{Check: true}, scheduler.System{Name: "typo", Create: func(s *scheduler.Setup) scheduler.Step {
			s.Consults(g)
			return s.Task(func(scheduler.Task) error { wrong(g, e[2]); return nil })
		}})
		check.OK(t, err)
		check.Error(t, s.Step(1), want)
		s.Close()
	}
}
