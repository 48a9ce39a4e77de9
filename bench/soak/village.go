package main

import (
	"errors"
	"math"

	"github.com/swath-ecs/swath/graph"
	"github.com/swath-ecs/swath/lattice"
	"github.com/swath-ecs/swath/scheduler"
	"github.com/swath-ecs/swath/spatial"
	"github.com/swath-ecs/swath/store"
	"github.com/swath-ecs/swath/store/relation"
)

// familySize is that of a chain of descendants.
const familySize = 4

// A village lives beside the fountain, and uses pairs, a lattice, a graph and a hierarchy.
// Its families come and go whole.
type village struct {
	place         store.Component[[2]float32]
	home, claim   store.Component[lattice.Cell]
	crowd, wealth store.Component[float32]
	parent        *relation.OneToMany
	friends       *graph.Graph[float32]
	pairs         *spatial.Pairs[float32]
	soil          *lattice.Field[float32]
	board         *lattice.Board
	side          int
}

func newVillage(w *store.World, families int) (v *village, err error) {
	v = &village{
		place: store.Register[[2]float32](w, "soak.place"),
		home:  store.Register[lattice.Cell](w, "soak.home"), claim: store.Register[lattice.Cell](w, "soak.claim"),
		crowd: store.Register[float32](w, "soak.crowd"), wealth: store.Register[float32](w, "soak.wealth"),
		parent: relation.NewOneToMany(w, "soak.parent", relation.Cascade), friends: graph.NewUndirected[float32](w, "soak.friends"),
		side: int(math.Sqrt(float64(2*families*familySize))) + 3,
	}
	shape := lattice.Shape{Width: v.side, Height: v.side, Periodic: true}
	v.pairs = spatial.NewPairs("soak.pairs", v.place, spatial.PairOptions[float32]{Radius: 2, Skin: 0.5})
	if v.soil, err = lattice.Register(w, "soak.soil", shape, float32(1)); err != nil {
		return nil, err
	}
	if v.board, err = lattice.NewBoard(v.home, shape); err != nil {
		return nil, err
	}
	for family := range families {
		var above store.Entity
		for i := range familySize {
			cell := lattice.Cell(2 * (family*familySize + i))
			e := w.Spawn(v.place.Of([2]float32{}), v.home.Of(cell), v.claim.Of(cell), v.crowd.Of(0), v.wealth.Of(0))
			v.parent.Link(e, above)
			above = e
		}
	}
	return v, nil
}

func (v *village) systems() []scheduler.System {
	return scheduler.Chain(
		scheduler.System{Name: "village.wander", Create: v.wander},
		lattice.Settle("village.settle", v.board, v.claim),
		lattice.Stencil("village.weather", v.soil, 1, func(cell *float32, near *lattice.Near[float32]) { *cell = near.At(1, 0)/2 + 1 }),
		scheduler.System{Name: "village.jostle", Create: v.jostle},
		scheduler.System{Name: "village.inherit", Create: v.inherit},
		scheduler.System{Name: "village.share", Create: v.share},
		scheduler.System{Name: "village.renew", Create: v.renew})
}

// wander puts each villager at its home, and has it claim another.
func (v *village) wander(s *scheduler.Setup) scheduler.Step {
	places, claims, homes := scheduler.Writes(s, v.place), scheduler.Writes(s, v.claim), scheduler.Reads(s, v.home)
	return s.EachTile(func(t scheduler.Tile) {
		for i, e := range t.Entities() {
			at := v.board.Shape().Point(homes.In(t)[i])
			places.In(t)[i] = [2]float32{float32(at.X), float32(at.Y)}
			claims.In(t)[i] = lattice.Cell(t.Dice(e).IntN(v.side * v.side))
		}
	})
}

// jostle counts neighbours.
func (v *village) jostle(s *scheduler.Setup) scheduler.Step {
	neighbors, crowds := spatial.NeighborsIn(s, v.pairs, v.wealth), scheduler.Writes(s, v.crowd)
	return s.EachTile(func(t scheduler.Tile) {
		near, crowd := neighbors.In(t), crowds.In(t)
		for i := range near {
			crowd[i] = 0
			for range near[i].All {
				crowd[i]++
			}
		}
	})
}

// inherit hands wealth down each family.
func (v *village) inherit(s *scheduler.Setup) scheduler.Step {
	parents, wealth := new(scheduler.Parent[float32]).Port(s, v.parent, v.wealth), scheduler.Writes(s, v.wealth)
	return s.EachTile(func(t scheduler.Tile) {
		for i, parent := range parents.In(t) {
			wealth.In(t)[i] = parent.Value + 1
		}
	})
}

// share sends gifts to friends.
func (v *village) share(s *scheduler.Setup) scheduler.Step {
	return s.EachTile(graph.Sends(s, v.friends, v.crowd, func(crowd, closeness []float32, _ []scheduler.Dice, out []graph.Message[float32]) {
		for i := range out {
			out[i].Send(crowd[i] * closeness[i])
		}
	}, scheduler.Into(v.wealth, scheduler.Sum[float32])).Send)
}

// renew replaces one family in twenty by a clone, whose head makes friends.
func (v *village) renew(s *scheduler.Setup) scheduler.Step {
	heads, all := s.Query(store.With(v.home), store.Without(v.parent.Type())), s.Query(store.With(v.home))
	return s.Exclusive(func(w *store.World, t scheduler.Task) error {
		dice := t.Dice(0)
		// Every other frame keeps its entities, so that what follows them can keep its order.
		for range (heads.Len() + 9) / 10 * int(t.Frame()%2) {
			old := heads.Random(dice)
			head := v.parent.CloneTree(old)
			w.Destroy(old)
			for range 3 {
				if friend := all.Random(dice); friend != head {
					if err := v.friends.Set(graph.Edge[float32]{From: head, To: friend, Value: 0.5}); err != nil {
						return err
					}
				}
			}
		}
		if all.Len() != heads.Len()*familySize {
			return errors.New("a family is not whole")
		}
		return nil
	})
}
