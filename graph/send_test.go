package graph_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/swath-ecs/swath/graph"
	"github.com/swath-ecs/swath/internal/check"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/store"
)

// A web has hubs, nodes without edges, two tables, and some nodes that are disabled or dead.
type web struct {
	w             *store.World
	g             *graph.Graph[float32]
	nodes         []store.Entity
	active, total store.Component[float32]
}

func newWeb(t *testing.T, seed uint64) web {
	t.Helper()
	w, random := store.NewWorld(), rand.New(rand.NewPCG(seed, 2))
	x := web{w: w, g: newGraph[float32](w, seed%2 == 0)}
	x.active, x.total = store.Register[float32](w, "t.active", store.Switchable()), store.Register[float32](w, "t.total")
	x.nodes = slices.Clone(w.SpawnBatch(2000, x.total.Of(0)).Entities())
	x.nodes = append(x.nodes, w.SpawnBatch(700, x.total.Of(0), store.Register[int8](w, "t.other").Of(0)).Entities()...)
	var edges []graph.Edge[float32]
	for range 12_000 {
		from, to := x.nodes[random.IntN(1+random.IntN(1+random.IntN(2700)))], x.nodes[random.IntN(2700)]
		if random.IntN(10) == 0 {
			from = x.nodes[0]
		}
		if from != to {
			edges = append(edges, graph.Edge[float32]{From: from, To: to, Value: random.Float32()})
		}
	}
	check.OK(t, x.g.SetAll(edges))
	for i, e := range x.nodes {
		if i == 0 || random.IntN(3) == 0 {
			x.active.Add(e, random.Float32())
		}
		switch i % 50 {
		case 7:
			w.Destroy(e)
		case 9:
			w.Disable(e)
		}
	}
	return x
}

type (
	crossing = func(from, edges []float32, dice []scheduler.Dice, out []graph.Message[float32])
	sender   = graph.Sender[float32, float32, float32]
)

func (x web) scheduler(t *testing.T, o scheduler.Options, cross crossing, send func(*sender, scheduler.Tile)) *scheduler.Scheduler {
	t.Helper()
	s, err := scheduler.New(x.w, o, scheduler.System{Name: "send", Create: func(s *scheduler.Setup) scheduler.Step {
		edges := graph.Sends(s, x.g, x.active, cross, scheduler.Into(x.total, scheduler.Sum[float32]))
		return s.EachTile(func(t scheduler.Tile) { send(edges, t) })
	}})
	check.OK(t, err)
	t.Cleanup(s.Close)
	return s
}

var layouts = []scheduler.Options{
	{Workers: 1}, {Workers: 1, TileRows: 64}, {Workers: 2, ForceParallel: true},
	{Workers: 7, ForceParallel: true, TileRows: 192}, {Workers: 64, ForceParallel: true},
}

func TestSendAgreesWithBruteForce(t *testing.T) {
	weigh := func(from, edges []float32, _ []scheduler.Dice, out []graph.Message[float32]) {
		for i := range out {
			if edges[i] > 0.25 {
				out[i].Send(from[i] * edges[i])
			}
		}
	}
	for seed, o := range layouts {
		x, want := newWeb(t, uint64(seed)), map[store.Entity]float32{}
		var inOrder []store.Entity
		for rows := range x.w.Query(store.With(x.active)).Tables() {
			inOrder = append(inOrder, rows.Entities()...)
		}
		for _, e := range inOrder {
			from, _ := x.active.Get(e)
			for i, to := range x.g.Neighbors(e) {
				if edge := x.g.Values(e)[i]; edge > 0.25 {
					want[to] += float32(from * edge)
				}
			}
		}
		check.OK(t, x.scheduler(t, o, weigh, (*sender).Send).Step(1))
		for _, e := range x.nodes {
			got, _ := x.total.Get(e)
			check.Equal(t, fmt.Sprint("total of ", e), got, want[e])
		}
	}
}

func gamble(from, _ []float32, dice []scheduler.Dice, out []graph.Message[float32]) {
	for i := range out {
		out[i].Send(from[i] * dice[i].Float32())
	}
}

func TestLuckDependsOnNeitherWorkersNorHistory(t *testing.T) {
	for _, chance := range []float64{0.01, 0.4, 1} {
		sums := map[uint64]bool{}
		for i, o := range layouts {
			x := newWeb(t, 1)
			// This moves lists about in memory.
			for _, e := range x.nodes[:100*i] {
				if _, was := x.g.Get(e, e); !was && x.g.Link(e, e) {
					x.g.Unlink(e, e)
				}
			}
			s := x.scheduler(t, o, gamble, func(s *sender, t scheduler.Tile) { s.Sample(t, chance) })
			for range 3 {
				check.OK(t, s.Step(1))
			}
			sums[x.w.Checksum()] = true
			if chance == 1 && o.Workers < 64 {
				check.NoAllocs(t, "a frame", func() { check.OK(t, s.Step(1)) })
			}
		}
		check.Equal(t, fmt.Sprint("checksums at a chance of ", chance), len(sums), 1)
	}
}

func TestEachEdgeHasItsOwnChance(t *testing.T) {
	const frames = 4000
	halve := func(_, _ []float32, dice []scheduler.Dice, out []graph.Message[float32]) {
		for i := range out {
			if dice[i].Float32() < 0.5 {
				out[i].Send(1)
			}
		}
	}
	for _, degree := range []int{1, 63, 64, 65, 300} {
		for _, chance := range []float64{0, 0.02, 0.3, 1} {
			w := store.NewWorld()
			x := web{w: w, g: newGraph[float32](w, false), active: store.Register[float32](w, "t.active"), total: store.Register[float32](w, "t.total")}
			hub := w.Spawn(x.active.Of(1))
			for range degree {
				x.g.Link(hub, w.Spawn(x.total.Of(0)))
			}
			s := x.scheduler(t, layouts[0], halve, func(s *sender, t scheduler.Tile) { s.Sample(t, chance) })
			for range frames {
				check.OK(t, s.Step(1))
			}
			mean, all := frames*chance/2, 0.0
			for i, e := range x.g.Neighbors(hub) {
				got, _ := x.total.Get(e)
				all += float64(got)
				if math.Abs(float64(got)-mean) > 4.5*math.Sqrt(mean) {
					t.Errorf("at a chance of %v, edge %d of %d was crossed %v times, want about %v", chance, i, degree, got, mean)
				}
			}
			if want := mean * float64(degree); math.Abs(all-want) > 4*math.Sqrt(want) {
				t.Errorf("at a chance of %v, %d edges were crossed %v times, want about %v", chance, degree, all, want)
			}
		}
	}
}

func TestABadChanceFailsTheFrame(t *testing.T) {
	s := newWeb(t, 0).scheduler(t, layouts[0], gamble, func(s *sender, t scheduler.Tile) { s.Sample(t, math.NaN()) })
	check.Error(t, s.Step(1), "chance of NaN")
}

func TestWakingFindsShortestPaths(t *testing.T) {
	for seed, o := range layouts {
		x, far := newWeb(t, uint64(seed)), float32(math.Inf(1))
		all := x.w.Query(store.IncludeDisabled())
		x.active.RemoveAll(all)
		x.total.SetAll(all, far)
		x.total.Set(x.nodes[0], 0)
		x.active.Add(x.nodes[0], 0)
		want := map[store.Entity]float32{x.nodes[0]: 0}
		for changed := true; changed; {
			changed = false
			for from, distance := range want {
				for i, to := range x.g.Neighbors(from) {
					if known, ok := want[to]; x.w.Enabled(from) && (!ok || distance+x.g.Values(from)[i] < known) {
						want[to], changed = distance+x.g.Values(from)[i], true
					}
				}
			}
		}
		s, err := scheduler.New(x.w, o, shortestPaths(x.g, x.total, x.active))
		check.OK(t, err)
		for active := x.w.Query(store.With(x.active)); active.Len() > 0; {
			check.OK(t, s.Step(1))
		}
		s.Close()
		for e := range all.Entities() {
			got, _ := x.total.Get(e)
			if distance, reached := want[e]; got != distance && (reached || got != far) {
				t.Fatalf("%v is %v away, want %v", e, got, distance)
			}
		}
	}
}

func shortestPaths(g *graph.Graph[float32], distance, fresh store.Component[float32]) scheduler.System {
	relax := func(from, edges []float32, _ []scheduler.Dice, out []graph.Message[float32]) {
		for i := range out {
			out[i].Send(from[i] + edges[i])
		}
	}
	shorten := func(known, offer *float32) bool {
		shorter := *offer < *known
		*known = min(*known, *offer)
		return shorter
	}
	return scheduler.System{Name: "relax", Create: func(s *scheduler.Setup) scheduler.Step {
		offers := graph.Sends(s, g, distance, relax, scheduler.Waking(distance, shorten, fresh.Of(0)))
		mask, commands := s.Mask(), s.Commands()
		s.Where(store.With(fresh))
		return s.EachTile(func(t scheduler.Tile) {
			offers.Send(t)
			for i := range mask.Rows(t) {
				commands.In(t).Remove(t.Entities()[i], fresh)
			}
		})
	}}
}
