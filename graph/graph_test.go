package graph_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/graph"
	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

type road = graph.Edge[float32]

func Example() {
	w := store.NewWorld()
	roads := graph.NewUndirected[float32](w, "map.roads")
	a, b, c := w.Spawn(), w.Spawn(), w.Spawn()
	if err := roads.SetAll([]graph.Edge[float32]{{From: a, To: b, Value: 4}, {From: c, To: a, Value: 2.5}}); err != nil {
		fmt.Println(err)
	}
	fmt.Println(roads.Neighbors(a), roads.Values(a))
	w.Destroy(b)
	fmt.Println(roads.Neighbors(a), roads.Values(a))
	// Output:
	// [1v1 2v1] [4 2.5]
	// [2v1] [2.5]
}

func TestABadEdgeIsNamedAndChangesNothing(t *testing.T) {
	w := store.NewWorld()
	g, a, b, dead := newGraph[float32](w, true), w.Spawn(), w.Spawn(), w.Spawn()
	w.Destroy(dead)
	for why, bad := range map[string]road{
		"from 0v1 to 2v1: 2v1 is not alive":     {From: a, To: dead},
		"from none to 1v1: none is not alive":   {To: b},
		"from 0v1 to 0v1: an undirected edge n": {From: a, To: a},
	} {
		check.Error(t, g.SetAll([]road{{From: a, To: b}, bad}), "t.roads", "index 1", why)
		check.Error(t, g.Set(bad), "t.roads", why)
		check.Equal(t, "edges", g.Len(), 0)
	}
}

func TestMisuseIsRefused(t *testing.T) {
	w := store.NewWorld()
	check.Panics(t, "holds pointers", func() { graph.NewDirected[string](w, "t.names") })
	g, a := newGraph[float32](w, false), w.Spawn()
	check.Panics(t, "already registered", func() { newGraph[float32](w, false) })
	s, err := scheduler.New(w, scheduler.Options{}, scheduler.System{Name: "edit", Create: func(s *scheduler.Setup) scheduler.Step {
		return s.Task(func(scheduler.Task) error { return g.Set(road{From: a, To: a}) })
	}})
	check.OK(t, err)
	defer s.Close()
	check.Error(t, s.Step(1), "Set on", "during a tile or task step", "Queues")
}

func TestTheChecksumCoversValuesAndDirections(t *testing.T) {
	w := store.NewWorld()
	g, a, b := newGraph[float32](w, false), w.Spawn(), w.Spawn()
	sums := map[uint64]bool{w.Checksum(): true}
	for _, e := range []road{{From: a, To: b}, {From: a, To: b, Value: 1}, {From: b, To: a, Value: 1}} {
		check.OK(t, g.Set(e))
		sums[w.Checksum()] = true
		g.Unlink(e.From, e.To)
	}
	check.Equal(t, "checksums", len(sums), 4)
}

func TestAStepEditsThroughCommandsAndItsDeadLoseTheirEdges(t *testing.T) {
	w := store.NewWorld()
	g, doomed := newGraph[float32](w, true), store.Register[int8](w, "t.doomed")
	a, b, c, d := w.Spawn(), w.Spawn(), w.Spawn(), w.Spawn(doomed.Of(0))
	check.OK(t, g.SetAll([]road{{From: a, To: b}, {From: a, To: d}}))
	s, err := scheduler.New(w, scheduler.Options{}, scheduler.System{Name: "edit", Create: func(s *scheduler.Setup) scheduler.Step {
		commands, set, deaths := s.Commands(), scheduler.Queues(s, g.Set), s.Deaths()
		s.Where(store.With(doomed))
		return s.EachTile(func(t scheduler.Tile) {
			deaths.Mark(t, 0)
			commands.In(t).Unlink(g, b, a)
			commands.In(t).Link(g, b, c)
			set.Push(t, road{From: c, To: a, Value: 3})
		})
	}})
	check.OK(t, err)
	defer s.Close()
	check.OK(t, s.Step(1))
	check.Slice(t, "neighbours", g.Neighbors(a), c)
	check.Slice(t, "values", g.Values(c), 3, 0)
}

func TestChurnAllocatesNothingAndStatsCountTheEdges(t *testing.T) {
	w := store.NewWorld()
	g, nodes := newGraph[float32](w, false), slices.Clone(w.SpawnBatch(100).Entities())
	empty, turn := w.Stats().UsedBytes, 0
	replaceHub := func() {
		turn = (turn + 1) % len(nodes)
		w.Destroy(nodes[turn])
		nodes[turn] = w.Spawn()
		for _, e := range nodes {
			g.Link(nodes[turn], e)
		}
	}
	for range 3 * len(nodes) {
		replaceHub()
	}
	check.NoAllocs(t, "replacing a hub", replaceHub)
	if used := w.Stats().UsedBytes - empty; used < 20*int64(g.Len()) {
		t.Errorf("Stats counts %d bytes for %d edges", used, g.Len())
	}
}

func TestAToolReadsAndWritesEdgesWithoutKnowingTheirType(t *testing.T) {
	w := store.NewWorld()
	g, a, b, c := newGraph[float32](w, true), w.Spawn(), w.Spawn(), w.Spawn()
	check.OK(t, g.SetAll([]road{{From: c, To: a, Value: 2}, {From: b, To: a, Value: 1}}))
	typ := w.View().Lookup("t.roads")
	values := typ.LinkValues()
	var seen []string
	for from, to := range typ.Links() {
		seen = append(seen, fmt.Sprint(from, to, values.At(len(seen)).Interface()))
	}
	check.Slice(t, "edges", seen, "0v1 1v1 1", "0v1 2v1 2")
	check.Equal(t, "Undirected", typ.Undirected(), true)
	check.Equal(t, "a loop", w.SetLinkValue(b, b, values, 1), false)
	check.Equal(t, "SetLinkValue", w.SetLinkValue(c, b, values, 1), true)
	check.Slice(t, "values", g.Values(b), 1, 2)
}
